"""One fit of `KernelRidgeClassifierCV`: the search, then an exact or an approximate solution."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any, Self

import numpy as np

from topic_kernels.classifiers.base import Refits
from topic_kernels.classifiers.ridge.exact import RidgePath, with_repeats
from topic_kernels.classifiers.ridge.hinge import HingeSearch
from topic_kernels.classifiers.ridge.terms import (
    FEWEST_LANDMARKS,
    MOST_LANDMARKS,
    Fit,
    LeftOut,
    Primal,
    Term,
    Trials,
    landmarks_in_budget,
    terms_of,
)
from topic_kernels.errors import InputError, unknown
from topic_kernels.kernels.approximation import draw_landmarks
from topic_kernels.kernels.base import Grid, Pairwise, Params, Rows
from topic_kernels.kernels.sums import shares_of
from topic_kernels.kernels.training import Training
from topic_kernels.utils.arrays import Floats, Indices
from topic_kernels.utils.folds import deal_evenly, stratified_sample
from topic_kernels.utils.progress import progress

# The choice of a kernel's parameters and of the penalty, by the values of left-out rows.
#
# Leaving out one row would shrink its own class and no other, which misleads when labels are few.
# So one row of every class is left out at once.

MOST_FOLDS = 100  # a class with more rows has several in each fold


@dataclass(frozen=True)
class Trial:
    """One setting, fitted to some rows.

    Attributes:
        penalty: `alpha` times the rows' variance in feature space.
        solution: the coefficients and the intercepts.
    """

    params: Params
    alpha: float
    penalty: float
    left_out: LeftOut
    solution: tuple[Floats, Floats]


def candidates(training: Training, param_grid: Any) -> list[Params]:
    """The kernel's grid, in which `param_grid` replaces whole axes; or several such grids."""
    if isinstance(param_grid, str) and param_grid == "defaults":
        return [training.defaults]
    kernel = training.kernel  # a sum's grid needs no pairwise part
    own = kernel.grid(None if kernel.terms else training.pairwise, training.dimension)
    settings = []
    for given in param_grid if isinstance(param_grid, list) and param_grid else [param_grid]:
        axes = own | _checked_axes(training, given or {})
        settings += [dict(zip(axes, values, strict=True)) for values in product(*axes.values())]
    if "weight" in own:  # once a term takes all that is left, the later weights do not matter
        settings = list({shares_of(setting): setting for setting in settings}.values())
    return [training.parameters(setting) for setting in settings]


def _checked_axes(training: Training, given: Any) -> Grid:
    if not isinstance(given, Mapping):
        raise InputError(f'param_grid is {given!r}. Give values by name, or "defaults".')
    for name, values in given.items():
        if name == "C" or np.ndim(values) != 1 or len(values) == 0:
            raise InputError(
                f"param_grid has {name}: {values!r}. Give a list of values for each of the "
                "kernel's parameters. The penalties go in `alphas`."
            )
    return {name: [training.value(name, value) for value in given[name]] for name in given}


LOSSES = ("squared", "hinge", "auto")
WORKING_MATRICES = 5  # the Gram matrix, its eigenvectors, LAPACK's workspace of two, a temporary
REFITS = 10
CALIBRATION_ROWS = 2000  # held out of an approximate fit at first, but never over a fifth


