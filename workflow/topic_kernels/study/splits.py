"""Seeded, stratified splits that keep repeats on one side. A given split is taken as it is."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from topic_kernels.corpus import Corpus
from topic_kernels.errors import InputError
from topic_kernels.model.task import Task, refuse_small_classes
from topic_kernels.utils.arrays import Array, Indices
from topic_kernels.utils.digests import derive_seed

UNUSED, TRAIN, TEST = 0, 1, 2


@dataclass(frozen=True)
class Sampling:
    """How a task is split: the protocol's `sampling`, `train`, `test` and `splits`.

    `train` is (None,) and `test` is None where the sampling itself fixes their size. A given
    split is repeated `splits` times, with other seeds.
    """

    kind: Literal["per-class", "total", "folds", "given", "pool"]
    train: tuple[Any, ...]
    test: Any
    splits: int

    @property
    def shares_test_rows(self) -> bool:
        """Whether all splits have the same test rows, so that one fit of the topics serves many."""
        return self.kind == "pool"


@dataclass(frozen=True)
class Splitting:
    """A labelling of a corpus, under its data set's name, and how it is split."""

    dataset: str
    task: str | None
    repeats: bool
    sampling: Sampling

    def task_of(self, corpus: Corpus) -> Task:
        return Task.of(corpus, self.dataset, self.task, self.repeats)


@dataclass(frozen=True)
class Split:
    """`size` is the training size as the config gives it, and `number` counts from 0."""

    size: int | None
    number: int
    train: Indices
    test: Indices


def make_split(task: Task, sampling: Sampling, size: int | None, number: int, seed: int) -> Split:
    """It depends on the data set, and never on features or kernels."""
    sides = _sides(task, sampling, size, number, seed)
    return Split(size, number, np.flatnonzero(sides == TRAIN), np.flatnonzero(sides == TEST))


def rows_apart_from_test(task: Task, split: Split) -> Indices:
    """The rows that features may learn from: the training rows, and all that repeat no test row."""
    return np.union1d(np.flatnonzero(~np.isin(task.groups, task.groups[split.test])), split.train)


