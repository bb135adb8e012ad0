"""What a classifier is: the contract between the registry and a method."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, Protocol, runtime_checkable

from topic_kernels.errors import InputError
from topic_kernels.kernels.base import Grid, Kernel, Params, Rows
from topic_kernels.kernels.preparations import Scale
from topic_kernels.labels import Labels
from topic_kernels.registry import Entry
from topic_kernels.scores import Scores
from topic_kernels.storage import storable
from topic_kernels.utils.arrays import Array, Floats, Indices


@dataclass(frozen=True)
class Settings:
    """The keys of a config's protocol that say how to fit. config/README.md explains each."""

    multiclass: Literal["ovo", "ovr"] = "ovo"
    class_weight: str | None = None
    scale: Scale = True
    default_width: str = "median"
    folds: int = 3
    scoring: str = "accuracy"
    solver: Literal["smo", "libsvm"] = "smo"
    grid: dict[str, Grid] = field(default_factory=dict)
    search_rows: int | None = None
    memory_gb: float = 2
    approximate: bool | Literal["auto"] = "auto"
    landmarks: int | None = None
    ngrams: int = 1
    diagnostics: bool = False
    spectrum: list[str] = field(default_factory=list)
    options: dict[str, dict[str, Any]] = field(default_factory=dict)


@dataclass(frozen=True)
class Problem:
    """All that a classifier is fitted from. It holds training rows only.

    Attributes:
        rows: of shape (n, columns); for a sum of kernels, a view for each term.
        labels: of shape (n,). They hold sets only for a classifier that takes `several_labels`.
        groups: of shape (n,), equal for the rows that repeat one document.
        kernel: a name or a `Kernel`, if the classifier takes one.
        tuned: whether to search for parameters, or else use the defaults.
        name: the method's name in the config, under which `settings` has its grid.
        options: the config's options for this classifier.
        params: if given, what an earlier fit chose. Using them spares a second search.
        leave_out_all: whether the report's `left_out` should hold every row, if it costs more.
    """

    rows: Rows
    labels: Labels
    groups: Indices
    kernel: str | Kernel
    tuned: bool
    name: str
    settings: Settings
    options: dict[str, Any]
    seed: int
    params: Params | None = None
    leave_out_all: bool = False


@dataclass(frozen=True)
class Surface:
    """A search's grid: each point's parameters, its score, and whether its fits converged.

    `edges` are the parameters whose best value lay on an edge of the grid.
    """

    points: list[Params]
    scores: Floats
    converged: Array
    edges: list[str]


class Refits(NamedTuple):
    """The values that some rows get from a fit without each fold of the training rows.

    Attributes:
        values: rows x fits x classes. The last fit is the one to all training rows.
        folds, codes, weights: each training row's fold, the number of its class, and its weight.
        sharpness, offsets: the classifier's scores are `sharpness * (values + offsets)`.
    """

    values: Floats
    folds: Indices
    codes: Indices
    weights: Floats
    sharpness: float
    offsets: Floats


@storable("params", "converged", "approximate", "cv_score", "measures")
@dataclass(frozen=True)
class FitReport:
    """What a fit chose and measured on its training rows. None means that it was not measured.

    Attributes:
        params: the parameters of the final fit.
        converged: whether its solver converged.
        approximate: whether its kernel was approximated.
        cv_score: the best score of the search.
        measures: any further numbers, each of which becomes a column of scores.csv.
        surface: the whole search. A stored model keeps none of the fields from here on.
        left_out: from a classifier that calibrates itself, the places of the rows that it left out
            for that, and the scores that they got. The softmax of its scores gives probabilities.
        refits: from a classifier that can refit itself cheaply, gives the `Refits` of any rows.
    """

    params: Params = field(default_factory=dict)
    converged: bool | None = None
    approximate: bool = False
    cv_score: float | None = None
    measures: dict[str, float] = field(default_factory=dict)
    surface: Surface | None = None
    left_out: tuple[Indices, Scores] | None = None
    refits: Callable[[Rows], Refits] | None = None


@runtime_checkable
class Fitted(Protocol):
    """A fitted classifier. To be part of a stored model, it must be storable."""

    classes_: Array

    def scores(self, rows: Rows) -> Scores:
        """Each row's score for every class, with the winner and its margin."""


def scores_of(classifier: object, rows: Rows) -> Scores:
    """`classifier.scores(rows)`, with a clear error if a user's class breaks the contract."""
    scores = classifier.scores(rows) if isinstance(classifier, Fitted) else None
    if not isinstance(scores, Scores):
        raise InputError(
            f"The classifier {type(classifier).__name__} needs `classes_`, and a method "
            "scores(rows) that returns topic_kernels.Scores.of(values), where values has a column "
            "for each class and the highest wins. It takes the place of predict_with_margin, and "
            "stored models need no new training. docs/extending.md has an example."
        )
    return scores


@dataclass(frozen=True)
class Classifier(Entry):
    """A way to learn labels from rows. Only `name` and `fit` must be given.

    Attributes:
        fit: `fit(problem)` gives the fitted classifier, and a `FitReport` on it.
        takes: "vectors" or "distributions" (the run's features), "counts" (of words), or
            "kernel" (whatever its kernel needs; it is then named as in `ridge/tmk`).
        options: the names of the options that a config may give, in `problem.options`.
        kernel: for one that takes a kernel, the kernel to use when its name gives none.
        calibrated: whether the softmax of its scores gives probabilities already. Otherwise a
            stored model learns them by refitting the classifier on folds.
        several_labels: whether it takes a set of labels for each row, as `problem.labels.sets()`,
            and then answers with `Scores.of_several`.
        forget: `forget(fitted, place)` drops what it holds for a term of a sum that got no weight.
        smooths: whether its scores are smoothed over unlabelled neighbours, if it reports `refits`.
    """

    fit: Callable[[Problem], tuple[Fitted, FitReport]]
    takes: Literal["vectors", "distributions", "counts", "kernel"] = "vectors"
    options: tuple[str, ...] = ()
    kernel: str = "tmk"
    calibrated: bool = False
    several_labels: bool = False
    forget: Callable[[Any, int], None] | None = None
    smooths: bool = False
