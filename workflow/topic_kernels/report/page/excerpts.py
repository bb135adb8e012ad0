"""A user's documents and names, cut to a length that keeps a page small."""

import numpy as np
from scipy import sparse

from topic_kernels.corpus import Corpus

EXCERPT_LENGTH = 320
NAME_LENGTH = 80
COUNTED_WORDS = 20


def shortened(text: str, length: int) -> str:
    """The text on one line, ending in an ellipsis if it is longer than `length`."""
    line = " ".join(text.split())
    return line if len(line) <= length else line[: length - 1] + "…"


def excerpt(corpus: Corpus, row: int) -> str:
    """The start of a row's text; for counts, its commonest words; and for other numbers, ""."""
    if corpus.texts is not None:
        return shortened(corpus.texts[row], EXCERPT_LENGTH)
    if corpus.kind != "counts" or not corpus.vocabulary:
        return ""
    counts = sparse.csr_array(corpus.counted()[[row]])
    commonest = counts.indices[np.argsort(-counts.data, kind="stable")[:COUNTED_WORDS]]
    return shortened(", ".join(corpus.vocabulary[word] for word in commonest), EXCERPT_LENGTH)
