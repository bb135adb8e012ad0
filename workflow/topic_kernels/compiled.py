"""Numba compilation that is paid for once, wherever the package is installed."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numba


def jit(function: Callable[..., Any] | None = None, **options: Any) -> Any:
    """`numba.njit` without the GIL, cached beside the source or else in the user's cache folder."""
    if function is None:
        return partial(jit, **options)
    options = {"nogil": True, "error_model": "numpy", **options}
    try:
        return numba.njit(cache=True, **options)(function)
    except RuntimeError:  # no folder is writable: compile in each process
        return numba.njit(**options)(function)
