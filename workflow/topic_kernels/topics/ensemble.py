"""Several topic models side by side, as one distribution."""

import io
import warnings
from collections.abc import Callable, Sequence
from contextlib import redirect_stderr
from dataclasses import KW_ONLY, dataclass
from functools import partial
from typing import Any, TypeVar

import numpy as np
from joblib import Parallel, delayed, effective_n_jobs

from topic_kernels.errors import InputError
from topic_kernels.storage import storable
from topic_kernels.topics.base import TopicModel, check_topic_count
from topic_kernels.topics.lda import LDA
from topic_kernels.utils.arrays import Floats, Matrix, Sparse
from topic_kernels.utils.digests import derive_seed
from topic_kernels.utils.progress import progress

FEWEST_TOKENS = 50_000  # with fewer, starting a process takes longer than a chain
_CHAIN_OPTIONS = ("backend", "sweeps", "passes", "alpha", "eta")

_Result = TypeVar("_Result")


def fit_chains(
    jobs: Sequence[Callable[[], _Result]], counts: Matrix, n_jobs: int | None
) -> list[_Result]:
    """The result of each fit to `counts`, in order. `n_jobs` is as in scikit-learn.

    The workers are processes, since tomotopy holds Python's lock.
    """
    workers = min(effective_n_jobs(n_jobs), len(jobs)) if counts.sum() >= FEWEST_TOKENS else 1
    if workers <= 1:
        return [job() for job in jobs]
    results = []
    parallel = Parallel(workers, return_as="generator", max_nbytes=None)
    with progress("Fitting the topics", len(jobs)) as advance:
        for result, raised in parallel(delayed(_quietly)(job) for job in jobs):
            for warning in raised:
                warnings.warn(warning, stacklevel=2)
            results.append(result)
            advance(1)
    return results


def _quietly(job: Callable[[], _Result]) -> tuple[_Result, list[Warning | str]]:
    """The workers' progress bars would overwrite each other, so only their warnings are kept."""
    with redirect_stderr(io.StringIO()), warnings.catch_warnings(record=True) as raised:
        warnings.simplefilter("always", UserWarning)
        return job(), [warning.message for warning in raised]


def side_by_side(proportions: Sequence[Floats]) -> Floats:
    """The models' proportions in one row, each divided by the number of models.

    The Jensen-Shannon divergence of two such rows is the mean of the models' own divergences.
    """
    return np.hstack(proportions) / len(proportions)


@storable(members="members_", sample_proportions="sample_proportions_", trace="trace_")
@dataclass(eq=False, repr=False)
class TopicEnsemble(TopicModel):
    """Independent fits of LDA, called chains, whose proportions form one distribution.

    One chain lands in one mode, and merges subjects that another keeps apart. With R chains, a
    document's row is (theta_1, ..., theta_R) / R. The Topic Model Kernel on such rows is the
    geometric mean of the chains' kernels, so no topics have to be matched between chains.

    Args:
        n_topics: the number of topics of each chain. Repeat a number for several chains of it.
        backend, sweeps, passes, alpha, eta: as in `LDA`, for every chain.
        n_jobs: how many chains to fit at once; -1 uses every core. It never changes the result.
        random_state: the seed. A chain's own depends only on this, on its number of topics, and
            on how many earlier chains have that number.

    Attributes:
        members_: the fitted `LDA` of each chain, in the order of `n_topics`.
        components_: all their topics, sum(n_topics) x words, in the order of the output's columns.

    Examples:
        >>> counts = [[9, 8, 0, 0], [0, 0, 7, 9], [8, 9, 0, 0], [0, 0, 9, 9]]
        >>> rows = TopicEnsemble([2, 3]).fit_transform(counts)
        >>> rows.shape, rows[:, :2].sum(axis=1).round(6)
        ((4, 5), array([0.5, 0.5, 0.5, 0.5]))
    """

    n_topics: Sequence[int] = (20, 50, 100)
    _: KW_ONLY
    backend: str = "cvb"
    sweeps: int = 200
    passes: int | None = None
    alpha: float = 0.1
    eta: float = 0.01
    n_jobs: int | None = None
    random_state: Any = 0

    def _fit(self, counts: Sparse) -> None:
        if np.ndim(self.n_topics) != 1 or len(self.n_topics) == 0:
            raise InputError(
                f"n_topics is {self.n_topics!r}. Give a number for each chain, as in [20, 50, 100]."
            )
        sizes = [check_topic_count("n_topics", size, counts) for size in self.n_topics]
        master = self._seed()
        options = {name: getattr(self, name) for name in _CHAIN_OPTIONS}
        jobs = []
        for place, size in enumerate(sizes):
            seed = derive_seed(master, size, sizes[:place].count(size))
            jobs.append(partial(LDA(size, **options, random_state=seed).fit, counts))
        self.members_ = members = fit_chains(jobs, counts, self.n_jobs)
        self.sample_proportions_ = side_by_side([member.sample_proportions_ for member in members])
        steps = max((member.trace_[:, 0] for member in members), key=len)
        likelihoods = [np.interp(steps, *member.trace_.T) for member in members]
        self.trace_ = np.column_stack([steps, np.mean(likelihoods, axis=0)])

    @property
    def components_(self) -> Floats:  # type: ignore[override]
        return np.vstack([member.components_ for member in self.members_])

    @property
    def prior_(self) -> Floats:  # type: ignore[override]
        return np.concatenate([member.prior_ for member in self.members_])

    def _proportions(self, counts: Sparse) -> Floats:
        return side_by_side([member.transform(counts) for member in self.members_])
