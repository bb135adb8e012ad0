"""A number for each row, by which a model recognises its training rows without keeping them."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

from topic_kernels.arrays import Array
from topic_kernels.corpus import Corpus
from topic_kernels.digests import digests


def row_hashes(corpus: Corpus) -> Array:
    """64 bits of each text, whatever its case and spacing; or else of each row's numbers."""
    return digests(_contents(corpus))


def _contents(corpus: Corpus) -> Iterator[str | bytes]:
    if corpus.texts is not None:
        for text in corpus.texts:
            yield " ".join(text.casefold().split())
        return
    # Single precision, since a row may have been saved in another format.
    rows = sparse.csr_array(corpus.counted(), dtype=np.float32, copy=True)
    rows.sum_duplicates()
    rows.eliminate_zeros()
    columns, values = rows.indices.astype("<i8"), rows.data.astype("<f4")
    for start, stop in zip(rows.indptr[:-1], rows.indptr[1:], strict=True):
        yield columns[start:stop].tobytes() + values[start:stop].tobytes()
