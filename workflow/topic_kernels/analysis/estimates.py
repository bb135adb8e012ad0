"""From rows of scores to an estimate. Every interval in a table, figure or verdict is made here."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from topic_kernels.analysis.measures import MEASURES
from topic_kernels.analysis.selection import measured
from topic_kernels.analysis.statistics import (
    Documents,
    Estimate,
    corrected_estimate,
    crossed_estimate,
)
from topic_kernels.errors import InputError
from topic_kernels.scores import ClassCounts
from topic_kernels.study.evidence import EXHAUSTIVE, Answers
from topic_kernels.utils.arrays import Floats, Indices

_OF_CORRECTNESS = ("accuracy", "held_out_accuracy", "balanced_accuracy", "error")
_FIXED_SHARES = ("per-class", "pool")
_BASES = {
    "crossed": "Scores are on {}. Intervals allow for the luck of the splits and of the documents.",
    "training rows": "This is measured on the training rows, and intervals allow for the rows "
    "that the splits share.",
    "test rows": "Scores are on each split's test rows, with Nadeau and Bengio's wide interval.",
}
# By whether there are fewer documents than test rows, as many, or more.
_SCORED = {
    -1: "a fixed sample of each split's test documents",
    0: "each split's test documents",
    1: "all held-out documents, and not only on each split's test documents",
}
_OLD_RUN = "This run has format 1, and did not store its answers on the other held-out documents."
_ONE_CHAIN = "All the splits share one topic chain, so the luck of its seed is not included."


def estimate(rows: pd.DataFrame, measure: str) -> Estimate:
    """One method's mean. `rows` are its rows of `Results.scores`, one for each split."""
    return contrast([rows], [1.0], measure)


def difference(a: pd.DataFrame, b: pd.DataFrame, measure: str) -> Estimate:
    """The mean of `a` less `b`, whose rows are of the same splits in the same order."""
    return contrast([a, b], [1.0, -1.0], measure)


def contrast(
    methods: Sequence[pd.DataFrame],
    coefficients: Sequence[float],
    measure: str,
    *,
    logarithms: bool = False,
) -> Estimate:
    """A weighted sum of several methods' scores, or of their logarithms, paired by split.

    On each split the methods are scored on the documents that all of them held out. The result's
    `parts` are the methods' own means there.
    """
    rows, weights = pd.concat(methods), np.array(coefficients)
    chains = [_chains(method) for method in methods]
    if _has_answers(rows, measure):
        return _from_answers(methods, weights, measure, chains, logarithms)
    values = np.array([measured(method, measure) for method in methods], dtype=float)
    if logarithms:
        values = _logarithms(values, measure)
    if MEASURES[measure].on_test_rows or "train_share" not in rows:
        basis, overlap = "test rows", float((rows["test_size"] / rows["train_size"]).mean())
    else:
        share = min(rows["train_share"].max(), 1 - 1 / rows["train_size"].max())
        basis, overlap = "training rows", share / (1 - share)
    found = corrected_estimate(weights @ values, overlap, chains, basis)
    return replace(found, parts=tuple(values.mean(axis=1)))


def means_and_deviations(parts: Iterable[pd.DataFrame], measure: str) -> Floats:
    """In percent, each part's mean over splits, and below it their deviation: 0 for one split."""
    percents = (100 * rows[measure] for rows in parts)
    return np.transpose([(one.mean(), one.std() if len(one) > 1 else 0.0) for one in percents])


def basis_of(found: Estimate) -> str:
    """Sentences on which rows were scored, and on the kind of interval."""
    return _BASES[found.basis].format(found.scored)


def describe_basis(found: Estimate, rows: pd.DataFrame) -> str:
    """`basis_of` an estimate from these rows of scores, with what its topic chains allow."""
    sentences = [basis_of(found)]
    if "answers" not in rows:
        sentences.append(_OLD_RUN)
    if found.chains == 1:
        sentences.append(_ONE_CHAIN)
    elif found.chains:
        sentences.append(f"Splits that share one of the {found.chains} topic chains count as one.")
    return " ".join(sentences)


def _chains(rows: pd.DataFrame) -> Indices:
    """A label for each split. One with no shared chain gets a label of its own."""
    own = -1 - np.arange(len(rows))
    shared = rows["chain"].to_numpy(float) if "chain" in rows else own
    return np.where(np.isnan(shared), own, shared).astype(np.intp)


