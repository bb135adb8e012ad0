"""The kinds of entry under `figures`."""

from typing import Annotated, Literal

from pydantic import Field, PositiveInt

from topic_kernels.study.schema.base import Column, JustOne, Output, Score, Several
from topic_kernels.study.schema.report import LeadEntry

FitColumn = Literal[Column, "split", "chain", "dimension", "test_size", "converged", "approximate"]
PanelsInRow = Annotated[int, Field(ge=1, le=6)]
Words = Annotated[int, Field(ge=1, le=30)]
Percent = Annotated[float, Field(ge=0, le=100)]
Panels = Literal["dataset", "features", "tuning"]


class BaseFigure(Output):
    truetype: bool = True


class FigureOfScores(BaseFigure):
    experiments: Several[str]
    where: dict[FitColumn, str | int | bool | Several[str | int | bool]] = {}
    measure: Score = "accuracy"


class ScoresFigure(FigureOfScores):
    """Methods ranked, the recommended one's confusions, bounds on errors, or kernels' ranks."""

    kind: Literal["leaderboard", "confusion", "bounds", "critical-difference"]


class BarsFigure(FigureOfScores):
    """Means with their deviations."""

    kind: Literal["bars"]
    panels: Panels = "dataset"


class CurvesFigure(FigureOfScores):
    """A measure against `x`. `labels` renames a "features/kernel".

    It may be drawn under one of `readings`, and with the `published` numbers as levels across it.
    """

    kind: Literal["curves"]
    x: Literal["train_size", "train_per_class", "dimension"] = "train_size"
    also: list[Score] = []
    panels: Panels = "dataset"
    logit: bool = False
    published: bool = False
    labels: dict[str, str] = {}


class TimeFigure(FigureOfScores):
    """A measure against CPU time. `labels` renames a variant."""

    kind: Literal["time"]
    labels: dict[str, str] = {}


class SurfacesFigure(FigureOfScores):
    """The scores of the parameter searches. `labels` describes an experiment."""

    kind: Literal["surfaces"]
    view: Literal["3d", "heatmap"] = "3d"
    accuracy_axis: list[Percent] = Field([], max_length=2)
    columns: PanelsInRow = 2
    labels: dict[str, str] = {}


class LeadsFigure(BaseFigure):
    """The `leads` on each data set, or against the labels per class, or beside TMK's two widths.

    Their experiments must be in `experiments` too.
    """

    kind: Literal["leads", "lead-curves", "widths"]
    experiments: Several[str]
    leads: list[LeadEntry] = Field(min_length=1)


class SpecificationFigure(BaseFigure):
    """For each of `claims`, its effect under each reading, above the options that made it."""

    kind: Literal["specification"]
    experiments: Several[str]
    claims: Several[str]
    columns: PanelsInRow = 2


class TopWordsFigure(BaseFigure):
    """The largest or the most coherent topics. `words` and `columns` suit the view unless given."""

    kind: Literal["top-words"]
    topics: JustOne
    view: Literal["bars", "clouds"] = "bars"
    order: Literal["share", "coherence"] = "share"
    most: PositiveInt = 20
    words: Words | None = None
    columns: PanelsInRow | None = None


class ProportionsFigure(BaseFigure):
    """The topics of one document of each of `classes`, or of the first `most` classes."""

    kind: Literal["proportions"]
    topics: JustOne
    classes: list[str] = []
    most: PositiveInt = 2


class TreeFigure(BaseFigure):
    """hLDA's tree, with its `most` largest leaves."""

    kind: Literal["tree"]
    topics: JustOne
    most: PositiveInt = 16
    words: Words = 6


class TracesFigure(BaseFigure):
    """The likelihood by sweep, with so many successive `topics` `together` in a panel."""

    kind: Literal["traces"]
    topics: Several[str]
    together: PositiveInt = 1
    columns: PanelsInRow = 3


class ImagesFigure(BaseFigure):
    """Images of `classes`, or of the first classes."""

    kind: Literal["images"]
    datasets: JustOne
    classes: list[str] = []


class PlatesFigure(BaseFigure):
    """The graphical `models`."""

    kind: Literal["plates"]
    models: Several[Literal["lda", "hdp", "mc2"]] = ["lda"]


FigureEntry = Annotated[
    ScoresFigure | BarsFigure | CurvesFigure | TimeFigure | SurfacesFigure | LeadsFigure
    | SpecificationFigure | TopWordsFigure | ProportionsFigure | TreeFigure | TracesFigure
    | ImagesFigure | PlatesFigure,
    Field(discriminator="kind"),
]  # fmt: skip
