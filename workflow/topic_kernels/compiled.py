"""Numba compilation that is paid for once, and again whenever its source changes.

Numba's own cache watches only the file that defines a function, so it would keep stale machine
code after an edit to a function or a constant that was imported from another file.
"""

import hashlib
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache, partial
from pathlib import Path
from typing import Any

import numba
from numba.core.compiler_lock import global_compiler_lock

from topic_kernels.source import code_used_by

# The settings from Numba's environment variables that change machine code but not its cache's key.
_SETTINGS = ("OPT", "BOUNDSCHECK", "LOOP_VECTORIZE", "SLP_VECTORIZE", "DEBUGINFO_DEFAULT")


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
        compiled: Any = numba.njit(cache=True, **options)(function)
    except RuntimeError:  # no folder is writable: compile in each process
        return numba.njit(**options)(function)
    if not vars(numba.config)["DISABLE_JIT"] and sys.platform != "win32":
        lock = Path(compiled.stats.cache_path, f"{function.__module__}.{function.__name__}.lock")
        compiled.compile = _in_turn(lock)(compiled.compile)
    return compiled


# Compiles sooner, for a function that allocates nothing. A call from Python would crash.
inner = partial(jit, _nrt=False, no_cpython_wrapper=True)


@cache
def _fingerprint(module: str) -> str:
    """A digest of the source, which includes each function's options, and of Numba's settings."""
    digest = hashlib.sha256(repr([getattr(numba.config, name) for name in _SETTINGS]).encode())
    for path in code_used_by(module):
        digest.update(Path(path).read_bytes())
    return digest.hexdigest()[:12]


@contextmanager
def _in_turn(lock: Path) -> Iterator[None]:
    """Of jobs that start together, one compiles while the others wait, and then load its code."""
    import fcntl

    # Numba's lock comes first, or two threads could each hold one and wait for the other.
    with global_compiler_lock, ExitStack() as held:
        with suppress(OSError):  # where files cannot be locked, each job compiles for itself
            fcntl.flock(held.enter_context(lock.open("a")), fcntl.LOCK_EX)
        yield
