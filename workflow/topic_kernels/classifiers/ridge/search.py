"""The choice of a kernel's parameters and of the penalty, by the values of left-out rows.

Leaving out one row would shrink its own class and no other, which misleads when labels are few. So
one row of every class is left out at once.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np

from topic_kernels.arrays import Floats, Indices
from topic_kernels.classifiers.ridge.exact import RidgePath, with_repeats
from topic_kernels.classifiers.ridge.result import LeftOut
from topic_kernels.errors import InputError
from topic_kernels.folds import deal_evenly
from topic_kernels.kernels.base import Grid, Pairwise, Params
from topic_kernels.kernels.sums import shares_of
from topic_kernels.kernels.training import Training
from topic_kernels.progress import progress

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
            for alpha in sorted(alphas, reverse=True):
                left_out = LeftOut.of(rows, path.left_out(alpha), training, weights)
                if not losses or left_out.loss < min(losses):
                    best = Trial(
                        params, alpha, alpha * path.variance, left_out, path.solution(alpha)
                    )
                losses.append(left_out.loss)
                tried.append({"alpha": alpha, **params})
            del gram, path  # before the next ones are made
            advance(1)
    assert best is not None
    return best, {"params": tried, "loss": np.array(losses)}
