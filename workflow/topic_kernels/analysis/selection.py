"""Picking scores by a config's selections, pairing them by split, and naming them for readers."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import pandas as pd

from topic_kernels.analysis.measures import MEASURES
from topic_kernels.analysis.results import NoResultsError, Results, select
from topic_kernels.classifiers.ridge.entries import AUTO
from topic_kernels.errors import InputError
from topic_kernels.features.embeddings import EMBEDDINGS
from topic_kernels.model.names import kernel_title
from topic_kernels.model.recipe import reads_words
from topic_kernels.study.matching import MethodColumns, Where
from topic_kernels.study.readings import Reading, Specification, variant_under, within
from topic_kernels.study.records import KEY
from topic_kernels.study.schema.protocol import ALL_CHANGES, AS_WRITTEN
from topic_kernels.study.schema.report import LeadEntry
from topic_kernels.study.schema.tables import TableOfScores

_METHOD = ["experiment", "dataset", "features", "kernel", "method", "tuning", "variant"]
_FIT = ["dataset", "method", "tuning", "train_size", "split"]


class Reread:
    """Some rows of scores as written, and the same fits under every reading that was run.

    Args:
        written: the rows, from `with_derived`.
        scores: all the run's rows, among which the other fits are looked for.
    """

    def __init__(
        self, written: pd.DataFrame, scores: pd.DataFrame, specification: Specification
    ) -> None:
        self.written, self.specification = written, specification
        self.scores = scores[scores["dataset"].isin(written["dataset"])]
        groups = written.groupby(_METHOD, sort=False)
        self.methods: list[MethodColumns] = [
            dict(zip(_METHOD, key, strict=True)) for key, _ in groups
        ]
        self._method_of_row = groups.ngroup().tolist()
        self._changes = [specification.changes_to([method]) for method in self.methods]

    def named(self, name: str) -> Reading:
        """A named reading, without the options that change none of the rows."""
        return within(self.specification.reading(name), sum(self._changes, ()))

    def readings(self) -> list[Reading]:
        """Those that the run has all the fits for, beginning with the one as written."""
        every = self.specification.readings_of(self.methods, [ALL_CHANGES])
        return [reading for reading in every if self.labels(reading) is not None]

    def under(self, reading: Reading) -> pd.DataFrame | None:
        """The rows under their written names, or None if the run lacks one of the fits."""
        labels = self.labels(reading)
        if labels is None:
            return None
        rows = self.scores.loc[labels].set_axis(self.written.index)
        return rows.assign(experiment=self.written["experiment"], variant=self.written["variant"])

    def labels(self, reading: Reading) -> list[int] | None:
        """For each row, the label in `scores` of its fit under the reading."""
        variants = [
            variant_under(own, method) if (own := within(reading, changes)) else None
            for method, changes in zip(self.methods, self._changes, strict=True)
        ]
        labels = []
        for (label, *fit), method in zip(self._fits, self._method_of_row, strict=True):
            found = self._stored.get((*fit, variants[method])) if variants[method] else label
            if found is None:
                return None
            labels.append(found)
        return labels

    @cached_property
    def _fits(self) -> list[tuple[int, ...]]:
        return list(self.written[_FIT].itertuples(name=None))

    @cached_property
    def _stored(self) -> dict[tuple[object, ...], int]:
        """Of a fit that two experiments hold, the first, which may have measured more."""
        rows = self.scores[[*_FIT, "variant"]].drop_duplicates()
        return dict(zip(rows.itertuples(index=False, name=None), rows.index, strict=True))


Pairs = tuple[pd.DataFrame, pd.DataFrame]
CELL = [column for column in KEY if column != "split"]  # what one mean is taken within

# What one score a split is a score of.
METHOD = ["kernel", "features", "tuning", "variant", "experiment", "dataset"]
_HEADINGS = {
    "dataset": "Data set",
    "tuning": "Parameters",
    "train_size": "Training rows",
    "train_per_class": "Training rows per class",
}


def with_derived(scores: pd.DataFrame) -> pd.DataFrame:
    """The scores with `method`, `reading` and `error`, which a config may name but are not stored.

    Folds differ in size by a row or two and still make one mean, so they get one `train_size`.
    """
    runs = scores.groupby([c for c in CELL if c != "train_size"], dropna=False)
    one_size = runs["split"].transform("nunique") == runs["split"].transform("size")
    return scores.assign(
        method=scores["features"] + "/" + scores["kernel"],
        reading=AS_WRITTEN,
        error=1 - scores["accuracy"],
        train_size=scores["train_size"].mask(one_size, runs["train_size"].transform("max")),
    )


def pick(scores: pd.DataFrame, where: Sequence[Where]) -> pd.DataFrame:
    """The rows that match any of the selections, in their order."""
    rows = pd.concat([select(scores, one) for one in where])
    return rows[~rows.index.duplicated()]


def scores_of(entry: TableOfScores | LeadEntry, results: Results) -> pd.DataFrame:
    """The scores that a table or a lead asks for."""
    scores = select(results.scores, {"experiment": entry.experiments})
    return pick(with_derived(scores), entry.where)


def under_readings(entry: TableOfScores, results: Results) -> pd.DataFrame:
    """A table's scores under each of its `readings` that the run has."""
    written = scores_of(entry, results)
    if not entry.readings:
        return written
    scores, parts = with_derived(results.scores), []
    for name in entry.readings:
        with suppress(NoResultsError):
            parts.append(under_reading(written, scores, name, results.specification))
    if not parts:
        raise NoResultsError("The run has none of its `readings`. Add an experiment that rereads.")
    return pd.concat(parts, ignore_index=True)


