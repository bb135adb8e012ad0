"""A model's training documents, kept compactly so that it can name the nearest."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from topic_kernels.arrays import Indices, Matrix
from topic_kernels.features.feature_set import FeatureSet
from topic_kernels.kernels.base import Preparation
from topic_kernels.kernels.registry import KERNELS
from topic_kernels.model.recipe import Input
from topic_kernels.storage import storable

MOST_ROWS = 20_000
_CELLS = 2**22  # of one matrix between new rows and kept rows

# The kernel whose pairwise part measures nearness, by what a model's first input is.
_MEASURES = {"distributions": "tmk", "fisher": "tmk", "counts": "tfidf", "vectors": "rbf"}


@storable("ids", "source", "preparation", "rows")
@dataclass(eq=False)
class Neighbours:
    """The ids of training documents, and their prepared `rows` of the features `source`."""

    ids: list[str]
    source: Input
    preparation: Preparation
    rows: Matrix

    @classmethod
    def of(cls, features: FeatureSet, first: Input, train: Indices, seed: int) -> Self:
        """Keep the rows `train`, or a seeded sample of `MOST_ROWS` if there are more."""
        kept = np.sort(np.random.default_rng(seed).permutation(train)[:MOST_ROWS])
        kernel = KERNELS[_MEASURES.get(first.needs, "rbf")]
        source = Input(kernel.name, first.features, kernel.needs)
        rows = source.rows(features)[kept]
        # Sparse vectors, such as TF-IDF, come weighted already, and scaling would undo that.
        preparation = kernel.preparation(not sparse.issparse(rows)).fit(rows)
        rows, ids = preparation.transform(rows), features.corpus.typed_ids()
        compact = rows.astype(np.float32 if sparse.issparse(rows) else np.float16)
        return cls([ids[row] for row in kept], source, preparation, compact)

    def nearest(self, features: FeatureSet, count: int) -> list[list[str]]:
        """For each new document, the ids of the `count` nearest, the nearest first.

        A document in which the features find nothing has none.
        """
        kernel, kept = KERNELS[self.source.kernel], self.rows.astype(float)
        rows = self.preparation.transform(self.source.rows(features))
        size, found = max(1, _CELLS // len(self.ids)), []
        for top in range(0, rows.shape[0], size):
            values = kernel.pairwise(rows[top : top + size], kept)
            distances = -values if self.source.needs == "counts" else values
            for order in np.argsort(distances, axis=1, kind="stable")[:, :count]:
                found.append([self.ids[row] for row in order])
        blank = features[self.source.features].blank()
        return [[] if empty else ids for ids, empty in zip(found, blank, strict=True)]
