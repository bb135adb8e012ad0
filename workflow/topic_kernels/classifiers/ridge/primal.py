"""Ridge regression for more rows than a Gram matrix allows, in time linear in the rows.

A linear term keeps its own features, exactly. Any other is replaced by its Nystroem features on
some landmark rows. The normal equations are then solved by conjugate gradients.
"""

import math

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import LinearOperator, cg

from topic_kernels.classifiers.ridge.terms import Part, Term
from topic_kernels.kernels.landmarks import Landmarks
from topic_kernels.utils.arrays import Floats, Indices, Matrix
from topic_kernels.utils.progress import progress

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
