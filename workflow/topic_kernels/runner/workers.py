"""The processes that run the workflow's jobs.

Importing the libraries takes longer than most jobs do, so a worker that has finished one takes
the next. There are as many as Snakemake has run jobs at once. One whose job fails is not reused.
"""

import atexit
import os
import pickle
import subprocess
import sys
import traceback
import warnings
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from topic_kernels.errors import InputError
from topic_kernels.study.folder import RunFolder
from topic_kernels.utils.threads import thread_variables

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


_idle: dict[str, list[subprocess.Popen]] = defaultdict(list)


def run_in_worker(
    python: str, name: str, arguments: tuple[Any, ...], folder: RunFolder, addresses: list[str]
) -> None:
    """Run the job called "stage/key" under this interpreter, with the user's code registered."""
    try:
        worker = _idle[python].pop()
    except IndexError:
        worker = _start(python)
    assert worker.stdin is not None
    assert worker.stdout is not None
    with suppress(BrokenPipeError):  # a worker that was killed gives no answer either
        worker.stdin.write(pickle.dumps((name, arguments, folder, addresses)))
        worker.stdin.flush()
    if not worker.stdout.readline():
        worker.communicate()
        raise InputError(problem_in(folder.log(name), name) or KILLED.format(job=name))
    _idle[python].append(worker)


def _start(python: str) -> subprocess.Popen:
    return subprocess.Popen(
        [python, "-P", "-m", "topic_kernels.runner.stages"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=os.environ | thread_variables(1),  # cores go to parallel jobs, and change no result
    )


@atexit.register
def stop_workers() -> None:
    for workers in _idle.values():
        while workers:
            workers.pop().communicate()
