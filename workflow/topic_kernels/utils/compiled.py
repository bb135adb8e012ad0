"""Numba compilation that is paid for once, and again whenever its source changes.

Numba's own cache watches only the file that defines a function, so it would keep stale machine
code after an edit to a function or a constant that was imported from another file.
"""

import hashlib
import os
from collections.abc import Callable
from functools import cache, partial
from typing import Any

import numba

from topic_kernels.utils.source import code_digest

# Numba's environment variables that change machine code but not its cache's key.
_SETTINGS = ("OPT", "BOUNDSCHECK", "LOOP_VECTORIZE", "SLP_VECTORIZE", "DEBUGINFO")


def jit(function: Callable[..., Any] | None = None, **options: Any) -> Any:
    """`numba.njit` without the GIL, cached beside the source or else in the user's cache folder.

    The cache follows the function's module and every module of the library that it imports.
    """
    if function is None:
        return partial(jit, **options)
    options = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True, **options}
    # Numba names the cache's files after the function, so a new name finds no old code.
    function.__qualname__ += f"_{_fingerprint(function.__module__)}"
    try:
        return numba.njit(cache=True, **options)(function)
    except RuntimeError:  # no folder is writable: compile in each process
        return numba.njit(**options)(function)


# Compiles sooner, for a function that allocates nothing. A call from Python would crash.
inner = partial(jit, _nrt=False, no_cpython_wrapper=True)


@cache
def _fingerprint(module: str) -> str:
    """A digest of the source, which includes each function's options, and of Numba's settings."""
    settings = [os.environ.get(f"NUMBA_{name}") for name in _SETTINGS]
    return hashlib.sha256(repr([code_digest(module), settings]).encode()).hexdigest()[:12]
