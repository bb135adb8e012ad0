"""The topics, words and settings that suit a user's corpus. `train` and `compare` share them."""

import re
from typing import Any

from topic_kernels.classifiers.base import Settings
from topic_kernels.corpus import Corpus
from topic_kernels.errors import unknown
from topic_kernels.features.base import FeatureSpec
from topic_kernels.features.registry import standalone_features
from topic_kernels.features.topics import ENSEMBLE, TOPICS

NAME = "data"  # of the data set, from which the seeds derive
LARGE = 20_000
# From so many documents: the numbers of topics that are worth trying.
TOPIC_COUNTS = [(LARGE, [50]), (1000, [50, 20]), (200, [20, 10]), (0, [10])]
# From so many documents: an ensemble's numbers of topics, and more for when most have no label.
CHAINS = [
    (1000, [50, 20, 100], [10, 35, 70]),
    (200, [20, 10, 50], [5, 15, 35]),
    (0, [10, 5, 20], []),
]


def chain_names(corpus: Corpus) -> list[str]:
    """The chains of the default's ensemble. With few labels it has more sizes, and two of each."""
    usual, more = next((usual, more) for least, usual, more in CHAINS if len(corpus) >= least)
    if corpus.labels.labelled.mean() >= 0.5:
        return [f"lda{size}" for size in usual]
    twins = ["", "-2"] if len(corpus) < LARGE else [""]
    return [f"lda{size}{twin}" for twin in twins for size in usual + more]


def topic_counts_for(documents: int) -> list[int]:
    """The numbers of topics that are worth trying, the likeliest to suit first."""
    return next(counts for least, counts in TOPIC_COUNTS if documents >= least)


def pruning_for(corpus: Corpus, documents: int | None = None) -> dict[str, Any]:
    """A config's `pruning`: the words that are too rare or too common to help a topic model."""
    documents = documents or len(corpus)
    return {
        "min_documents": 1 if documents < 200 else 2 if documents < 2000 else 5,
        "max_share": 1.0 if documents < 200 or corpus.texts is None else 0.5,
        "max_words": 30_000,
    }


def settings_for(corpus: Corpus) -> Settings:
    """Searches weigh all classes alike, and take a sample of a large corpus."""
    if corpus.labels.several:
        return Settings(multiclass="ovr", search_rows=1500)
    classes = len(corpus.labels.sizes())
    return Settings(
        class_weight="balanced", scoring="f1_macro", search_rows=max(1500, 20 * classes)
    )


def features_named(name: str, corpus: Corpus) -> dict[str, FeatureSpec]:
    """What a name such as lda50, plsi20, hdp, mc2 or ensemble stands for, and its parts."""
    if name == ENSEMBLE.name:
        chains = [features_named(chain, corpus) for chain in chain_names(corpus)]
        parts = {part: spec for chain in chains for part, spec in chain.items()}
        return parts | {name: FeatureSpec(ENSEMBLE.name, parts=tuple(parts))}
    if sized := re.fullmatch(r"(lda|plsi)([1-9]\d*)(-\d+)?", name):
        options = {"n_topics": int(sized[2])} | ({"backend": "cvb"} if sized[1] == "lda" else {})
        return {name: FeatureSpec(TOPICS.name, options, models=(sized[1],))}
    if name in ("hdp", "hlda", "mc2"):
        context = name == "mc2" and corpus.context is not None
        return {name: FeatureSpec(TOPICS.name, models=(name,), context=context)}
    if name in standalone_features():
        return {}
    models = ["lda20", "lda50", "plsi50", "hdp", "hlda", "mc2"]
    raise unknown("--features", name, [*standalone_features(), ENSEMBLE.name, *models])
