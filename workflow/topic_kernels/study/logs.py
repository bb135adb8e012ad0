"""A job's log, which ends by saying that it finished, or what went wrong."""

import os
import sys
import traceback
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from topic_kernels.errors import InputError

FINISHED = "Finished."
PROBLEM = "Problem: "
KILLED = (
    "The job {job} was killed before it could say why, most likely for lack of memory. Run fewer "
    "jobs at once with --cores 1, or lower `memory_gb` under `protocol` in the config. On a "
    "cluster, ask for more memory or time."
)


@contextmanager
def logged(path: Path, *, progress: bool = False) -> Iterator[None]:
    """Send a job's output to its log. With `progress`, bars still reach the terminal.

    A failure ends the process, and bad input does so without a traceback.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    terminal = os.dup(sys.stderr.fileno())
    # An earlier job's warning would otherwise keep the same one out of this job's log.
    with path.open("w", encoding="utf-8") as log, warnings.catch_warnings():
        for stream in (sys.stdout,) if progress else (sys.stdout, sys.stderr):
            os.dup2(log.fileno(), stream.fileno())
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
        print(FINISHED, flush=True)
    os.dup2(terminal, sys.stderr.fileno())
    os.close(terminal)


def problem_in(log: Path, job: str) -> str | None:
    """What went wrong in a job that has ended, if its log tells."""
    if not log.is_file():
        return None
    text = "\n" + log.read_text(encoding="utf-8", errors="replace")
    if message := text.partition(f"\n{PROBLEM}")[2].strip():
        return message
    return None if f"{FINISHED}\n" in text else KILLED.format(job=job)


def problems_in(logs: Path, since: float) -> dict[Path, str]:
    """The messages of the jobs that have failed since a time, by log. No job may be running."""
    return {
        log: problem
        for log in sorted(logs.rglob("*.log"))
        if log.stat().st_mtime >= since
        and (problem := problem_in(log, str(log.relative_to(logs).with_suffix(""))))
    }
