"""The squared hinge loss, by coordinate descent in the dual (Hsieh et al. 2008).

Least squares punishes a value for lying beyond its target. With many classes nearly every target
is 0, and holding the values there crowds out telling the classes apart. Each output here minimises

    sum_i w_i max(0, s_i (y_i - f(x_i) - b))^2 + alpha (v |f|^2 + 10 (b - 1/2)^2),

where s_i is 1 if the target y_i is 1 and -1 if it is 0, and v is the rows' variance in feature
space. Outputs are solved sixteen at a time.
"""

from collections.abc import Sequence
from itertools import filterfalse

import numpy as np
from scipy import sparse
from sklearn.utils.extmath import row_norms

from topic_kernels.classifiers.ridge.exact import merged
from topic_kernels.classifiers.ridge.terms import Fit, LeftOut, Primal, Trials
from topic_kernels.kernels.base import Params
from topic_kernels.kernels.sums import shares_of
from topic_kernels.kernels.training import Training
from topic_kernels.utils.arrays import Array, Floats, Indices, Matrix, Sparse
from topic_kernels.utils.compiled import LANES, at_least, jit, load, spread, store, table, total
from topic_kernels.utils.folds import deal_evenly
from topic_kernels.utils.progress import progress

_BIAS = 0.1  # the kernel of b, as a share of v; a larger one slows the descent
_TOGETHER = 2 * LANES  # one feature's weights then fill a line of the processor's cache
TOLERANCE = 0.04  # of the rows' violations of optimality, as a share of their residuals
MAX_PASSES = 300


class Hinge:
    """Solves for some blocks of features in single precision, starting from the last solution."""

    def __init__(self, blocks: list[Matrix], targets: Array) -> None:
        blocks = [*blocks, sparse.csr_array(np.ones((len(targets), 1), np.float32))]  # for b
        self._widths = [block.shape[1] for block in blocks]
        is_dense = np.repeat([not sparse.issparse(block) for block in blocks], self._widths)
        self._places = np.argsort(is_dense, kind="stable")
        # Dense features are centred, since a large mean would slow the descent.
        means = np.concatenate([np.ones(len(targets), np.float32) @ block for block in blocks])
        means /= len(targets)
        self._centre = np.where(is_dense, means, 0)[:-1]
        offsets = np.split(np.square(means * ~is_dense), np.cumsum(self._widths))[:-2]
        self._lengths = np.array(list(map(_squared_lengths, blocks[:-1])))
        self._variances = self._lengths.mean(axis=1) - list(map(np.sum, offsets))
        self._sparse = list(filter(sparse.issparse, blocks))
        dense = filterfalse(sparse.issparse, blocks)
        self._dense = np.hstack([np.empty((len(targets), 0), np.float32), *dense])
        self._dense -= means[is_dense]
        self._targets = targets
        self._duals: Array = np.zeros_like(targets, np.float32)

    def solve(self, weights: Floats, alpha: float, factors: Floats) -> tuple[Floats, Floats, bool]:
        """The solution (features x outputs), the intercepts, and whether it converged.

        Each block's kernel is multiplied by its factor. Rows whose weight is 0 are left out.
        """
        variance = max(float(factors @ self._variances), 1e-6)
        scales = np.repeat([*factors, _BIAS * variance], self._widths)[self._places].astype(
            np.float32
        )
        ridge = (alpha * variance / np.where(weights > 0, weights, 1)).astype(np.float32)
        curvature = (ridge + _BIAS * variance + factors @ self._lengths).astype(np.float32)
        self._duals[weights == 0] = 0
        solution: Array = np.empty((len(scales), self._duals.shape[1]), np.float32)
        converged = True
        for first in range(0, solution.shape[1], _TOGETHER):
            outputs = slice(first, first + _TOGETHER)
            solution[self._places, outputs], settled = self._solve_some(
                outputs, np.flatnonzero(weights), scales, ridge, curvature
            )
            converged &= settled
        intercepts = 0.5 + solution[-1].astype(float) - self._centre @ solution[:-1]
        return solution[:-1], intercepts, converged

    def _solve_some(
        self, outputs: slice, rows: Indices, scales: Array, ridge: Array, curvature: Array
    ) -> tuple[Array, bool]:
        count = self._duals[:, outputs].shape[1]
        targets, duals = table(len(ridge), count), table(len(ridge), count)
        targets[:, :count], duals[:, :count] = self._targets[:, outputs], self._duals[:, outputs]
        model = table(len(scales), count)
        model[:] = scales[:, None] * np.vstack(
            [one.T @ duals for one in (*self._sparse, self._dense)]
        )
        features = tuple(map(_entries, self._sparse)), self._dense, scales
        generator = np.random.default_rng(0)
        for _ in range(MAX_PASSES):
            order = generator.permutation(rows)
            violations = _pass(*features, order, targets, ridge, curvature, duals, model)
            if settled := violations <= TOLERANCE**2 * np.square(ridge[:, None] * duals).sum():
                break
        self._duals[:, outputs] = duals[:, :count]
        return model[:, :count], bool(settled)


def _entries(block: Sparse) -> tuple[Array, Array, Array, int]:
    """Unsigned, which spares each look-up the test for a negative index; and the block's width."""
    columns = block.indices.astype(np.int32, copy=False).view(np.uint32)
    return block.indptr.astype(np.uint64), columns, block.data, block.shape[1]


