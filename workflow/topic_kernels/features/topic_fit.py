"""Fitting the topic model of a features entry to a corpus."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from topic_kernels.corpus import Corpus
from topic_kernels.data.text import WordLimits, frequent_columns
from topic_kernels.errors import InputError
from topic_kernels.features.base import FeatureSpec
from topic_kernels.storage import storable
from topic_kernels.topics.base import TopicModel
from topic_kernels.topics.catalog import model_class
from topic_kernels.topics.quality import held_out_likelihood
from topic_kernels.utils.arrays import Floats, Indices, Sparse
from topic_kernels.utils.digests import derive_seed


@storable("name", "model", "columns", "uses_context", "likelihoods", "ids", "proportions")
@dataclass(frozen=True, eq=False)
class TopicFit:
    """A fitted model, and the proportions that it gives the documents named by `ids`.

    Attributes:
        columns: the corpus's columns that survived pruning, which are the model's words.
        likelihoods: the held-out likelihood of each candidate, where there was a choice.
    """

    name: str
    model: Any
    columns: Indices
    uses_context: bool
    likelihoods: dict[str, float]
    ids: list[str]
    proportions: Floats

    def counts(self, corpus: Corpus) -> Sparse:
        return corpus.counted()[:, self.columns]

    def transform(self, corpus: Corpus) -> Floats:
        """The proportions of a corpus over the same vocabulary."""
        if corpus.ids == self.ids:
            return self.proportions
        context = {"context": corpus.context} if self.uses_context else {}
        return self.model.transform(self.counts(corpus), **context)


def topic_seed(master: int, corpus: str, name: str, chain: int = 0) -> int:
    """The seed of one chain of the features `name`."""
    coordinates = [chain] if chain else []
    return derive_seed(master, "topics", corpus, name, *coordinates)


def fit_topics(
    corpus: Corpus,
    spec: FeatureSpec,
    pruning: WordLimits,
    seed: int,
    rows: Indices | None = None,
) -> TopicFit:
    """Learn the vocabulary and topics from `rows` (all, if None), and fold in every document."""
    if corpus.kind != "counts":
        raise InputError(f"A topic model needs counts, not {corpus.kind}. Use the features `raw`.")
    if spec.context and corpus.context is None:
        raise InputError("The data set has no context. Name a context_column, or drop `context`.")
    seen = corpus if rows is None else corpus.take(rows)
    columns = frequent_columns(seen.counted(), **pruning)
    if len(columns) < 2:
        raise InputError(
            f"Fewer than two words are left after pruning with {pruning}. "
            "Lower min_documents or raise max_share."
        )
    counts = seen.counted()[:, columns]
    models = {name: model_class(name)(**spec.options, random_state=seed) for name in spec.models}
    likelihoods = _held_out_likelihoods(models, counts, seed) if len(models) > 1 else {}
    name = max(models, key=lambda name: likelihoods.get(name, 0.0))
    models[name].fit(counts, **({"context": seen.context} if spec.context else {}))
    fit = TopicFit(name, models[name], columns, spec.context, likelihoods, [], np.empty((0, 0)))
    return replace(fit, ids=corpus.ids, proportions=fit.transform(corpus))


def _held_out_likelihoods(
    models: dict[str, TopicModel], counts: Sparse, seed: int
) -> dict[str, float]:
    """Each model fitted to half of the documents and judged on the rest. No label is read."""
    fitted, judged = np.array_split(np.random.default_rng(seed).permutation(counts.shape[0]), 2)
    return {
        name: float(held_out_likelihood(model.fit(counts[fitted]), counts[judged], seed))
        for name, model in models.items()
    }
