"""An estimator's `kernel` argument: a name, a `Kernel`, a function, or "precomputed"."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from sklearn.utils import Tags
from sklearn.utils.validation import validate_data

from topic_kernels.errors import InputError
from topic_kernels.kernels import checks
from topic_kernels.kernels.base import Kernel, Preparation, Rows
from topic_kernels.kernels.preparations import Scale, UnscaledVectors
from topic_kernels.kernels.registry import get_kernel
from topic_kernels.storage import storable
from topic_kernels.utils.arrays import Floats, Indices, Matrix

KernelLike: TypeAlias = str | Kernel | Callable[[Matrix, Matrix], Matrix]


def as_kernel(kernel: KernelLike) -> Kernel:
    """The `Kernel` that an estimator's argument stands for.

    Args:
        kernel: a registered name; a `Kernel`; a function `f(X, Y)` that returns the matrix of
            shape (len(X), len(Y)), and is given the rows unscaled; or "precomputed", for rows
            that hold their kernel values against every training row.

    >>> def dot(X, Y):
    ...     return X @ Y.T
    >>> as_kernel(dot).name, as_kernel("tmk").needs
    ('dot', 'distributions')
    """
    if isinstance(kernel, Kernel):
        return kernel
    if callable(kernel):
        name = getattr(kernel, "__name__", type(kernel).__name__)
        return Kernel(name, preparation=_unscaled, pairwise=_Function(kernel))
    if not isinstance(kernel, str):
        raise InputError(
            'kernel must be a name, a Kernel, a function of X and Y, or "precomputed", '
            f"not a {type(kernel).__name__}."
        )
    return PRECOMPUTED if kernel == PRECOMPUTED.name else get_kernel(kernel)


def with_kernel_tags(tags: Tags, kernel: KernelLike) -> Tags:
    """A classifier's scikit-learn tags, with what its kernel asks of the input filled in."""
    resolved = as_kernel(kernel)
    tags.input_tags.sparse = True
    tags.input_tags.pairwise = resolved is PRECOMPUTED
    # Such kernels discard a row's length, which scikit-learn's test blobs depend on.
    proportions = resolved.needs in ("distributions", "counts")
    tags.input_tags.positive_only = tags.classifier_tags.poor_score = proportions
    return tags


def checked_rows(estimator: Any, kernel: Kernel, X: Any, *, reset: bool) -> Rows:
    """A matrix of floats, or a rows object as it came. The kernel checks the values."""
    if kernel.needs in ("fisher", "views"):
        return X
    try:
        return validate_data(
            estimator, X, reset=reset, accept_sparse="csr", dtype=float, ensure_all_finite=False
        )
    except ValueError as error:
        raise InputError(str(error)) from error


def rows_to_keep(kernel: Kernel, rows: Rows, chosen: Indices) -> Rows:
    """What a fitted estimator keeps of these prepared rows, to compare new rows with them."""
    return rows[chosen, -1:] if kernel is PRECOMPUTED else rows[chosen]


@storable
class NumberedRows(UnscaledVectors):
    """Rows of a precomputed kernel, each followed by its number: a training row's own column."""

    def _learn(self, rows: Matrix) -> None:
        if rows.shape[0] != rows.shape[1]:
            raise InputError(
                f"A precomputed kernel must be square, but X has shape {rows.shape}. "
                "Give the kernel between every two training rows."
            )

    def _rescale(self, rows: Matrix) -> Floats:
        return np.column_stack([checks.dense(rows), np.arange(rows.shape[0])])


@dataclass(frozen=True)
class _Function:
    """A user's function as a pairwise part. Two are equal if they wrap the same function."""

    user_function: Callable[[Matrix, Matrix], Matrix]

    def __call__(self, X: Matrix, Y: Matrix | None = None) -> Floats:
        Y = X if Y is None else Y
        gram = np.asarray(checks.dense(self.user_function(X, Y)), dtype=np.float64)
        if gram.shape != (X.shape[0], Y.shape[0]):
            raise InputError(
                f"The kernel function gave shape {gram.shape} for {X.shape[0]} and {Y.shape[0]} "
                "rows. It must return a value for each row of X and each row of Y."
            )
        if not np.isfinite(gram).all():
            raise InputError("The kernel function gave NaN or infinity. It must return numbers.")
        return gram


def _columns_of(X: Floats, Y: Floats | None = None) -> Floats:
    numbers = (X if Y is None else Y)[:, -1]
    return X.take(numbers.astype(np.intp), axis=1)


def _unscaled(_scale: Scale) -> Preparation:
    return UnscaledVectors()


PRECOMPUTED = Kernel("precomputed", preparation=lambda _: NumberedRows(), pairwise=_columns_of)
