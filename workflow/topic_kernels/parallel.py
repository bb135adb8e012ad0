"""Independent jobs on several cores. They are processes, since tomotopy holds Python's lock."""

import io
import warnings
from collections.abc import Callable, Sequence
from contextlib import redirect_stderr
from typing import TypeVar

from joblib import Parallel, delayed, effective_n_jobs

from topic_kernels.progress import progress

_Result = TypeVar("_Result")


def in_parallel(
    description: str, jobs: Sequence[Callable[[], _Result]], n_jobs: int | None
) -> list[_Result]:
    """Each job's result, in order. `n_jobs` is as in scikit-learn: None is one core, -1 is all."""
    workers = min(effective_n_jobs(n_jobs), len(jobs))
    if workers <= 1:
        return [job() for job in jobs]
    results = []
    parallel = Parallel(workers, return_as="generator", max_nbytes=None)
    with progress(description, len(jobs)) as advance:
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
