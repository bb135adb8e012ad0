"""The kinds of entry under `tables`."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, PositiveInt, model_validator

from topic_kernels.study.schema.base import (
    Column,
    Distinct,
    JustOne,
    Measure,
    Output,
    Selections,
    Several,
)

Axis = Literal[Column, "measure", "reading"]
Sides = Annotated[list[str], Field(min_length=2, max_length=2)]


class BaseTable(Output):
    latex_caption: str = ""
    labels: dict[Axis, dict[Any, str]] = {}
    headings: dict[Axis, str] = {}


class TableOfScores(BaseTable):
    experiments: Several[str]
    where: Selections = [{}]
    measure: Measure = "accuracy"


class ScoresTable(TableOfScores):
    """Means and deviations, laid out by `rows` and `columns`.

    `also_published` adds a row for methods that are not run, by their `kernel` in `published`.
    """

    kind: Literal["scores"]
    rows: Several[Axis] = ["kernel"]
    columns: Distinct[Axis] = Field([], max_length=2)
    measures: Distinct[Measure] = []
    statistic: Literal["mean", "geometric-mean", "least"] = "mean"
    mark_best: Axis | None = None
    also_published: Distinct[str] = []

    @model_validator(mode="after")
    def _has_room_for_its_measures(self) -> Self:
        if len(self.measures) > 1 and "measure" not in self.rows + self.columns:
            raise ValueError("There are several measures, so add `measure` to the rows or columns")
        if len(self.readings) > 1 and "reading" not in self.rows + self.columns:
            raise ValueError("There are several readings, so add `reading` to the rows or columns")
        if self.also_published and self.rows not in (["method"], ["kernel"]):
            raise ValueError("For `also_published`, set `rows` to [method] or [kernel]")
        return self


class TableOfSides(TableOfScores):
    b: Selections
    sides: Sides = ["A", "B"]


class BestTable(TableOfSides):
    """On each split, the candidate with the best cross-validated score, against `b`."""

    kind: Literal["best"]


class HeadlineTable(TableOfSides):
    """`a` beside the best of `b`, for each data set and tuning."""

    kind: Literal["headline"]
    a: Selections


class DifferencesTable(TableOfSides):
    """`a` minus `b`, split by split, with an interval."""

    kind: Literal["differences"]
    a: Selections
    rows: Several[Axis] = ["kernel"]


class SummaryTable(TableOfScores):
    """For each of `rows`, each chain's mean, or how the searches went."""

    kind: Literal["chains", "search"]
    rows: Several[Axis] = ["kernel"]


class RankingTable(TableOfScores):
    """Every method ranked by `measure`, or the recommended one's scores on each class."""

    kind: Literal["leaderboard", "per-class"]


class GivenTestTable(TableOfScores):
    """The first experiment's leaderboard, with the scores of the second on a `test` file."""

    kind: Literal["test-set"]
    experiments: Distinct[str] = Field(min_length=2, max_length=2)
    datasets: JustOne


class ReproducedTable(BaseTable):
    """Which published numbers reproduce: each one, or the `counts` for each experiment."""

    kind: Literal["reproduced"]
    experiments: Several[str]
    measures: Distinct[Measure] = []
    view: Literal["numbers", "counts"] = "numbers"
    readings: Distinct[str] = ["as-written", "closest"]


class DiagnosesTable(BaseTable):
    """What each of the config's `diagnoses` does for the published numbers, or each of `only`."""

    kind: Literal["diagnoses"]
    experiments: Several[str]
    only: Distinct[str] = []


class ClaimsTable(BaseTable):
    """The verdicts on `claims`, or else on every claim of the `family`."""

    kind: Literal["claims"]
    family: str = "main"


class ConfigTable(BaseTable):
    """The config's `choices`, or whether its `published` numbers are arithmetically possible."""

    kind: Literal["choices", "consistency"]


class DatasetsTable(BaseTable):
    """The counts of `datasets`."""

    kind: Literal["datasets"]
    datasets: Several[str]


class TopicsTable(BaseTable):
    """The quality of the models in `topics`, or their clusters of documents."""

    kind: Literal["topic-models", "clusters"]
    topics: Several[str]


class TopWordsTable(BaseTable):
    """The likeliest `words` of each topic."""

    kind: Literal["top-words"]
    topics: Several[str]
    words: PositiveInt = 10


TableEntry = Annotated[
    ScoresTable | BestTable | HeadlineTable | DifferencesTable | SummaryTable | RankingTable
    | GivenTestTable | ReproducedTable | DatasetsTable | TopicsTable | TopWordsTable
    | DiagnosesTable | ClaimsTable | ConfigTable,
    Field(discriminator="kind"),
]  # fmt: skip
