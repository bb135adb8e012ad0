"""Inner products of factored scores, through an inverted index of words."""

import numpy as np

from topic_kernels.arrays import Array, Floats, Sparse
from topic_kernels.compiled import jit

_BLOCK = 64  # documents of one word that are multiplied at a time, to stay in cache


def factored_gram(
    left: tuple[Floats, Sparse], right: tuple[Floats, Sparse] | None, coupling: Floats
) -> Floats:
    """G_ab = sum_kw c_kw (t_ak r_aw) (t_bk r_bw), for factors (t, r) and the K x V coupling c.

    Only documents that share a word meet in its term, which is a small dense product. Memory is
    that of the result. If `right` is None it is `left`, and half the work is done.
    """
    first = _index(*left)
    second = first if right is None else _index(*right)
    gram = np.zeros((len(first[0]), len(second[0])))
    _accumulate(gram, first, second, np.require(coupling, np.float64, ["C", "W"]), right is None)
    return gram


def _index(weights: Floats, ratios: Sparse) -> tuple[Array, ...]:
    by_word = ratios.tocsc()
    return (
        np.require(weights, np.float64, ["C", "W"]),
        by_word.indptr.astype(np.int64),
        by_word.indices.astype(np.uint32),  # unsigned, so that Numba checks for no negative index
        by_word.data.astype(np.float64),
    )


@jit(fastmath={"reassoc", "contract"})
def _accumulate(
    gram: Floats, left: tuple[Array, ...], right: tuple[Array, ...], coupling: Floats, same: bool
) -> None:
    weights, starts, documents, ratios = left
    other_weights, other_starts, other_documents, other_ratios = right
    n_topics = len(coupling)
    block, others = np.empty((_BLOCK, n_topics)), np.empty((gram.shape[1], n_topics))
    scratch, column = np.empty(_BLOCK * gram.shape[1]), np.empty(n_topics)
    for word in range(coupling.shape[1]):
        begin, end = starts[word], starts[word + 1]
        offset, count = other_starts[word], other_starts[word + 1] - other_starts[word]
        if begin == end or count == 0:
            continue
        targets = other_documents[offset : offset + count]
        for k in range(n_topics):
            column[k] = coupling[k, word]
        for j in range(count):
            target, ratio = targets[j], other_ratios[offset + j]
            for k in range(n_topics):
                others[j, k] = other_weights[target, k] * ratio * column[k]
        for top in range(begin, end, _BLOCK):
            height = min(_BLOCK, end - top)
            width = top - begin + height if same else count
            for i in range(height):
                document, ratio = documents[top + i], ratios[top + i]
                for k in range(n_topics):
                    block[i, k] = weights[document, k] * ratio
            products = scratch[: height * width].reshape(height, width)
            np.dot(block[:height], others[:width].T, products)
            for i in range(height):
                row = gram[documents[top + i]]
                for j in range(width):
                    row[targets[j]] += products[i, j]
    if same:  # only the lower triangle is complete
        for top in range(0, len(gram), _BLOCK):
            for j in range(top, len(gram)):
                for i in range(top, min(top + _BLOCK, j)):
                    gram[i, j] = gram[j, i]
