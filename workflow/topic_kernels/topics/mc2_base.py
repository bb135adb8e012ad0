"""What MC2 and the direct-assignment HDP share: starting a chain, running it, reading it back."""

import warnings
from collections.abc import Callable, Sequence

import numpy as np

from topic_kernels.arrays import Indices, Sparse
from topic_kernels.progress import progress
from topic_kernels.topics.base import DegenerateFitWarning, TopicModel
from topic_kernels.topics.checks import check_concentration, check_topic_count
from topic_kernels.topics.gibbs import checkpoints, normalised, whole_counts
from topic_kernels.topics.mc2_sampler import Priors, Sampler

FEWEST_USEFUL_TOPICS = 3
COLLAPSED_CONCENTRATION = 1e-2


class DirectAssignmentModel(TopicModel):
    """A topic model that is fitted by `Sampler`."""

    initial_topics: int
    word_prior: float
    concentration_shape: float
    concentration_rate: float

    def _start(self, counts: Sparse, context: Sparse, tag_prior: float = 1.0) -> Sampler:
        priors = Priors(
            word=check_concentration("word_prior", self.word_prior),
            tag=check_concentration("tag_prior", tag_prior),
            shape=check_concentration("concentration_shape", self.concentration_shape),
            rate=check_concentration("concentration_rate", self.concentration_rate),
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

    def _warn_if_degenerate(self) -> None:
        name = type(self).__name__
        if self.n_topics_ < FEWEST_USEFUL_TOPICS:
            problem = (
                f"{name} ended with only {self.n_topics_} topic(s), too few to tell documents "
                "apart. Raise initial_topics, lower word_prior, or fix the number with LDA."
            )
        elif self.v_ < COLLAPSED_CONCENTRATION:
            problem = (
                f"{name}'s concentration v collapsed to {self.v_:.1g}, which gives a document one "
                "topic. Raise concentration_shape, or use LDA, whose concentration is fixed."
            )
        else:
            return
        warnings.warn(problem, DegenerateFitWarning, stacklevel=4)
