"""Kernel ridge regression with an intercept, and its exact leave-one-out values.

The fit minimises sum_i w_i |y_i - f(x_i) - b|^2 + alpha |f|^2. Scale row i by sqrt(w_i), let u be
the unit vector along sqrt(w), and let P = I - u u'. Then the coefficients are G y, where

    G = (P K P + alpha I)^-1 - u u' / alpha,

and leaving out a group g of rows turns their residuals into (G_gg)^-1 (G y)_g. One
eigendecomposition of P K P serves every alpha.
"""

import numpy as np
from scipy import linalg, sparse
from scipy.sparse.csgraph import connected_components

from topic_kernels.kernels.sums import variance
from topic_kernels.utils.arrays import Floats, Indices, Sparse

SAME_POINT = 1e-10  # a squared distance in feature space, as a share of the rows' variance


class RidgePath:
    """The solutions for every penalty, of one Gram matrix.

    Args:
        gram: n x n.
        targets: n x outputs.
        weights: n positive numbers.
        groups: n numbers. Rows that share one are left out together.

    Attributes:
        variance: the rows' variance in feature space. Penalties are multiples of it, so that they
            mean the same for every kernel.
    """

    def __init__(self, gram: Floats, targets: Floats, weights: Floats, groups: Indices) -> None:
        self._targets, self._roots = targets, np.sqrt(weights)[:, None]
        self._shares, self._groups = weights / weights.sum(), groups
        self._means = gram @ self._shares
        self.variance = variance(gram)
        centred = gram - self._means
        centred -= (self._shares @ centred.T)[:, None]
        centred *= self._roots
        centred *= self._roots.T
        # The transpose is the same matrix in LAPACK's order, which saves a copy.
        self._values, vectors = linalg.eigh(centred.T, overwrite_a=True, driver="evd")
        unit = np.sqrt(self._shares)
        vectors -= np.outer(unit, unit @ vectors)  # P (P K P + alpha I)^-1 P is G
        self._vectors = vectors
        self._projected = vectors.T @ (self._roots * targets)
        repeated = np.flatnonzero(np.bincount(groups) > 1)
        self._repeats = [np.flatnonzero(groups == group) for group in repeated]

    def solution(self, alpha: float) -> tuple[Floats, Floats]:
        """Coefficients (n x outputs) and intercepts: the values are `gram @ first + second`."""
        coefficients = self._roots * self._scaled_coefficients(self._inverses(alpha))
        return coefficients, self._shares @ self._targets - self._means @ coefficients

    def solutions_without_groups(self, alpha: float) -> tuple[Floats, Floats]:
        """As `solution`, with the outputs of the fit without each group, and then without none.

        A row has no say in a fit if its target is the value that it gets when it is left out.
        """
        left_out, groups = self.left_out(alpha), self._groups[:, None]
        hidden = [groups == group for group in range(groups.max() + 2)]
        targets = np.hstack([np.where(mask, left_out, self._targets) for mask in hidden])
        projected = self._inverses(alpha)[:, None] * (self._vectors.T @ (self._roots * targets))
        coefficients = self._roots * (self._vectors @ projected)
        return coefficients, self._shares @ targets - self._means @ coefficients

    def left_out(self, alpha: float) -> Floats:
        """Each row's values under the fit to all rows outside its group, n x outputs."""
        inverses, vectors = self._inverses(alpha), self._vectors
        if any(len(rows) == len(vectors) for rows in self._repeats):  # nothing would be left to fit
            return np.zeros_like(self._targets)
        coefficients = self._scaled_coefficients(inverses)
        residuals = coefficients / np.einsum("ij,ij,j->i", vectors, vectors, inverses)[:, None]
        for rows in self._repeats:
            block = (vectors[rows] * inverses) @ vectors[rows].T
            residuals[rows] = np.linalg.solve(block, coefficients[rows])
        return self._targets - residuals / self._roots

    def _inverses(self, alpha: float) -> Floats:
        return 1 / (self._values + alpha * self.variance)

    def _scaled_coefficients(self, inverses: Floats) -> Floats:
        return self._vectors @ (inverses[:, None] * self._projected)


def with_repeats(gram: Floats, groups: Indices) -> Indices:
    """`groups`, merged wherever the kernel cannot tell two rows apart."""
    own = gram.diagonal()
    distances = gram * -2.0
    distances += own
    distances += own[:, None]
    same = sparse.csr_array(np.abs(distances, out=distances) <= SAME_POINT * variance(gram))
    return connected_components(same + _links(groups), directed=False)[1]


def merged(groups: Indices, others: Indices) -> Indices:
    """Groups in which two rows are together if they are in either of the given ones."""
    return connected_components(_links(groups) + _links(others), directed=False)[1]


def _links(groups: Indices) -> Sparse:
    """A graph that joins each row to the first of its group."""
    n = len(groups)
    _, firsts, places = np.unique(groups, return_index=True, return_inverse=True)
    return sparse.csr_array((np.ones(n, bool), (np.arange(n), firsts[places])), shape=(n, n))
