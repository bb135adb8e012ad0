"""A pretrained sentence transformer's vectors."""

import numpy as np
from platformdirs import user_cache_path

from topic_kernels.arrays import Array
from topic_kernels.features.base import Features, View
from topic_kernels.features.sentence_embeddings import SentenceEmbeddings, embeddings_are_installed
from topic_kernels.registry import look


def _learn(view: View) -> SentenceEmbeddings:
    """Only a corpus that is trained on is cached, since others are seldom seen again."""
    embeddings = SentenceEmbeddings(**view.spec.options)
    cache = user_cache_path("topic-kernels") / "embeddings"
    view.rows = embeddings.transform(view.corpus.texts or [], cache)
    return embeddings


def _rows(view: View) -> Array:
    embeddings = view.learned
    if "rows" in vars(view):  # learning has just made them
        return view.rows
    return embeddings.transform(view.corpus.texts)


def _without_text(view: View) -> Array:
    return np.array([not text.strip() for text in view.corpus.texts or []], dtype=bool)


EMBEDDINGS = Features(
    "embeddings",
    _rows,
    reads="texts",
    options=("model", "file"),
    learn=_learn,
    blank=_without_text,
    relearns=False,
    installed=embeddings_are_installed,
    **look("Sentence embeddings", "#009E73", "P"),
)
