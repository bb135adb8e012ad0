"""Latent semantic analysis (Deerwester et al. 1990), on the words that a topic model would see."""

from dataclasses import dataclass

import numpy as np
from sklearn.utils.extmath import randomized_svd

from topic_kernels.corpus import Corpus
from topic_kernels.data.text import frequent_columns
from topic_kernels.errors import InputError
from topic_kernels.features.base import Features, View
from topic_kernels.kernels.preparations import TfidfWeighting
from topic_kernels.registry import look
from topic_kernels.storage import storable
from topic_kernels.topics.base import MAX_TOPICS, check_whole
from topic_kernels.utils.arrays import Floats, Indices

DIMENSIONS = 100


@storable("columns", "weighting", "directions")
@dataclass(frozen=True, eq=False)
class Lsa:
    """The leading singular `directions` (words x dimensions) of some columns' TF-IDF."""

    columns: Indices
    weighting: TfidfWeighting
    directions: Floats

    def transform(self, corpus: Corpus) -> Floats:
        return self.weighting.transform(corpus.counted()[:, self.columns]) @ self.directions


def _learn(view: View) -> Lsa:
    wanted = view.spec.options.get("dimensions", DIMENSIONS)
    dimensions = check_whole("dimensions", wanted, most=MAX_TOPICS)
    counts = view.corpus.counted() if view.seen is None else view.corpus.counted()[view.seen]
    columns = frequent_columns(counts, **view.pruning)
    if not len(columns):
        raise InputError(f"No word is left after pruning with {view.pruning}. Lower min_documents.")
    weighting = TfidfWeighting().fit(counts[:, columns])
    rows = weighting.transform(counts[:, columns])
    _, _, directions = randomized_svd(rows, min(dimensions, *rows.shape), random_state=view.seed)
    return Lsa(columns, weighting, np.ascontiguousarray(directions.T))


LSA = Features(
    "lsa", reads="counts", options=("dimensions",), learn=_learn, **look("LSA", "#0072B2", "s")
)
