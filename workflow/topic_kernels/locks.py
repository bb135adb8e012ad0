"""Keeping two runs out of one folder. Unlike Snakemake's lock, this one dies with its owner."""

import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from topic_kernels.errors import InputError

RUN_LOCK = "lock"


@contextmanager
def hold(folder: Path, name: str, remedy: str) -> Iterator[None]:
    """Take one of a run's locks, or refuse with `remedy`."""
    (folder / "logs").mkdir(parents=True, exist_ok=True)
    with ExitStack() as held:
        try:
            held.enter_context(FileLock(folder / "logs" / name, blocking=False))
        except Timeout:
            raise InputError(f"Another run is writing to {folder}. {remedy}") from None
        except OSError:
            print(f"{folder} cannot be locked: start one run at a time.", file=sys.stderr)
        yield
