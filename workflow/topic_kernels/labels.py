"""Class labels: those of a corpus, and whatever a list, NumPy or pandas gives an estimator."""

from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import chain
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.utils import column_or_1d

from topic_kernels.errors import InputError
from topic_kernels.utils.arrays import Array, Indices, Sparse

UNLABELLED = ""
NO_LABELS = "[]"  # how a file says that a row has none of the labels
JOINER = "|"  # between the labels of one row, wherever they are written out
_MEMBER = "\x1f"  # starts each label of a set. It is white space, which no label starts with.


class Labels(np.ndarray[tuple[int], np.dtype[Any]]):
    """The labels of a corpus's rows: strings, as typed, and `UNLABELLED` where there is none.

    It is an array, so scikit-learn and pandas take it as it is. The library asks through the
    methods below, whose meaning does not depend on how many labels a row has. Where rows can have
    `several`, each string stands for a set. The empty set is a labelling too, unlike `UNLABELLED`.

    >>> labels = Labels(["sport", "", "arts", "sport"])
    >>> labels.labelled.tolist(), labels.sizes()
    ([True, False, True, True], {'arts': 1, 'sport': 2})
    >>> labels = Labels.of_sets([["sport", "arts"], None, [], ["sport"]])
    >>> labels.labelled.tolist(), labels.shown().tolist()
    ([True, False, True, True], ['arts|sport', '', '', 'sport'])
    """

    def __new__(cls, names: Any) -> Self:
        return np.asarray(names).view(cls)

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        """What is computed from labels, such as a mask, is a plain array."""
        return array[()] if return_scalar else np.asarray(array)

    @classmethod
    def none(cls, rows: int) -> Self:
        return cls(np.full(rows, UNLABELLED))

    @classmethod
    def of_sets(cls, sets: Iterable[Iterable[str] | None]) -> Self:
        """From the labels of each row, or None where they are not known."""
        rows = [
            UNLABELLED if one is None else _MEMBER + _MEMBER.join(sorted(set(one))) for one in sets
        ]
        return cls(np.array(rows, dtype=str))

    @classmethod
    def chosen(cls, classes: Array, winners: Array) -> Array:
        """The `classes` at one place for each row, or the sets that a mask's rows pick."""
        if winners.ndim == 1:
            return classes[winners]
        return cls.of_sets(classes[row].tolist() for row in winners)

    @property
    def several(self) -> bool:
        """Whether the rows hold sets of labels."""
        return self.dtype.kind in "UO" and any(
            str(label).startswith(_MEMBER) for label in self[self.labelled][:1]
        )

    @property
    def labelled(self) -> Array:
        """A mask of the rows whose labels are known."""
        return np.asarray(self != UNLABELLED)

    def sizes(self) -> dict[str, int]:
        """How many rows each class has, in order of name."""
        return dict(sorted(Counter(chain(*self.sets())).items()))

    def sets(self) -> list[list[str]]:
        """The labels of each row. A row that is unlabelled has none."""
        if self.several:
            return [list(filter(None, row.split(_MEMBER))) for row in self.tolist()]
        return [[] if label == UNLABELLED else [label] for label in self.tolist()]

    def shown(self) -> Array:
        """Each row's labels as one text, for people and for files."""
        if not self.several:
            return np.asarray(self)
        return np.array([JOINER.join(row) for row in self.sets()], dtype=str)

    def written(self) -> Array:
        """As `shown`, for a file that is read back: a row with none of the labels is not blank."""
        shown = self.shown()
        return np.where(self.labelled & (shown == ""), NO_LABELS, shown)

    def indicator(self, classes: Iterable[str]) -> Sparse:
        """A matrix, rows x `classes`, of 1 where a row has the class. They must include all."""
        places, sets = {name: place for place, name in enumerate(classes)}, self.sets()
        columns = np.array([places[name] for name in chain(*sets)], np.int32)
        starts = np.cumsum([0, *map(len, sets)])
        return sparse.csr_array((np.ones_like(columns), columns, starts), (len(sets), len(places)))

    def strata(self) -> Array:
        """What splits spread evenly: each row's label, or else the rarest of its labels."""
        if not self.several:
            return np.asarray(self)
        sizes = self.sizes()
        rarest = [min(row, key=sizes.__getitem__, default=_MEMBER) for row in self.sets()]
        return np.where(self.labelled, rarest, UNLABELLED)

    def renamed(self, names: Mapping[str, str]) -> "Labels":
        """With some classes under other names. Renaming one to `UNLABELLED` sets it aside."""
        if not self.several:
            return Labels(np.array([names.get(name, name) for name in self.tolist()], dtype=str))
        sets = (filter(None, (names.get(name, name) for name in row)) for row in self.sets())
        return Labels(np.where(self.labelled, Labels.of_sets(sets), UNLABELLED))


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
