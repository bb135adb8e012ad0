"""The linear algebra of the Nystroem approximation (Williams and Seeger 2001)."""

import numpy as np
from scipy import linalg

from topic_kernels.arrays import Floats

SMALLEST_EIGENVALUE = 1e-9  # as a share of the largest


def whitening(gram: Floats) -> Floats:
    """W such that k(x, landmarks) @ W are coordinates in the span of the landmarks.

    `gram` is the landmarks' own matrix, and is overwritten. There is a column for each of its
    eigenvalues, largest first. Directions that it does not span get a column of zeros.
    """
    # The transpose is the same matrix in LAPACK's order, which saves a copy.
    values, vectors = linalg.eigh(gram.T, overwrite_a=True, driver="evd")
    spanned = values > max(SMALLEST_EIGENVALUE * values[-1], 0)
    vectors[:, ~spanned] = 0
    vectors /= np.sqrt(np.where(spanned, values, 1))
    return vectors[:, ::-1]
