"""Fitting the topic model of a features entry to a corpus, and summarising the fit."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from topic_kernels.arrays import Floats, Indices, Sparse
from topic_kernels.corpus import UNLABELLED, Corpus
from topic_kernels.data.text import frequent_columns
from topic_kernels.errors import InputError
from topic_kernels.storage import storable
from topic_kernels.topics.catalog import model_class
from topic_kernels.topics.clustering import cluster_scores
from topic_kernels.topics.quality import coherence, diversity, held_out_likelihood

TOP_WORDS = 30
LATE_SWEEPS = 50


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

    def applied_to(self, corpus: Corpus) -> "TopicFit":
        """The same fit, with the proportions of another corpus over the same vocabulary."""
        context = {"context": corpus.context} if self.uses_context else {}
        proportions = self.model.transform(self.counts(corpus), **context)
        return replace(self, ids=corpus.ids, proportions=proportions)


def fit_topics(
    corpus: Corpus,
    entry: dict[str, Any],
    pruning: dict[str, Any],
    seed: int,
    rows: Indices | None = None,
) -> TopicFit:
    """Learn the vocabulary and topics from `rows` (all, if None), and fold in every document."""
    if corpus.kind != "counts":
        raise InputError(f"A topic model needs counts, not {corpus.kind}. Use the features `raw`.")
    if entry["context"] and corpus.context is None:
        raise InputError("The data set has no context. Name a context_column, or drop `context`.")
    seen = corpus if rows is None else corpus.take(rows)
    columns = frequent_columns(seen.counted(), **pruning)
    if len(columns) < 2:
        raise InputError(
            f"Fewer than two words are left after pruning with {pruning}. "
            "Lower min_documents or raise max_share."
        )
    counts = seen.counted()[:, columns]
    models = {
        name: model_class(name)(**entry["options"], random_state=seed) for name in entry["model"]
    }
    likelihoods = _held_out_likelihoods(models, counts, seed) if len(models) > 1 else {}
    name = max(models, key=lambda name: likelihoods.get(name, 0.0))
    models[name].fit(counts, **({"context": seen.context} if entry["context"] else {}))
    fit = TopicFit(name, models[name], columns, entry["context"], likelihoods, [], np.empty((0, 0)))
    return fit.applied_to(corpus)


def _held_out_likelihoods(models: dict[str, Any], counts: Sparse, seed: int) -> dict[str, float]:
    """Each model fitted to half of the documents and judged on the rest. No label is read."""
    fitted, judged = np.array_split(np.random.default_rng(seed).permutation(counts.shape[0]), 2)
    return {
        name: float(held_out_likelihood(model.fit(counts[fitted]), counts[judged], seed))
        for name, model in models.items()
    }


def summarise(fit: TopicFit, corpus: Corpus, rows: Indices | None = None) -> dict[str, Any]:
    """What the tables and figures show of a fit, as JSON values. It holds no document."""
    model = fit.model
    counts = fit.counts(corpus)
    topics = zip(
        model.components_,
        model.top_words(TOP_WORDS),
        fit.proportions.mean(axis=0),
        coherence(model, counts),
        strict=True,
    )
    summary = {
        "model": fit.name,
        "n_topics": model.n_topics_,
        "vocabulary": len(fit.columns),
        "empty_after_pruning": int((counts.sum(axis=1) == 0).sum()),
        "held_out_likelihoods": fit.likelihoods,
        "diversity": float(diversity(model)),
        "trace": _rounded(model.trace_),
        "topics": [
            {
                "words": [corpus.vocabulary[column] for column in fit.columns[top]],
                "weights": _rounded(weights[top]),
                "share": _rounded(share),
                "coherence": _rounded(npmi),
            }
            for weights, top, share, npmi in topics
        ],
        "examples": _examples(fit, corpus),
    }
    if hasattr(model, "parents_"):
        summary["tree"] = {
            "parents": model.parents_.tolist(),
            "documents": model.node_documents_.tolist(),
        }
    if hasattr(model, "clusters_"):
        labels = corpus.labels if rows is None else corpus.labels[rows]
        labelled = labels != UNLABELLED
        scores = cluster_scores(labels[labelled], model.clusters_[labelled])
        # Many small clusters score well by chance alone, which shuffling the labels measures.
        shuffled = np.random.default_rng(0).permutation(labels[labelled])
        chance = cluster_scores(shuffled, model.clusters_[labelled])["nmi"]
        late = model.history_[-1 - LATE_SWEEPS :, 1]
        sizes = {"count": int(model.n_clusters_), "gained": int(late[-1] - late[0])}
        summary["clusters"] = {**sizes, **scores, "nmi_by_chance": chance}
    return summary


def _examples(fit: TopicFit, corpus: Corpus, most: int = 10) -> list[dict[str, Any]]:
    """The proportions of the first document of each class."""
    usable = np.flatnonzero((corpus.labels != UNLABELLED) & ~corpus.empty())
    rows = usable[np.unique(corpus.labels[usable], return_index=True)[1][:most]]
    return [
        {
            "id": corpus.ids[row],
            "label": str(corpus.labels[row]),
            "proportions": _rounded(fit.proportions[row]),
        }
        for row in rows
    ]


def _rounded(values: Any) -> Any:
    return np.round(np.asarray(values, dtype=float), 5).tolist()
