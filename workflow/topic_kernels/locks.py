"""Keeping two runs out of one folder. Unlike Snakemake's lock, this one dies with its owner."""

import fcntl
import sys
from pathlib import Path
from typing import IO

from topic_kernels.errors import InputError

RUN_LOCK = "lock"


def hold(folder: Path, name: str, remedy: str) -> IO[str]:
    """Take one of a run's locks until the returned file is closed, or refuse with `remedy`."""
    (folder / "logs").mkdir(parents=True, exist_ok=True)
    handle = (folder / "logs" / name).open("a")
    try:
        fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        handle.close()
        raise InputError(f"Another run is writing to {folder}. {remedy}") from None
    except OSError:
        print(f"{folder} cannot be locked: start one run at a time.", file=sys.stderr)
    return handle
