"""What a kind of features is: the contract between the registry and a method."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

import numpy as np
from scipy import sparse

from topic_kernels.corpus import Corpus
from topic_kernels.data.text import WordLimits
from topic_kernels.errors import InputError
from topic_kernels.registry import Entry
from topic_kernels.storage import storable
from topic_kernels.utils.arrays import Array, Indices, Matrix


@storable("kind", "options", "parts", "weights", "models", "context")
@dataclass(frozen=True)
class FeatureSpec:
    """One entry under a config's `features`.

    Attributes:
        kind: a name in the registry of features.
        options: the kind's options, or the topic model's.
        parts: the names of the features that these are made from.
        weights: a weight for each part, if the config gives any.
        models: for a topic model, its name, or several names to choose among.
        context: whether that model is given the corpus's context.
    """

    kind: str
    options: dict[str, Any] = field(default_factory=dict)
    parts: tuple[str, ...] = ()
    weights: tuple[float, ...] = ()
    models: tuple[str, ...] = ()
    context: bool = False


def _transformed(view: "View") -> Matrix:
    return view.learned.transform(view.corpus)


@dataclass(frozen=True)
class Features(Entry):
    """A kind of features. Give its `name`, and `learn` or `rows`.

    Attributes:
        rows: `rows(view)` is an array or a sparse matrix, with a row for each document of
            `view.corpus`. A document's row must not depend on the other documents. By default it
            is `view.learned.transform(view.corpus)`.
        reads: "values" (the corpus's matrix), "counts" (the same, if it holds counts), "texts",
            "context", "features" (`view.parts`), or "topics" (parts that are topic models).
        options: the names of the options that a config may give, in `view.spec.options`.
        learn: `learn(view)` is an object fitted to the rows `view.seen`, without labels. It
            becomes `view.learned`. A model stores it, so it must be storable.
        keep: cuts what was learned down to what new documents need.
        blank: `blank(view)` is a mask of the documents in which the features find nothing.
        gives_counts: whether kernels and classifiers of word counts read these rows. Given other
            features, they read the corpus's words.
        relearns: whether what is learned depends on `view.seen`. If not, splits share it.
        fitted_rows_only: whether only the documents that a topic model was fitted to have rows.
        installed: for features that need an optional package, whether it is there.
    """

    rows: Callable[["View"], Matrix] = _transformed
    reads: Literal["values", "counts", "texts", "context", "features", "topics"] = "values"
    options: tuple[str, ...] = ()
    learn: Callable[["View"], Any] | None = None
    keep: Callable[[Any], Any] | None = None
    blank: Callable[["View"], Array] | None = None
    gives_counts: bool = False
    relearns: bool = True
    fitted_rows_only: bool = False
    installed: Callable[[], bool] | None = None


@dataclass(eq=False)
class View:
    """Some features of one corpus. Their `rows` are made once, on first use.

    Attributes:
        name: as in the config.
        parts: the views of `spec.parts`.
        pruning: the data set's `pruning`, for topic models.
        seen: the rows that may be learned from; None for all.
        seed: for whatever is drawn at random.
        learned: what the kind's `learn` gave, on this corpus or on the training corpus.
    """

    name: str
    kind: Features
    spec: FeatureSpec
    corpus: Corpus
    parts: Sequence["View"]
    pruning: WordLimits
    seen: Indices | None
    seed: int
    learned: Any = None

    def __post_init__(self) -> None:
        reads, corpus = self.kind.reads, self.corpus
        if reads == "texts" and corpus.texts is None:
            raise InputError(f"The features {self.name!r} need texts, but the rows are numbers.")
        if reads == "counts" and corpus.kind != "counts":
            raise InputError(
                f"The features {self.name!r} need counts, not {corpus.kind}. Use `raw` instead."
            )
        if self.reads_context and corpus.context is None:
            raise InputError(
                f"The features {self.name!r} need tags, but the data set has no context. "
                "Name its context_column."
            )

    @property
    def reads_context(self) -> bool:
        return self.kind.reads == "context" or self.spec.context

    @cached_property
    def rows(self) -> Matrix:
        return self.kind.rows(self)

    @cached_property
    def distributions(self) -> Matrix:
        """The rows, with each empty one made uniform, since it has no distribution of its own."""
        rows = self.rows
        empty = np.reshape((rows != 0).sum(axis=1) == 0, (-1, 1))
        if not empty.any():
            return rows
        if sparse.issparse(rows):
            return rows + sparse.csr_array(empty) @ sparse.csr_array(np.ones((1, rows.shape[1])))
        return rows + empty

    def blank(self) -> Array:
        """A mask of the documents in which these features find nothing that they know."""
        if self.kind.blank:
            return self.kind.blank(self)
        if self.parts:
            return np.all([part.blank() for part in self.parts], axis=0)
        return self.corpus.all_zero()
