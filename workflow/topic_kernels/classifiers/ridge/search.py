"""The choice of a kernel's parameters and of the penalty, by leave-one-out values."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np

from topic_kernels.arrays import Floats, Indices
from topic_kernels.classifiers.calibration import Logits, fit_logits
from topic_kernels.classifiers.ridge.exact import RidgePath, with_repeats
from topic_kernels.errors import InputError
from topic_kernels.kernels.base import Grid, Pairwise, Params
from topic_kernels.kernels.sums import shares_of
from topic_kernels.kernels.training import Training
from topic_kernels.progress import progress


@dataclass(frozen=True)
class Trial:
    """One setting, fitted to some rows.

    Attributes:
        penalty: `alpha` times the rows' variance in feature space.
        left_out: the rows' leave-one-out values, rows x classes.
        solution: the coefficients and the intercepts.
    """

    params: Params
    alpha: float
    penalty: float
    left_out: Floats
    logits: Logits
    solution: tuple[Floats, Floats]


def candidates(training: Training, param_grid: Any) -> list[Params]:
    """The kernel's grid, in which `param_grid` replaces whole axes; or several such grids."""
    if isinstance(param_grid, str) and param_grid == "defaults":
        return [training.defaults]
    own = training.kernel.grid(training.pairwise, training.dimension)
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


def search(
    training: Training,
    rows: Indices,
    pairwise: Pairwise,
    settings: Sequence[Params],
    alphas: Sequence[float],
    weights: Floats,
    groups: Indices,
) -> tuple[Trial, dict[str, Any]]:
    """The best trial on `rows`, whose pairwise part is given, and a table of all trials."""
    codes, weights = training.codes[rows], weights[rows]
    targets = np.eye(len(training.classes))[codes]
    best, losses, tried = None, [], []
    with progress("Choosing the kernel's parameters", len(settings)) as advance:
        for params in settings:
            gram = training.gram(pairwise, params)
            path = RidgePath(gram, targets, weights, with_repeats(gram, groups[rows]))
            for alpha in sorted(alphas, reverse=True):
                left_out = path.left_out(alpha)
                fit = fit_logits(left_out, codes, weights)
                if best is None or fit.loss < best.logits.loss:
                    penalty = alpha * path.variance
                    best = Trial(params, alpha, penalty, left_out, fit, path.solution(alpha))
                losses.append(fit.loss)
                tried.append({"alpha": alpha, **params})
            del gram, path  # before the next ones are made
            advance(1)
    assert best is not None
    return best, {"params": tried, "loss": np.array(losses)}