def under_reading(
    written: pd.DataFrame, scores: pd.DataFrame, name: str, specification: Specification
) -> pd.DataFrame:
    """Some of `scores` under a named reading, without the data sets that were not run under it."""
    parts = []
    for _, rows in written.groupby(["experiment", "dataset"], sort=False):
        reread = Reread(rows, scores, specification)
        if (found := reread.under(reread.named(name))) is not None:
            parts.append(found.assign(reading=name))
    if not parts:
        raise NoResultsError(f"Nothing was run {name}. Add an experiment that rereads.")
    return pd.concat(parts)


def at_largest_size(rows: pd.DataFrame) -> pd.DataFrame:
    """Of a method's several training sizes, the largest. Folds may differ in size, and stay."""
    largest = rows.groupby([*METHOD, "split"])["train_size"].transform("max")
    return rows[rows["train_size"] == largest]


def measured(scores: pd.DataFrame, measure: str) -> pd.Series:
    if measure not in scores or scores[measure].isna().all():
        raise NoResultsError(
            f"{measure} was not recorded in {', '.join(scores['experiment'].unique())}. "
            "Choose another measure, or set the protocol's `diagnostics`, `spectrum` or `tunings`."
        )
    return scores[measure]


def require_one_method(rows: pd.DataFrame, free: Iterable[str] = ()) -> None:
    """Refuse to average over anything but splits, and the columns in `free`."""
    for column in CELL:
        if column not in free and rows[column].nunique() > 1:
            values = ", ".join(map(str, rows[column].unique()))
            raise InputError(
                f"Scores of more than one {column} ({values}) would be averaged. "
                f"Choose one under `where`, or add {column} to a table's rows or columns."
            )


def paired(scores: pd.DataFrame, a: Sequence[Where], b: Sequence[Where], measure: str) -> Pairs:
    """The rows of `a`, and under the same index each one's partner among the rows of `b`.

    Partners agree in every column that `b` does not name.
    """
    named = {column for one in b for column in one} - {"dataset", "train_size"}
    if "method" in named:
        named |= {"features", "kernel"}
    shared = [column for column in KEY if column not in named]
    return beside(pick(scores, a), pick(scores, b), shared, measure)


def beside(left: pd.DataFrame, right: pd.DataFrame, on: list[str], measure: str) -> Pairs:
    """`left`, and under the same index the rows of `right` that agree with it in `on`."""
    on = [*on, "test_size"]
    places = left[on].assign(left=range(len(left)))
    places = places.merge(right[on].assign(right=range(len(right))), on=on).sort_values("left")
    if places["left"].duplicated().any():
        raise InputError("`b` matches several scores of one split. Name more of its columns.")
    unmeasured = measured(left, measure).isna().any()
    unmeasured |= measured(right, measure).iloc[places["right"]].isna().any()
    if len(places) < len(left) or unmeasured:
        raise InputError(
            f"Some scores of `a` have no {measure} of `b` on the same split. "
            "Both must be run on the same data set with the same sampling."
        )
    return left.reset_index(drop=True), right.iloc[places["right"]].reset_index(drop=True)


@dataclass(frozen=True)
class Names:
    """What readers see for a value of a column. `labels` and `headings` are an entry's own."""

    results: Results
    labels: dict[Any, dict[Any, str]] = field(default_factory=dict)
    headings: dict[Any, str] = field(default_factory=dict)

    def __call__(self, column: str, value: Any) -> str:
        if value in self.labels.get(column, {}):
            return self.labels[column][value]
        match column:
            case "dataset":
                return self.results.dataset_title(value)
            case "features":
                return self.results.features_title(value)
            case "kernel":
                return kernel_title(value)
            case "method":
                features, kernel = value.split("/", 1)
                own = self("kernel", kernel)
                is_default = kernel.partition("/")[0] == AUTO.name and features != EMBEDDINGS.name
                plain = features == "raw" or reads_words(kernel) or is_default
                return own if plain else f"{own} on {self('features', features)}"
            case "measure":
                return MEASURES[value].heading
            case "tuning":
                return value.capitalize()
            case "reading":
                return value.replace("-", " ").capitalize()
            case "train_size" | "train_per_class":
                return "" if pd.isna(value) else f"{int(value):,}"
        return str(value)

    def heading(self, column: str) -> str:
        return self.headings.get(column, _HEADINGS.get(column, column.capitalize()))

    def standing(self, dataset: str) -> str:
        return self.results.names["datasets"][dataset]["standing"]


def scored_note(rows: pd.DataFrame, measures: Sequence[str]) -> str:
    """Which documents the means of these measures are on, unless that is the training rows."""
    if "held_out_accuracy" in measures:
        return "Scores are on all held-out documents."
    if not any(MEASURES[measure].on_test_rows for measure in measures):
        return ""
    sizes = dict.fromkeys(f"{size:,.0f}" for size in rows["test_size"].agg(["min", "max"]))
    return f"Scores are on each split's test documents, of which there are {' to '.join(sizes)}."


def repeats_note(rows: pd.DataFrame) -> str:
    """How many rows a given test set has, and how many of them repeat a training row."""
    if "test_repeats" not in rows:
        return ""
    sets = rows.dropna(subset="test_repeats").drop_duplicates("dataset")
    if sets.empty:
        return ""
    if len(sets) > 1:
        most = (sets["test_repeats"] / sets["test_size"]).max()
        return f"Given test sets are scored whole. At most {most:.1%} of one repeats training rows."
    size, repeats = sets.iloc[0][["test_size", "test_repeats"]]
    return (
        f"Of the {size:,.0f} rows of the given test set, which is scored whole, "
        f"{repeats:,.0f} {'repeats' if repeats == 1 else 'repeat'} a training row."
    )
