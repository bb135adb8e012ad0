"""How many topics, over how many words, suit a corpus of a given size."""

from typing import Any

from topic_kernels.corpus import UNLABELLED, Corpus

LARGE = 20_000
TOPICS = [(LARGE, [50]), (1000, [50, 20]), (200, [20, 10]), (0, [10])]  # from so many documents
# From so many documents: an ensemble's numbers of topics, and more for when most have no label.
CHAINS = [
    (1000, [50, 20, 100], [10, 35, 70]),
    (200, [20, 10, 50], [5, 15, 35]),
    (0, [10, 5, 20], []),
]
SWEEPS = 200  # these give about nine tenths of the held-out likelihood that 1,000 gain


def chain_sizes(corpus: Corpus) -> list[int]:
    """The number of topics of each chain of the default's ensemble."""
    usual, more = next((usual, more) for least, usual, more in CHAINS if len(corpus) >= least)
    return usual + more if (corpus.labels == UNLABELLED).mean() > 0.5 else usual


def topic_counts_for(documents: int) -> list[int]:
    """The numbers of topics that are worth trying, the likeliest to suit first."""
    return next(counts for least, counts in TOPICS if documents >= least)


def pruning_for(corpus: Corpus, documents: int) -> dict[str, Any]:
    """A config's `pruning`: the words that are too rare or too common to help a topic model."""
    return {
        "min_documents": 1 if documents < 200 else 2 if documents < 2000 else 5,
        "max_share": 1.0 if documents < 200 or corpus.texts is None else 0.5,
        "max_words": 30_000,
    }
