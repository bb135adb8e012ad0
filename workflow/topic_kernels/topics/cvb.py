"""LDA by collapsed variational inference of order zero (Asuncion et al. 2009).

An entry is one distinct word w of a document d, as in belief propagation (Zeng et al. 2013). Its
count is split into K shares, one for each topic. With its shares taken out of n_wk and n_dk,

    share_k  is proportional to  (n_wk + eta) (n_dk + alpha) / (n_k + V eta)

and the new shares go back in at once. The denominator is refreshed once a document.

The shares are what takes memory. So the documents are shuffled and cut into blocks that fit the
budget. Each block is fitted in turn, on top of the counts n_wk that the earlier ones left, and then
its shares are dropped. Most corpora are one block.
"""

import math
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from scipy import sparse

from topic_kernels.errors import InputError
from topic_kernels.topics.gibbs import normalised
from topic_kernels.utils.arrays import Array, Floats, Indices, Sparse
from topic_kernels.utils.compiled import (
    LANES,
    at_least,
    jit,
    load,
    padded,
    prefetch,
    spread,
    store,
    table,
    total,
)
from topic_kernels.utils.progress import progress

TOLERANCE = 2e-3  # nats per token and pass; chosen by the likelihood of held-out documents
MAX_TOKENS = 1e12  # keeps every product within single precision

_GIGABYTE = 2**30
_BYTES_BESIDE_SHARES = 64  # for each entry: its word, count and likelihood, and their copies
_WORD_TABLES = 4  # n_wk in double precision, which counts twice, a working copy and a recount
_STEPS_OF_ETA = 4  # the fitted counts are rounded to a quarter of eta
_AHEAD = 2  # entries between asking for a word's counts and using them


class Fit(NamedTuple):
    topics: Floats
    proportions: Floats
    trace: Floats


def fit(
    counts: Sparse,
    n_topics: int,
    *,
    alpha: float,
    eta: float,
    passes: int,
    memory_gb: float,
    seed: int,
) -> Fit:
    """Give each block of documents at most `passes` passes, and fewer if it settles."""
    _check_tokens(counts)
    generator = np.random.default_rng(seed)
    room = _rows_within(memory_gb, n_topics, counts.shape[1])
    by_word = np.full((counts.shape[1], n_topics), eta)
    by_document = np.full((counts.shape[0], n_topics), alpha)
    traces: list[list[float]] = []
    with progress("Fitting LDA", passes * counts.nnz) as advance:
        for documents in _blocks(counts, room, generator):
            block = Block(counts[documents], by_word, alpha, eta)
            block.start_in(generator.integers(n_topics, size=block.rows.nnz))
            traces.append(block.settle(passes, advance))
            by_word += block.word_counts()
            by_document[documents] = block.by_document[:, :n_topics]
            del block  # or two blocks would be held at once
    # Most counts are then exactly the prior, so that a stored model compresses well.
    np.round(by_word * (_STEPS_OF_ETA / eta), out=by_word)
    by_word /= by_word.sum(axis=0)
    np.maximum(by_document, alpha, out=by_document)
    by_document /= by_document.sum(axis=1, keepdims=True)
    return Fit(by_word.T, by_document, _joined(traces, counts.sum()))


