"""TF-IDF of the texts themselves: their words, and their character n-grams."""

from functools import partial

import numpy as np
from scipy import sparse

from topic_kernels.arrays import Array, Sparse
from topic_kernels.features.base import Features, View
from topic_kernels.registry import Look, look
from topic_kernels.views.tfidf import CharacterTfidf, WordTfidf

_Tfidf = WordTfidf | CharacterTfidf


def _learn(kind: type[_Tfidf], view: View) -> _Tfidf:
    tfidf, texts = kind(**view.spec.options), view.corpus.texts or []
    if view.seen is None:
        view.rows = tfidf.fit_transform(texts)
        return tfidf
    unseen = np.setdiff1d(np.arange(len(texts)), view.seen)
    fitted = tfidf.fit_transform([texts[row] for row in view.seen])
    others = tfidf.transform([texts[row] for row in unseen])
    _, places = np.unique(np.concatenate([view.seen, unseen]), return_index=True)
    view.rows = sparse.vstack([fitted, others], format="csr")[places]
    return tfidf


def _rows(view: View) -> Sparse:
    tfidf = view.learned
    if "rows" in vars(view):  # learning has just made them
        return view.rows
    return tfidf.transform(view.corpus.texts)


def _without_known_terms(view: View) -> Array:
    return view.rows.count_nonzero(axis=1) == 0


def _features(name: str, kind: type[_Tfidf], looks: Look) -> Features:
    options = ("min_documents", "max_terms")
    learn = partial(_learn, kind)
    return Features(name, _rows, "texts", options, learn, blank=_without_known_terms, **looks)


WORDS = _features("words", WordTfidf, look("Words", "#999933", "*"))
CHARACTERS = _features("characters", CharacterTfidf, look("Character n-grams", "#AA4499", "x"))
