"""What the parts of a config have in common."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, Any, ClassVar, Literal, Self, TypeVar

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from topic_kernels.errors import InputError

_Item = TypeVar("_Item")


def listed(value: Any) -> list[Any]:
    """A config may give one value where it means a list of one."""
    return value if isinstance(value, list) else [value]


@contextmanager
def in_config(place: str) -> Iterator[None]:
    """Say where in the config the cause of an `InputError` lies."""
    try:
        yield
    except InputError as problem:
        raise InputError(f"In the config at {place}: {problem}") from None


def _distinct(values: list[Any]) -> list[Any]:
    if repeated := [value for value in values if values.count(value) > 1]:
        raise ValueError(f"{repeated[0]!r} is listed twice. Remove one")
    return values


def _names_experiments(where: dict[Any, Any]) -> dict[Any, Any]:
    if "experiment" not in where:
        raise ValueError("Name the `experiment` whose scores it reads")
    return where


def other_than(*taken: str) -> AfterValidator:
    def check(name: str) -> str:
        if name in taken:
            raise ValueError("That name is taken. Choose another")
        return name

    return AfterValidator(check)


def one_or_more(item: Any) -> BeforeValidator:
    return BeforeValidator(listed, json_schema_input_type=item | list[item])


Distinct = Annotated[list[_Item], AfterValidator(_distinct)]
Several = Annotated[Distinct[_Item], Field(min_length=1)]
JustOne = Annotated[list[str], Field(min_length=1, max_length=1)]
Names = Annotated[Several[str], one_or_more(str)]
FileName = Annotated[str, Field(pattern=r"^[A-Za-z0-9][A-Za-z0-9_+-]*$")]

# The columns of scores.csv that tell methods apart. `method` stands for "features/kernel".
Column = Literal[
    "experiment", "dataset", "features", "kernel", "method", "tuning", "variant", "multiclass",
    "train_size", "train_per_class",
]  # fmt: skip
Score = Literal[
    "accuracy",
    "held_out_accuracy",
    "balanced_accuracy",
    "micro_f1",
    "macro_f1",
    "f1",
    "average_precision",
]
Measure = Literal[
    Score, "accuracy_on_new_rows",
    "error", "cv_score", "grid_average", "grid_deviation", "min_eigenvalue",
    "kernel_evaluations", "support_vectors", "vc_estimate", "radius_margin_bound", "loo_bound",
    "train_cpu_seconds", "fit_seconds", "test_seconds", "total_seconds",
]  # fmt: skip
# By column, the value wanted or a list of values. A list of selections picks their union.
Selection = dict[Column, str | int | Several[str | int]]
Selections = Annotated[Several[Selection], one_or_more(Selection)]
WithExperiment = Annotated[_Item, AfterValidator(_names_experiments)]


class UnknownKey(ValueError):
    """Its arguments are the key, and those that are known in its place."""


class Model(BaseModel):
    """A mapping of the config. It refuses other keys, and converts no value to another type."""

    model_config = ConfigDict(
        extra="forbid", strict=True, serialize_by_alias=True, defer_build=True
    )
    # Exactly one of these must be given. Each is some keys that go together, as "of with task".
    one_of: ClassVar[tuple[str, ...]] = ()

    @model_validator(mode="before")
    @classmethod
    def _refuse_other_keys(cls, given: Any) -> Any:
        """Unlike `extra="forbid"`, this knows the right keys, so the error can suggest one."""
        known = [field.alias or name for name, field in cls.model_fields.items()]
        for key in given if isinstance(given, dict) else ():
            if key not in known:
                raise UnknownKey(key, known)
        return given

    def changed_by(self, *layers: "Model") -> Self:
        """With those of its keys that the layers give. The last to give a key wins."""
        given = {key: getattr(one, key) for one in layers for key in one.model_fields_set}
        return self.model_copy(update={k: given[k] for k in given.keys() & type(self).model_fields})

    def plain(self) -> dict[str, Any]:
        """As YAML or JSON would hold it."""
        return self.model_dump()

    @model_validator(mode="after")
    def _has_one_source(self) -> Self:
        given = [all(getattr(self, key) for key in keys.split(" with ")) for keys in self.one_of]
        if given and sum(given) != 1:
            raise ValueError(f"Give exactly one of these: {', '.join(self.one_of)}")
        return self


class Output(Model):
    """A table or a figure. It is made only if all of its `experiments` run."""

    title: str = ""
    caption: str = ""
    extra: bool = False
    experiments: Distinct[str] = []
    datasets: Distinct[str] = []
    topics: Distinct[str] = []
    readings: Distinct[str] = []
    claims: Distinct[str] = []
