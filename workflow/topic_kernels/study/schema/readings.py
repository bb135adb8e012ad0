"""The config's `choices`, which a source leaves open, and the experiments that try them."""

from typing import Annotated, Literal, Self

from pydantic import Field, PositiveFloat, model_validator

from topic_kernels.study.schema.base import FileName, Model, Names, Several, listed, one_or_more
from topic_kernels.study.schema.protocol import ProtocolChanges

AS_WRITTEN, CLOSEST = "as-written", "closest"
ONE_CHANGE, ALL_CHANGES = "one-change", "all-changes"
# readings.csv has these, and then a column for each choice.
READING_COLUMNS = [
    "claim",
    "reading",
    "deciding",
    "effect",
    "low",
    "high",
    "p",
    "leaning",
    "verdict",
]

# The columns of scores.csv that are the same for all the fits of one method.
MethodColumn = Literal["experiment", "dataset", "features", "kernel", "method", "tuning", "variant"]
MethodSelection = dict[MethodColumn, str | Several[str]]
MethodSelections = Annotated[Several[MethodSelection], one_or_more(MethodSelection)]


class Option(Model):
    """What changes for the methods `where`. `kernels` and `features` map a name to another."""

    title: str = ""
    where: MethodSelections = [{}]
    protocol: ProtocolChanges = ProtocolChanges()
    kernels: dict[str, str] = {}
    features: dict[str, str] = {}

    @model_validator(mode="after")
    def _keeps_the_splits(self) -> Self:
        self.protocol.refuse_other_splits()
        return self

    @property
    def changes_anything(self) -> bool:
        return bool(self.protocol.model_fields_set or self.kernels or self.features)


class Choice(Model):
    """Its first option is what the experiments do as they are written."""

    title: str = ""
    options: dict[FileName, Option] = Field(min_length=2)

    @model_validator(mode="after")
    def _begins_as_written(self) -> Self:
        for place, (name, option) in enumerate(self.options.items()):
            option.title = option.title or name
            if option.changes_anything != bool(place):
                raise ValueError(
                    f"The first option names what the experiments already do, and each of the "
                    f"others changes `protocol`, `kernels` or `features`. Mend {name!r}"
                )
        return self

    @property
    def written(self) -> str:
        return next(iter(self.options))


class Rereading(Model):
    """The methods `where` are fitted again `under` named readings, or under changed options."""

    where: MethodSelection
    under: Names

    @model_validator(mode="after")
    def _names_experiments(self) -> Self:
        if "experiment" not in self.where:
            raise ValueError("Name the `experiment` that it rereads, under `where`")
        return self

    @property
    def experiments(self) -> list[str]:
        return listed(self.where["experiment"])


class Tolerance(Model):
    """How near a published number ours must be: `points` for percentages, or else a `factor`."""

    points: PositiveFloat = 2
    factor: float = Field(default=2, gt=1)
