"""Class labels: whatever a list, NumPy or pandas hands over goes in, and the same comes back."""

from typing import Any

import numpy as np
from sklearn.utils import column_or_1d

from topic_kernels.arrays import Array, Indices
from topic_kernels.errors import InputError


def as_labels(y: Any) -> Array:
    """The labels as an array of shape (n,), with their values unchanged.

    Integers, booleans and floats get NumPy's own types, even from an object array or a nullable
    or categorical column. A missing label is refused.

    >>> import pandas as pd
    >>> as_labels(pd.Series([3, 7], dtype="Int64")).tolist()
    [3, 7]
    """
    import pandas as pd  # late, so that predicting starts without it

    labels = _column(y)
    if (missing := np.flatnonzero(pd.isna(labels))).size:
        raise InputError(
            f"The label of row {missing[0]} (counting from 0) is missing (None or NaN). "
            "Fill it in, or leave the row out."
        )
    if labels.dtype == object:
        native = pd.Series(labels, dtype=object).infer_objects()
        mixed = pd.api.types.infer_dtype(labels) == "mixed-integer-float"
        if native.dtype.kind in "biuf" and not mixed:
            return native.to_numpy()
    return labels


def encode_labels(y: Any) -> tuple[Array, Indices]:
    """The sorted classes, of shape (k,), and each row's place among them, of shape (n,).

    `classes[codes]` gives the labels back. Where labels are of several types, numbers sort first.

    >>> classes, codes = encode_labels(["sport", "arts", "sport"])
    >>> classes.tolist(), codes.tolist()
    (['arts', 'sport'], [1, 0, 1])
    """
    import pandas as pd

    labels = as_labels(y)
    declared = isinstance(getattr(y, "dtype", None), pd.CategoricalDtype)
    if labels.dtype.kind in "fc" and not declared and not _all_whole(labels):
        raise InputError(
            "Unknown label type: continuous. Labels name classes, so give whole numbers, text "
            "or a categorical column."
        )
    if labels.dtype != object:
        return np.unique(labels, return_inverse=True)
    try:
        codes, classes = pd.factorize(labels, sort=True)
    except TypeError as error:
        raise InputError(
            f"Give each row one label, such as a text or a number ({error})."
        ) from error
    return classes, codes


def _column(y: Any) -> Array:
    import pandas as pd

    if isinstance(y, pd.DataFrame):
        y = y.astype(object).to_numpy()
    elif isinstance(getattr(y, "dtype", None), pd.api.extensions.ExtensionDtype):
        y = y.astype(object)
    elif isinstance(y, list | tuple) and len({isinstance(label, str) for label in y}) > 1:
        y = np.array(y, dtype=object)  # NumPy would turn the numbers into text
    try:
        labels = np.asarray(y)
        return labels if labels.ndim == 1 else column_or_1d(y, warn=True)
    except (TypeError, ValueError) as error:
        raise InputError(f"Give one label for each row: {error}") from error


def _all_whole(numbers: Array) -> bool:
    return bool(np.isfinite(numbers).all() and (numbers == numbers.real.round()).all())
