"""Latent Dirichlet allocation, by Gibbs sampling or by one of two variational methods."""

import math
from dataclasses import KW_ONLY, dataclass
from itertools import pairwise
from numbers import Real
from typing import Any

import numpy as np

from topic_kernels.errors import InputError, unknown
from topic_kernels.storage import storable
from topic_kernels.topics import cvb
from topic_kernels.topics.base import TOPIC_FIELDS, TopicModel, check_topic_count, check_whole
from topic_kernels.topics.gibbs import Chain, normalised
from topic_kernels.topics.inference import MAX_STEPS, fold_in, lower_bound, mean_field
from topic_kernels.utils.arrays import Floats, Sparse
from topic_kernels.utils.progress import progress

TRACED_DOCUMENTS = 200
GENSIM_PASSES = 20
CVB_PASSES = 100
CVB_FOLD_IN_STEPS = 20  # stored models rely on this number


@storable(**TOPIC_FIELDS)
@dataclass(eq=False, repr=False)
class LDA(TopicModel):
    """Latent Dirichlet allocation (Blei, Ng and Jordan 2003), with proportions by fold-in.

    A document draws theta ~ Dirichlet(alpha), and each token a topic z ~ theta and then a word
    from beta_z, where beta_k ~ Dirichlet(eta).

    Args:
        n_topics: the number of topics, K.
        backend: "tomotopy" (collapsed Gibbs sampling), "cvb" (collapsed variational inference,
            the fastest) or "gensim" (online variational Bayes).
        sweeps: Gibbs sweeps, for tomotopy.
        passes: passes over the corpus, by default 20 for gensim. cvb stops sooner if it has
            settled, and by default makes at most 100.
        alpha: the prior weight of each topic in a document. It is not re-estimated.
        eta: the prior weight of each word in a topic.
        fold_in_steps: the most steps that `transform` gives a document; by default 20 for cvb,
            and otherwise 1,000.
        memory_gb: the budget for a fit by cvb, beyond the counts and the fitted proportions.
        random_state: the seed.

    Examples:
        >>> counts = [[9, 8, 0, 0], [0, 0, 7, 9], [8, 9, 0, 0], [0, 0, 9, 9]]
        >>> LDA(2, sweeps=50).fit_transform(counts).max(axis=1).round(1)
        array([1., 1., 1., 1.])
    """

    n_topics: int = 20
    _: KW_ONLY
    backend: str = "tomotopy"
    sweeps: int = 1000
    passes: int | None = None
    alpha: float = 0.1
    eta: float = 0.01
    fold_in_steps: int | None = None
    memory_gb: float = 1.0
    random_state: Any = 0

    def _fit(self, counts: Sparse) -> None:
        backends = {"tomotopy": self._sample, "cvb": self._collapse, "gensim": self._optimise}
        if self.backend not in list(backends):
            raise unknown("LDA back end", self.backend, backends)
        self._fold_in_steps()  # refused now, and not after a long fit
        n_topics = check_topic_count("n_topics", self.n_topics, counts)
        alpha, eta = self._concentration("alpha"), self._concentration("eta")
        backends[self.backend](counts, n_topics, alpha, eta)
        self.prior_ = np.full(n_topics, alpha)

    def _proportions(self, counts: Sparse) -> Floats:
        infer = cvb.fold_in if self.backend == "cvb" else fold_in
        return infer(counts, self.components_, self.prior_, steps=self._fold_in_steps())

    def _fold_in_steps(self) -> int:
        if self.fold_in_steps is None:
            return CVB_FOLD_IN_STEPS if self.backend == "cvb" else MAX_STEPS
        return check_whole("fold_in_steps", self.fold_in_steps)

    def _passes(self, default: int) -> int:
        return default if self.passes is None else check_whole("passes", self.passes)

    def _sample(self, counts: Sparse, n_topics: int, alpha: float, eta: float) -> None:
        sweeps = check_whole("sweeps", self.sweeps)
        chain = Chain("LDA", counts, k=n_topics, alpha=alpha, eta=eta, seed=self._seed())
        self.trace_ = chain.run(sweeps)
        self.components_ = normalised(chain.word_counts(range(n_topics)) + eta)
        self.sample_proportions_ = normalised(chain.topic_counts(n_topics) + alpha)

    def _collapse(self, counts: Sparse, n_topics: int, alpha: float, eta: float) -> None:
        if not isinstance(self.memory_gb, Real) or not 0 < self.memory_gb < math.inf:
            raise InputError(f"memory_gb is {self.memory_gb!r}. Give a positive number.")
        self.components_, self.sample_proportions_, self.trace_ = cvb.fit(
            counts,
            n_topics,
            alpha=alpha,
            eta=eta,
            passes=self._passes(CVB_PASSES),
            memory_gb=float(self.memory_gb),
            seed=self._seed(),
        )

    def _optimise(self, counts: Sparse, n_topics: int, alpha: float, eta: float) -> None:
        try:
            from gensim.models import LdaModel
        except ModuleNotFoundError as error:
            raise InputError(
                "LDA's gensim back end needs gensim, which is not installed. It has no build for "
                "Python 3.14 or later. Use the tomotopy back end, cvb, or Python 3.11 to 3.13."
            ) from error

        passes = self._passes(GENSIM_PASSES)
        filled = counts[np.diff(counts.indptr) > 0]
        entries = list(zip(filled.indices.tolist(), filled.data.tolist(), strict=True))
        corpus = [entries[start:stop] for start, stop in pairwise(filled.indptr)]
        traced = filled[:: max(1, len(corpus) // TRACED_DOCUMENTS)]
        prior = np.full(n_topics, alpha)
        model = LdaModel(
            num_topics=n_topics,
            id2word={column: str(column) for column in range(counts.shape[1])},
            alpha=prior.copy(),
            eta=eta,
            eval_every=None,
            random_state=self._seed(),
            dtype=np.float64,
        )
        trace = []
        with progress("Fitting LDA", passes) as advance:
            for done in range(1, passes + 1):
                model.state.numdocs = 0  # or gensim would take each pass for new documents
                model.update(corpus)
                topics = model.get_topics()
                bound = lower_bound(traced, topics, prior, mean_field(traced, topics, prior))
                trace.append((done, bound.sum() / traced.sum()))
                advance(1)
        self.trace_, self.components_ = np.array(trace), topics
        self.sample_proportions_ = normalised(mean_field(counts, topics, prior))
