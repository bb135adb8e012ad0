"""The choice of a sum's shares and of the penalty under the squared hinge, on held-out folds."""

from collections.abc import Sequence

import numpy as np

from topic_kernels.arrays import Floats, Indices
from topic_kernels.classifiers.ridge.exact import merged
from topic_kernels.classifiers.ridge.hinge import Hinge
from topic_kernels.classifiers.ridge.primal import Primal
from topic_kernels.classifiers.ridge.result import Fit, LeftOut
from topic_kernels.folds import deal_evenly
from topic_kernels.kernels.base import Params
from topic_kernels.kernels.sums import shares_of
from topic_kernels.kernels.training import Training
from topic_kernels.progress import progress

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
        table = {"params": tried, "loss": losses}
        return Fit("hinge", best, table, left_out, parts, intercepts + offsets, converged)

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
