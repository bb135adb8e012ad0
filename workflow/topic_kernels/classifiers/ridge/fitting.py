"""One fit of `KernelRidgeClassifierCV`: the search, then an exact or an approximate solution."""

from typing import Any, NamedTuple

import numpy as np

from topic_kernels.arrays import Floats, Indices
from topic_kernels.classifiers.calibration import Logits, fit_logits
from topic_kernels.classifiers.ridge import primal
from topic_kernels.classifiers.ridge.search import Trial, candidates, search
from topic_kernels.classifiers.ridge.terms import Part, Term, terms_of
from topic_kernels.errors import InputError
from topic_kernels.folds import stratified_sample
from topic_kernels.kernels.base import Params
from topic_kernels.kernels.landmarks import draw_landmarks
from topic_kernels.kernels.training import Training

WORKING_MATRICES = 5  # the Gram matrix, its eigenvectors, LAPACK's workspace of two, a temporary
CALIBRATION_ROWS = 2000  # held out of an approximate fit at first, but never over a fifth


class Fit(NamedTuple):
    """`accuracy` and `logits` are from rows that were left out. `table` is the search's."""

    params: Params
    table: dict[str, Any]
    parts: list[Part]
    intercepts: Floats
    logits: Logits
    accuracy: float
    converged: bool


def fit_ridge(estimator: Any, X: Any, y: Any, groups: Any) -> tuple[Training, Fit]:
    """Fit with the options of `estimator`, which is a `KernelRidgeClassifierCV`."""
    training = Training.prepared(estimator, X, y, WORKING_MATRICES)
    codes, n = training.codes, len(training.codes)
    training.exact = training.may_be_exact(estimator.approximate, len(training.classes))
    training.warn_of_approximation(stacklevel=3)
    alphas, groups = _checked_alphas(estimator.alphas), _checked_groups(groups, n)
    weights = training.class_weights(estimator.class_weight, codes)[codes]
    size = max(2, min(estimator.search_rows or n, training.rows_in_budget))
    sample = stratified_sample(codes, size, training.seed)
    pairwise = training.pairwise_among(sample)
    if not training.exact:
        training.pairwise = pairwise  # or its defaults would come from a second sample
    settings = candidates(training, estimator.param_grid)
    best, table = search(training, sample, pairwise, settings, alphas, weights, groups)
    del pairwise
    terms = [term for term in terms_of(training.kernel, training.rows, best.params) if term.factor]
    if training.exact:
        everything = np.arange(n)
        if len(sample) < n:
            pairwise, settings = training.pairwise, [best.params]
            best, _ = search(training, everything, pairwise, settings, alphas, weights, groups)
        coefficients, intercepts = best.solution
        parts = [term.part(everything, coefficients) for term in terms]
        accuracy = _accuracy(best.left_out, best.logits, codes, weights)
        params = {"alpha": best.alpha, **best.params}
        return training, Fit(params, table, parts, intercepts, best.logits, accuracy, True)
    model = primal.Primal(terms, _landmarks(training, terms, estimator.landmarks))
    return training, _fit_in_primal(training, model, best, table, weights, groups)


def _fit_in_primal(
    training: Training,
    model: primal.Primal,
    best: Trial,
    table: dict[str, Any],
    weights: Floats,
    groups: Indices,
) -> Fit:
    """Calibrate on rows that a first solution did not see, then go on from it with all rows."""
    codes = training.codes
    targets = np.eye(len(training.classes))[codes]
    size = max(1, min(CALIBRATION_ROWS, len(codes) // 5))
    held = np.random.default_rng(training.seed).permutation(len(codes))[:size]
    prints = model.fingerprints()
    unseen = np.isin(groups, groups[held]) | np.isin(prints, prints[held])
    # A weight that is tiny rather than zero leaves a solution even if every row is held out.
    first, intercepts, _ = model.solve(targets, weights * np.where(unseen, 1e-9, 1), best.penalty)
    values = model.values(first)[held] + intercepts
    logits = fit_logits(values, codes[held], weights[held])
    accuracy = _accuracy(values, logits, codes[held], weights[held])
    solution, intercepts, converged = model.solve(targets, weights, best.penalty, first)
    params = {"alpha": best.alpha, **best.params}
    parts, offsets = model.parts(solution)
    return Fit(params, table, parts, intercepts + offsets, logits, accuracy, converged)


def _landmarks(training: Training, terms: list[Term], given: int | None) -> Indices:
    n = len(training.codes)
    room = primal.landmarks_in_budget(terms, n, training.memory_bytes)
    count = min(n, given or max(primal.FEWEST_LANDMARKS, min(room, primal.MOST_LANDMARKS)))
    if count > room and not all(term.is_linear for term in terms):
        raise InputError(
            f"{count:,} landmarks for {n:,} rows do not fit into memory_gb, which holds {room:,}. "
            "Raise memory_gb, or lower landmarks."
        )
    return draw_landmarks(training.codes, count, training.seed)


def _accuracy(values: Floats, logits: Logits, codes: Indices, weights: Floats) -> float:
    predicted = (values + logits.offsets).argmax(axis=1)
    return float(np.average(predicted == codes, weights=weights))


def _checked_alphas(alphas: Any) -> list[float]:
    values = np.asarray(alphas)
    numeric = values.ndim == 1 and values.size and values.dtype.kind in "iuf"
    if not (numeric and np.isfinite(values).all() and (values > 0).all()):
        raise InputError(f"alphas is {alphas!r}. Give a list of positive numbers.")
    return values.astype(float).tolist()


def _checked_groups(groups: Any, n: int) -> Indices:
    if groups is None:
        return np.arange(n)
    if np.shape(groups) != (n,):
        raise InputError(f"groups has shape {np.shape(groups)}. Give one for each of {n:,} rows.")
    return np.unique(groups, return_inverse=True)[1]
