"""What every classifier answers with."""

from collections.abc import Iterable
from typing import NamedTuple, Self

import numpy as np

from topic_kernels.arrays import Array, Floats


class Scores(NamedTuple):
    """A classifier's answer for n rows. Labels, margins and probabilities all follow from it.

    `Scores.of` makes one from the values alone. Only a classifier that picks its winner in another
    way, as one-vs-one SVMs do by votes, gives all three fields.

    Attributes:
        values: of shape (n, classes), in the order of `classes_`. Higher is likelier.
        winners: of shape (n,), the place of each row's predicted class. With several labels a
            row, it is a mask of shape (n, classes).
        margins: of shape (n,), that class's lead over the next; or how near the closest call was.

    >>> scores = Scores.of(np.array([[1.0, 4.0, 2.5]]))
    >>> scores.winners.tolist(), scores.margins.tolist()
    ([1], [1.5])
    """

    values: Floats
    winners: Array
    margins: Floats

    @classmethod
    def of(cls, values: Floats) -> Self:
        """The highest of each row's values wins, and among equals the first."""
        second, first = np.sort(values, axis=1)[:, -2:].T
        return cls(values, values.argmax(axis=1), first - second)

    @classmethod
    def of_several(
        cls, values: Floats, thresholds: Floats | float = 0.0, *, at_least_one: bool = False
    ) -> Self:
        """Every value over its threshold wins, or else, with `at_least_one`, a row's highest."""
        leads = values - thresholds
        winners = leads > 0
        if at_least_one:
            winners[np.arange(len(leads)), values.argmax(axis=1)] |= ~winners.any(axis=1)
        return cls(values, winners, np.abs(leads).min(axis=1))

    @classmethod
    def joined(cls, parts: Iterable[Self]) -> Self:
        """The rows of all parts, in order."""
        return cls._make(np.concatenate(field) for field in zip(*parts, strict=True))
