"""What the tomotopy adapters share: loading a matrix, sampling, and reading the state back.

tomotopy drops empty documents, orders words by frequency, and aborts the interpreter on some
input. None of that gets past this module.
"""

import warnings
from collections.abc import Iterable
from typing import Any

import numpy as np

from topic_kernels.errors import InputError
from topic_kernels.topics.base import MAX_TOPICS
from topic_kernels.utils.arrays import Floats, Matrix, Sparse
from topic_kernels.utils.progress import progress

MAX_TOKENS = 500_000_000
MAX_DOCUMENT_TOKENS = 10_000_000
TRACE_POINTS = 25
SWEEPS_PER_UPDATE = 5  # between redraws of the progress bar, and chances to interrupt


class Chain:
    """A tomotopy model of the named class, loaded with the non-empty rows of `counts`."""

    def __init__(self, name: str, counts: Sparse, **settings: float) -> None:
        import tomotopy

        self.name = name
        self.tokens = whole_counts(counts)
        self.lengths = self.tokens.sum(axis=1)
        self.filled = np.flatnonzero(self.lengths)
        self.model: Any = getattr(tomotopy, f"{name}Model")(**settings)
        self.model.optim_interval = 0
        names = np.arange(counts.shape[1]).astype(str).astype(object)
        for row in self.filled:
            entries = slice(*self.tokens.indptr[row : row + 2])
            words = np.repeat(self.tokens.indices[entries], self.tokens.data[entries])
            self.model.add_doc(names[words].tolist())

    def run(self, sweeps: int) -> Floats:
        """Sample on one worker, since only that repeats. Returns the likelihood trace."""
        trace, done = [], 0
        with progress(f"Fitting {self.name}", sweeps) as advance:
            for stop in checkpoints(sweeps):
                while done < stop:
                    batch = min(SWEEPS_PER_UPDATE, stop - done)
                    self.model.train(batch, workers=1)
                    done += batch
                    advance(batch)
                    if self.model.k > MAX_TOPICS:
                        raise InputError(
                            f"{self.name} has grown past {MAX_TOPICS:,} topics. "
                            "Lower gamma, or raise eta."
                        )
                trace.append((done, self.model.ll_per_word))
        return np.array(trace, dtype=np.float64)

    def word_counts(self, topics: Iterable[int]) -> Floats:
        """The tokens of each word in each of `topics`, in the input's column order."""
        smoothed = np.array([self.model.get_topic_word_dist(k, normalize=False) for k in topics])
        counts = np.zeros((len(smoothed), self.tokens.shape[1]))
        columns = [int(word) for word in self.model.used_vocabs]
        counts[:, columns] = np.rint(smoothed - self.model.eta).clip(min=0)
        return counts

    def topic_counts(self, n_topics: int) -> Floats:
        """The tokens of each topic, live or dead, in each row of the input."""
        counts = np.zeros((len(self.lengths), n_topics))
        for row, document in zip(self.filled, self.model.docs, strict=True):
            counts[row] = np.bincount(document.topics, minlength=n_topics)
        return counts


def checkpoints(steps: int) -> list[int]:
    """The steps after which a trace is recorded: the first, the last, and evenly between."""
    return np.unique(np.linspace(1, steps, TRACE_POINTS).round().astype(int)).tolist()


def normalised(rows: Floats) -> Floats:
    return rows / rows.sum(axis=1, keepdims=True)


def whole_counts(counts: Sparse) -> Matrix:
    tokens = counts.copy()
    tokens.data = np.rint(counts.data).clip(1, MAX_TOKENS)
    lengths = tokens.sum(axis=1)
    if lengths.max() > MAX_DOCUMENT_TOKENS or lengths.sum() > MAX_TOKENS:
        raise InputError(
            f"Too many tokens for Gibbs sampling, which takes {MAX_DOCUMENT_TOKENS:,} a document "
            f"and {MAX_TOKENS:,} in all; the longest is row {lengths.argmax()} (from 0). "
            "Check that the values are counts, scale them down, or use LDA(backend='gensim')."
        )
    if not np.array_equal(tokens.data, counts.data):
        warnings.warn(
            "Gibbs sampling needs whole counts, so fractions were rounded, to at least 1. "
            "Pass word counts, or use LDA(backend='gensim') or PLSI, which take any weights.",
            stacklevel=5,
        )
    return tokens.astype(np.int64)
