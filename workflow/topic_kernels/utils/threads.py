"""How many threads the numerical libraries may use."""

import os

from threadpoolctl import threadpool_limits


def thread_variables(count: int) -> dict[str, str]:
    """The environment variables that the libraries read when they are loaded."""
    names = ("OMP_NUM", "OPENBLAS_NUM", "MKL_NUM", "NUMBA_NUM", "VECLIB_MAXIMUM")
    return {f"{name}_THREADS": str(count) for name in names}


def limit_threads(count: int) -> None:
    """Limit the libraries that are loaded already, those that will be, and child processes."""
    os.environ.update(thread_variables(count))
    threadpool_limits(count)
