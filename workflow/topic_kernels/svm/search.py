"""Held-out scores along a path of C, by the warm-started solver or by LibSVM."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from topic_kernels.arrays import Array, Floats, Indices
from topic_kernels.folds import Folds
from topic_kernels.measures import SCORINGS, ClassCounts
from topic_kernels.svm.machine import Multiclass, elect, fit_machine, pairs, step_limit
from topic_kernels.svm.smo import Path, Problems, make_cache, solve_paths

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
        problem_of, codes, classes = (
            np.repeat(np.arange(len(sides)), sizes),
            self.codes[members],
            [],
        )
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
