"""What every classifier answers with."""

from collections.abc import Iterable
from typing import NamedTuple, Self

import numpy as np

from topic_kernels.arrays import Floats, Indices


class Scores(NamedTuple):
    """A classifier's answer for n rows. Labels, margins and probabilities all follow from it.

    `Scores.of` makes one from the values alone. Only a classifier that picks its winner in another
    way, as one-vs-one SVMs do by votes, gives all three fields.

    Attributes:
        values: of shape (n, classes), in the order of `classes_`. Higher is likelier.
        winners: of shape (n,), the place of each row's predicted class.
        margins: of shape (n,), that class's lead over the next.

    >>> scores = Scores.of(np.array([[1.0, 4.0, 2.5]]))
    >>> scores.winners.tolist(), scores.margins.tolist()
    ([1], [1.5])
    """

    values: Floats
    winners: Indices
    margins: Floats

    @classmethod
    def of(cls, values: Floats) -> Self:
        """The highest of each row's values wins, and among equals the first."""
        second, first = np.sort(values, axis=1)[:, -2:].T
        return cls(values, values.argmax(axis=1), first - second)

    @classmethod
    def joined(cls, parts: Iterable[Self]) -> Self:
        """The rows of all parts, in order."""
        return cls._make(np.concatenate(field) for field in zip(*parts, strict=True))
