"""What `tmk shares` reports: each class's share of a corpus and its groups, and what differs."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy.special import stdtr

from topic_kernels.corpus import Corpus
from topic_kernels.errors import InputError
from topic_kernels.labels import Labels
from topic_kernels.model.groups import Grouping
from topic_kernels.model.rounds import Answers, Learner, counted_corpus
from topic_kernels.model.sampling import Estimate, RandomRows, Sample, drawn_rows
from topic_kernels.readers.label_file import UNCERTAIN, VARIED, Draw, draws_of, population
from topic_kernels.scores import ClassCounts
from topic_kernels.utils.arrays import Array, Floats
from topic_kernels.utils.spreadsheet import beside

SHARE_COLUMNS = ["by", "group", "class", "share", "low", "high", "documents", "random_labels"]
DIFFERENCE_COLUMNS = ["by", "group", "class", "difference", "low", "high"]
TREND_COLUMNS = ["by", "class", "slope", "low", "high"]
_CHANGE_COLUMNS = ["by", "group", "class", "change", "low", "high", "period", "p"]
FALSE_ALARMS = 0.05  # the share of reports that may name a change where there is none
WEAK_SCORE, FEW_LABELS = 0.6, 10  # under either, a class needs labels
_BANDS_OF_MARGINS = 5


@dataclass(frozen=True)
class Shares:
    """The answers of `estimate_shares`. Every share is from 0 to 1, and NaN marks no interval.

    Attributes:
        table, differences, trends, labelled: what `tmk shares` writes as CSV files.
        changes: the differences and trends that are beyond chance, the surest first. A trend has
            a `period` and no `group`.
        comparisons: how many were looked at.
        classes: for each class, its `labels`, how often the model `gave` it, the `recall` and the
            `precision` of left-out answers, whether it `needs_labels`, the `first_round` that
            counts towards it if that leaves random rows out, and whether those rounds `miss_rows`.
        more_to_halve: how many more random labels would halve the whole corpus's intervals.
        unreached: how many unlabelled documents no round could draw.
        uncounted: how many rows are empty or marked as a test set.
    """

    table: pd.DataFrame
    differences: pd.DataFrame
    trends: pd.DataFrame
    labelled: pd.DataFrame
    changes: pd.DataFrame
    comparisons: int
    classes: pd.DataFrame
    random_rows: RandomRows
    more_to_halve: int | None
    labels: int
    unreached: int
    uncounted: int


def estimate_shares(
    corpus: Corpus,
    groupings: Sequence[Grouping] = (),
    *,
    labels_are_random: bool = False,
    embeddings: str | None = None,
    seed: int = 0,
    n_jobs: int | None = None,
) -> Shares:
    """Each class's share of a corpus and of its groups, from a few labels.

    Args:
        corpus: read with `keep_cells`, and with the sheet as its `labels`.
        groupings: as `groups.groupings_of` gives them.
        labels_are_random: whether labels that came from no round were drawn at random.
        embeddings: the name of a sentence transformer, to add to the classifier's views.
    """
    corpus = counted_corpus(corpus)
    counted, draws = population(corpus), draws_of(corpus)
    labels = Labels(corpus.labels[counted])
    if len(labels.sizes()) < 2:
        raise InputError(
            "There are labels of fewer than two classes. Label some rows of each, as tmk suggest "
            "chooses them, and give that file to --labels."
        )
    if labels_are_random:
        if np.isin(corpus.chosen()[corpus.labels.labelled], (VARIED, UNCERTAIN)).any():
            raise InputError(
                "The sheet says that some labelled rows were not drawn at random. Leave out "
                "--labels-are-random: its random rows are found without it."
            )
        declared = counted & corpus.labels.labelled & ~drawn_rows(draws, len(corpus))
        draws = [Draw(0, counted, declared), *draws]
    answers = Learner.of(corpus, seed, n_jobs, embeddings).answers(corpus.labels)
    assert answers
    sample = answers.sample(corpus, draws)
    groupings = [replace(one, codes=one.codes[counted]) for one in groupings]
    table, changes = compare_groups(sample, answers.classes, groupings)
    is_trend = changes["period"].notna()
    return Shares(
        table,
        changes[~is_trend].rename(columns={"change": "difference"})[DIFFERENCE_COLUMNS],
        changes[is_trend].rename(columns={"change": "slope"})[TREND_COLUMNS],
        beside(corpus.cells, _labelled(corpus, answers), corpus.origin.columns),
        beyond_chance(changes),
        int(changes["p"].count()),
        class_scores(corpus.labels, answers, counted).assign(**_late_starts(sample, draws)),
        answers.on_random_rows(corpus.labels, draws),
        sample.more_to_halve(),
        int(labels.labelled.sum()),
        int(sample.unreached(~labels.labelled).all(axis=1).sum()),
        int(np.sum(~counted)),
    )


def compare_groups(
    sample: Sample, classes: Array, groupings: Sequence[Grouping]
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The table of shares, and one of all differences and trends with their p-values."""
    whole = Grouping("", [""], np.zeros(len(sample.truth), np.intp))
    tables, changes = [], []
    for grouping in (whole, *groupings):
        present, codes, sizes = np.unique(grouping.codes, return_inverse=True, return_counts=True)
        names = [grouping.names[code] for code in present]
        members = [codes == place for place in range(len(names))]
        shares, low, high = sample.shares(members)
        for place, rows in enumerate(members):
            about = {"by": grouping.column, "group": names[place], "class": classes}
            ends = {"share": shares[place], "low": low[place], "high": high[place]}
            n = np.sum(sample.drawn[rows].any(axis=1))
            tables.append(pd.DataFrame(about | ends).assign(documents=rows.sum(), random_labels=n))
            if len(members) > 1:
                others = np.arange(len(names)) != place
                factors = np.where(others, -sizes / sizes[others].sum(), 1)
                found = sample.estimate(rows)
                if not np.isnan(found.variance).all():  # else there is no interval to work out
                    found = found.less(sample.estimate(~rows))
                change = _change(found, factors, shares, sizes).assign(**about)
                is_mirror = len(members) == 2 and place == 1  # of the first group's difference
                changes.append(change.assign(p=np.nan) if is_mirror else change)
        if (dated := np.array([name in grouping.times for name in names])).sum() > 1:
            times, weights = np.array([grouping.times.get(one, 0) for one in names]), sizes * dated
            centred = times - np.average(times, weights=weights)
            factors = weights * centred / np.sum(weights * centred**2)  # of a least-squares slope
            found = sample.estimate(dated[codes], (factors / sizes)[codes][dated[codes]])
            about = {"by": grouping.column, "class": classes, "period": grouping.period}
            changes.append(_change(found, factors, shares, sizes).assign(**about))
    compared = pd.concat(changes, ignore_index=True) if changes else pd.DataFrame()
    return pd.concat(tables, ignore_index=True), compared.reindex(columns=_CHANGE_COLUMNS)


