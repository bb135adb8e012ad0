"""Documents so alike that knowing the label of one gives the other's away.

Two are near repeats if their sets of words have a cosine of `LEAST_COSINE`, where a word weighs as
its inverse document frequency, so that a shared signature or template counts for little. Likely
pairs are found by weighted min-hashes (Moulton and Jiang 2018), in time linear in the corpus.
"""

from functools import lru_cache

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from topic_kernels.arrays import Indices, Sparse
from topic_kernels.corpus import Corpus
from topic_kernels.data.counting import count_terms
from topic_kernels.data.words import WORDS_AND_MARKS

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
