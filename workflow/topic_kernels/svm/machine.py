"""A fitted multiclass SVM as plain arrays, and its exact fit by LibSVM."""

import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, pairwise
from typing import Literal, TypeAlias

import numpy as np
from sklearn import config_context
from sklearn.exceptions import ConvergenceWarning
from sklearn.svm import SVC

from topic_kernels.scores import Scores
from topic_kernels.storage import storable
from topic_kernels.utils.arrays import Array, Floats, Indices

Multiclass: TypeAlias = Literal["ovo", "ovr"]


@storable("support", "coefficients", "intercepts", "multiclass", "n_classes", "converged", "steps")
@dataclass
class Machine:
    """Binary problems that share their support rows.

    Two classes make one problem, in which positive means class 1. Otherwise "ovr" has a problem
    for each class, and "ovo" one for each pair (0, 1), (0, 2), ..., (1, 2), ..., in which positive
    means the first of the pair.

    Attributes:
        support: positions among the training rows.
        coefficients: (n_support, n_problems), the dual variables times their signs.
        intercepts: (n_problems,).
        converged: False if any problem stopped at the cap on iterations.
        steps: the most that any problem took in LibSVM; 0 from another solver.
    """

    support: Indices
    coefficients: Floats
    intercepts: Floats
    multiclass: Multiclass
    n_classes: int
    converged: bool
    steps: int = 0

    def decisions(self, gram: Floats) -> Floats:
        """Each problem's value, from the kernel between new rows and the support rows."""
        values = np.tile(self.intercepts[:, None], len(gram))
        for rows, problems, coefficients in self._blocks:
            values[problems] += coefficients @ gram[:, rows].T
        return values.T

    @cached_property
    def _blocks(self) -> list[tuple[slice, Indices, Floats]]:
        """The coefficients by runs of support rows, each with only the problems that it is in."""
        edges = [0, len(self.support)]
        if self.multiclass == "ovo" and self.n_classes > 2:
            # LibSVM lists support rows by class, and a coefficient's sign tells the row's class.
            problem = np.abs(self.coefficients).argmax(axis=1)
            negative = self.coefficients[np.arange(len(problem)), problem] < 0
            codes = np.array(pairs(self.n_classes))[problem, negative.astype(np.intp)]
            edges[1:1] = (np.flatnonzero(np.diff(codes)) + 1).tolist()
        runs = [slice(*ends) for ends in pairwise(edges)]
        used = [np.flatnonzero(self.coefficients[run].any(axis=0)) for run in runs]
        return [(run, p, self.coefficients[run, p].T) for run, p in zip(runs, used, strict=True)]

    def predict(self, gram: Floats) -> Indices:
        """Class numbers."""
        return elect(self.decisions(gram).T, self.multiclass, self.n_classes)

    def scores(self, gram: Floats) -> Scores:
        """Under "ovo", votes pick the winner. A class's value is its least lead over another."""
        decisions = self.decisions(gram)
        winners = elect(decisions.T, self.multiclass, self.n_classes)
        if self.n_classes == 2:
            return Scores(decisions * [-0.5, 0.5], winners, np.abs(decisions[:, 0]))
        if self.multiclass == "ovr":
            return Scores.of(decisions)
        leads = np.full((self.n_classes, len(gram)), np.inf)
        for first, duels in _duels(decisions.T, self.n_classes):
            leads[first] = np.minimum(leads[first], duels.min(axis=0))
            leads[first + 1 :] = np.minimum(leads[first + 1 :], -duels)
        return Scores(leads.T, winners, leads[winners, np.arange(len(gram))])

    def decision_function(self, gram: Floats) -> Floats:
        """One value a row for two classes; else one a class, the predicted class's the largest."""
        decisions = self.decisions(gram)
        if self.n_classes == 2:
            return decisions[:, 0]
        if self.multiclass == "ovr":
            return decisions
        margins = np.zeros((self.n_classes, len(gram)))
        for first, duels in _duels(decisions.T, self.n_classes):
            margins[first] += duels.sum(axis=0)
            margins[first + 1 :] -= duels
        # Votes come first, then the tie rule; the margin orders rows within a class's column.
        confidence = 0.5 + margins.T / (3 * (np.abs(margins.T) + 1))
        precedence = np.arange(self.n_classes)[::-1]
        return _votes(decisions.T, self.n_classes).T + (precedence + confidence) / self.n_classes


