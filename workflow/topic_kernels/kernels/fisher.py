"""Fisher kernels of topic models, derived in docs/fisher-kernels.md.

Each has two parts: the scores in how topics are mixed, and the scores in the topics' words.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Literal, Self

import numpy as np
from scipy import sparse

from topic_kernels.errors import InputError
from topic_kernels.kernels.base import Kernel
from topic_kernels.registry import look
from topic_kernels.storage import fitted, storable
from topic_kernels.utils.arrays import Array, Floats, Sparse
from topic_kernels.utils.compiled import jit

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


DEFAULT_WEIGHT = 0.25
WEIGHTS = [4.0**power for power in range(-4, 3)]

# For each family of models: the class that users fit, and its kernel.
_FAMILIES = {
    "lda": ("LDA", "fisher"),
    "hlda": ("HLDA", "fisher-hlda"),
    "plsi": ("PLSI", "fisher-plsi"),
}
_LEAST_SPREAD = 1e-9


@storable("family", "mixing", "topic_factors", "word_factors", "topics")
@dataclass(eq=False)
class FisherRows:
    """Documents' Fisher scores, without the documents x K x V array that they would fill.

    Attributes:
        family: "lda" (any model with a Dirichlet over its topics), "hlda" or "plsi".
        mixing: documents x K. The alpha score, the nodes on the path, or the proportions.
        topic_factors: documents x K. With `word_factors`, documents x V and sparse, the score in
            beta_kw is `topic_factors[d, k] * word_factors[d, w]`.
        topics: the model's K x V beta, shared by all rows.
    """

    family: str
    mixing: Floats
    topic_factors: Floats
    word_factors: Sparse
    topics: Floats

    @property
    def shape(self) -> tuple[int, int]:
        """Documents and topics."""
        return len(self), self.mixing.shape[1]

    def __len__(self) -> int:
        return len(self.mixing)

    def __getitem__(self, key: Any) -> Self:
        rows = np.atleast_1d(np.arange(len(self))[key])
        return replace(
            self,
            mixing=self.mixing[rows],
            topic_factors=self.topic_factors[rows],
            word_factors=self.word_factors[rows],
        )


@storable(
    "family", "information", "cosine", **fitted("topics", "centre", "mixing_scale", "topic_scale")
)
@dataclass(eq=False)
class FisherMetric:
    """Rescales scores, so that the kernel's parts are plain inner products of prepared rows.

    In prepared rows, `topics` holds the weight of each (topic, word) in the inner product.
    """

    family: str
    information: bool
    cosine: bool

    def fit(self, rows: FisherRows) -> Self:
        self._check(rows)
        self.topics_ = rows.topics
        n_topics = len(rows.topics)
        self.centre_, self.mixing_scale_ = np.zeros(n_topics), np.ones(n_topics)
        self.topic_scale_ = np.ones(n_topics)
        if self.information:
            self._estimate_information(rows)
        if not self.cosine:  # a mean squared length of 1 keeps the parts, and C, on one scale
            mixing, words = (s.mean() for s in _squared_lengths(self._whitened(rows)))
            self.mixing_scale_ /= np.sqrt(mixing or 1.0)
            self.topic_scale_ /= np.sqrt(words or 1.0)
        return self

    def transform(self, rows: FisherRows) -> FisherRows:
        self._check(rows)
        if rows.topics is not self.topics_ and not np.array_equal(rows.topics, self.topics_):
            raise InputError(
                "These Fisher rows come from another topic model than the training rows did. "
                "Make both with one fitted model."
            )
        prepared = self._whitened(rows)
        if self.cosine:
            mixing, words = (np.sqrt(np.where(s > 0, s, 1)) for s in _squared_lengths(prepared))
            prepared.mixing /= mixing[:, None]
            prepared.topic_factors /= words[:, None]
        return prepared

    def _estimate_information(self, rows: FisherRows) -> None:
        """One imagined token, or document, keeps a topic that no training row uses finite."""
        tokens = (rows.topic_factors * (rows.word_factors @ rows.topics.T)).sum(axis=0)
        self.topic_scale_ = np.sqrt(len(rows) / (tokens + 1))
        if self.family == "lda":
            self.centre_, spread = rows.mixing.mean(axis=0), rows.mixing.std(axis=0)
            self.mixing_scale_ = 1 / np.where(spread > _LEAST_SPREAD, spread, 1)
        else:
            self.mixing_scale_ = np.sqrt((len(rows) + 1) / (rows.mixing.sum(axis=0) + 1))

    def _whitened(self, rows: FisherRows) -> FisherRows:
        return replace(
            rows,
            mixing=(rows.mixing - self.centre_) * self.mixing_scale_,
            topic_factors=rows.topic_factors * self.topic_scale_,
            topics=rows.topics if self.information else np.ones_like(rows.topics),
        )

    def _check(self, rows: object) -> None:
        model, _ = _FAMILIES[self.family]
        remedy = f"Make them from word counts with FisherScores({model}(), output='rows')"
        if not isinstance(rows, FisherRows):
            raise InputError(
                f"A Fisher kernel takes a topic model's Fisher rows, not {type(rows).__name__}. "
                f"{remedy}, or fisher_rows(fitted_model, counts)."
            )
        if rows.family != self.family:
            found, kernel = _FAMILIES[rows.family]
            raise InputError(
                f"This kernel takes Fisher rows of {model}, but these are of {found}. "
                f"{remedy}, or use kernel={kernel!r}."
            )


def fisher_kernel(
    name: str,
    family: Literal["lda", "hlda", "plsi"] = "lda",
    *,
    information: bool = True,
    cosine: bool = True,
    **looks: Any,
) -> Kernel:
    """The kernel (weight * mixing part + word part) / (weight + 1).

    Args:
        name: the kernel's name in the registry.
        family: the kind of topic model whose rows it takes.
        information: whether the metric is the diagonal information, or else the identity.
        cosine: whether each part of each document is scaled to unit length.
        looks: its title, colour and marker.
    """
    return Kernel(
        name=name,
        needs="fisher",
        preparation=lambda scale: FisherMetric(family, information, cosine),
        pairwise=_parts,
        function=_blend,
        defaults=lambda parts, dimension: {"weight": DEFAULT_WEIGHT},
        grid=lambda parts, dimension: {"weight": list(WEIGHTS)},
        **looks,
    )


def _squared_lengths(rows: FisherRows) -> tuple[Floats, Floats]:
    words = rows.topic_factors**2 * (rows.word_factors.power(2) @ rows.topics.T)
    return (rows.mixing**2).sum(axis=1), words.sum(axis=1)


def _parts(rows: FisherRows, others: FisherRows | None = None) -> tuple[Floats, Floats]:
    return _topic_part(rows, others), _word_part(rows, others)


def _topic_part(rows: FisherRows, others: FisherRows | None = None) -> Floats:
    return rows.mixing @ (rows if others is None else others).mixing.T


def _word_part(rows: FisherRows, others: FisherRows | None = None) -> Floats:
    if rows.family == "hlda":
        factors, coupling = _by_node_and_word, rows.topics.reshape(1, -1)
    else:
        factors, coupling = _by_word, rows.topics
    right = None if others is None else factors(others)
    return factored_gram(factors(rows), right, coupling)


def _by_word(rows: FisherRows) -> tuple[Floats, Sparse]:
    return rows.topic_factors, rows.word_factors


def _by_node_and_word(rows: FisherRows) -> tuple[Floats, Sparse]:
    """A path holds few of the nodes, so its scores are written out, as one topic's words."""
    documents, nodes = np.nonzero(rows.topic_factors)
    scores = rows.word_factors[documents].tocoo()
    documents, nodes = documents[scores.row], nodes[scores.row]
    values = scores.data * rows.topic_factors[documents, nodes]
    columns = nodes * rows.topics.shape[1] + scores.col
    shape = len(rows), rows.topics.size
    return np.ones((len(rows), 1)), sparse.csr_array((values, (documents, columns)), shape=shape)


