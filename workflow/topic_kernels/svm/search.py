"""Held-out scores along a path of C, by the warm-started solver or by LibSVM."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from topic_kernels.arrays import Array, Floats, Indices
from topic_kernels.svm.machine import Multiclass, elect, fit_machine, pairs, step_limit
from topic_kernels.svm.smo import solve_path

STEPS_PER_ROW = 100  # the default cap for one C; it binds on linear kernels at large C


def _accuracy(confusion: Array) -> Floats:
    return np.trace(confusion, axis1=1, axis2=2) / confusion.sum(axis=(1, 2))


def _mean_ratio(numerators: Array, denominators: Array) -> Floats:
    """The mean over classes, without those whose denominator is zero."""
    ratios = numerators / np.maximum(denominators, 1)
    return ratios.sum(axis=1) / np.count_nonzero(denominators, axis=1)


def _balanced_accuracy(confusion: Array) -> Floats:
    return _mean_ratio(confusion.diagonal(axis1=1, axis2=2), confusion.sum(axis=2))


def _f1_macro(confusion: Array) -> Floats:
    hits = confusion.diagonal(axis1=1, axis2=2)
    return _mean_ratio(2 * hits, confusion.sum(axis=1) + confusion.sum(axis=2))


# Each maps a stack of confusion matrices (true class by predicted class) to their scores.
SCORINGS: dict[str, Callable[[Array], Floats]] = {
    "accuracy": _accuracy,
    "balanced_accuracy": _balanced_accuracy,
    "f1_macro": _f1_macro,
}


class _Side(NamedTuple):
    """The training rows of one sign, and their kernel values against the held-out rows."""

    rows: Indices
    across: Floats


@dataclass
class Search:
    """Scores every C on one fold of one Gram matrix.

    Attributes:
        codes: class numbers from 0; the training rows of a fold hold every class.
        Cs: in rising order.
        class_weights: what each class multiplies C by.
        convex: False for an indefinite kernel. Its dual has local optima, and a warm start may
            find another than the final fit will, so each C then starts from zero.
    """

    codes: Indices
    Cs: Floats
    class_weights: Floats
    multiclass: Multiclass = "ovo"
    scoring: str = "accuracy"
    solver: Literal["smo", "libsvm"] = "smo"
    max_iter: int | None = None
    convex: bool = True

    def score(self, gram: Floats, train: Indices, test: Indices) -> tuple[Floats, Array]:
        """For each C, the score on `test`, and whether every problem converged."""
        # On one-vs-rest's large problems, rounding can lead the two to different local optima.
        agree = self.convex or self.multiclass == "ovo"
        predict = self._predict_smo if self.solver == "smo" and agree else self._predict_libsvm
        predicted, converged = predict(np.ascontiguousarray(gram, np.float64), train, test)
        n = len(self.class_weights)
        cells = [np.bincount(self.codes[test] * n + row, minlength=n * n) for row in predicted]
        return SCORINGS[self.scoring](np.reshape(cells, (-1, n, n))), converged

    def _predict_libsvm(self, gram: Floats, train: Indices, test: Indices) -> tuple[Array, Array]:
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

    def _predict_smo(self, gram: Floats, train: Indices, test: Indices) -> tuple[Array, Array]:
        n_classes = len(self.class_weights)
        weights = self.class_weights[self.codes]
        converged = np.ones(len(self.Cs), dtype=bool)
        sign = 1 if self.multiclass == "ovo" and n_classes > 2 else -1  # as in `Machine`

        def decisions() -> Iterator[Floats]:
            for positive, negative in self._problems(gram, train, test):
                members, count = np.concatenate([positive.rows, negative.rows]), len(positive.rows)
                y = np.ones(len(members))
                y[count:] = -1
                limit = int(self.max_iter or STEPS_PER_ROW * max(len(members), 100))
                path = solve_path(
                    gram, members, y, weights[members], self.Cs, limit, warm=self.convex
                )
                converged[:] &= path.converged
                betas = sign * path.betas
                values = betas[:, :count] @ positive.across
                values += betas[:, count:] @ negative.across
                values += sign * path.intercepts[:, None]
                yield values

        return elect(decisions(), self.multiclass, n_classes), converged

    def _problems(
        self, gram: Floats, train: Indices, test: Indices
    ) -> Iterator[tuple[_Side, _Side]]:
        """The two sides of each binary problem, in the order that LibSVM sees them."""

        def side(chosen: Array) -> _Side:
            return _Side(train[chosen], gram[train[chosen]].take(test, axis=1))

        codes, n_classes = self.codes[train], len(self.class_weights)
        sides = [side(codes == code) for code in range(n_classes)]
        if self.multiclass == "ovo" or n_classes == 2:
            return ((sides[first], sides[second]) for first, second in pairs(n_classes))
        return ((side(codes != code), sides[code]) for code in range(n_classes))