def pairs(n_classes: int) -> list[tuple[int, int]]:
    """The one-vs-one problems, in LibSVM's order."""
    return list(combinations(range(n_classes), 2))


def elect(decisions: Floats, multiclass: Multiclass, n_classes: int) -> Indices:
    """Class numbers from values of shape (problems, ...), by LibSVM's rules.

    A value of zero votes for the second of a pair, and a tie in votes goes to the first class.
    """
    if n_classes == 2:
        (values,) = decisions
        return (values >= 0).astype(np.intp)
    if multiclass == "ovr":
        return decisions.argmax(axis=0)
    return _votes(decisions, n_classes).argmax(axis=0)


def _votes(decisions: Floats, n_classes: int) -> Array:
    votes = np.zeros((n_classes, *decisions.shape[1:]), np.int32)
    for first, won in _duels(decisions > 0, n_classes):
        votes[first] += won.sum(axis=0, dtype=np.int32)
        votes[first + 1 :] += ~won
    return votes


def _duels(by_pair: Array, n_classes: int) -> Iterator[tuple[int, Array]]:
    """Each class but the last, with the rows of its pairs with all later classes."""
    return enumerate(np.split(by_pair, np.cumsum(range(n_classes - 1, 1, -1))))


def step_limit(max_iter: int | None, n_rows: int) -> int:
    """The cap on one binary problem's steps in a final fit."""
    return max(100_000, 100 * n_rows) if max_iter is None else int(max_iter)


def fit_machine(
    gram: Floats,
    codes: Indices,
    *,
    C: float,
    multiclass: Multiclass = "ovo",
    class_weights: Floats | None = None,
    max_iter: int = -1,
) -> Machine:
    """Fit by LibSVM. `codes` number the classes from 0, and every class has a row.

    A row's penalty is C times its own class's weight, in every problem that it is part of.
    """
    n_classes = int(codes.max()) + 1
    weights = None if class_weights is None else np.asarray(class_weights)[codes]
    one_fit = multiclass == "ovo" or n_classes == 2
    targets = [codes] if one_fit else [codes == code for code in range(n_classes)]
    with warnings.catch_warnings(), config_context(assume_finite=True):
        warnings.simplefilter("ignore", ConvergenceWarning)  # recorded below
        fits = [
            SVC(kernel="precomputed", C=C, max_iter=max_iter).fit(gram, target, weights)
            for target in targets
        ]
    converged = not any(fit.fit_status_ for fit in fits)
    steps = max(int(fit.n_iter_.max()) for fit in fits)
    intercepts = np.concatenate([fit.intercept_ for fit in fits])
    if one_fit:
        support = fits[0].support_.astype(np.intp)
        coefficients = _by_pair(fits[0].dual_coef_, codes[support], n_classes)
        return Machine(support, coefficients, intercepts, multiclass, n_classes, converged, steps)
    support = np.unique(np.concatenate([fit.support_ for fit in fits])).astype(np.intp)
    coefficients = np.zeros((len(support), n_classes))
    for code, fit in enumerate(fits):
        coefficients[np.searchsorted(support, fit.support_), code] = fit.dual_coef_[0]
    return Machine(support, coefficients, intercepts, multiclass, n_classes, converged, steps)


def _by_pair(packed: Floats, codes: Indices, n_classes: int) -> Floats:
    """Unpack LibSVM's layout, which gives a support row one entry for each other class."""
    coefficients = np.zeros((len(codes), len(pairs(n_classes))))
    members = [np.flatnonzero(codes == code) for code in range(n_classes)]
    for problem, (first, second) in enumerate(pairs(n_classes)):
        coefficients[members[first], problem] = packed[second - 1, members[first]]
        coefficients[members[second], problem] = packed[first, members[second]]
    return coefficients
