"""Every kind of features, by the name that configs use."""

from topic_kernels.features import embeddings, plain, terms, topics
from topic_kernels.features.base import Features
from topic_kernels.registry import Registry

FEATURES = Registry[Features](
    "features",
    plain.RAW,
    plain.CONTEXT,
    terms.NGRAMS,
    terms.WORDS,
    terms.PAIRS,
    terms.CHARACTERS,
    terms.LSA,
    embeddings.EMBEDDINGS,
    topics.TOPICS,
    topics.ENSEMBLE,
    topics.SAMPLE,
    *topics.SCORES,
    plain.BLOCKS,
)


def register_features(features: Features) -> Features:
    """Make a kind of `Features` of your own known by its name, and return it."""
    return FEATURES.add(features)


def standalone_features() -> list[str]:
    """The kinds that need no entry in a config, since they name no model and no other features."""
    return [
        kind.name
        for kind in FEATURES.entries()
        if kind.reads not in ("features", "topics") and kind is not topics.TOPICS
    ]
