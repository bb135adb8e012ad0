"""Which rows a search uses, and how they are dealt into folds."""

from numbers import Integral
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from topic_kernels.errors import InputError
from topic_kernels.utils.arrays import Array, Indices

Folds: TypeAlias = list[tuple[Indices, Indices]]

SMALL_CLASS = 10  # a subsample keeps this many rows of a class, where there is room


def stratified_sample(codes: Indices, size: int, seed: int, floor: int = SMALL_CLASS) -> Indices:
    """At most `size` rows, in order: `floor` of each class, then the rest in proportion.

    Classes of equal size get equally many rows, unless there is no room for one row of each.
    """
    if size >= len(codes):
        return np.arange(len(codes))
    shuffled = np.random.default_rng(seed).permutation(len(codes))
    classes, counts = codes[shuffled], np.bincount(codes)
    place = pd.Series(classes).groupby(classes).cumcount().to_numpy()
    priority = np.where(place < floor, place - floor, place / counts[classes])
    order = np.argsort(priority, kind="stable")
    untied = np.count_nonzero(priority < priority[order[size]])
    return np.sort(shuffled[order[: untied or size]])


def make_folds(
    cv: Any, classes: Array, codes: Indices, groups: Any, seed: int, size: int
) -> tuple[Indices, Folds]:
    """A sample of at most `size` rows, and folds as positions within that sample.

    Args:
        cv: a number of even folds, a splitter, or (train, test) index pairs.
        classes, codes: the labels, as `encode_labels` gives them.
        groups: a name for each row, or None. Rows with the same name stay in the same fold.
    """
    if groups is not None and np.shape(groups) != codes.shape:
        raise InputError(
            f"groups has shape {np.shape(groups)}, for {len(codes)} rows. Give one group a row."
        )
    deal = _stratified if isinstance(cv, Integral) else _given
    sample, folds = deal(cv, classes, codes, groups, seed, size)
    for number, (train, test) in enumerate(folds, 1):
        absent = np.bincount(codes[sample[train]], minlength=len(classes)) == 0
        if absent.any() or not len(test):
            lack = f"training row of class {str(classes[absent][0])!r}" if len(test) else "test row"
            raise InputError(f"Fold {number} has no {lack}. Change cv, or raise search_rows.")
    return sample, folds


def side_by_side(codes: Indices, sample: Indices, folds: Folds) -> tuple[Indices, Folds]:
    """The same sample and folds, ordered by class and then by fold, to be read in long runs."""
    fold_of = np.zeros(len(sample), np.intp)
    for fold, (_, test) in enumerate(folds):
        fold_of[test] = fold
    order = np.lexsort((fold_of, codes[sample]))
    place = np.argsort(order)
    return sample[order], [(np.sort(place[train]), np.sort(place[test])) for train, test in folds]


def _stratified(
    n_folds: int, classes: Array, codes: Indices, groups: Any, seed: int, size: int
) -> tuple[Indices, Folds]:
    if n_folds < 2:
        raise InputError(f"cv={n_folds} is too few folds. Use 2 or more.")
    _require(n_folds, classes, codes, "row(s)", "Add rows, merge or drop the class, or lower cv.")
    sample = stratified_sample(codes, size, seed, max(SMALL_CLASS, n_folds))
    _require(n_folds, classes, codes[sample], "sampled row(s)", "Raise search_rows or memory_gb.")
    names = sample if groups is None else np.asarray(groups)[sample]
    group_of = pd.factorize(names, use_na_sentinel=False)[0]
    labels = np.unique([codes[sample], group_of], axis=1)[0]  # a group can span classes
    _require(n_folds, classes, labels, "distinct group(s)", "Add different rows, or lower cv.")
    fold_of = deal_evenly(codes[sample], group_of, n_folds, seed)
    held_out = [fold_of == fold for fold in range(n_folds)]
    return sample, [(np.flatnonzero(~held), np.flatnonzero(held)) for held in held_out]


def deal_evenly(codes: Indices, group_of: Indices, n_folds: int, seed: int) -> Indices:
    """Each row's fold. A group goes to the first of the folds that hold least of its class.

    So every class leaves its odd rows in the same folds, and equal classes stay equal in every
    training set. That matters because at a small C the larger class of a pair wins its vote, even
    if it is larger by one row. Large groups go first, so that single rows can level the folds.
    """
    members: list[list[int]] = [[] for _ in range(group_of.max() + 1)]
    for group, code in zip(group_of.tolist(), codes.tolist(), strict=True):
        members[group].append(code)
    shuffled = np.random.default_rng(seed).permutation(len(members)).tolist()
    held = [[0] * n_folds for _ in range(codes.max() + 1)]
    folds = np.empty(len(members), np.intp)
    for group in sorted(shuffled, key=lambda group: -len(members[group])):
        counts = held[members[group][0]]
        folds[group] = fold = counts.index(min(counts))
        for code in members[group]:
            held[code][fold] += 1
    return folds[group_of]


def _given(
    cv: Any, classes: Array, codes: Indices, groups: Any, seed: int, size: int
) -> tuple[Indices, Folds]:
    """The user's folds, which are of all rows, cut down to the sample."""
    sample = stratified_sample(codes, size, seed)
    position = np.full(len(codes), -1)
    position[sample] = np.arange(len(sample))
    try:
        splits = cv.split(codes[:, None], classes[codes], groups) if hasattr(cv, "split") else cv
        folds = [
            (position[np.asarray(train)], position[np.asarray(test)]) for train, test in splits
        ]
    except (TypeError, ValueError, IndexError) as error:
        raise InputError(
            f"cv must be a number of folds, a splitter, or (train, test) index pairs ({error})."
        ) from error
    if not folds:
        raise InputError("cv gave no folds. Pass a list: a generator can be used only once.")
    return sample, [(train[train >= 0], test[test >= 0]) for train, test in folds]


def _require(n_folds: int, classes: Array, codes: Indices, unit: str, remedy: str) -> None:
    counts = np.bincount(codes, minlength=len(classes))
    if counts.min() < n_folds:
        raise InputError(
            f"Class {str(classes[counts.argmin()])!r} has {counts.min()} {unit}, fewer than the "
            f"{n_folds} folds of the search. {remedy}"
        )
