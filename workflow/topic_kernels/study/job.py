"""What every workflow script does around its call to the library."""

import os
import resource
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from topic_kernels.errors import InputError

PROBLEM = "Problem: "
PEAK_MEMORY = "Peak memory in MB: "


@contextmanager
def logged(snakemake: Any, *, progress: bool = False) -> Iterator[None]:
    """Send the job's output to its log. With `progress`, bars still reach the terminal.

    Bad input ends the job without a traceback. The workflow prints its message last of all.
    """
    with Path(snakemake.log[0]).open("w", encoding="utf-8", buffering=1) as log:
        for stream in (sys.stdout,) if progress else (sys.stdout, sys.stderr):
            os.dup2(log.fileno(), stream.fileno())
        try:
            yield
        except InputError as problem:
            print(f"{PROBLEM}{problem}", flush=True)
            sys.exit(1)
        except Exception as error:
            traceback.print_exc(file=sys.stdout)
            print(f"{PROBLEM}{error!r}. The traceback is in {snakemake.log[0]}.", flush=True)
            sys.exit(1)
        # A benchmark file samples memory now and then, and so misses short peaks.
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        print(f"{PEAK_MEMORY}{peak / (2**20 if sys.platform == 'darwin' else 2**10):.0f}")


def problems_in(logs: Path, since: float) -> dict[Path, str]:
    """The messages of the jobs that have failed since a time, by log."""
    problems = {}
    for log in sorted(logs.rglob("*.log")):
        if log.stat().st_mtime >= since:
            text = "\n" + log.read_text(encoding="utf-8", errors="replace")
            if message := text.partition(f"\n{PROBLEM}")[2].strip():
                problems[log] = message
    return problems
