"""The hierarchical Dirichlet process, by tomotopy's Chinese restaurant franchise sampler."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from topic_kernels.storage import storable
from topic_kernels.topics.base import TOPIC_FIELDS, TopicModel, check_topic_count, check_whole
from topic_kernels.topics.gibbs import Chain, normalised
from topic_kernels.utils.arrays import Sparse

COLLAPSED_CONCENTRATION = 1e-3


@storable(**TOPIC_FIELDS)
@dataclass(eq=False, repr=False, kw_only=True)
class HDP(TopicModel):
    """The hierarchical Dirichlet process (Teh et al. 2006): LDA that infers its number of topics.

    The corpus draws G0 ~ DP(gamma, Dirichlet(eta)), and each document G ~ DP(alpha, G0).
    `components_` are the live topics, the largest first, and `prior_` is alpha times each one's
    share of the tokens. Proportions are by fold-in.

    Args:
        sweeps: Gibbs sweeps.
        alpha: the documents' concentration. Re-estimating it collapses it on short documents,
            so it is fixed.
        gamma: the corpus's concentration; a larger one gives more topics.
        eta: the prior weight of each word in a topic; a smaller one gives more topics.
        initial_topics: how many topics the sampler starts from.
        random_state: the seed.

    Examples:
        >>> counts = np.kron(np.eye(4), np.full((10, 5), 4))
        >>> model = HDP(sweeps=100).fit(counts)
        >>> model.transform(counts).shape == (40, model.n_topics_)
        True
    """

    sweeps: int = 500
    alpha: float = 1.0
    gamma: float = 1.0
    eta: float = 0.01
    initial_topics: int = 20
    random_state: Any = 0

    def _fit(self, counts: Sparse) -> None:
        sweeps = check_whole("sweeps", self.sweeps)
        chain = self._start(counts)
        self.trace_ = chain.run(sweeps)
        self._read(chain)
        self._warn_if_degenerate(
            "Raise gamma or initial_topics, lower eta",
            f"HDP with alpha={self.alpha:g} gives a document one topic. Raise it to 1."
            if self.alpha < COLLAPSED_CONCENTRATION
            else None,
        )

    def _start(self, counts: Sparse) -> Chain:
        return Chain(
            "HDP",
            counts,
            initial_k=check_topic_count("initial_topics", self.initial_topics, counts),
            alpha=self._concentration("alpha"),
            gamma=self._concentration("gamma"),
            eta=self._concentration("eta"),
            seed=self._seed(),
        )

    def _read(self, chain: Chain) -> None:
        assigned = chain.topic_counts(chain.model.k)
        sizes = assigned.sum(axis=0)
        live = np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)]
        self.components_ = normalised(chain.word_counts(live.tolist()) + self.eta)
        self.prior_ = self.alpha * sizes[live] / sizes.sum()
        self.sample_proportions_ = normalised(assigned[:, live] + self.prior_)