def _change(found: Estimate, factors: Floats, shares: Floats, sizes: Array) -> pd.DataFrame:
    """The sum of `factors` times the groups' shares, with the interval that was `found` for it.

    The interval is for this corpus. But even a fully labelled corpus has groups that differ by the
    luck of what was written, so the p-value allows for that too.
    """
    change, half = factors @ shares, found.half_width()
    overall = np.average(shares, axis=0, weights=sizes)
    spreads = np.maximum(shares * (1 - shares), overall * (1 - overall))
    variance = found.variance + (factors**2 / sizes) @ spreads
    lead = (np.abs(found.value) - found.slack).clip(0) / np.sqrt(variance.clip(1e-18))
    low, high = np.minimum(found.value - half, change), np.maximum(found.value + half, change)
    p = 2 * stdtr(found.freedom, -lead)
    return pd.DataFrame({"change": change, "low": low.clip(-1), "high": high.clip(max=1), "p": p})


def beyond_chance(changes: pd.DataFrame) -> pd.DataFrame:
    """Those that pass Bonferroni's test, which allows for how many were looked at."""
    sure = changes["p"] * changes["p"].count() < FALSE_ALARMS
    return changes[sure & (changes["low"] * changes["high"] > 0)].sort_values("p", kind="stable")


def class_scores(labels: Labels, answers: Answers, counted: Array) -> pd.DataFrame:
    """How well the model finds each class, judged on every labelled row that it left out.

    Random rows alone hold too few of a rare class, and uncertain ones are too hard. So each row
    stands for the documents of which the model is about as sure.
    """
    given, margins = Labels(answers.predictions.labels), answers.predictions.margins
    edges = np.quantile(margins[counted], np.linspace(0, 1, _BANDS_OF_MARGINS + 1)[1:-1])
    bands, labelled = np.searchsorted(edges, margins), counted & labels.labelled
    rows = labelled & answers.trusted
    weights = np.bincount(bands[counted])[bands[rows]] / np.bincount(bands[rows])[bands[rows]]
    true, predicted = (Labels(one[rows]).indicator(answers.classes) for one in (labels, given))
    counts = ClassCounts.of_sets(true, predicted, weights)
    sizes, gave = Labels(labels[labelled]).sizes(), Labels(given[counted & ~labelled]).sizes()
    table = pd.DataFrame(
        {
            "class": answers.classes,
            "labels": [sizes[name] for name in answers.classes],
            "gave": [gave.get(name, 0) for name in answers.classes],
            "recall": counts.recall(),
            "precision": counts.precision(),
        }
    )
    is_good = (table[["recall", "precision"]] >= WEAK_SCORE).all(axis=1)
    is_weak = ~is_good | (table["labels"] < FEW_LABELS)
    return table.assign(needs_labels=is_weak & (counted & ~labelled).any())


def _late_starts(sample: Sample, draws: Sequence[Draw]) -> dict[str, Array]:
    first_draw = min((draw.round for draw in draws if draw.round), default=np.inf)
    is_late = sample.first_rounds > first_draw
    unreached = sample.unreached(np.ones(len(sample.truth), bool))
    return {
        "first_round": np.where(is_late, sample.first_rounds, np.nan),
        "miss_rows": is_late & (unreached & ~unreached.all(axis=1, keepdims=True)).any(axis=0),
    }


def _labelled(corpus: Corpus, answers: Answers) -> pd.DataFrame:
    """An empty row gets no label from the model."""
    by_person, by_model = corpus.labels.labelled, ~corpus.labels.labelled & ~corpus.empty()
    sides, given = [by_person, by_model], Labels(answers.predictions.labels)
    return pd.DataFrame(
        {
            "id": corpus.typed_ids(),
            "label": np.select(sides, [corpus.labels.written(), given.written()], ""),
            "labelled_by": np.select(sides, ["person", "model"], ""),
            "probability": np.where(by_model, answers.probabilities.max(axis=1), np.nan),
        }
    )