class Block:
    """Some documents, and their entries' shares. The tables of counts include the priors."""

    def __init__(self, rows: Sparse, earlier: Floats, alpha: float, eta: float) -> None:
        self.rows, self.alpha, self.eta = rows, alpha, eta
        self.n_topics = n_topics = earlier.shape[1]
        self.shares = table(rows.nnz, n_topics)
        self.by_word = table(len(earlier), n_topics)
        self.by_word[:, :n_topics] = earlier
        self.by_document = table(rows.shape[0], n_topics)
        self.by_document[:] = alpha
        self._entries = _compiled_entries(rows)
        # An entry's weights sum to its word's probability times the weight of the document's rest.
        rest = np.repeat(rows.sum(axis=1), np.diff(rows.indptr)) - rows.data + n_topics * alpha
        self._log_rests = np.einsum("e,e", rows.data, np.log(rest))

    def start_in(self, topics: Indices) -> None:
        """Give the whole of each entry to one topic."""
        _, words, counts = self._entries
        self.shares[np.arange(len(topics)), topics] = counts
        np.add.at(self.by_word, (words, topics), counts)
        np.add.at(self.by_document, (self.rows.tocoo().row, topics), counts)

    def update(self) -> float:
        """One pass. Returns the log likelihood of each entry given all the others, summed."""
        by_topic = self.by_word.sum(axis=0, keepdims=True)
        by_topic[:, self.n_topics :] = np.inf  # so that the padding never gets a share
        sums = np.empty(self.rows.nnz, np.float32)
        scratch = table(2, self.n_topics)
        tables = self.shares, self.by_word, self.by_document, by_topic, scratch
        _update(*self._entries, *tables, self.alpha, self.eta, sums)
        return float(np.einsum("e,e", self.rows.data, np.log(sums, out=sums)) - self._log_rests)

    def settle(self, passes: int, advance: Callable[[float], None]) -> list[float]:
        """The likelihood in each pass."""
        trace: list[float] = []
        tokens = self.rows.sum()
        while len(trace) < passes and not has_settled(trace, TOLERANCE * tokens):
            trace.append(self.update())
            advance(self.rows.nnz)
        advance((passes - len(trace)) * self.rows.nnz)
        return trace

    def word_counts(self) -> Array:
        """This block's part of n_wk, added up afresh, since the running counts gather rounding."""
        n_entries = self.rows.nnz
        word_of_entry = sparse.csc_array(
            (np.ones(n_entries, np.float32), self.rows.indices, np.arange(n_entries + 1)),
            shape=(len(self.by_word), n_entries),
        )
        return (word_of_entry @ self.shares)[:, : self.n_topics]


def has_settled(trace: list[float], tolerance: float) -> bool:
    """Whether the last passes changed the likelihood little, and far less than the best one did.

    The second test matters on long documents, where topics that start alike part slowly at first.
    The first passes are left out of it, since they only smooth the random start.
    """
    changes = np.abs(np.diff(trace[2:]))
    if len(changes) < 2:
        return False
    return bool(changes[-1] <= changes[-2] <= min(tolerance, changes.max() / 10))


def fold_in(counts: Sparse, topics: Floats, prior: Floats, *, steps: int) -> Floats:
    """`steps` steps of `inference.fold_in`, in single precision, which is several times faster."""
    n_topics, n_words = topics.shape
    by_word = table(n_words, n_topics)
    by_word[:, :n_topics] = topics.T
    # A document's counts and prior are divided by their total, so that no size can overflow.
    totals = counts.sum(axis=1) + prior.sum()
    rows = counts.copy()
    rows.data /= np.repeat(totals, np.diff(rows.indptr))
    priors, proportions = table(len(totals), n_topics), table(len(totals), n_topics)
    priors[:, :n_topics] = prior / totals[:, None]
    proportions[:, :n_topics] = priors[:, :n_topics] + rows.sum(axis=1)[:, None] / n_topics
    ratios = np.empty(np.diff(rows.indptr).max(), np.float32)
    _fold_in(*_compiled_entries(rows), by_word, priors, proportions, ratios, steps)
    return normalised(proportions[:, :n_topics].astype(np.float64))


def _check_tokens(counts: Sparse) -> None:
    if counts.sum() > MAX_TOKENS:
        raise InputError(
            f"The counts sum to over {MAX_TOKENS:g}, which is too much for the cvb back end; the "
            f"longest document is row {counts.sum(axis=1).argmax()} (from 0). "
            "Check that the values are counts, or scale them down."
        )


def _rows_within(memory_gb: float, n_topics: int, n_words: int) -> int:
    """How many entries and documents a block may have. Any one document must fit."""
    row_bytes = 4 * padded(n_topics) + _BYTES_BESIDE_SHARES
    word_bytes = _WORD_TABLES * 4 * padded(n_topics) * n_words
    least_gb = (word_bytes + (n_words + 1) * row_bytes) / _GIGABYTE
    if memory_gb < least_gb:
        raise InputError(
            f"{n_topics:,} topics of {n_words:,} words do not fit into memory_gb={memory_gb:g}. "
            f"Raise it to {math.ceil(1000 * least_gb) / 1000:g}, or prune the vocabulary."
        )
    return int((memory_gb * _GIGABYTE - word_bytes) / row_bytes)


