"""The grid of a search: its axes, the table of results, and the choice among them."""

from collections.abc import Mapping
from itertools import product
from typing import Any

import numpy as np

from topic_kernels.arrays import Array, Floats, Indices
from topic_kernels.errors import InputError
from topic_kernels.kernels.base import Grid, Params
from topic_kernels.kernels.training import Training
from topic_kernels.progress import progress
from topic_kernels.svm.search import Search

DEFAULT_CS = [2.0**power for power in range(-7, 10, 2)]
# A kernel with no parameter cannot follow the data's scale, so C has to reach further down.
LONE_CS = [2.0**power for power in range(-15, 10, 2)]

# The direction in which a parameter makes a model less smooth, in the order that breaks ties.
COMPLEXITY = {"C": 1, "degree": 1, "gamma": 1, "sigma2": -1}


def resolve(training: Training, param_grid: Any, fixed: Params | None) -> Grid:
    """The default grid with the user's axes in place of its own: C first, each axis rising."""
    if not isinstance(param_grid, Mapping | None):
        raise InputError('param_grid must be one dictionary, such as {"C": [1, 10]}.')
    if twice := set(param_grid or {}) & set(fixed or {}):
        raise InputError(f"{min(twice)} is in both param_grid and kernel_params. Keep one.")
    given = {}
    for name, values in {**(param_grid or {}), **(fixed or {})}.items():
        axis = [values] if np.ndim(values) == 0 else values
        given[name] = [training.value(name, value) for value in axis]
        if not given[name]:
            raise InputError(f"param_grid has no value for {name}. Give one, or leave it out.")
    own = training.kernel.grid(training.pairwise, training.dimension)
    Cs = [C * training.kernel.c_factor for C in (DEFAULT_CS if own else LONE_CS)]
    grid = {"C": Cs, **own, **given}
    return {name: sorted(set(axis)) for name, axis in grid.items()}


def points(grid: Mapping[str, list[float]]) -> list[Params]:
    """Every combination, with the first axis changing slowest."""
    return [dict(zip(grid, values, strict=True)) for values in product(*grid.values())]


def explore(training: Training, sample: Indices, grid: Grid, search: Search) -> dict[str, Any]:
    """Score the whole grid: one Gram matrix for each kernel point, shared by every fold and C."""
    kernel_points = points({name: axis for name, axis in grid.items() if name != "C"})
    n_folds = len(search.folds)
    scores = np.empty((len(grid["C"]), len(kernel_points), n_folds))
    converged = np.empty(scores.shape, dtype=bool)
    with progress(f"Searching {training.kernel.name}", scores[0].size) as advance:
        for p, gram in enumerate(training.grams_among(sample, kernel_points)):
            for f, outcome in enumerate(search.score(gram)):
                scores[:, p, f], converged[:, p, f] = outcome
                advance(1)
    return tabulate(grid, scores.reshape(-1, n_folds), converged.reshape(-1, n_folds))


def tabulate(grid: Grid, scores: Floats, converged: Array) -> dict[str, Any]:
    """scikit-learn's `cv_results_`, from a row for each of `points(grid)` and a column a fold."""
    params, means = points(grid), scores.mean(axis=1)
    losses = -means.round(12)  # the order of a sum must not break a tie
    return {
        "params": params,
        **{f"param_{name}": np.array([point[name] for point in params]) for name in grid},
        **{f"split{fold}_test_score": column.copy() for fold, column in enumerate(scores.T)},
        "mean_test_score": means,
        "std_test_score": scores.std(axis=1),
        "rank_test_score": (np.searchsorted(np.sort(losses), losses) + 1).astype(np.int32),
        "converged": converged.all(axis=1),
    }


def choose(results: dict[str, Any]) -> int:
    """The best point; among equals the simplest, and then the first."""

    def complexity(index: int) -> list[float]:
        point = results["params"][index]
        return [sign * point[name] for name, sign in COMPLEXITY.items() if name in point]

    return min(np.flatnonzero(results["rank_test_score"] == 1).tolist(), key=complexity)


def edges(grid: Grid, results: dict[str, Any]) -> list[str]:
    """The axes of three or more values on which only an end reaches the best score."""
    winners = results["rank_test_score"] == 1
    return [
        name
        for name, axis in grid.items()
        if len(axis) >= 3 and np.isin(results[f"param_{name}"][winners], [axis[0], axis[-1]]).all()
    ]