@dataclass(frozen=True)
class Fitting:
    """The checked input and options of a `KernelRidgeClassifierCV`, and the ways to fit them."""

    estimator: Any
    training: Training
    alphas: list[float]
    weights: Floats
    groups: Indices

    @classmethod
    def of(cls, estimator: Any, X: Any, y: Any, groups: Any) -> Self:
        if estimator.loss not in LOSSES:
            raise unknown("loss", estimator.loss, LOSSES)
        training = Training.prepared(estimator, X, y, WORKING_MATRICES)
        codes = training.codes
        training.exact = training.may_be_exact(estimator.approximate, len(training.classes))
        training.warn_of_approximation(stacklevel=3)
        weights = np.ones(len(codes))
        if estimator.class_weight is not None:
            if training.sets:
                raise InputError(
                    "Class weights need one label a row. Leave them out: with several labels, each "
                    "has a threshold of its own."
                )
            weights = training.class_weights(estimator.class_weight, codes)[codes]
        alphas, groups = _checked_alphas(estimator.alphas), _checked_groups(groups, len(codes))
        return cls(estimator, training, alphas, weights, groups)

    def fit(self) -> Fit:
        loss, training = self.estimator.loss, self.training
        if loss == "squared":
            return self._squared()
        if loss == "auto" and training.exact:
            return self._better_of_both()
        if training.kernel.terms:
            settings = candidates(training, self.estimator.param_grid)
        else:  # other parameters change the features, so least squares chooses them
            settings = [self._searched()[0].params]
        return self._hinge_search(settings[0]).fit(
            settings, self.alphas, leave_out_all=self.estimator.leave_out_all
        )

    def refits(self, fit: Fit, X: Rows) -> Refits:
        """For an exact fit by least squares, to one label a row."""
        training, logits = self.training, fit.left_out.logits
        assert logits
        params = fit.kernel_params
        gram = training.gram(training.pairwise, params)
        folds = deal_evenly(training.codes, with_repeats(gram, self.groups), REFITS, training.seed)
        path = RidgePath(gram, training.targets.astype(float), self.weights, folds)
        coefficients, intercepts = path.solutions_without_groups(fit.params["alpha"])
        pairwise = training.kernel.pairwise(training.preparation.transform(X), training.rows)
        values = training.gram(pairwise, params) @ coefficients + intercepts
        values = values.reshape(len(values), -1, len(training.classes))
        return Refits(values, folds, training.codes, self.weights, logits.sharpness, logits.offsets)

    def _better_of_both(self) -> Fit:
        """The losses are judged on the same rows, by fits to the same folds."""
        squared = self._squared()
        params = squared.kernel_params
        hinge_search = self._hinge_search(params)
        hinge = hinge_search.fit([params], self.alphas, leave_out_all=self.estimator.leave_out_all)
        held = hinge.left_out.rows
        values = self._on_all_rows(params, hinge_search.folds).left_out.values
        rival = LeftOut.of(held, values[held], self.training, self.weights)
        return hinge if hinge.left_out.loss < rival.loss else squared

    def _hinge_search(self, params: Params) -> HingeSearch:
        """A sum's features are made with even shares, so that any others can be tried."""
        training = self.training
        made_at = training.kernel.defaults(None, 0) if training.kernel.terms else params
        model = self._primal(terms_of(training.kernel, training.rows, made_at))
        return HingeSearch(training, model, made_at, self.weights, self.groups)

    def _squared(self) -> Fit:
        training, n = self.training, len(self.groups)
        best, table = self._searched()
        terms = [one for one in terms_of(training.kernel, training.rows, best.params) if one.factor]
        if not training.exact:
            return self._in_primal(self._primal(terms), best, table)
        if len(best.left_out.rows) < n:
            best = self._on_all_rows(best.params, self.groups)
        coefficients, intercepts = best.solution
        parts = [term.part(np.arange(n), coefficients) for term in terms]
        params = {"alpha": best.alpha, **best.params}
        return Fit("squared", params, table, best.left_out, parts, intercepts, True)

    def _searched(self) -> tuple[Trial, Trials]:
        training = self.training
        size = max(2, min(self.estimator.search_rows or len(self.groups), training.rows_in_budget))
        sample = stratified_sample(training.codes, size, training.seed)
        pairwise = training.pairwise_among(sample)
        if not training.exact:
            training.pairwise = pairwise  # or its defaults would come from a second sample
        settings = candidates(training, self.estimator.param_grid)
        return self._search(sample, pairwise, settings, self.groups)

    def _on_all_rows(self, params: Params, groups: Indices) -> Trial:
        return self._search(np.arange(len(groups)), self.training.pairwise, [params], groups)[0]

    def _search(
        self, rows: Indices, pairwise: Pairwise, settings: Sequence[Params], groups: Indices
    ) -> tuple[Trial, Trials]:
        """The best trial on `rows`, whose pairwise part is given, and a table of all trials."""
        training, weights = self.training, self.weights
        codes = training.codes[rows]
        targets = training.targets[rows].astype(float)
        best, tried = None, []
        losses: list[float] = []
        with progress("Choosing the kernel's parameters", len(settings)) as advance:
            for params in settings:
                gram = training.gram(pairwise, params)
                repeats = with_repeats(gram, groups[rows])
                folds = deal_evenly(codes, repeats, MOST_FOLDS, training.seed)
                path = RidgePath(gram, targets, weights[rows], folds)
                for alpha in sorted(self.alphas, reverse=True):
                    left_out = LeftOut.of(rows, path.left_out(alpha), training, weights)
                    if not losses or left_out.loss < min(losses):
                        penalty = alpha * path.variance
                        best = Trial(params, alpha, penalty, left_out, path.solution(alpha))
                    losses.append(left_out.loss)
                    tried.append({"alpha": alpha, **params})
                del gram, path  # before the next ones are made
                advance(1)
        assert best is not None
        return best, {"params": tried, "loss": np.array(losses)}

    def _primal(self, terms: list[Term]) -> Primal:
        return Primal(terms, _landmarks(self.training, terms, self.estimator.landmarks))

    def _in_primal(self, model: Primal, best: Trial, table: Trials) -> Fit:
        """Calibrate on rows that a first solution did not see, then go on from it with all rows."""
        codes, weights, groups = self.training.codes, self.weights, self.groups
        targets = self.training.targets.astype(float)
        size = max(1, min(CALIBRATION_ROWS, len(codes) // 5))
        held = np.random.default_rng(self.training.seed).permutation(len(codes))[:size]
        prints = model.fingerprints()
        unseen = np.isin(groups, groups[held]) | np.isin(prints, prints[held])
        # A weight that is tiny rather than zero leaves a solution even if every row is held out.
        first, intercepts, _ = model.solve(
            targets, weights * np.where(unseen, 1e-9, 1), best.penalty
        )
        left_out = LeftOut.of(held, model.values(first, held) + intercepts, self.training, weights)
        solution, intercepts, converged = model.solve(targets, weights, best.penalty, first)
        params = {"alpha": best.alpha, **best.params}
        parts, offsets = model.parts(solution)
        return Fit("squared", params, table, left_out, parts, intercepts + offsets, converged)


def _landmarks(training: Training, terms: list[Term], given: int | None) -> Indices:
    n = len(training.codes)
    room = landmarks_in_budget(terms, n, training.memory_bytes)
    count = min(n, given or max(FEWEST_LANDMARKS, min(room, MOST_LANDMARKS)))
    if count > room and not all(term.is_linear for term in terms):
        raise InputError(
            f"{count:,} landmarks for {n:,} rows do not fit into memory_gb, which holds {room:,}. "
            "Raise memory_gb, or lower landmarks."
        )
    return draw_landmarks(training.codes, count, training.seed)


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
