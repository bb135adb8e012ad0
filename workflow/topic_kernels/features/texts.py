"""TF-IDF of the texts themselves: their words, and their character n-grams."""

from functools import lru_cache, partial

from topic_kernels.arrays import Array, Sparse
from topic_kernels.corpus import Corpus
from topic_kernels.features.base import Features, View
from topic_kernels.features.tfidf import CharacterTfidf, Tally, WordTfidf
from topic_kernels.registry import Look, look

_Tfidf = WordTfidf | CharacterTfidf


def _learn(kind: type[_Tfidf], view: View) -> _Tfidf:
    tfidf = kind(**view.spec.options)
    if view.seen is None:
        view.rows = tfidf.fit_transform(view.corpus.texts or [])
    else:
        view.rows = tfidf.fit_tally(_tally(kind, view.corpus), view.seen)
    return tfidf


@lru_cache(maxsize=2)  # of words and of characters, for one fold after another
def _tally(kind: type[_Tfidf], corpus: Corpus) -> Tally:
    return kind().tally(corpus.texts or [])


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