def _squared_lengths(block: Matrix) -> Array:
    return row_norms(block if sparse.issparse(block) else block - block.mean(axis=0), squared=True)


@jit(_nrt=False, fastmath={"contract"})
def _pass(
    blocks: tuple[tuple[Array, Array, Array, int], ...],
    dense: Array,
    scales: Array,
    order: Array,
    targets: Array,
    ridge: Array,
    curvature: Array,
    duals: Array,
    model: Array,
) -> float:
    """Give each row in turn its best duals. Returns the sum of the squared violations."""
    zero, violations = spread(0), 0.0
    for row in order:
        for k in range(0, model.shape[1], LANES):
            fitted, shift = zero, 0
            for starts, columns, values, width in blocks:
                for entry in range(starts[row], starts[row + 1]):
                    fitted = fitted + spread(values[entry]) * load(model, shift + columns[entry], k)
                shift += width
            for column in range(dense.shape[1]):
                fitted = fitted + spread(dense[row, column]) * load(model, shift + column, k)
            target, old = load(targets, row, k), load(duals, row, k)
            sign = target + target - spread(1)
            free = old + (target - spread(0.5) - fitted - spread(ridge[row]) * old) / spread(
                curvature[row]
            )
            new = sign * at_least(sign * free, zero)
            change = new - old
            size = total(change * change)
            if size == 0:
                continue
            violations += size * curvature[row] ** 2
            store(duals, row, k, new)
            shift = 0
            for starts, columns, values, width in blocks:
                scale = scales[shift]  # a block has one, and looking each up would miss the cache
                for entry in range(starts[row], starts[row + 1]):
                    place = shift + columns[entry]
                    step = spread(scale * values[entry])
                    store(model, place, k, load(model, place, k) + step * change)
                shift += width
            for column in range(dense.shape[1]):
                place = shift + column
                step = spread(scales[place] * dense[row, column])
                store(model, place, k, load(model, place, k) + step * change)
    return violations


FOLDS = 5
ENOUGH_ROWS = 1000  # no further fold is tried once this many rows have been held out
ENOUGH_FOR_THRESHOLDS = 15_000  # a rare label needs more
USUAL_ALPHA = 0.3


class HingeSearch:
    """Tries settings that differ only in their shares, on features that were made at `made_at`.

    Attributes:
        folds: each row's fold. Rows of one group, or with the same features, share one.
    """

    def __init__(
        self, training: Training, model: Primal, made_at: Params, weights: Floats, groups: Indices
    ) -> None:
        self._training, self._model, self._weights = training, model, weights
        self._made_at = self._shares(made_at)
        self._solver = Hinge(model.blocks, training.targets)
        repeats = merged(groups, model.fingerprints())
        self.folds = deal_evenly(training.codes, repeats, FOLDS, training.seed)

    def fit(
        self, settings: Sequence[Params], alphas: Sequence[float], *, leave_out_all: bool
    ) -> Fit:
        """Every setting is tried at a usual penalty, and then the best one at the others."""
        usual = min(alphas, key=lambda alpha: abs(np.log(alpha / USUAL_ALPHA)))
        tried = [{"alpha": usual, **params} for params in settings]
        with progress("Choosing the views' shares", len(settings) + len(alphas) - 1) as advance:
            trials = self._left_out(tried, ENOUGH_ROWS)
            advance(len(settings))
            leader = tried[np.argmin([trial.loss for trial in trials])]
            others = [leader | {"alpha": alpha} for alpha in sorted(alphas)[::-1] if alpha != usual]
            tried, trials = tried + others, trials + self._left_out(others, ENOUGH_ROWS)
        losses = np.array([trial.loss for trial in trials])
        best, left_out = tried[losses.argmin()], trials[losses.argmin()]
        enough = len(self.folds)
        if not leave_out_all:
            enough = min(enough, ENOUGH_FOR_THRESHOLDS if self._training.sets else ENOUGH_ROWS)
        if len(left_out.rows) < enough:
            [left_out] = self._left_out([best], enough)
        solution, intercepts, converged = self._solve(self._weights, best)
        parts, offsets = self._model.parts(solution)
        parts = [part for part in parts if self._shares(best)[part.view]]
        tried_all = Trials(params=tried, loss=losses)
        return Fit("hinge", best, tried_all, left_out, parts, intercepts + offsets, converged)

    def _left_out(self, settings: Sequence[Params], enough: int) -> list[LeftOut]:
        sizes = np.bincount(self.folds)
        tried = np.flatnonzero(np.cumsum(sizes) - sizes < enough)
        folds = [np.flatnonzero(self.folds == fold) for fold in tried]
        values: list[list[Floats]] = [[] for _ in settings]
        for held in folds:
            weights = self._weights.copy()
            weights[held] = 0
            for found, params in zip(values, settings, strict=True):
                solution, intercepts, _ = self._solve(weights, params)
                found.append(self._model.values(solution, held) + intercepts)
        rows = np.concatenate(folds)
        return [
            LeftOut.of(rows, np.vstack(found), self._training, self._weights) for found in values
        ]

    def _solve(self, weights: Floats, params: Params) -> tuple[Floats, Floats, bool]:
        return self._solver.solve(weights, params["alpha"], self._shares(params) / self._made_at)

    def _shares(self, params: Params) -> Floats:
        return np.array(shares_of(params) if self._training.kernel.terms else [1.0])
