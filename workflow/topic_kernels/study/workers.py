"""The processes that run the workflow's jobs.

Importing the libraries takes longer than most jobs do, so a worker that has finished one takes
the next. There are as many as Snakemake has run jobs at once. One whose job fails is not reused.
"""

import atexit
import os
import pickle
import subprocess
from collections import defaultdict
from contextlib import suppress
from typing import Any

from topic_kernels.errors import InputError
from topic_kernels.study.folder import RunFolder
from topic_kernels.study.logs import KILLED, problem_in
from topic_kernels.threads import thread_variables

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
        [python, "-P", "-m", "topic_kernels.study.stages"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=os.environ | thread_variables(1),  # cores go to parallel jobs, and change no result
    )


@atexit.register
def stop_workers() -> None:
    for workers in _idle.values():
        while workers:
            workers.pop().communicate()
