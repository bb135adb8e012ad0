"""Which rows a search uses, and how they are dealt into folds."""

from numbers import Integral
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from sklearn.model_selection import StratifiedKFold

from topic_kernels.arrays import Array, Indices
from topic_kernels.errors import InputError

Folds: TypeAlias = list[tuple[Indices, Indices]]

SMALL_CLASS = 10  # a subsample keeps this many rows of a class, where there is room


def stratified_sample(codes: Indices, size: int, seed: int, floor: int = SMALL_CLASS) -> Indices:
    """At most `size` rows, in order: `floor` of each class, then the rest in proportion."""
    if size >= len(codes):
        return np.arange(len(codes))
    shuffled = np.random.default_rng(seed).permutation(len(codes))
    classes, counts = codes[shuffled], np.bincount(codes)
    place = pd.Series(classes).groupby(classes).cumcount().to_numpy()
    priority = np.where(place < floor, place - floor, place / counts[classes])
    return np.sort(shuffled[np.argsort(priority, kind="stable")[:size]])


def make_folds(
    cv: Any, classes: Array, codes: Indices, groups: Any, seed: int, size: int
) -> tuple[Indices, Folds]:
    """A sample of at most `size` rows, and folds as positions within that sample."""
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


def _stratified(
    n_folds: int, classes: Array, codes: Indices, groups: Any, seed: int, size: int
) -> tuple[Indices, Folds]:
    """Whole groups are dealt out, each under the class of its first row."""
    if n_folds < 2:
        raise InputError(f"cv={n_folds} is too few folds. Use 2 or more.")
    _require(n_folds, classes, codes, "row(s)", "Add rows, merge or drop the class, or lower cv.")
    sample = stratified_sample(codes, size, seed, max(SMALL_CLASS, n_folds))
    _require(n_folds, classes, codes[sample], "sampled row(s)", "Raise search_rows or memory_gb.")
    names = sample if groups is None else np.asarray(groups)[sample]
    group_of = pd.factorize(names, use_na_sentinel=False)[0]
    labels = codes[sample[np.unique(group_of, return_index=True)[1]]]
    _require(n_folds, classes, labels, "distinct group(s)", "Add different rows, or lower cv.")
    splitter = StratifiedKFold(n_folds, shuffle=True, random_state=seed)
    held_out = [np.isin(group_of, test) for _, test in splitter.split(labels, labels)]
    return sample, [(np.flatnonzero(~held), np.flatnonzero(held)) for held in held_out]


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
