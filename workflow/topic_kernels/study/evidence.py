"""Which held-out documents each fit classified correctly: the evidence behind every interval.

A split's test rows are few, so each fit also predicts every document of a fixed pool that it was
not trained on. The record of that holds only bits and counts, and no id, label or text.
"""

from bisect import bisect
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from topic_kernels.model.task import Task
from topic_kernels.scores import indicators
from topic_kernels.study.splits import Split
from topic_kernels.utils.arrays import Array, Floats, Indices
from topic_kernels.utils.digests import derive_seed

EVIDENCE_ROWS = 10_000
# These samplings test every row that they do not train on, so a cap would save nothing.
EXHAUSTIVE = ("folds", "given")
_STORED_INTEGER = np.dtype("<i4")


@dataclass(frozen=True, eq=False)
class Answers:
    """One fit's answers on the pool, packed. The fields are the columns of evidence.parquet.

    Attributes:
        sampling: the protocol's `sampling`.
        class_sizes: the number of the pool's documents in each class.
        test_sizes: the number of the split's test rows in each class, which gives its weight.
        repeats: pairs of places in the pool: a repeated document, and its first copy.
        held_out_bits: a bit for each document of the pool, set if the fit predicted it.
        wrong_bits: a bit for each document of the pool, set if that prediction was wrong.
        mistaken_for: the class given to each wrong document, which macro F1 needs. It is kept
            only for the `EXHAUSTIVE` samplings, since it would double the size of the rest.
        overlaps: with several labels a row, two counts for each document of the pool, which micro
            F1 needs: its labels that were predicted, and its labels and predictions together. The
            pool is then one class, and a prediction is wrong unless all of it is right.
    """

    sampling: str
    class_sizes: bytes
    test_sizes: bytes
    repeats: bytes
    held_out_bits: bytes
    wrong_bits: bytes
    mistaken_for: bytes
    overlaps: bytes = b""

    def classes(self) -> Indices:
        """The number of each pool document's class, of shape (pool,)."""
        sizes = _unpack_integers(self.class_sizes)
        return np.repeat(np.arange(len(sizes)), sizes)

    def copies(self) -> Indices:
        """For each pool document, the place of its first copy: its own, unless it is a repeat."""
        first = np.arange(self._size())
        repeated, originals = _unpack_integers(self.repeats).reshape(2, -1)
        first[repeated] = originals
        return first

    def held_out(self) -> Array:
        """A mask of the pool's documents that the fit predicted."""
        return self._unpack_bits(self.held_out_bits)

    def wrong(self) -> Array:
        """A mask of the pool's documents that the fit predicted wrongly."""
        return self._unpack_bits(self.wrong_bits)

    def predicted(self) -> Indices:
        """The class given to each held-out document, for the `EXHAUSTIVE` samplings."""
        given = self.classes()
        given[self.wrong()] = _unpack_integers(self.mistaken_for)
        return given[self.held_out()]

    def hits_and_mentions(self) -> Indices:
        """The two counts of `overlaps`, of shape (2, pool)."""
        return _unpack_integers(self.overlaps).reshape(2, -1)

    def weights(self, *, balanced: bool = False) -> Floats:
        """Each class's share of the test rows, or else equal shares. They sum to 1."""
        sizes = _unpack_integers(self.test_sizes)
        seen = np.bincount(self.classes()[self.held_out()], minlength=len(sizes)) > 0
        weights = seen if balanced else seen * sizes
        return weights / weights.sum()

    def accuracy(self, *, balanced: bool = False) -> float:
        """The weighted mean of the classes' accuracies on the held-out documents."""
        classes, weights = self.classes(), self.weights(balanced=balanced)
        tested = np.bincount(classes[self.held_out()], minlength=len(weights))
        wrong = np.bincount(classes[self.wrong()], minlength=len(weights))
        return float(weights @ (1 - wrong / np.maximum(tested, 1)))

    def on(self, documents: Array) -> Self:
        """The answers on just these of the held-out documents, given as a mask of the pool."""
        wrong = self.wrong()
        mistaken_for = _unpack_integers(self.mistaken_for)  # empty, unless it was kept
        return replace(
            self,
            held_out_bits=np.packbits(documents).tobytes(),
            wrong_bits=np.packbits(wrong & documents).tobytes(),
            mistaken_for=_pack_integers(mistaken_for[documents[wrong][: len(mistaken_for)]]),
        )

    def _size(self) -> int:
        return int(_unpack_integers(self.class_sizes).sum())

    def _unpack_bits(self, packed: bytes) -> Array:
        return np.unpackbits(np.frombuffer(packed, np.uint8), count=self._size()).astype(bool)


