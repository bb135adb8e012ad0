"""The config's `protocol`, its layers, and the `choices` that a source leaves open."""

from dataclasses import fields
from itertools import product
from typing import Annotated, Any, Literal, Self

from pydantic import Field, PositiveFloat, PositiveInt, model_serializer, model_validator

from topic_kernels.classifiers.base import Settings
from topic_kernels.kernels.preparations import Scale
from topic_kernels.study.jobs import Arm, Run
from topic_kernels.study.schema.base import (
    FileName,
    Measure,
    Model,
    Names,
    Selection,
    Several,
    WithExperiment,
    listed,
    one_or_more,
    other_than,
)
from topic_kernels.study.splits import Sampling

Tuning = Literal["default", "tuned"]
GridValues = Annotated[list[int | float], Field(min_length=1)]
_FITTING = {field.name for field in fields(Settings)}


class Protocol(Model):
    """How to split, fit and search."""

    kernels: Several[str] = ["tmk", "rbf", "linear", "poly", "sigmoid"]
    tunings: Several[Tuning] = ["default", "tuned"]
    sampling: Literal["per-class", "total", "folds", "given", "pool"] = "folds"
    train: PositiveInt | Several[PositiveInt] = 100
    test: PositiveInt = 100
    splits: int = Field(default=10, ge=2)
    topics_see_test: bool = False
    chains: PositiveInt = 1
    evidence_rows: int = Field(default=10_000, ge=100)
    optional: bool = False
    job_per_split: bool = False
    multiclass: Literal["ovo", "ovr"] = Settings.multiclass
    class_weight: Literal["balanced"] | None = None
    scale: Scale = Settings.scale
    default_width: Literal["median", "dimension"] = "median"
    folds: int = Field(default=Settings.folds, ge=2)
    scoring: Literal["accuracy", "balanced_accuracy", "f1_macro"] = "accuracy"
    solver: Literal["smo", "libsvm"] = Settings.solver
    grid: dict[str, dict[str, GridValues]] = {}
    search_rows: int | None = Field(default=None, ge=10)
    memory_gb: PositiveFloat = Settings.memory_gb
    approximate: Literal["auto", True, False] = Settings.approximate
    landmarks: PositiveInt | None = None
    ngrams: int = Field(default=Settings.ngrams, ge=1, le=3)
    diagnostics: bool = False
    spectrum: list[str] = []
    options: dict[str, dict[str, Any]] = {}

    def run(self, experiment: str, dataset: str, features: str, variant: str) -> Run:
        sampling = Sampling(
            self.sampling,
            train=(None,) if self.sampling in ("folds", "given") else tuple(listed(self.train)),
            test=self.test if self.sampling == "per-class" else None,
            splits=self.chains if self.sampling == "given" else self.splits,
        )
        settings = Settings(**self.model_dump(include=_FITTING))
        rest = self.model_dump(include={field.name for field in fields(Run)} - {"sampling"})
        arms = [
            Arm(kernel, tuning, variant, features, kernel, settings)
            for kernel, tuning in product(self.kernels, self.tunings)
        ]
        return Run(experiment, dataset, features, variant, sampling, settings, arms=arms, **rest)


class ProtocolChanges(Protocol):
    """A layer over the protocol. It holds only the keys that were given, and inherits the rest."""

    @model_serializer(mode="wrap")
    def _given_only(self, serialize: Any) -> Any:
        return {key: v for key, v in serialize(self).items() if key in self.model_fields_set}

    def fitting(self) -> dict[str, Any]:
        """The keys that it gives of those that say how to fit."""
        return self.model_dump(include=_FITTING)

    def refuse_other_splits(self) -> None:
        """A reading is compared with what it rereads, split by split."""
        if others := self.model_fields_set & Protocol.model_fields.keys() - _FITTING:
            raise ValueError(
                f"A reading keeps the splits and the methods that it rereads, so remove "
                f"`{min(others)}`. It may change {', '.join(sorted(_FITTING))}"
            )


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
ChoiceName = Annotated[FileName, other_than(*READING_COLUMNS)]
ReadingName = Annotated[FileName, other_than(AS_WRITTEN, CLOSEST, ONE_CHANGE, ALL_CHANGES)]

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


class Choice(Model):
    """Its first option is what the experiments do as they are written. `text` explains it."""

    title: str = ""
    text: str = ""
    options: dict[FileName, Option] = Field(min_length=2)

    @model_validator(mode="after")
    def _begins_as_written(self) -> Self:
        for place, (name, option) in enumerate(self.options.items()):
            option.title = option.title or name
            changes = option.protocol.model_fields_set or option.kernels or option.features
            if bool(changes) != bool(place):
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

    where: WithExperiment[MethodSelection]
    under: Names

    @property
    def experiments(self) -> list[str]:
        return listed(self.where["experiment"])


class Diagnosis(Model):
    """A departure from what a source says, which may explain its numbers.

    Each number of the methods that it `explains` is set beside the mean of the scores `by`, under
    `reading`. Those agree with the number's own method in every column that `by` does not name.
    """

    title: str
    explains: WithExperiment[MethodSelection]
    by: WithExperiment[Selection]
    measures: Several[Measure] = ["accuracy"]
    reading: str = AS_WRITTEN


class Tolerance(Model):
    """How near a published number ours must be.

    A score must be within `points`, a deviation within `deviation_factor`, a cost within `factor`.
    """

    points: PositiveFloat = 2
    deviation_factor: float = Field(default=1.5, gt=1)
    factor: float = Field(default=2, gt=1)
