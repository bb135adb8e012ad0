"""Which rows of a corpus can be trained and tested on. Every command and job asks this module."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Self

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from topic_kernels.corpus import Corpus
from topic_kernels.data.words import WORDS_AND_MARKS, count_terms
from topic_kernels.errors import InputError, unknown
from topic_kernels.labels import Labels
from topic_kernels.utils.arrays import Array, Indices, Sparse

# Documents so alike that knowing the label of one gives the other's away.
#
# Two are near repeats if their sets of words have a cosine of `LEAST_COSINE`, where a word weighs
# as its inverse document frequency, so that a shared signature or template counts for little.
# Likely pairs are found by weighted min-hashes (Moulton and Jiang 2018), in time linear in the
# corpus.

LEAST_COSINE = 0.8
FEWEST_WORDS = 6  # in a shorter text, one word more or less can be the whole point
ROUNDS, HASHES = 12, 24  # each round sorts the documents by some hashes, and compares neighbours


@lru_cache(maxsize=1)  # every job on a corpus asks
def near_repeats(corpus: Corpus) -> Indices:
    """A number for each row, which it shares with its repeats and its near repeats."""
    pairs = [np.array([np.arange(len(corpus)), corpus.copies()])]
    if corpus.kind == "counts":
        originals = np.unique(pairs[0][1])
        words = _words(corpus)[originals]
        long_enough = np.diff(words.indptr) >= FEWEST_WORDS
        pairs.append(originals[long_enough][_near_pairs(words[long_enough])])
    first, second = np.hstack(pairs)
    links = sparse.coo_array((np.ones(len(first)), (first, second)), (len(corpus), len(corpus)))
    return connected_components(links, directed=False)[1].astype(np.intp)


def _words(corpus: Corpus) -> Sparse:
    if corpus.texts is None:
        return sparse.csr_array(corpus.counted())
    counts = count_terms(corpus.texts, WORDS_AND_MARKS)
    return counts.pieces_in_texts @ counts.terms_in_pieces


def _near_pairs(words: Sparse) -> Indices:
    """Of shape (2, pairs)."""
    (n, width), columns, starts = words.shape, words.indices, words.indptr
    if n < 2:
        return np.empty((2, 0), np.intp)
    weights = np.log((n + 1) / np.bincount(columns, minlength=width).clip(1)).astype(np.float32)
    rows = sparse.csr_array((weights[columns], columns, starts), words.shape).sorted_indices()
    sizes, random = rows.sum(axis=1), np.random.default_rng(0)
    draws = (random.exponential(size=width).astype(np.float32) / weights for _ in range(HASHES))
    hashes = np.array([np.minimum.reduceat(keys[columns], starts[:-1]) for keys in draws])
    pairs = []
    for _ in range(ROUNDS):
        order = np.lexsort(hashes[random.permutation(HASHES)[:6]])
        first, second = order[:-1], order[1:]
        likely = (hashes[:, first] == hashes[:, second]).mean(axis=0) >= 0.3
        first, second = first[likely], second[likely]
        shared = rows[first].minimum(rows[second]).sum(axis=1)
        near = shared >= LEAST_COSINE * np.sqrt(sizes[first] * sizes[second])
        pairs.append([first[near], second[near]])
    return np.hstack(pairs)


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
