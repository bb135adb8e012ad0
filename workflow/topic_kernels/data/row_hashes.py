"""A number for each row, by which a model recognises its training rows without keeping them."""

import hashlib
from collections.abc import Iterator

import numpy as np
from scipy import sparse

from topic_kernels.arrays import Array
from topic_kernels.corpus import Corpus


def row_hashes(corpus: Corpus) -> Array:
    """64 bits of each text, whatever its case and spacing; or else of each row's numbers."""
    digests = (hashlib.blake2b(row, digest_size=8).digest() for row in _contents(corpus))
    return np.frombuffer(b"".join(digests), dtype="<u8")


def _contents(corpus: Corpus) -> Iterator[bytes]:
    if corpus.texts is not None:
        for text in corpus.texts:
            yield " ".join(text.casefold().split()).encode(errors="replace")
        return
    # Single precision, since a row may have been saved in another format.
    rows = sparse.csr_array(corpus.counted(), dtype=np.float32, copy=True)
    rows.sum_duplicates()
    rows.eliminate_zeros()
    columns, values = rows.indices.astype("<i8"), rows.data.astype("<f4")
    for start, stop in zip(rows.indptr[:-1], rows.indptr[1:], strict=True):
        yield columns[start:stop].tobytes() + values[start:stop].tobytes()
