"""Class labels: those of a corpus, and whatever a list, NumPy or pandas gives an estimator."""

from collections import Counter
from collections.abc import Mapping
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.utils import column_or_1d

from topic_kernels.arrays import Array, Indices
from topic_kernels.errors import InputError

UNLABELLED = ""


class Labels(np.ndarray[tuple[int], np.dtype[Any]]):
    """The labels of a corpus's rows: strings, as typed, and `UNLABELLED` where there is none.

    It is an array, so scikit-learn and pandas take it as it is. The library asks through the
    methods below, whose meaning does not depend on how many labels a row has.

    >>> labels = Labels(["sport", "", "arts", "sport"])
    >>> labels.labelled.tolist(), labels.sizes()
    ([True, False, True, True], {'arts': 1, 'sport': 2})
    """

    def __new__(cls, names: Any) -> Self:
        return np.asarray(names).view(cls)

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        """What is computed from labels, such as a mask, is a plain array."""
        return array[()] if return_scalar else np.asarray(array)

    @classmethod
    def none(cls, rows: int) -> Self:
        return cls(np.full(rows, UNLABELLED))

    @property
    def labelled(self) -> Array:
        """A mask of the rows whose labels are known."""
        return np.asarray(self != UNLABELLED)

    def sizes(self) -> dict[str, int]:
        """How many rows each class has, in order of name."""
        return dict(sorted(Counter(self[self.labelled].tolist()).items()))

    def renamed(self, names: Mapping[str, str]) -> "Labels":
        """With some classes under other names. Renaming one to `UNLABELLED` sets it aside."""
        return Labels(np.array([names.get(name, name) for name in self.tolist()], dtype=str))


def as_labels(y: Any) -> Array:
    """The labels as an array of shape (n,), with their values unchanged.

    Integers, booleans and floats get NumPy's own types, even from an object array or a nullable
    or categorical column. A missing label is refused.

    >>> as_labels(pd.Series([3, 7], dtype="Int64")).tolist()
    [3, 7]
    """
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