def _has_answers(rows: pd.DataFrame, measure: str) -> bool:
    """Whether the fits' answers give this measure, on one and the same pool of documents."""
    if "answers" not in rows or len({fit.class_sizes for fit in rows["answers"]}) > 1:
        return False
    if measure == "macro_f1":
        return all(fit.sampling in EXHAUSTIVE and not fit.overlaps for fit in rows["answers"])
    if measure == "micro_f1":
        return all(fit.overlaps for fit in rows["answers"])
    return measure in _OF_CORRECTNESS


def _from_answers(
    methods: Sequence[pd.DataFrame],
    coefficients: Floats,
    measure: str,
    chains: list[Indices],
    logarithms: bool,
) -> Estimate:
    answers: list[list[Answers]] = [list(rows["answers"]) for rows in methods]
    common = np.all([[fit.held_out() for fit in fits] for fits in answers], axis=0)
    answers = [list(map(Answers.on, fits, common)) for fits in answers]
    scored, fits = [_scored(own, measure) for own in answers], answers[0]
    by_split = np.array([values for values, _ in scored])
    slopes = coefficients
    if logarithms:  # to first order, a document moves a logarithm by its share of the mean
        means, by_split = by_split.mean(axis=1), _logarithms(by_split, measure)
        slopes = coefficients / means
    balanced = measure == "balanced_accuracy"
    documents = Documents(
        values=np.tensordot(slopes, [values for _, values in scored], axes=1),
        classes=fits[0].classes(),
        weights=np.mean([fit.weights(balanced=balanced) for fit in fits], axis=0),
        copies=fits[0].copies(),
        swing=float(np.abs(slopes).max()),
        shares_vary=not balanced and fits[0].sampling not in _FIXED_SHARES,
    )
    fixed = fits[0].sampling == "given"
    found = crossed_estimate(coefficients @ by_split, documents, chains, fixed=fixed)
    surplus = int(np.sign(common.sum() - methods[0]["test_size"].sum()))
    return replace(found, parts=tuple(by_split.mean(axis=1)), scored=_SCORED[surplus])


def _scored(fits: list[Answers], measure: str) -> tuple[Floats, Floats]:
    """One method's score on each split, and each document's value there, or NaN."""
    if measure == "macro_f1":
        return _macro_f1(fits)
    if measure == "micro_f1":
        return _micro_f1(fits)
    right = np.array([np.where(fit.held_out(), ~fit.wrong(), np.nan) for fit in fits])
    accuracies = np.array([fit.accuracy(balanced=measure == "balanced_accuracy") for fit in fits])
    return (1 - accuracies, 1 - right) if measure == "error" else (accuracies, right)


def _macro_f1(fits: list[Answers]) -> tuple[Floats, Floats]:
    """Macro F1 of all the folds' predictions together, shared out by its first derivative.

    The mean of the folds' own scores would be too low where a fold has few documents of a class.
    """
    classes, held_out = fits[0].classes(), np.array([fit.held_out() for fit in fits])
    truth = classes[np.nonzero(held_out)[1]]
    given = np.concatenate([fit.predicted() for fit in fits])
    counts = ClassCounts.of(truth, given, classes.max() + 1)
    right, f1, mentions = truth == given, counts.f1(), counts.labelled + counts.predicted
    slopes = (2 * right - f1[truth]) / mentions[truth] - f1[given] / mentions[given]
    values = np.full(held_out.shape, np.nan)
    values[held_out] = slopes * len(truth) / np.count_nonzero(mentions)
    by_fold = np.nanmean(values, axis=1)
    return counts.macro_f1() + by_fold - by_fold.mean(), values


def _micro_f1(fits: list[Answers]) -> tuple[Floats, Floats]:
    """Micro F1 of all the splits' predictions together, shared out by its first derivative."""
    held_out = np.array([fit.held_out() for fit in fits])
    hits, mentions = np.stack([fit.hits_and_mentions() for fit in fits], axis=1)[:, held_out]
    usual = max(mentions.sum(), 1) / len(mentions)
    f1 = 2 * hits.mean() / usual
    values = np.full(held_out.shape, np.nan)
    values[held_out] = (2 * hits - f1 * mentions) / usual
    by_split = np.nanmean(values, axis=1)
    return f1 + by_split - by_split.mean(), values


def _logarithms(values: Floats, measure: str) -> Floats:
    if (values <= 0).any():
        raise InputError(f"{measure} is not always positive, so remove `ratio`.")
    return np.log(values)
