"""From the names in a config to the rows that a kernel reads."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from scipy import sparse

from topic_kernels.arrays import Matrix
from topic_kernels.corpus import Corpus
from topic_kernels.errors import InputError
from topic_kernels.kernels.base import Rows
from topic_kernels.kernels.registry import get_kernel
from topic_kernels.kernels.sums import Views
from topic_kernels.study.combine import combine_features
from topic_kernels.study.fitting import TopicFit
from topic_kernels.study.names import BASELINES, terms_of
from topic_kernels.topics import fisher


@dataclass
class FeatureSet:
    """Every view of one corpus, each made once.

    Attributes:
        entries: the config's `features`.
        fits: the topic models among them, by name.
        words: the counts that TF-IDF and naive Bayes read, if not the corpus's own.
        fill_empty: whether an empty row is read as uniform where a distribution is needed.
    """

    corpus: Corpus
    entries: dict[str, dict[str, Any]]
    fits: dict[str, TopicFit]
    words: Matrix | None = None
    fill_empty: bool = False
    _made: dict[tuple[str, str], Rows] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for name, fit in self.fits.items():
            if fit.ids != self.corpus.ids:
                raise InputError(f"{name} was fitted to other documents. Delete it and run again.")

    def rows(self, kernel: str, features: str) -> Rows:
        """The input of `kernel`: a view for each term, if it is a sum."""
        views = [self._view(term, view or features) for term, view in terms_of(kernel)]
        return views[0] if len(views) == 1 else Views(views)

    def _view(self, term: str, features: str) -> Rows:
        needs = _needs(term)
        if needs == "counts":
            return self.corpus.counted() if self.words is None else self.words
        key = ("fisher" if needs == "fisher" else "matrix", features)
        if key not in self._made:
            make = self._fisher_rows if needs == "fisher" else self._matrix
            self._made[key] = make(features)
        if self.fill_empty and needs == "distributions":
            return _uniform_where_empty(self._made[key])
        return self._made[key]

    def _fisher_rows(self, name: str) -> Rows:
        if name not in self.fits:
            raise InputError(f"A Fisher kernel needs a topic model as its features, not {name!r}.")
        return fisher.fisher_rows(self.fits[name].model, self.fits[name].counts(self.corpus))

    def _matrix(self, name: str) -> Matrix:
        if name == "raw":
            return self.corpus.counted()
        if name == "context":
            return self._tags()
        entry = self.entries[name]
        if "blocks" in entry:
            blocks = entry["blocks"]
            return combine_features([self._matrix(block) for block in blocks], [*blocks.values()])
        if "model" in entry:
            return self.fits[name].proportions
        fit = self.fits[entry["of"]]
        if entry["take"] == "sample":
            return fit.model.sample_proportions_
        take: Any = {
            "dirichlet": fisher.dirichlet_parameters,
            "alpha-score": fisher.alpha_score,
            "gamma-score": fisher.gamma_score,
        }[entry["take"]]
        return take(fit.model, fit.counts(self.corpus), **entry["options"])

    def _tags(self) -> Matrix:
        """The context, with a last column for "no tags" so that every row is a distribution."""
        if self.corpus.context is None:
            raise InputError("The data set has no context. Name its context_column.")
        untagged = (self.corpus.context.sum(axis=1) == 0)[:, np.newaxis]
        return sparse.hstack([self.corpus.context, sparse.csr_array(untagged)], format="csr")


def reads_words(kernel: str) -> bool:
    return any(_needs(term) == "counts" for term, _ in terms_of(kernel))


def _needs(term: str) -> str:
    return "counts" if term in BASELINES else get_kernel(term).needs


def _uniform_where_empty(rows: Matrix) -> Matrix:
    empty = ((rows != 0).sum(axis=1) == 0)[:, np.newaxis]
    if sparse.issparse(rows):
        return rows + sparse.csr_array(empty) @ sparse.csr_array(np.ones((1, rows.shape[1])))
    return rows + empty
