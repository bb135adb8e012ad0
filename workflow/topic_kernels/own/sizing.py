"""How many topics, over how many words, suit a corpus of a given size."""

from typing import Any

from topic_kernels.corpus import Corpus

LARGE = 20_000
TOPICS = [(LARGE, [50]), (1000, [50, 20]), (200, [20, 10]), (0, [10])]  # from so many documents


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
