"""Counts of words and of runs of neighbouring words."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property

from topic_kernels.arrays import Matrix, Sparse
from topic_kernels.data.text import Tokenizer, count_words, word_counter
from topic_kernels.features.base import Features, View
from topic_kernels.registry import look
from topic_kernels.storage import storable


@storable("tokenizer", "vocabulary", "longest")
@dataclass(eq=False)
class Ngrams:
    """The runs of up to `longest` words that a corpus holds."""

    tokenizer: Tokenizer
    vocabulary: list[str]
    longest: int

    @cached_property
    def count(self) -> Callable[[Iterable[str]], Sparse]:
        return word_counter(self.tokenizer, self.vocabulary, ngrams=self.longest)

    def __getstate__(self) -> dict[str, object]:
        return {name: value for name, value in vars(self).items() if name != "count"}


def _learn(view: View) -> Ngrams | None:
    if view.corpus.texts is None or view.tokenizer is None:
        return None
    longest = view.spec.options.get("longest", 2)
    view.rows, vocabulary = count_words(view.corpus.texts, view.tokenizer, ngrams=longest)
    return Ngrams(view.tokenizer, vocabulary, longest)


def _counts(view: View) -> Matrix:
    """A corpus without texts has only its own counts."""
    if view.learned is None:
        return view.corpus.counted()
    if "rows" in vars(view):  # learning has just counted them
        return view.rows
    return view.learned.count(view.corpus.texts)


NGRAMS = Features(
    "ngrams",
    _counts,
    options=("longest",),
    learn=_learn,
    gives_counts=True,
    relearns=False,  # whoever reads counts gives no weight to a column unseen in training
    **look("Word n-grams", "#999933", "*"),
)