def check_sizes(task: Task, sampling: Sampling) -> None:
    """Refuse a protocol that the task has too few documents for."""
    sizes, kind, total = task.class_sizes(), sampling.kind, int(task.usable.sum())
    if kind == "given" and task.given_test is None:
        raise InputError(f"{task.name} has no split of its own. Choose another `sampling`.")
    if kind == "total" and max(sampling.train) >= total:
        raise InputError(
            f"{task.name} has {total} usable documents, which leaves none to test after "
            f"{max(sampling.train)} for training. Lower `train`."
        )
    if task.labels.several:  # a rare label is then spread as far as it goes
        if kind in ("per-class", "pool"):
            raise InputError(
                f"{task.name} has several labels a row, so rows cannot be drawn by class. Set "
                "`sampling` to folds, total or given."
            )
        if total < 2 * sampling.splits:
            raise InputError(f"{task.name} has only {total} usable documents. Lower `splits`.")
        needed, remedy = 0, ""
    elif kind == "per-class":
        needed, remedy = max(sampling.train) + sampling.test, "lower `train` or `test`"
    elif kind == "pool":
        needed, remedy = max(sampling.train) + 2, "lower `train`"
    elif kind == "total":
        needed, remedy = -(-total // min(sampling.train)), "raise `train`"
    else:
        needed, remedy = 1 if kind == "given" else sampling.splits, "lower `splits`"
    refuse_small_classes(task.name, sizes, needed, remedy)


def _sides(task: Task, sampling: Sampling, size: Any, number: int, seed: int) -> Array:
    kind = sampling.kind
    if kind == "given":
        assert task.given_test is not None
        return np.where(task.given_test, TEST, TRAIN) * task.usable
    # Folds partition one shuffle; other splits each have their own.
    random = np.random.default_rng(
        derive_seed(seed, "split", task.name, 0 if kind == "folds" else number)
    )
    order = random.permutation(np.flatnonzero(task.usable))
    if kind == "folds":
        return _fold_sides(task, order, number, sampling.splits)
    if kind == "pool":
        return _pool_sides(task, order, size, max(sampling.train), seed)
    sides = np.full(len(task.labels), UNUSED)
    strata = task.labels.strata()
    sizes = dict(zip(*np.unique(strata[task.usable], return_counts=True), strict=True))
    for (name, count), share in zip(sizes.items(), _apportion(sizes, size), strict=True):
        rows = order[strata[order] == name]
        train, test = (size, sampling.test) if kind == "per-class" else (share, count - share)
        # Taken from opposite ends, so that a larger training set extends a smaller one.
        sides[rows[:train]] = TRAIN
        sides[rows[count - test :]] = TEST
    _reunite_repeats(task, sides, order)
    return sides


def _pool_sides(task: Task, order: Indices, size: int, largest: int, seed: int) -> Array:
    """Every split tests on the same third of each class, and trains on some of the other rows.

    A small class gives fewer, so as to keep `largest` rows. No repeated document is tested.
    """
    random = np.random.default_rng(derive_seed(seed, "test pool", task.name))
    unrepeated = np.bincount(task.groups)[task.groups] == 1
    candidates = random.permutation(np.flatnonzero(task.usable & unrepeated))
    sides = np.full(len(task.labels), UNUSED)
    for name, count in task.class_sizes().items():
        tested = min(-(-count // 3), count - largest)
        sides[candidates[task.labels[candidates] == name][:tested]] = TEST
        others = order[(task.labels[order] == name) & (sides[order] != TEST)]
        sides[others[:size]] = TRAIN
    return sides


def _apportion(sizes: dict[str, int], total: int) -> Indices:
    """`total` shared in proportion to the class sizes, by largest remainder."""
    counts = np.array(list(sizes.values()))
    shares, remainders = np.divmod(counts * total, counts.sum())
    shares[np.argsort(-remainders, kind="stable")[: total - shares.sum()]] += 1
    return shares


def _fold_sides(task: Task, order: Indices, number: int, folds: int) -> Array:
    leaders = order[np.sort(np.unique(task.groups[order], return_index=True)[1])]
    leaders = leaders[np.argsort(task.labels.strata()[leaders], kind="stable")]
    held_out = np.isin(task.groups, task.groups[leaders[number::folds]])
    return np.where(held_out, TEST, TRAIN) * task.usable


def _reunite_repeats(task: Task, sides: Array, order: Indices) -> None:
    """Swap each repeat that strays from its document with an unrepeated row of its class.

    A group that would crowd its class's other rows out of training is tested instead.
    """
    unrepeated = order[np.bincount(task.groups)[task.groups[order]] == 1]
    strata = task.labels.strata()
    for group in np.intersect1d(task.groups[sides == TRAIN], task.groups[sides == TEST]):
        rows = order[(task.groups[order] == group) & (sides[order] != UNUSED)]
        home = TEST if _crowds(rows, unrepeated, sides, strata) else sides[rows[0]]
        for stray in rows[sides[rows] != home]:
            classmates = unrepeated[strata[unrepeated] == strata[stray]]
            spare = [*classmates[sides[classmates] == UNUSED][:1]]
            partners = spare or [*classmates[sides[classmates] == home][:1]]
            if partners:
                sides[[stray, partners[0]]] = sides[[partners[0], stray]]
            else:
                sides[stray] = home


def _crowds(rows: Indices, unrepeated: Indices, sides: Array, strata: Array) -> bool:
    """Whether, with no row spare, they would take over a third of a class's places in training.

    So they do if more of them must move there than unrepeated rows can make way.
    """
    for name in np.unique(strata[rows]):
        own, its = sides[strata == name], sides[rows[strata[rows] == name]]
        room = (sides[unrepeated[strata[unrepeated] == name]] == TRAIN).sum()
        is_large = 3 * len(its) > (own == TRAIN).sum() or (its == TEST).sum() > room
        if is_large and (own != UNUSED).all():
            return True
    return False
