"""Several labels a row, in whichever form an estimator is given them and must give them back."""

from dataclasses import dataclass
from itertools import chain
from typing import Any, Literal

import numpy as np
import pandas as pd
from scipy import sparse

from topic_kernels.errors import InputError
from topic_kernels.labels import Labels, encode_labels
from topic_kernels.utils.arrays import Array

SetForm = Literal["labels", "lists", "array", "sparse", "frame"]
_COLLECTIONS = (list, tuple, set, frozenset, np.ndarray)


@dataclass(frozen=True)
class LabelSets:
    """`mask` is rows x `classes`. The classes of a matrix are its columns' names or numbers."""

    classes: Array
    mask: Array
    form: SetForm

    @classmethod
    def of(cls, y: Any) -> "LabelSets | None":
        """From an indicator matrix or a list of labels for each row. None if `y` is neither.

        >>> sets = LabelSets.of([["b", "a"], [], ["b"]])
        >>> sets.mask.astype(int).tolist(), sets.as_given()
        ([[1, 1], [0, 0], [0, 1]], [['a', 'b'], [], ['b']])
        """
        if isinstance(y, Labels):
            classes = np.array(list(y.sizes()))
            return cls(classes, y.indicator(classes).toarray() > 0, "labels") if y.several else None
        if sparse.issparse(y):
            return cls._of_matrix(y.toarray(), "sparse")
        if getattr(y, "ndim", 1) == 2:
            if y.shape[1] < 2:
                return None
            if isinstance(y, pd.DataFrame):
                return cls(
                    y.columns.to_numpy(), cls._of_matrix(y.to_numpy(), "frame").mask, "frame"
                )
            return cls._of_matrix(np.asarray(y), "array")
        rows = list(y) if isinstance(y, list | tuple | np.ndarray | pd.Series) else []
        if not (rows and all(isinstance(row, _COLLECTIONS) for row in rows)):
            return None
        members, sizes = list(chain(*rows)), list(map(len, rows))
        is_matrix = len(set(sizes)) == 1 and sizes[0] > 1 and all(one in (0, 1) for one in members)
        if is_matrix:
            return cls._of_matrix(np.array(members).reshape(len(rows), -1), "array")
        classes, codes = encode_labels(members)
        mask = np.zeros((len(rows), len(classes)), bool)
        mask[np.repeat(np.arange(len(rows)), sizes), codes] = True
        return cls(classes, mask, "lists")

    @classmethod
    def _of_matrix(cls, matrix: Array, form: SetForm) -> "LabelSets":
        if (wrong := np.argwhere(~np.isin(matrix, (0, 1)))).size:
            row, column = wrong[0]
            raise InputError(
                f"The labels are a matrix, and row {row}, column {column} (counting from 0) is "
                f"{matrix[row, column]!r}. Give only 0 and 1, or a list of labels for each row."
            )
        return cls(np.arange(matrix.shape[1]), matrix.astype(bool), form)

    def as_given(self) -> Any:
        if self.form == "labels":
            return Labels.chosen(self.classes, self.mask)
        if self.form == "lists":
            return [self.classes[row].tolist() for row in self.mask]
        matrix = self.mask.astype(int)
        if self.form == "frame":
            return pd.DataFrame(matrix, columns=self.classes)
        return sparse.csr_array(matrix) if self.form == "sparse" else matrix

    def named(self) -> Labels:
        """As `Labels`, with every class as text."""
        return Labels(Labels.chosen(self.classes.astype(str), self.mask))


def share_right(predicted: Any, y: Any, weights: Any = None) -> float:
    """The share of the rows whose predicted set of labels is exactly that in `y`."""
    ours, theirs = LabelSets.of(predicted), LabelSets.of(y)
    if ours is None or theirs is None or len(ours.mask) != len(theirs.mask):
        raise InputError("Give each row's labels, in the form that they had in training.")
    return float(np.average(ours.named() == theirs.named(), weights=weights))
