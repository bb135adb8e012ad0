"""Multilevel clustering with context: clusters of documents and topics of words, learnt jointly."""

import math
import warnings
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy import sparse
from scipy.special import gammaln, softmax
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning
from sklearn.preprocessing import normalize
from sklearn.utils import check_array
from threadpoolctl import threadpool_limits

from topic_kernels.errors import InputError
from topic_kernels.storage import fitted, storable
from topic_kernels.topics.base import TOPIC_FIELDS, TopicModel, check_topic_count, check_whole
from topic_kernels.topics.gibbs import checkpoints, normalised, whole_counts
from topic_kernels.topics.inference import lower_bound, mean_field
from topic_kernels.topics.mc2_sampler import Priors, Sampler
from topic_kernels.utils.arrays import Array, Floats, Indices, Matrix, Sparse
from topic_kernels.utils.progress import progress

# Deterministic inference under a fitted MC2: a document's cluster, and its tokens' topics.
#
# A document may join any fitted cluster or open a new one. Under cluster k its topics follow a
# Dirichlet-multinomial with parameter c_k + v eps, so each case is an LDA document with that prior.

SHORTLIST = 8  # fitted clusters weighed in full for a document, at most
MARGIN = 30.0  # nats behind the best fitted cluster at which one is left off the shortlist
TOLERANCE = 1e-5
BLOCK = 2**22  # numbers in the largest temporary table