def _blocks(counts: Sparse, room: int, generator: np.random.Generator) -> Iterator[Indices]:
    """The documents with words, shuffled. Only the last block is short, so size makes no cliff."""
    entries = np.diff(counts.indptr)
    order = generator.permutation(np.flatnonzero(entries))
    ends = np.cumsum(entries[order] + 1)
    start, used = 0, 0
    while start < len(order):
        stop = int(np.searchsorted(ends, used + room, side="right"))
        yield order[start:stop]
        start, used = stop, int(ends[stop - 1])


def _joined(traces: list[list[float]], tokens: float) -> Floats:
    """The blocks' traces as one. A block that has settled keeps its last likelihood."""
    passes = max(map(len, traces))
    summed = sum(np.pad(trace, (0, passes - len(trace)), mode="edge") for trace in traces)
    return np.column_stack([np.arange(1, passes + 1), summed / tokens])


def _compiled_entries(rows: Sparse) -> tuple[Array, Array, Array]:
    """Unsigned, which spares each look-up the test for a negative index."""
    starts, words = rows.indptr.astype(np.uint64), rows.indices.astype(np.uint32)
    return starts, words, rows.data.astype(np.float32)


@jit(_nrt=False)
def _update(
    starts: Array,
    words: Array,
    counts: Array,
    shares: Array,
    by_word: Array,
    by_document: Array,
    by_topic: Array,
    scratch: Array,
    alpha: float,
    eta: float,
    sums: Array,
) -> None:
    """Update every entry in turn, and note in `sums` what its weights added up to."""
    width, last = shares.shape[1], len(words) - 1
    reciprocals, weights = 0, 1  # the rows of `scratch`
    # Rounding can take a count under its prior, so the priors are also floors.
    alphas, etas = spread(alpha), spread(eta)
    least_topic = spread(eta * len(by_word))
    for document in range(len(by_document)):
        for k in range(0, width, LANES):
            size = load(by_topic, 0, k)
            store(scratch, reciprocals, k, spread(1) / at_least(size, least_topic))
            store(by_topic, 0, k, size - load(by_document, document, k))
        for entry in range(starts[document], starts[document + 1]):
            word, coming = words[entry], words[np.minimum(np.int64(entry) + _AHEAD, last)]
            summed = spread(0)
            for k in range(0, width, LANES):
                prefetch(by_word, coming, k)
                old = load(shares, entry, k)
                in_word = at_least(load(by_word, word, k) - old, etas)
                in_document = at_least(load(by_document, document, k) - old, alphas)
                weight = in_word * load(scratch, reciprocals, k) * in_document
                store(scratch, weights, k, weight)
                summed = summed + weight
            sums[entry] = weights_sum = total(summed)
            scale = spread(counts[entry] / weights_sum)
            for k in range(0, width, LANES):
                new = load(scratch, weights, k) * scale
                change = new - load(shares, entry, k)
                store(shares, entry, k, new)
                store(by_word, word, k, load(by_word, word, k) + change)
                store(by_document, document, k, load(by_document, document, k) + change)
        for k in range(0, width, LANES):
            store(by_topic, 0, k, load(by_topic, 0, k) + load(by_document, document, k))


@jit(_nrt=False, fastmath={"contract"})
def _fold_in(
    starts: Array,
    words: Array,
    counts: Array,
    by_word: Array,
    priors: Array,
    proportions: Array,
    ratios: Array,
    steps: int,
) -> None:
    width = by_word.shape[1]
    for document in range(len(proportions)):
        first, stop = starts[document], starts[document + 1]
        for _ in range(steps):
            for entry in range(first, stop):
                word, mixed = words[entry], spread(0)
                for k in range(0, width, LANES):
                    mixed = mixed + load(proportions, document, k) * load(by_word, word, k)
                ratios[entry - first] = counts[entry] / total(mixed)
            for k in range(0, width, LANES):
                support = spread(0)
                for entry in range(first, stop):
                    ratio = spread(ratios[entry - first])
                    support = support + ratio * load(by_word, words[entry], k)
                updated = load(priors, document, k) + load(proportions, document, k) * support
                store(proportions, document, k, updated)
