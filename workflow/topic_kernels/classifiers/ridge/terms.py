"""A kernel as a list of terms, a fitted function as a part for each, and a fit in the primal."""

import math
from dataclasses import dataclass
from typing import NamedTuple, Self, TypedDict

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import LinearOperator, cg

from topic_kernels.classifiers.calibration import Logits, fit_logits, pooled_logits
from topic_kernels.kernels.approximation import Landmarks
from topic_kernels.kernels.base import Kernel, Params, Rows
from topic_kernels.kernels.resolve import rows_to_keep
from topic_kernels.kernels.standard import dot_products
from topic_kernels.kernels.sums import shares_of
from topic_kernels.kernels.training import Training
from topic_kernels.storage import storable
from topic_kernels.utils.arrays import Array, Floats, Indices, Matrix
from topic_kernels.utils.progress import progress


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


class Trials(TypedDict):
    """Every setting that a search tried, and its loss."""

    params: list[Params]
    loss: Floats


class Fit(NamedTuple):
    loss: str
    params: Params
    table: Trials
    left_out: LeftOut
    parts: list[Part]
    intercepts: Floats
    converged: bool

    @property
    def kernel_params(self) -> Params:
        return {name: value for name, value in self.params.items() if name != "alpha"}


# Ridge regression for more rows than a Gram matrix allows, in time linear in the rows.
#
# A linear term keeps its own features, exactly. Any other is replaced by its Nystroem features on
# some landmark rows. The normal equations are then solved by conjugate gradients.

MOST_LANDMARKS = 2000
FEWEST_LANDMARKS = 16
TOLERANCE = 2e-3  # of the residual, as a share of the right-hand side
MAX_STEPS = 500
CHUNK_ROWS = 1024


def landmarks_in_budget(terms: list[Term], n_rows: int, memory_bytes: int) -> int:
    """The most landmarks whose features, own matrix and chunks fit into half of the budget."""
    approximated = max(1, sum(not term.is_linear for term in terms))
    per_landmark = 4 * n_rows * approximated + 32 * min(n_rows, CHUNK_ROWS)
    return min(memory_bytes // (2 * per_landmark), math.isqrt(memory_bytes // 64))


class Primal:
    """The features of every term, side by side, in single precision."""

    def __init__(self, terms: list[Term], landmarks: Indices) -> None:
        self._terms, self._landmarks = terms, landmarks
        self._bases = {
            term.view: Landmarks(term.kernel, term.params, term.rows[landmarks])
            for term in terms
            if not term.is_linear
        }
        self.blocks = [self._features(term) for term in terms]
        self._ends = np.cumsum([block.shape[1] for block in self.blocks])

    def values(self, solution: Floats, rows: Indices | None = None) -> Floats:
        """The values of some rows or of all, rows x outputs, without intercepts."""
        blocks = self.blocks if rows is None else [block[rows] for block in self.blocks]
        pieces = np.split(solution.astype(np.float32), self._ends[:-1])
        products = [block @ piece for block, piece in zip(blocks, pieces, strict=True)]
        return np.sum(products, axis=0, dtype=float)

    def fingerprints(self) -> Indices:
        """A number for each row, which rows with the same features share."""
        directions = np.random.default_rng(0).standard_normal((self._ends[-1], 3))
        places = self.values(directions)
        cells = np.round(300 * places / (places.std() or 1)).astype(np.int64)
        return np.unique(cells, axis=0, return_inverse=True)[1]

    def solve(
        self, targets: Floats, weights: Floats, penalty: float, start: Floats | None = None
    ) -> tuple[Floats, Floats, bool]:
        """The solution (features x outputs), the intercepts, and whether it converged."""
        shares, shape = weights / weights.sum(), (self._ends[-1], targets.shape[1])

        def pulled_back(values: Floats) -> Floats:
            # Centring the values takes the intercept out of the equations.
            centred = (weights[:, None] * (values - shares @ values)).astype(np.float32)
            return np.vstack([block.T @ centred for block in self.blocks], dtype=float).ravel()

        def normal(flat: Floats) -> Floats:
            return pulled_back(self.values(flat.reshape(shape))) + penalty * flat

        size = math.prod(shape)
        with progress("Fitting the classifier", None) as advance:
            flat, unfinished = cg(
                LinearOperator((size, size), normal, dtype=float),
                pulled_back(targets),
                None if start is None else start.ravel(),
                rtol=TOLERANCE,
                maxiter=MAX_STEPS,
                callback=lambda _: advance(1),
            )
        solution = flat.reshape(shape)
        return solution, shares @ (targets - self.values(solution)), not unfinished

    def parts(self, solution: Floats) -> tuple[list[Part], Floats]:
        """The fitted function as a part for each term, and what it adds to the intercepts."""
        parts, offsets = [], np.zeros(solution.shape[1])
        for term, piece in zip(self._terms, np.split(solution, self._ends[:-1]), strict=True):
            weights = math.sqrt(term.factor) * piece
            if term.is_linear:
                parts.append(term.linear_part(weights))
            else:
                coefficients, offset = self._bases[term.view].function(weights)
                parts.append(term.part(self._landmarks, coefficients / term.factor))
                offsets += offset
        return parts, offsets

    def _features(self, term: Term) -> Matrix:
        root = np.float32(math.sqrt(term.factor))
        if term.is_linear:
            if not sparse.issparse(term.rows):
                return term.rows.astype(np.float32) * root
            rows = sparse.csr_array(term.rows)  # its indices are shared, to save memory
            entries = rows.data.astype(np.float32) * root, rows.indices, rows.indptr
            return sparse.csr_array(entries, rows.shape)
        n, basis = term.rows.shape[0], self._bases[term.view]
        features = np.empty((n, basis.width), np.float32)
        with progress(
            f"Comparing {n:,} rows with {len(self._landmarks):,} landmarks", n
        ) as advance:
            for top in range(0, n, CHUNK_ROWS):
                chunk = np.arange(top, min(top + CHUNK_ROWS, n))
                features[chunk] = root * basis.features(term.rows[chunk])
                advance(len(chunk))
        return features
