"""A kernel as a list of terms, and a fitted function as one part for each term."""

from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
from scipy import sparse

from topic_kernels.classifiers.calibration import Logits, fit_logits, pooled_logits
from topic_kernels.kernels.base import Kernel, Params, Rows
from topic_kernels.kernels.resolve import rows_to_keep
from topic_kernels.kernels.standard import dot_products
from topic_kernels.kernels.sums import shares_of
from topic_kernels.kernels.training import Training
from topic_kernels.storage import storable
from topic_kernels.utils.arrays import Array, Floats, Indices


@storable("view", "rows", "coefficients")
@dataclass(frozen=True, eq=False)
class Part:
    """One term's part of the values: k(x, rows) @ coefficients.

    Attributes:
        view: the term's place in the sum.
        rows: None for a linear kernel, whose `coefficients` have a row for each feature. That
            makes prediction cheap, and keeps the training documents out of the model.
    """

    view: int
    rows: Rows | None
    coefficients: Array


@dataclass(frozen=True)
class Term:
    """`factor * k(x, y)` on one view of some prepared rows."""

    view: int
    kernel: Kernel
    rows: Rows
    params: Params
    factor: float

    @property
    def is_linear(self) -> bool:
        return self.kernel.pairwise is dot_products and self.kernel.function is np.copy

    def gram(self, some: Rows, others: Rows | None) -> Floats:
        """The kernel's values, without the factor."""
        return self.kernel.function(self.kernel.pairwise(some, others), **self.params)

    def part(self, chosen: Indices, coefficients: Floats) -> Part:
        """The function sum_i coefficients_i * factor * k(x, row i), over the `chosen` rows."""
        if self.is_linear:
            return self.linear_part(self.rows[chosen].T @ (self.factor * coefficients))
        kept = rows_to_keep(self.kernel, self.rows, chosen)
        return Part(self.view, kept, self.factor * coefficients)

    def linear_part(self, weights: Floats) -> Part:
        """The function x @ weights. For a vocabulary's many weights, single precision will do."""
        precision = np.float32 if sparse.issparse(self.rows) else np.float64
        return Part(self.view, None, weights.astype(precision))

    def values(self, part: Part) -> Floats:
        if part.rows is None:
            return self.rows @ part.coefficients
        return self.gram(self.rows, part.rows) @ part.coefficients


def terms_of(kernel: Kernel, rows: Rows, params: Params) -> list[Term]:
    """The terms of a sum. Any other kernel is its own single term."""
    if not kernel.terms:
        return [Term(0, kernel, rows, params, 1.0)]
    factors = np.divide(shares_of(params), rows.variances)
    return [
        Term(view, term, rows.views[view], rows.params[view], factors[view])
        for view, term in enumerate(kernel.terms)
    ]


@dataclass(frozen=True)
class LeftOut:
    """The values that some rows got from fits without them.

    Attributes:
        loss: the mean log loss of the probabilities that can be made of them.
        logits: how those are made, if a row has one label.
    """

    rows: Indices
    values: Floats
    loss: float
    logits: Logits | None

    @classmethod
    def of(cls, rows: Indices, values: Floats, training: Training, weights: Floats) -> Self:
        if training.sets:
            return cls(rows, values, pooled_logits(values, training.targets[rows])[1], None)
        logits = fit_logits(values, training.codes[rows], weights[rows])
        return cls(rows, values, logits.loss, logits)


class Fit(NamedTuple):
    """`table` has the "params" and the "loss" of every setting that was tried."""

    loss: str
    params: Params
    table: dict[str, Any]
    left_out: LeftOut
    parts: list[Part]
    intercepts: Floats
    converged: bool
