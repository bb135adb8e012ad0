"""The search for C and a kernel's parameters: its grid, its held-out scores and its choice."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import Any, Literal, NamedTuple

import numpy as np

from topic_kernels.errors import InputError
from topic_kernels.kernels.base import Grid, Params
from topic_kernels.kernels.training import Training
from topic_kernels.scores import SCORINGS, ClassCounts
from topic_kernels.svm.machine import Multiclass, elect, fit_machine, pairs, step_limit
from topic_kernels.svm.smo import Path, Problems, make_cache, solve_paths
from topic_kernels.utils.arrays import Array, Floats, Indices
from topic_kernels.utils.folds import Folds
from topic_kernels.utils.progress import progress

DECISION_CELLS = 2**22  # the most decision values held at once
STEPS_PER_ROW = 100  # the default cap for one C; it binds on linear kernels at large C


class _Class(NamedTuple):
    """A class's training rows, the problems that it is in, and its variables in each of them."""

    rows: Indices
    problems: Indices
    variables: Indices


class _Fold(NamedTuple):
    train: Indices
    test: Indices
    problems: Problems
    classes: list[_Class]


@dataclass
class Search:
    """Scores every C on every fold of a Gram matrix.

    Attributes:
        codes: class numbers from 0, in rising order.
        folds: (train, test) positions, in rising order. Every class has training rows in each.
        Cs: in rising order.
        class_weights: what each class multiplies C by.
        convex: False for an indefinite kernel. Its dual has local optima, and a warm start may
            find another than the final fit will, so each C then starts from zero.
    """

    codes: Indices
    folds: Folds
    Cs: Floats
    class_weights: Floats
    multiclass: Multiclass = "ovo"
    scoring: str = "accuracy"
    solver: Literal["smo", "libsvm"] = "smo"
    max_iter: int | None = None
    convex: bool = True

    def score(self, gram: Floats) -> Iterator[tuple[Floats, Array]]:
        """For each fold, every C's score on the held-out rows, and whether it converged.

        As in LibSVM, only the solver rounds to single precision. A saturated kernel's values may
        differ by less than that can hold, and still tell the held-out rows apart.
        """
        predict = self._predict_smo if self.solver == "smo" else self._predict_libsvm
        n = len(self.class_weights)
        for fold in self._folds:
            predicted, converged = predict(gram, fold)
            truth = self.codes[fold.test]
            counts = [ClassCounts.of(truth, row, n) for row in predicted]
            yield np.array([SCORINGS[self.scoring](one) for one in counts]), converged

    def _predict_libsvm(self, gram: Floats, fold: _Fold) -> tuple[Array, Array]:
        train, test = fold.train, fold.test
        within, predicted, converged = gram[np.ix_(train, train)], [], []
        for C in self.Cs:
            machine = fit_machine(
                within,
                self.codes[train],
                C=C,
                multiclass=self.multiclass,
                class_weights=self.class_weights,
                max_iter=step_limit(self.max_iter, len(train)),
            )
            predicted.append(machine.predict(gram[np.ix_(test, train[machine.support])]))
            converged.append(machine.converged)
        return np.array(predicted), np.array(converged)

    def _predict_smo(self, gram: Floats, fold: _Fold) -> tuple[Array, Array]:
        path = solve_paths(gram, fold.problems, self.Cs, self._cache, warm=self.convex)
        n_classes = len(self.class_weights)
        sign = 1 if self.multiclass == "ovo" and n_classes > 2 else -1  # as in `Machine`
        path = path._replace(betas=sign * path.betas, intercepts=sign * path.intercepts)
        size = max(1, DECISION_CELLS // path.intercepts.size)
        predicted = [
            elect(_decisions(gram, fold, path, test), self.multiclass, n_classes)
            for test in np.split(fold.test, range(size, len(fold.test), size))
        ]
        return np.hstack(predicted), np.asarray(path.converged.all(axis=1))

    @cached_property
    def _folds(self) -> list[_Fold]:
        return [self._lay_out(train, test) for train, test in self.folds]

    @cached_property
    def _cache(self) -> Array:
        return make_cache(max(np.diff(fold.problems.starts).max() for fold in self._folds))

    def _lay_out(self, train: Indices, test: Indices) -> _Fold:
        """The problems in LibSVM's order, each with its positive side first."""
        n_classes = len(self.class_weights)
        rows = [train[self.codes[train] == code] for code in range(n_classes)]
        if self.multiclass == "ovo" or n_classes == 2:
            sides = [(rows[first], rows[second]) for first, second in pairs(n_classes)]
        else:
            sides = [(train[self.codes[train] != code], own) for code, own in enumerate(rows)]
        counts = np.array([(len(positive), len(negative)) for positive, negative in sides])
        members, sizes = np.concatenate([side for both in sides for side in both]), counts.sum(1)
        limits = STEPS_PER_ROW * np.maximum(sizes, 100)
        problems = Problems(
            starts=np.append(0, sizes.cumsum()),
            members=members,
            y=np.repeat(np.tile([1.0, -1.0], len(sides)), counts.ravel()),
            weights=self.class_weights[self.codes[members]],
            limits=limits if self.max_iter is None else np.full_like(limits, self.max_iter),
        )
        problem_of = np.repeat(np.arange(len(sides)), sizes)
        codes, classes = self.codes[members], []
        for code, own in enumerate(rows):
            variables = np.flatnonzero(codes == code).reshape(-1, len(own))
            classes.append(_Class(own, problem_of[variables[:, 0]], variables))
        return _Fold(train, test, problems, classes)


def _decisions(gram: Floats, fold: _Fold, path: Path, test: Indices) -> Array:
    """Of shape (problems, Cs, test rows). One product per class serves all of its problems."""
    values = np.repeat(path.intercepts.T[:, :, None], len(test), axis=2)
    for rows, problems, variables in fold.classes:
        across = gram[test, rows[0] : rows[-1] + 1].take(rows - rows[0], axis=1)
        betas = path.betas[:, variables].transpose(1, 0, 2)
        sums = betas.reshape(-1, len(rows)) @ across.T
        for problem, part in zip(problems, sums.reshape(len(problems), -1, len(test)), strict=True):
            values[problem] += part
    return values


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


# scikit-learn's `cv_results_`. Its keys depend on the grid and the folds, so it is no record.
Results = dict[str, Any]


def explore(training: Training, sample: Indices, grid: Grid, search: Search) -> Results:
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


def tabulate(grid: Grid, scores: Floats, converged: Array) -> Results:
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


def choose(results: Results) -> int:
    """The best point; among equals the simplest, and then the first."""

    def complexity(index: int) -> list[float]:
        point = results["params"][index]
        return [sign * point[name] for name, sign in COMPLEXITY.items() if name in point]

    return min(np.flatnonzero(results["rank_test_score"] == 1).tolist(), key=complexity)


def edges(grid: Grid, results: Results) -> list[str]:
    """The axes of three or more values on which only an end reaches the best score."""
    winners = results["rank_test_score"] == 1
    return [
        name
        for name, axis in grid.items()
        if len(axis) >= 3 and np.isin(results[f"param_{name}"][winners], [axis[0], axis[-1]]).all()
    ]
