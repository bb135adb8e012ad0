"""Computes each pairwise value once, for all the fits that need it.

A shared kernel reads row numbers in place of rows, and looks their pairwise part up. Its
preparation is still fitted to the training rows alone, so nothing is learned from any other row.
Training always sees the very numbers that it would see without sharing.
"""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from topic_kernels.kernels import preparations
from topic_kernels.kernels.base import Kernel, Pairwise, Rows
from topic_kernels.kernels.preparations import Scale
from topic_kernels.kernels.sums import weighted_sum
from topic_kernels.utils.arrays import Floats, Indices

_BLOCK_CELLS = 2**22


@dataclass(frozen=True)
class RowNumbers:
    """Stands for some rows of a view. Once prepared, it knows the `pairs` of its training rows."""

    numbers: Indices
    columns: int
    pairs: "_TrainedPairs | None" = None

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.numbers), self.columns

    def __len__(self) -> int:
        return len(self.numbers)

    def __getitem__(self, key: Any) -> Self:
        return replace(self, numbers=np.atleast_1d(self.numbers[key]))


class _KeptValues:
    """The pairwise part between training rows and a fixed set of other rows, filled on demand.

    Only support rows are ever asked for, and memory is taken only by those.
    """

    def __init__(
        self, pairwise: Callable[..., Pairwise], others: Rows, numbers: Indices, total: int
    ) -> None:
        self.pairwise, self.others = pairwise, others
        self.places = _places(numbers, total)
        self.kept: dict[int, list[Floats]] = {}
        self.form: Any = None

    def holds(self, rows: Indices) -> bool:
        return bool(self.places[rows].min() >= 0)

    def look_up(self, rows: Indices, training: Indices, prepared: Callable[[Indices], Rows]) -> Any:
        """Of shape (rows, training). `prepared` gives training rows by their numbers."""
        missing = np.array([n for n in training.tolist() if n not in self.kept], dtype=np.intp)
        step = max(1, _BLOCK_CELLS // self.others.shape[0])
        for block in (missing[top : top + step] for top in range(0, len(missing), step)):
            self.form = self.pairwise(prepared(block), self.others)
            parts = _flattened(self.form)
            self.kept |= {n: [part[i] for part in parts] for i, n in enumerate(block.tolist())}
        places, lines = self.places[rows], [self.kept[n] for n in training.tolist()]
        parts = [np.empty((len(training), len(rows))) for _ in lines[0]]
        for i, line in enumerate(lines):
            for part, values in zip(parts, line, strict=True):
                values.take(places, out=part[i], mode="clip")
        gathered = iter(parts)
        return _mapped(self.form, lambda _: next(gathered).T)


@dataclass(eq=False)
class _TrainedPairs:
    """One pairwise function of one view, as prepared by one set of training rows."""

    owner: "SharedPairs"
    key: Hashable
    kernel: Kernel
    view: Rows
    training: Indices
    scale: Scale

    def __post_init__(self) -> None:
        rows = self.view[self.training]
        self.preparation = self.kernel.preparation(self.scale).fit(rows)
        self.rows = self.preparation.transform(rows)
        self.places = _places(self.training, self.view.shape[0])

    def between(self, first: Indices, second: Indices | None) -> Pairwise:
        if second is None and np.array_equal(first, self.training):
            return _mapped(self.within, np.copy)
        against_training = second is not None and len(second) and self.places[second].min() >= 0
        if against_training and len(first) and self.across and self.across.holds(first):
            assert second is not None
            return self.across.look_up(first, second, lambda n: self.rows[self.places[n]])
        others = None if second is None else self._prepared(second)
        return self.kernel.pairwise(self._prepared(first), others)

    @cached_property
    def within(self) -> Pairwise:
        return self.kernel.pairwise(self.rows, None)

    @cached_property
    def across(self) -> _KeptValues | None:
        owner, parts = self.owner, len(_flattened(self.within))
        # A preparation that learns nothing gives the same values in every split.
        lasting = owner.lasting_rows is not None and type(self.preparation) in preparations.FIXED
        if lasting and self.key in owner.lasting:
            return owner.lasting[self.key]
        for numbers in (owner.lasting_rows if lasting else None, owner.asked_rows):
            if numbers is None:
                continue
            lasts = numbers is owner.lasting_rows
            lines = min(len(numbers), owner.lasting_training) if lasts else len(self.training)
            if owner.reserve(8 * parts * lines * len(numbers), lasts=lasts):
                others = self._prepared(numbers)
                across = _KeptValues(self.kernel.pairwise, others, numbers, len(self.places))
                return owner.lasting.setdefault(self.key, across) if lasts else across
        return None

    def _prepared(self, numbers: Indices) -> Rows:
        return self.preparation.transform(self.view[numbers])


@dataclass(eq=False)
class _Lookup:
    """A shared kernel's preparation."""

    find: Callable[[Indices], _TrainedPairs]

    def fit(self, rows: RowNumbers) -> Self:
        self.pairs = self.find(rows.numbers)
        return self

    def transform(self, rows: RowNumbers) -> RowNumbers:
        return replace(rows, pairs=self.pairs)


@dataclass(eq=False)
class SharedPairs:
    """The pairwise matrices of one `FeatureSet`, over one split after another.

    Attributes:
        memory_bytes: the most to keep. Values that do not fit are computed again when asked for.
        lasting_rows: if several splits are to come, every row that any of them uses.
        lasting_training: how many of those rows are ever trained on.
    """

    memory_bytes: float
    lasting_rows: Indices | None = None
    lasting_training: int = 0
    asked_rows: Indices | None = field(default=None, init=False)
    lasting: dict[Hashable, _KeptValues] = field(default_factory=dict, init=False)
    _trained: dict[Hashable, _TrainedPairs] = field(default_factory=dict, init=False)
    _bytes: dict[bool, float] = field(default_factory=lambda: {True: 0, False: 0}, init=False)

    def begin_split(self, asked_rows: Indices) -> None:
        """`asked_rows` are those that this split will predict."""
        self.end_split()
        self.asked_rows = asked_rows

    def end_split(self) -> None:
        """Free the split's matrices. They refer back to this object, so nothing else soon would."""
        self._bytes[False] = 0
        self._trained.clear()

    def shared(self, terms: Sequence[Kernel], views: Sequence[Rows]) -> tuple[Kernel, list[Rows]]:
        """The kernel, or the sum of the terms, and what stands for each term's view."""
        kernels, numbers = list(terms), list(views)
        for place, (term, view) in enumerate(zip(terms, views, strict=True)):
            if term.worth_sharing:
                kernels[place] = self._shared(term, view)
                numbers[place] = RowNumbers(np.arange(view.shape[0]), view.shape[1])
        return kernels[0] if len(kernels) == 1 else weighted_sum(kernels), numbers

    def reserve(self, size: float, *, lasts: bool) -> bool:
        """Count `size` bytes against the budget, if they fit."""
        fits = sum(self._bytes.values()) + size <= self.memory_bytes
        self._bytes[lasts] += size if fits else 0
        return fits

    def _shared(self, kernel: Kernel, view: Rows) -> Kernel:
        def preparation(scale: Scale) -> _Lookup:
            return _Lookup(lambda training: self._pairs(kernel, view, training, scale))

        return replace(kernel, needs="views", preparation=preparation, pairwise=_between)

    def _pairs(self, kernel: Kernel, view: Rows, training: Indices, scale: Scale) -> _TrainedPairs:
        key = (id(view), kernel.preparation, kernel.pairwise, scale)
        trained = (key, training.tobytes())
        if trained in self._trained:
            return self._trained[trained]
        pairs = _TrainedPairs(self, key, kernel, view, training, scale)
        if self.reserve(8 * len(_flattened(pairs.within)) * len(training) ** 2, lasts=False):
            self._trained[trained] = pairs
        return pairs


def _between(X: RowNumbers, Y: RowNumbers | None = None) -> Pairwise:
    assert X.pairs
    return X.pairs.between(X.numbers, None if Y is None else Y.numbers)


def _places(numbers: Indices, total: int) -> Indices:
    """For each row of the corpus, its place among `numbers`, or -1."""
    places = np.full(total, -1)
    places[numbers] = np.arange(len(numbers))
    return places


def _flattened(pairwise: Pairwise) -> list[Floats]:
    if isinstance(pairwise, tuple):
        return [part for group in pairwise for part in _flattened(group)]
    return [pairwise]


def _mapped(pairwise: Pairwise, change: Callable[[Floats], Floats]) -> Pairwise:
    if isinstance(pairwise, tuple):
        return tuple(_mapped(part, change) for part in pairwise)
    return change(pairwise)
