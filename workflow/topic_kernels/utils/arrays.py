"""Names for the array types that the library passes around."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

Array: TypeAlias = NDArray[Any]
Floats: TypeAlias = NDArray[np.float64]
Indices: TypeAlias = NDArray[np.intp]
Sparse: TypeAlias = sparse.csr_array
Matrix: TypeAlias = Any  # dense or SciPy sparse, a row a document
