"""Which rows of a corpus can be trained and tested on. Every command and job asks this module."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from topic_kernels.arrays import Array, Indices
from topic_kernels.corpus import Corpus
from topic_kernels.errors import InputError, unknown
from topic_kernels.labels import Labels
from topic_kernels.model.near_repeats import near_repeats


@dataclass(frozen=True)
class Task:
    """A labelling of a corpus, and what training on it and splitting it need to know.

    Attributes:
        usable: a mask of the labelled rows that are not empty, or are in a given test set.
        groups: equal for the rows that repeat one document, exactly or nearly.
        given_test: a mask of the test rows, where the data set comes with its own split.
    """

    name: str
    labels: Labels
    usable: Array
    groups: Indices
    given_test: Array | None = None

    @classmethod
    def of(cls, corpus: Corpus, name: str, task: str | None = None, repeats: bool = True) -> Self:
        if task is not None and task not in corpus.tasks:
            raise unknown(f"task of {name}:", task, corpus.tasks)
        labels = corpus.labels if task is None else Labels(corpus.tasks[task])
        test = corpus.given_test()
        usable = labels.labelled & (test | ~corpus.empty())
        groups = _groups(corpus, labels.strata(), usable) if repeats else np.arange(len(corpus))
        return cls(name, labels, usable, groups, test if test.any() else None)

    def __post_init__(self) -> None:
        object.__setattr__(self, "labels", Labels(self.labels))

    def class_sizes(self) -> dict[str, int]:
        return Labels(self.labels[self.usable]).sizes()


def _groups(corpus: Corpus, labels: Array, usable: Array) -> Indices:
    """Near repeats that make up most of a class are what it looks like, so they stay apart."""
    groups = near_repeats(corpus)
    codes = np.unique(labels[usable], return_inverse=True)[1]
    (group, code), sizes = np.unique([groups[usable], codes], axis=1, return_counts=True)
    typical = np.isin(groups, group[(sizes > 2) & (sizes > np.bincount(codes)[code] / 2)])
    groups = np.where(typical, corpus.copies(), len(corpus) + groups)
    _, firsts, places = np.unique(groups, return_index=True, return_inverse=True)
    return firsts[places]


def refuse_small_classes(dataset: str, sizes: dict[str, int], needed: int, remedy: str) -> None:
    if len(sizes) < 2:
        found = (
            f"only one class, {next(iter(sizes))!r}"
            if sizes
            else "no labelled document that is not empty"
        )
        raise InputError(
            f"{dataset} has {found}. Add documents of another class, or check which column holds "
            "the labels (--label-column) and which the texts (--text-column)."
        )
    small = [f"{name!r} has {count}" for name, count in sizes.items() if count < needed]
    if small:
        more = f" and {len(small) - 10} more" if len(small) > 10 else ""
        raise InputError(
            f"{dataset}: each class needs {needed} usable documents to be split, but "
            f"{', '.join(small[:10])}{more}. Add documents, merge those classes, or {remedy}."
        )
