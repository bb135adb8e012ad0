"""A job's log, which ends with its cost or with what went wrong."""

import os
import resource
import sys
import time
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from topic_kernels.errors import InputError

PROBLEM = "Problem: "
KILLED = (
    "The job {job} was killed before it could say why, most likely for lack of memory. Run fewer "
    "jobs at once with --cores 1, or lower `memory_gb` under `protocol` in the config. On a "
    "cluster, ask for more memory or time."
)
COSTS = {"seconds": "Seconds: ", "cpu_seconds": "CPU seconds: ", "memory_mb": "Peak memory in MB: "}


@contextmanager
def logged(path: Path, *, progress: bool = False) -> Iterator[None]:
    """Send a job's output to its log. With `progress`, bars still reach the terminal.

    Bad input ends the job without a traceback. The workflow prints its message last of all.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", encoding="utf-8", buffering=1) as log:
        for stream in (sys.stdout,) if progress else (sys.stdout, sys.stderr):
            os.dup2(log.fileno(), stream.fileno())
        began, cpu_began = time.monotonic(), time.process_time()
        try:
            yield
        except InputError as problem:
            print(f"{PROBLEM}{problem}", flush=True)
            sys.exit(1)
        except KeyboardInterrupt:
            print(f"{PROBLEM}It was interrupted.", flush=True)
            sys.exit(1)
        except Exception as error:
            traceback.print_exc(file=sys.stdout)
            print(f"{PROBLEM}{error!r}. The traceback is in {path}.", flush=True)
            sys.exit(1)
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        megabytes = peak / (2**20 if sys.platform == "darwin" else 2**10)
        costs = (time.monotonic() - began, time.process_time() - cpu_began, round(megabytes))
        for heading, cost in zip(COSTS.values(), costs, strict=True):
            print(f"{heading}{cost:.1f}", flush=True)


def costs_in(path: Path) -> dict[str, float]:
    """What a finished job's log says that it cost; nothing if it has no such log."""
    lines = (
        path.read_text(encoding="utf-8", errors="replace").splitlines() if path.is_file() else []
    )
    return {
        name: float(line.removeprefix(heading))
        for name, heading in COSTS.items()
        for line in lines
        if line.startswith(heading)
    }


def problems_in(logs: Path, since: float) -> dict[Path, str]:
    """The messages of the jobs that have failed since a time, by log. No job may be running."""
    problems = {}
    for log in sorted(logs.rglob("*.log")):
        if log.stat().st_mtime >= since:
            text = "\n" + log.read_text(encoding="utf-8", errors="replace")
            if message := text.partition(f"\n{PROBLEM}")[2].strip():
                problems[log] = message
            elif not costs_in(log):
                problems[log] = KILLED.format(job=log.relative_to(logs).with_suffix(""))
    return problems
