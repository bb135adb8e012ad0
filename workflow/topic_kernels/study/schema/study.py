"""A whole config: its data sets, features, protocol and experiments, and what is made of them."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from typing import Annotated, Any, Literal, Self

from pydantic import Field, PositiveFloat, PositiveInt, model_validator

from topic_kernels.errors import unknown
from topic_kernels.features.base import FeatureSpec
from topic_kernels.features.registry import FEATURES
from topic_kernels.study.jobs import Run
from topic_kernels.study.readings import Specification
from topic_kernels.study.schema.base import FileName, Model, Names, Output, one_or_more, other_than
from topic_kernels.study.schema.claims import Claim
from topic_kernels.study.schema.figures import FigureEntry
from topic_kernels.study.schema.protocol import (
    Choice,
    ChoiceName,
    Diagnosis,
    Protocol,
    ProtocolChanges,
    ReadingName,
    Rereading,
    Tolerance,
)
from topic_kernels.study.schema.report import Article, Report
from topic_kernels.study.schema.tables import TableEntry


class Text(Model):
    stop_words: str | list[str] | None = "auto"
    min_length: PositiveInt = 2
    lowercase: bool = True
    character_ngrams: Literal["auto", True, False] = "auto"


class Pruning(Model):
    min_documents: PositiveInt = 1
    max_share: float = Field(default=1.0, gt=0, le=1)
    max_words: int | None = Field(default=None, ge=2)


class Dataset(Model):
    """A built-in `loader`, a `path` of your own, or another labelling (`task`) `of` a data set."""

    loader: str | None = None
    path: str | None = None
    unlabelled: str | None = None
    test: str | None = None
    of: str | None = None
    task: str | None = None
    options: dict[str, Any] = {}
    title: str = ""
    standing: Literal["real", "stand-in", "synthetic"] = "real"
    note: str = ""
    min_class_size: PositiveInt = 1
    repeats: bool = True
    text: Text = Text()
    pruning: Pruning = Pruning()
    one_of = ("loader", "path", "of with task")

    @property
    def loading(self) -> dict[str, Any]:
        """The keys that say how its documents are read, for `load_dataset`."""
        keys = {"loader", "path", "unlabelled", "test", "options", "text", "min_class_size"}
        return {key: v for key, v in self.plain().items() if key in keys and v is not None}


class FeaturesEntry(Model):
    """A topic `model`, a `kind` of features, what to `take` `of` a model, or `blocks` to join."""

    model: Names | None = None
    context: bool = False
    kind: str | None = None
    of: Names | None = None
    take: str | None = None
    blocks: dict[str, PositiveFloat] | None = Field(default=None, min_length=2)
    options: dict[str, Any] = {}
    title: str = ""
    one_of = ("model", "kind", "of with take", "blocks")

    @model_validator(mode="after")
    def _suits_its_source(self) -> Self:
        if self.take and len(self.spec.parts) > 1:
            raise ValueError("`take` reads one model. Name one in `of`")
        if self.context and self.model != ["mc2"]:
            raise ValueError("Only mc2 reads context. Remove `context`")
        return self

    @property
    def spec(self) -> FeatureSpec:
        blocks = self.blocks or {}
        kind = self.kind or self.take or ("blocks" if blocks else "topics")
        parts, models = tuple(blocks or self.of or ()), tuple(self.model or ())
        return FeatureSpec(kind, self.options, parts, tuple(blocks.values()), models, self.context)


class RunEntry(ProtocolChanges):
    """Each of `dataset` with each of `features`."""

    dataset: Names
    features: Names
    variant: FileName = ""


class Experiment(ProtocolChanges):
    """It has `runs` of its own, or it `rereads` those of other experiments.

    A `diagnosis` departs from what a source says, so no claim may read its scores.
    """

    extra: bool = False
    diagnosis: bool = False
    runs: list[RunEntry] = []
    rereads: list[Rereading] = []
    one_of = ("runs", "rereads")

    @model_validator(mode="after")
    def _rereads_the_same_splits(self) -> Self:
        if self.rereads:
            self.refuse_other_splits()
        return self

    @property
    def readings(self) -> set[str]:
        return {name for one in self.rereads for name in one.under}


class Config(Model):
    """A study. config/README.md explains every key."""

    title: str = "Topic kernels"
    notice: str = ""
    results: str = Field(default="results/run", min_length=1)
    seed: int = 0
    extras: bool = False
    only: Annotated[list[str], one_or_more(str)] = []
    without: list[str] = []
    headline: str | None = None
    include: Annotated[list[str], one_or_more(str)] = Field([], exclude=True)
    plugins: list[str] = Field([], alias="register")  # every class already has a `register`
    redraw_from: str | None = None
    mirror: str | None = None
    downloads: str = "downloads"
    sources: str = "config/sources.csv"
    published: str | None = None
    text: Text = Text()
    pruning: Pruning = Pruning()
    datasets: dict[FileName, Dataset]
    features: dict[Annotated[FileName, other_than("raw", "context")], FeaturesEntry] = {}
    protocol: Protocol = Protocol()
    choices: dict[ChoiceName, Choice] = {}
    readings: dict[ReadingName, dict[str, str]] = {}
    tolerance: Tolerance = Tolerance()
    diagnoses: dict[FileName, Diagnosis] = {}
    experiments: dict[FileName, Experiment] = Field(min_length=1)
    tables: dict[FileName, TableEntry] = {}
    figures: dict[FileName, FigureEntry] = {}
    claims: dict[FileName, Claim] = {}
    report: Report = Report()
    article: Article | None = None

    @model_validator(mode="after")
    def _fill_from_context(self) -> Self:
        """The defaults that depend on an entry's name, or on another part of the config."""
        for section in (self.datasets, self.features, self.choices, self.tables, self.figures):
            for name, entry in section.items():
                entry.title = entry.title or name
        for dataset in self.datasets.values():
            dataset.text = self.text.changed_by(dataset.text)
            dataset.pruning = self.pruning.changed_by(dataset.pruning)
        extras = {name for name, experiment in self.experiments.items() if experiment.extra}
        for claim in self.claims.values():
            claim.family = claim.family or ("extra" if extras & {*claim.experiments} else "main")
        for table in self.tables.values():
            if table.kind == "claims" and not table.claims:
                table.claims = [n for n, one in self.claims.items() if one.family == table.family]
        return self

    @property
    def specs(self) -> dict[str, FeatureSpec]:
        return {name: entry.spec for name, entry in self.features.items()}

    @property
    def specification(self) -> Specification:
        return Specification(self.choices, self.readings, self.tolerance, self.diagnoses)

    @property
    def active_experiments(self) -> list[str]:
        """Those that `extras` and `only` leave in. The extra ones come last."""
        names = sorted(self.experiments, key=lambda name: self.experiments[name].extra)
        names = [name for name in names if self.extras or not self.experiments[name].extra]
        return [name for name in names if not self.only or name in self.only]

    def asks_for(self, name: str, output: Output) -> bool:
        """Whether `extras` and `only` leave a table or figure in, provided its experiments run."""
        is_named = any(f"{name}-".startswith(f"{target}-") for target in self.only)
        is_left_in = not self.only or is_named or bool(output.experiments)
        return is_left_in and (self.extras or not output.extra)

    @property
    def runs(self) -> list[Run]:
        """What is to run, among the active experiments, after `without` and `optional`."""
        runs = (run for name in self.active_experiments for run in self.runs_of(name))
        return [run for run in runs if self._is_wanted(run)]

    def runs_of(self, name: str) -> Iterator[Run]:
        """All the runs that an experiment lists."""
        experiment = self.experiments[name]
        for entry in experiment.runs:
            protocol = self.protocol.changed_by(experiment, entry)
            for dataset, features in product(entry.dataset, entry.features):
                yield protocol.run(name, dataset, features, entry.variant)
        sources = dict.fromkeys(one for entry in experiment.rereads for one in entry.experiments)
        for origin in (run for source in sources for run in self.runs_of(source)):
            run = self.specification.reread(
                origin, experiment.rereads, self.specs, **experiment.fitting()
            )
            if run.arms:
                yield replace(run, experiment=name)

    def _is_wanted(self, run: Run) -> bool:
        if run.features in self.without or run.dataset in self.without:
            return False
        entry = self.features.get(run.features)
        installed = FEATURES[entry.spec.kind if entry else run.features].installed
        return not run.optional or installed is None or installed()


def setting(config: dict[str, Any], path: str) -> Any:
    """The value at a path such as "protocol.splits" or "experiments.one.runs.0.test"."""
    node: Any = config
    for key in path.split("."):
        if isinstance(node, list):
            node = {str(number): item for number, item in enumerate(node)}
        if not isinstance(node, dict) or key not in node:
            raise unknown("setting", key, node if isinstance(node, dict) else ())
        node = node[key]
    return node