@storable("popularity", "topic_priors", "tag_priors")
@dataclass
class ClusterPosterior:
    """What the last state says of the clusters: a row for each, and a last row for a new one.

    Attributes:
        popularity: each cluster's size, then alpha.
        topic_priors: c_k + v eps.
        tag_priors: each cluster's tag counts plus their prior.
    """

    popularity: Floats
    topic_priors: Floats
    tag_priors: Floats

    def infer(self, counts: Sparse, context: Sparse, topics: Floats) -> tuple[Array, Floats]:
        """Each document's likeliest fitted cluster, and its tokens' expected shares of topics."""
        step = max(1, BLOCK // max(len(self.popularity), SHORTLIST * len(topics)))
        parts = [
            self._infer(counts[start : start + step], context[start : start + step], topics)
            for start in range(0, counts.shape[0], step)
        ]
        clusters, shares = zip(*parts, strict=True)
        return np.concatenate(clusters), np.concatenate(shares)

    def _infer(self, counts: Sparse, context: Sparse, topics: Floats) -> tuple[Array, Floats]:
        before_words = np.log(self.popularity) + self._context_likelihood(context)
        candidates = self._candidates(before_words, counts, topics)
        scores = np.full(candidates.shape, -np.inf)
        shares = np.zeros((*candidates.shape, len(topics)))
        for cluster in np.unique(candidates[candidates >= 0]):
            rows, places = np.nonzero(candidates == cluster)
            documents, prior = counts[rows], self.topic_priors[cluster]
            gamma = mean_field(documents, topics, prior, tolerance=TOLERANCE)
            bound = lower_bound(documents, topics, prior, gamma)
            scores[rows, places] = before_words[rows, cluster] + bound
            shares[rows, places] = topic_shares(gamma - prior, prior)
        best = candidates[np.arange(len(scores)), scores[:, :-1].argmax(axis=1)]
        return best, (softmax(scores, axis=1)[:, :, None] * shares).sum(axis=1)

    def _context_likelihood(self, context: Sparse) -> Floats:
        """Documents x clusters: the Dirichlet-multinomial log probability of the tags."""
        scores = np.zeros((context.shape[0], len(self.popularity)))
        masses = self.tag_priors.sum(axis=1)
        for row in np.flatnonzero(np.diff(context.indptr)):
            entries = slice(*context.indptr[row : row + 2])
            held, amounts = self.tag_priors[:, context.indices[entries]], context.data[entries]
            scores[row] = (gammaln(held + amounts) - gammaln(held)).sum(axis=1)
            scores[row] -= gammaln(masses + amounts.sum()) - gammaln(masses)
        return scores

    def _candidates(self, before_words: Floats, counts: Sparse, topics: Floats) -> Array:
        """The best fitted clusters by their mean topic weights (-1 pads), then the new cluster."""
        new = len(self.popularity) - 1
        scores = before_words[:, :new] + np.hstack(list(self._mean_likelihoods(counts, topics)))
        order = np.argsort(-scores, axis=1, kind="stable")[:, :SHORTLIST]
        ranked = np.take_along_axis(scores, order, axis=1)
        order[ranked < ranked[:, :1] - MARGIN] = -1
        return np.column_stack([order, np.full(len(order), new)])

    def _mean_likelihoods(self, counts: Sparse, topics: Floats) -> Iterator[Floats]:
        means = normalised(self.topic_priors[:-1])
        step = max(1, BLOCK // topics.shape[1])
        for start in range(0, len(means), step):
            yield counts @ np.log(means[start : start + step] @ topics).T


def topic_shares(topic_counts: Floats, fallback: Floats) -> Floats:
    """Rows of topic counts, normalised. A document without tokens gets `fallback`'s shares."""
    return normalised(np.where(topic_counts.any(axis=1, keepdims=True), topic_counts, fallback))


COLLAPSED_CONCENTRATION = 1e-2


@dataclass(eq=False, repr=False, kw_only=True)
class DirectAssignmentModel(TopicModel):
    """A topic model that is fitted by `Sampler`."""

    initial_topics: int = 20
    word_prior: float = 0.1
    concentration_shape: float = 1.0
    concentration_rate: float = 1.0
    random_state: Any = 0

    def _start(self, counts: Sparse, context: Sparse, tag_prior: float = 1.0) -> Sampler:
        priors = Priors(
            word=self._concentration("word_prior"),
            tag=tag_prior,
            shape=self._concentration("concentration_shape"),
            rate=self._concentration("concentration_rate"),
        )
        n_topics = check_topic_count("initial_topics", self.initial_topics, counts)
        return Sampler(whole_counts(counts), context, priors, n_topics, self._seed())

    def _run(self, sampler: Sampler, sweeps: Sequence[Callable[[], None]]) -> None:
        trace, history, traced = [], [], set(checkpoints(len(sweeps)))
        with progress(f"Fitting {type(self).__name__}", len(sweeps)) as advance:
            for done, sweep in enumerate(sweeps, start=1):
                sweep()
                history.append((done, sampler.n_clusters, sampler.n_topics))
                if done in traced:
                    trace.append((done, sampler.log_likelihood()))
                advance(1)
        self.trace_, self.history_ = np.array(trace), np.array(history)

    def _read_topics(self, sampler: Sampler) -> Indices:
        """Keep the topics, the largest first, and return the sampler's number for each."""
        topic_word = sampler.word_topic().T
        order = np.argsort(-topic_word.sum(axis=1), kind="stable")
        self.components_ = normalised(topic_word[order] + sampler.priors.word)
        self.prior_ = sampler.v * sampler.weights[order]
        self.v_, self.eta_ = sampler.v, sampler.eta
        return order

    def _collapse(self) -> str | None:
        if self.v_ >= COLLAPSED_CONCENTRATION:
            return None
        return (
            f"{type(self).__name__}'s concentration v collapsed to {self.v_:.1g}, which gives a "
            "document one topic. Raise concentration_shape, or use LDA, whose concentration is "
            "fixed."
        )


MAX_TAGS = 100_000_000


@storable(**TOPIC_FIELDS, **fitted("history", "v", "eta", "alpha", "clusters", "posterior"))
@dataclass(eq=False, repr=False, kw_only=True)
class MC2(DirectAssignmentModel):
    """Multilevel clustering with context (Nguyen et al., ICML 2014), by collapsed Gibbs sampling.

    Document j joins a cluster z_j ~ CRP(alpha). Cluster k has tag probabilities
    phi_k ~ Dirichlet(tag_prior) and topic weights tau_k ~ DP(v, eps), where eps ~ GEM(eta). Each
    token draws a topic from its cluster's weights, and a word from that topic's
    psi ~ Dirichlet(word_prior). The numbers of clusters and topics, and the concentrations, are
    inferred. A document's feature is the share of its tokens in each topic.

    `context` is always a documents x tags matrix of counts, in which an empty row means missing.

    Args:
        sweeps: Gibbs sweeps. The first third learn topics with each document alone.
        initial_topics: how many topics the sampler starts from. It is not a limit.
        initial_clusters: how many clusters it starts from; by default the square root of the
            number of documents. It is not a limit.
        word_prior: the prior weight of each word in a topic; a smaller one gives more topics.
        tag_prior: the prior weight of each tag in a cluster.
        concentration_shape, concentration_rate: the Gamma prior of alpha, v and eta.
        random_state: the seed.

    Attributes:
        clusters_: each fitted document's cluster in the last state; 0 is the largest.
        posterior_: the clusters' sizes, topic counts and tag counts, with their priors.
        alpha_, v_, eta_: the concentrations in the last state. `prior_` is v times eps.
        history_: a row a sweep of (sweep, clusters, topics).

    Examples:
        >>> counts = np.kron(np.eye(3), np.full((10, 5), 4))
        >>> tags = np.kron(np.eye(3), np.ones((10, 2)))
        >>> model = MC2(sweeps=60).fit(counts, context=tags)
        >>> len(set(model.predict_cluster(counts[::10], context=tags[::10])))
        3
    """

    sweeps: int = 300
    initial_clusters: int | None = None
    tag_prior: float = 0.1

    def fit(self, X: Matrix, y: object = None, context: Matrix = None) -> Self:
        """Learn clusters and topics from word counts and, if given, tag counts. `y` is ignored."""
        self._fit(self._counts(X, reset=True), context)
        return self

    def transform(self, X: Matrix, context: Matrix = None) -> Floats:
        """The expected share of each document's tokens in each topic, averaged over clusters."""
        return self._infer(self.checked_counts(X), context)[1]

    def fit_transform(self, X: Matrix, y: object = None, context: Matrix = None) -> Floats:
        """`fit`, then `transform`, both with the context."""
        return self.fit(X, context=context).transform(X, context=context)

    def predict_cluster(self, X: Matrix, context: Matrix = None) -> Array:
        """The likeliest of the fitted clusters for each document."""
        return self._infer(self.checked_counts(X), context)[0]

    @property
    def n_clusters_(self) -> int:
        return len(self.posterior_.popularity) - 1

    def _fit(self, counts: Sparse, context: Matrix = None) -> None:
        sweeps = check_whole("sweeps", self.sweeps)
        if self.initial_clusters is not None:
            check_whole("initial_clusters", self.initial_clusters)
        tags = _checked_context(context, counts.shape[0], 0)
        sampler = self._start(counts, tags, self._concentration("tag_prior"))

        def first_full_sweep() -> None:
            group_documents(sampler, tags, self.initial_clusters)
            sampler.sweep()

        alone = sweeps // 3
        later = sweeps - alone - 1
        self._run(
            sampler, [sampler.sweep_topics] * alone + [first_full_sweep] + [sampler.sweep] * later
        )
        self._read_clusters(sampler, tags, self._read_topics(sampler))
        self._warn_if_degenerate("Raise initial_topics, lower word_prior", self._collapse())

    def _read_clusters(self, sampler: Sampler, tags: Sparse, topic_order: Array) -> None:
        by_size = np.argsort(-np.bincount(sampler.clusters), kind="stable")
        self.clusters_ = np.argsort(by_size)[sampler.clusters]
        self.alpha_ = sampler.alpha
        rows = np.arange(sampler.n_documents)
        members = sparse.csr_array(
            (np.ones(len(rows)), (self.clusters_, rows)), shape=(len(by_size) + 1, len(rows))
        )
        topic_counts = sampler.document_topic()[:, topic_order]
        self.posterior_ = ClusterPosterior(
            popularity=np.append(np.bincount(self.clusters_), self.alpha_),
            topic_priors=members @ topic_counts + self.prior_,
            tag_priors=(members @ tags).toarray() + sampler.priors.tag,
        )
        self.sample_proportions_ = topic_shares(
            topic_counts, self.posterior_.topic_priors[self.clusters_]
        )

    def _proportions(self, counts: Sparse) -> Floats:
        return self._infer(counts, None)[1]

    def _infer(self, counts: Sparse, context: Matrix) -> tuple[Array, Floats]:
        n_tags = self.posterior_.tag_priors.shape[1]
        tags = _checked_context(context, counts.shape[0], n_tags)
        if tags.shape[1] != n_tags:
            raise InputError(
                f"The context has {tags.shape[1]} tags, but the model was fitted with {n_tags}. "
                "Count the same tags as in the fit, or leave the context out."
            )
        return self.posterior_.infer(counts, tags, self.components_)


def _checked_context(context: Matrix, n_documents: int, width_if_missing: int) -> Sparse:
    if context is None:
        return sparse.csr_array((n_documents, width_if_missing))
    remedy = "Give a documents x tags matrix of counts, with a row of zeros where it is missing."
    try:
        checked = check_array(context, accept_sparse="csr", dtype=np.float64, ensure_min_features=0)
    except (TypeError, ValueError) as error:
        problem = str(error).splitlines()[0].rstrip(".:")
        raise InputError(f"The context cannot be read ({problem}). {remedy}") from error
    tags = sparse.csr_array(checked, copy=True)
    tags.sum_duplicates()
    tags.eliminate_zeros()
    if tags.shape[0] != n_documents:
        raise InputError(
            f"The context has {tags.shape[0]:,} rows for {n_documents:,} documents. {remedy}"
        )
    wrong = np.flatnonzero((tags.data < 0) | (tags.data != np.rint(tags.data)))
    if len(wrong):
        row = np.searchsorted(tags.indptr, wrong[0], side="right") - 1
        raise InputError(f"Row {row} (from 0) of the context has {tags.data[wrong[0]]}. {remedy}")
    if tags.sum() > MAX_TAGS:
        raise InputError(f"The context sums to over {MAX_TAGS:,}, the limit. {remedy}")
    return tags


def group_documents(sampler: Sampler, tags: Sparse, n_clusters: int | None = None) -> None:
    """Start from k-means on topics and tags, so that clusters keep the topics learnt so far."""
    blocks = sparse.csr_array(sampler.document_topic()), tags
    points = sparse.hstack([normalize(block.sqrt()) for block in blocks if block.nnz], format="csr")
    points.indices, points.indptr = points.indices.astype(np.int32), points.indptr.astype(np.int32)
    seed = int(sampler.rng.integers(2**31))
    n_clusters = min(n_clusters or math.isqrt(sampler.n_documents), sampler.n_documents)
    k_means = KMeans(n_clusters, random_state=seed)
    # One thread, so that the order of sums, and so the chain, is the same on any number of cores.
    with threadpool_limits(1), warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)  # repeated documents: fewer clusters
        groups = k_means.fit_predict(points)
    sampler.clusters = np.unique(groups, return_inverse=True)[1].astype(np.int32)


@storable(**TOPIC_FIELDS, **fitted("history", "v", "eta"))
@dataclass(eq=False, repr=False, kw_only=True)
class DirectHDP(DirectAssignmentModel):
    """The HDP by the direct-assignment sampler (Teh et al. 2006), with proportions by fold-in.

    The corpus draws topic weights eps ~ GEM(eta), each document theta ~ DP(v, eps), and each topic
    its words from Dirichlet(word_prior). Both concentrations are resampled.

    Args:
        sweeps: Gibbs sweeps.
        initial_topics: how many topics the sampler starts from. It is not a limit.
        word_prior: the prior weight of each word in a topic; a smaller one gives more topics.
        concentration_shape, concentration_rate: the Gamma prior of v and of eta.
        random_state: the seed.

    Attributes:
        v_, eta_: the concentrations in the last state. `prior_` is v times eps.
        history_: a row a sweep of (sweep, documents, topics).

    Examples:
        >>> import numpy as np
        >>> counts = np.random.default_rng(0).poisson(np.kron(np.eye(4), np.full((10, 5), 4)) + 0.3)
        >>> model = DirectHDP(sweeps=100).fit(counts)
        >>> model.transform(counts).shape == (40, model.n_topics_)
        True
    """

    sweeps: int = 500

    def _fit(self, counts: Sparse) -> None:
        sweeps = check_whole("sweeps", self.sweeps)
        sampler = self._start(counts, sparse.csr_array((counts.shape[0], 0)))
        self._run(sampler, [sampler.sweep_topics] * sweeps)
        order = self._read_topics(sampler)
        self.sample_proportions_ = normalised(sampler.document_topic()[:, order] + self.prior_)
        self._warn_if_degenerate("Raise initial_topics, lower word_prior", self._collapse())
