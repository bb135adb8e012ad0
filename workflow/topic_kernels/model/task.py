"""Which rows of a corpus can be trained and tested on. Every command and job asks this module."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from topic_kernels.arrays import Array, Indices
from topic_kernels.corpus import UNLABELLED, Corpus
from topic_kernels.errors import InputError, unknown


@dataclass(frozen=True)
class Task:
    """A labelling of a corpus, and what training on it and splitting it need to know.

    Attributes:
        usable: a mask of the rows that are labelled and not empty.
        groups: equal for the rows that repeat one document.
        given_test: a mask of the test rows, where the data set comes with its own split.
    """

    name: str
    labels: Array
    usable: Array
    groups: Indices
    given_test: Array | None = None

    @classmethod
    def of(cls, corpus: Corpus, name: str, task: str | None = None, repeats: bool = True) -> Self:
        if task is not None and task not in corpus.tasks:
            raise unknown(f"task of {name}:", task, corpus.tasks)
        labels = corpus.labels if task is None else corpus.tasks[task]
        empty, apart = corpus.empty(), np.arange(len(corpus))
        groups = np.where(empty, apart, corpus.copies()) if repeats else apart
        if corpus.texts is not None:  # stop words or digits alone are enough for some features
            empty = np.array([not text.strip() for text in corpus.texts], dtype=bool)
        return cls(
            name,
            labels,
            usable=(labels != UNLABELLED) & ~empty,
            groups=groups,
            given_test=corpus.tasks["part"] == "test" if "part" in corpus.tasks else None,
        )

    def class_sizes(self) -> dict[str, int]:
        names, counts = np.unique(self.labels[self.usable], return_counts=True)
        return dict(zip(names.tolist(), counts.tolist(), strict=True))


def refuse_small_classes(dataset: str, sizes: dict[str, int], needed: int, remedy: str) -> None:
    if len(sizes) < 2:
        found = f"only one class, {next(iter(sizes))!r}" if sizes else "no class with any words"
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