def _blend(parts: tuple[Floats, Floats], weight: float) -> Floats:
    if not 0 <= weight < np.inf:
        raise InputError(f"weight is {weight!r}. Give 0 or more; the default is {DEFAULT_WEIGHT}.")
    mixing, words = parts
    gram = weight * mixing
    gram += words
    gram /= weight + 1
    return gram


_WHOLE = fisher_kernel("fisher", **look("Fisher kernel of LDA", "#332288", "P"))


def _part(name: str, pairwise: Callable[..., Floats], **looks: Any) -> Kernel:
    return Kernel(name, "fisher", _WHOLE.preparation, pairwise, **looks)


KERNELS: dict[str, Kernel] = {
    kernel.name: kernel
    for kernel in (
        _WHOLE,
        _part("fisher-topics", _topic_part, **look("Fisher kernel's topic part", "#AA88BB", "v")),
        _part("fisher-words", _word_part, **look("Fisher kernel's word part", "#5588CC", "^")),
        fisher_kernel(
            "fisher-identity",
            information=False,
            **look("Fisher kernel of LDA, identity metric", "#8877CC", "<"),
        ),
        fisher_kernel(
            "fisher-information",
            cosine=False,
            **look("Fisher kernel of LDA, unnormalised", "#225555", ">"),
        ),
        fisher_kernel("fisher-hlda", "hlda", **look("Fisher kernel of hLDA", "#56B4E9", "d")),
        fisher_kernel("fisher-plsi", "plsi", **look("Fisher kernel of pLSI", "#AA4499", "X")),
    )
}