@dataclass(frozen=True, eq=False)
class Pool:
    """The documents on which all the fits to one task are compared.

    Attributes:
        classes: each row's class, which is the same for all if rows have several labels.
        names: the classes, sorted.
        rows: the pool's rows of the corpus, class by class.
        test_only: the features learn from all but a split's test rows, so no others are held out.
    """

    task: Task
    sampling: str
    classes: Array
    names: Array
    rows: Indices
    test_only: bool = False

    @classmethod
    def of(
        cls, task: Task, sampling: str, seed: int, cap: int = EVIDENCE_ROWS, test_only: bool = False
    ) -> Self:
        """Every usable row, or a seeded `cap` of them, for which the largest classes are thinned.

        `sampling` is the protocol's key of that name, and `seed` is the run's master seed.
        """
        random = np.random.default_rng(derive_seed(seed, "evidence", task.name))
        shuffled = random.permutation(np.flatnonzero(task.usable))
        classes = np.zeros(len(task.labels)) if task.labels.several else np.asarray(task.labels)
        names, codes, sizes = np.unique(classes[shuffled], return_inverse=True, return_counts=True)
        most = sizes.max() if test_only or sampling in EXHAUSTIVE else _most_per_class(sizes, cap)
        rows = [np.sort(shuffled[codes == number][:most]) for number in range(len(names))]
        return cls(task, sampling, classes, names, np.concatenate(rows), test_only)

    def held_out(self, split: Split) -> Indices:
        """The corpus rows to predict: the pool without the training rows and their repeats."""
        return self.rows[self._is_held_out(split)]

    def record(self, split: Split, predicted: Array) -> tuple[dict[str, Any], dict[str, Any]]:
        """From the labels predicted for the rows `held_out(split)`, in that order.

        Returns:
            The fit's columns of evidence.parquet, and its further columns of scores.csv.
        """
        held_out = self._is_held_out(split)
        truth, several = self.task.labels[self.rows[held_out]], self.task.labels.several
        mistaken = predicted != truth
        wrong = np.zeros_like(held_out)
        wrong[held_out] = mistaken
        kept = (
            predicted[mistaken] if self.sampling in EXHAUSTIVE and not several else self.names[:0]
        )
        overlaps = np.zeros((2, len(held_out) if several else 0), int)
        if several:
            _, true, given = indicators(truth, predicted)
            overlaps[:, held_out] = (true * given).sum(axis=1), (true + given).sum(axis=1)
        answers = Answers(
            self.sampling,
            class_sizes=_pack_integers(self._count(self.rows)),
            test_sizes=_pack_integers(self._count(split.test)),
            repeats=_pack_integers(self._repeats()),
            held_out_bits=np.packbits(held_out).tobytes(),
            wrong_bits=np.packbits(wrong).tobytes(),
            mistaken_for=_pack_integers(np.searchsorted(self.names, kept)),
            overlaps=_pack_integers(overlaps),
        )
        shares = self._count(split.train) / self._count(np.flatnonzero(self.task.usable))
        return dict(vars(answers)), {
            "held_out_accuracy": answers.accuracy(),
            "held_out_size": int(held_out.sum()),
            "train_share": float(shares.max()),
        }

    def _is_held_out(self, split: Split) -> Array:
        if self.test_only or self.sampling == "given":
            return np.isin(self.rows, split.test)
        return ~np.isin(self.task.groups[self.rows], self.task.groups[split.train])

    def _count(self, rows: Indices) -> Indices:
        classes = np.searchsorted(self.names, self.classes[rows])
        return np.bincount(classes, minlength=len(self.names))

    def _repeats(self) -> Indices:
        groups = self.task.groups[self.rows]
        _, firsts, group = np.unique(groups, return_index=True, return_inverse=True)
        repeated = np.flatnonzero(firsts[group] != np.arange(len(groups)))
        return np.array([repeated, firsts[group][repeated]])


def _most_per_class(sizes: Indices, cap: int) -> int:
    """The largest limit on a class's rows that keeps their total within `cap`."""
    limits = range(1, sizes.max() + 1)
    return max(bisect(limits, cap, key=lambda limit: np.minimum(sizes, limit).sum()), 2)


def _pack_integers(values: Array) -> bytes:
    return values.astype(_STORED_INTEGER).tobytes()


def _unpack_integers(packed: bytes) -> Indices:
    return np.frombuffer(packed, _STORED_INTEGER).astype(np.intp)
