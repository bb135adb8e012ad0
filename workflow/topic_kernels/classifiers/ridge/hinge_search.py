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
USUAL_ALPHA = 0.3


class HingeSearch:
    """Tries settings that differ only in their shares, on features that were made at `made_at`.

    Attributes:
        folds: each row's fold. Rows of one group, or with the same features, share one.
    """

    def __init__(
        self, training: Training, model: Primal, made_at: Params, weights: Floats, groups: Indices
    ) -> None:
        self._codes, self._model, self._weights = training.codes, model, weights
        self._shares = np.array(shares_of(made_at))
        self._solver = Hinge(model.blocks, np.eye(len(training.classes))[training.codes])
        repeats = merged(groups, model.fingerprints())
        self.folds = deal_evenly(training.codes, repeats, FOLDS, training.seed)
        sizes = np.bincount(self.folds)
        tried = np.flatnonzero(np.cumsum(sizes) - sizes < ENOUGH_ROWS)
        self._held = [np.flatnonzero(self.folds == fold) for fold in tried]

    def fit(self, settings: Sequence[Params], alphas: Sequence[float]) -> Fit:
        """Every setting is tried at a usual penalty, and then the best one at the others."""
        usual = min(alphas, key=lambda alpha: abs(np.log(alpha / USUAL_ALPHA)))
        tried = [{"alpha": usual, **params} for params in settings]
        with progress("Choosing the views' shares", len(settings) + len(alphas) - 1) as advance:
            trials = self._left_out(tried)
            advance(len(settings))
            leader = tried[np.argmin([trial.logits.loss for trial in trials])]
            others = [leader | {"alpha": alpha} for alpha in sorted(alphas)[::-1] if alpha != usual]
            tried, trials = tried + others, trials + self._left_out(others)
        losses = np.array([trial.logits.loss for trial in trials])
        best, left_out = tried[losses.argmin()], trials[losses.argmin()]
        solution, intercepts, converged = self._solve(self._weights, best)
        parts, offsets = self._model.parts(solution)
        parts = [part for part in parts if shares_of(best)[part.view]]
        table = {"params": tried, "loss": losses}
        return Fit("hinge", best, table, left_out, parts, intercepts + offsets, converged)

    def _left_out(self, settings: Sequence[Params]) -> list[LeftOut]:
        values: list[list[Floats]] = [[] for _ in settings]
        for held in self._held:
            weights = self._weights.copy()
            weights[held] = 0
            for found, params in zip(values, settings, strict=True):
                solution, intercepts, _ = self._solve(weights, params)
                found.append(self._model.values(solution, held) + intercepts)
        rows = np.concatenate(self._held)
        return [LeftOut.of(rows, np.vstack(found), self._codes, self._weights) for found in values]

    def _solve(self, weights: Floats, params: Params) -> tuple[Floats, Floats, bool]:
        return self._solver.solve(weights, params["alpha"], shares_of(params) / self._shares)
