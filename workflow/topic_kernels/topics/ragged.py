"""gensim's lists of (topic, probability) pairs, as a matrix."""

from collections.abc import Iterable

import numpy as np

from topic_kernels.errors import InputError
from topic_kernels.topics.base import check_whole
from topic_kernels.utils.arrays import Floats


def from_gensim(ragged_topic_lists: Iterable[Iterable[tuple[int, float]]], n_topics: int) -> Floats:
    """A documents x `n_topics` array from `model[corpus]`, with 0 for each topic left out.

    gensim leaves out small topics, so a row may sum to less than 1. It is not rescaled.

    Examples:
        >>> from_gensim([[(0, 0.25), (2, 0.75)], [(1, 1.0)]], n_topics=3).tolist()
        [[0.25, 0.0, 0.75], [0.0, 1.0, 0.0]]
    """
    n_topics = check_whole("n_topics", n_topics)
    documents = list(ragged_topic_lists)
    proportions = np.zeros((len(documents), n_topics))
    for row, document in enumerate(documents):
        try:
            pairs = [(float(topic), float(share)) for topic, share in document]
        except (TypeError, ValueError) as error:
            raise InputError(
                f"Row {row} is not a list of (topic, probability) pairs. Pass model[corpus], "
                "a list for each document, from a model with per_word_topics=False."
            ) from error
        if len(dict(pairs)) < len(pairs):
            raise InputError(f"Row {row} names a topic twice. Give each topic once.")
        for topic, share in pairs:
            if not (topic.is_integer() and 0 <= topic < n_topics and 0 <= share < np.inf):
                raise InputError(
                    f"Row {row} has the pair ({topic:g}, {share:g}), but topics run from 0 to "
                    f"{n_topics - 1} and probabilities from 0. Pass n_topics=model.num_topics."
                )
            proportions[row, int(topic)] = share
    return proportions
