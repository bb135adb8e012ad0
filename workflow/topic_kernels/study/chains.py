"""Fitting one chain of a topic model, and what a run keeps of it for its tables and figures."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from topic_kernels.corpus import UNLABELLED, Corpus
from topic_kernels.data.text import WordLimits
from topic_kernels.features.base import FeatureSpec
from topic_kernels.features.topic_fit import TopicFit, fit_topics, topic_seed
from topic_kernels.study.records import ChainSummary, Example
from topic_kernels.study.splits import Splitting, make_split, rows_apart_from_test
from topic_kernels.topics.clustering import cluster_scores
from topic_kernels.topics.quality import coherence, diversity
from topic_kernels.utils.arrays import Floats, Indices

TOP_WORDS = 30
LATE_SWEEPS = 50


class HeldOut(NamedTuple):
    """One split, by its splitting, its training size and its number."""

    splitting: Splitting
    size: int | None
    number: int


@dataclass(frozen=True)
class TopicJob:
    """One chain of one topic model.

    Attributes:
        held_out: the split whose test rows the model must not see. None if it sees every document.
        splittings: every way in which the corpus will be split, to refuse a bad one early.
    """

    key: str
    corpus: str
    name: str
    chain: int
    spec: FeatureSpec
    pruning: WordLimits
    seed: int
    held_out: HeldOut | None
    splittings: list[Splitting] = field(compare=False)


def fit(job: TopicJob, corpus: Corpus) -> TopicFit:
    return fit_topics(corpus, job.spec, job.pruning, seed_of(job), rows_to_fit(job, corpus))


def rows_to_fit(job: TopicJob, corpus: Corpus) -> Indices | None:
    """All but the held-out split's test rows and their repeats; None for all."""
    if job.held_out is None:
        return None
    splitting, size, number = job.held_out
    task = splitting.task_of(corpus)
    return rows_apart_from_test(task, make_split(task, splitting.sampling, size, number, job.seed))


def seed_of(job: TopicJob) -> int:
    return topic_seed(job.seed, job.corpus, job.name, job.chain)


def summarise(job: TopicJob, fit: TopicFit, corpus: Corpus, seconds: float) -> ChainSummary:
    """What the tables and figures show of a fit, as JSON values. It holds no document."""
    model = fit.model
    counts = fit.counts(corpus)
    topics = zip(
        model.components_,
        used_top_words(model.components_, model.top_words(TOP_WORDS)),
        fit.proportions.mean(axis=0),
        coherence(model, counts),
        strict=True,
    )
    summary: ChainSummary = {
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
        "seed": seed_of(job),
        "seconds": round(seconds, 2),
    }
    if hasattr(model, "parents_"):
        summary["tree"] = {
            "parents": model.parents_.tolist(),
            "documents": model.node_documents_.tolist(),
        }
    if hasattr(model, "clusters_"):
        rows = rows_to_fit(job, corpus)
        labels = corpus.labels.shown()[slice(None) if rows is None else rows]
        labelled = labels != UNLABELLED
        scores = cluster_scores(labels[labelled], model.clusters_[labelled])
        # Many small clusters score well by chance alone, which shuffling the labels measures.
        shuffled = np.random.default_rng(0).permutation(labels[labelled])
        chance = cluster_scores(shuffled, model.clusters_[labelled])["nmi"]
        late = model.history_[-1 - LATE_SWEEPS :, 1]
        sizes = {"count": int(model.n_clusters_), "gained": int(late[-1] - late[0])}
        summary["clusters"] = {**sizes, **scores, "nmi_by_chance": chance}
        summary["history"] = model.history_.tolist()
    return summary


def used_top_words(topics: Floats, top_words: Indices) -> list[Indices]:
    """Each topic's top words, without those that have only the weight that smoothing gives to all.

    >>> topics = np.array([[0.1, 0.8, 0.1], [1 / 3, 1 / 3, 1 / 3]])
    >>> [top.tolist() for top in used_top_words(topics, np.array([[1, 0], [0, 1]]))]
    [[1], []]
    """
    return [
        top[weights[top] > weights.min() * (1 + 1e-6)]
        for weights, top in zip(topics, top_words, strict=True)
    ]


def _examples(fit: TopicFit, corpus: Corpus, most: int = 10) -> list[Example]:
    """The proportions of the first document of each class."""
    labels = corpus.labels.shown()
    usable = np.flatnonzero((labels != UNLABELLED) & ~corpus.all_zero())
    rows = usable[np.unique(labels[usable], return_index=True)[1][:most]]
    return [
        {
            "id": corpus.ids[row],
            "label": str(labels[row]),
            "proportions": _rounded(fit.proportions[row]),
        }
        for row in rows
    ]


def _rounded(values: Any) -> Any:
    return np.round(np.asarray(values, dtype=float), 5).tolist()
