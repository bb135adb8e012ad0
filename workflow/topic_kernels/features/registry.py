"""Every kind of features, by the name that configs use; and those that learn nothing."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize

from topic_kernels.errors import InputError
from topic_kernels.features import embeddings, terms, topics
from topic_kernels.features.base import Features, View
from topic_kernels.registry import Registry, look
from topic_kernels.utils.arrays import Matrix


def _tags(view: View) -> Matrix:
    """The context, with a last column for "no tags" so that every row is a distribution."""
    context = view.corpus.context
    assert context is not None
    untagged = (context.sum(axis=1) == 0).reshape(-1, 1)
    return sparse.hstack([context, sparse.csr_array(untagged)], format="csr")


RAW = Features("raw", lambda view: view.corpus.counted(), **look("Raw", "#888888", "s"))
CONTEXT = Features("context", _tags, reads="context", **look("Tags only", "#CC79A7", "v"))


def combine_features(blocks: Sequence[Matrix], weights: Sequence[float] | None = None) -> Matrix:
    """Blocks side by side, each row of each rescaled to its block's share of the weights.

    Joined distributions are a distribution, and their Jensen-Shannon divergence is the weighted
    mean of the blocks'. The result is sparse if any block is.

    Args:
        blocks: arrays or sparse matrices, each with a row for every document.
        weights: one for each block; equal if None.

    >>> combine_features([[[2, 2]], [[0, 5]]], weights=[1, 3])
    array([[0.125, 0.125, 0.   , 0.75 ]])
    """
    shares = np.ones(len(blocks)) if weights is None else np.asarray(weights, dtype=float)
    if shares.shape != (len(blocks),) or not (shares >= 0).all() or not 0 < shares.sum() < np.inf:
        raise InputError(f"Give {len(blocks)} weights, none negative and not all 0, not {weights}.")
    parts = [
        normalize(block, norm="l1") * share
        for block, share in zip(blocks, shares / shares.sum(), strict=True)
    ]
    heights = [part.shape[0] for part in parts]
    if len(set(heights)) > 1:
        raise InputError(f"The blocks have {heights} rows. Give each a row for every document.")
    if any(map(sparse.issparse, parts)):
        return sparse.hstack([sparse.csr_array(part) for part in parts], format="csr")
    return np.hstack(parts)


def _joined(view: View) -> Matrix:
    return combine_features([part.rows for part in view.parts], view.spec.weights or None)


BLOCKS = Features("blocks", _joined, reads="features", **look("Joined features", "#44AA99", ">"))


FEATURES = Registry[Features](
    "features",
    RAW,
    CONTEXT,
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
    BLOCKS,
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
