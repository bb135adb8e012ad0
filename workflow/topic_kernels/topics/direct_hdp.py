"""The hierarchical Dirichlet process by direct assignment: MC2 with each document alone."""

from typing import Any

from scipy import sparse

from topic_kernels.arrays import Floats, Sparse
from topic_kernels.storage import storable
from topic_kernels.topics.base import TOPIC_FIELDS
from topic_kernels.topics.checks import check_whole
from topic_kernels.topics.gibbs import normalised
from topic_kernels.topics.inference import fold_in
from topic_kernels.topics.mc2_base import DirectAssignmentModel


@storable(**TOPIC_FIELDS, history="history_", v="v_", eta="eta_")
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

    def __init__(
        self,
        *,
        sweeps: int = 500,
        initial_topics: int = 20,
        word_prior: float = 0.1,
        concentration_shape: float = 1.0,
        concentration_rate: float = 1.0,
        random_state: Any = 0,
    ) -> None:
        self.sweeps = sweeps
        self.initial_topics = initial_topics
        self.word_prior = word_prior
        self.concentration_shape = concentration_shape
        self.concentration_rate = concentration_rate
        self.random_state = random_state

    def _fit(self, counts: Sparse) -> None:
        sweeps = check_whole("sweeps", self.sweeps)
        sampler = self._start(counts, sparse.csr_array((counts.shape[0], 0)))
        self._run(sampler, [sampler.sweep_topics] * sweeps)
        order = self._read_topics(sampler)
        self.sample_proportions_ = normalised(sampler.document_topic()[:, order] + self.prior_)
        self._warn_if_degenerate()

    def _proportions(self, counts: Sparse) -> Floats:
        return fold_in(counts, self.components_, self.prior_)
