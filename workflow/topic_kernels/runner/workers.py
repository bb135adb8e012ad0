"""The processes that run the workflow's jobs.

Importing the libraries takes longer than most jobs do, so a worker that has finished one takes
the next. There are as many as Snakemake has run jobs at once. One whose job fails is not reused.
"""

import atexit
import os
import pickle
import signal
import subprocess
import sys
import traceback
import uuid
import warnings
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, NamedTuple

from topic_kernels.errors import InputError
from topic_kernels.utils.source import PACKAGE
from topic_kernels.utils.threads import thread_variables

FINISHED = "Finished."
PROBLEM = "Problem: "
KILLED = (
    "The job {job} was killed before it could say why, most likely for lack of memory. Run fewer "
    "jobs at once with --cores 1, or lower `memory_gb` under `protocol` in the config. On a "
    "cluster, ask for more memory or time."
)
CRASHED = (
    "The job {job} ended with status {status} before it could say why. It ran under {python}, "
    "so check that this Python starts, and has the libraries of envs/environment.yaml."
)

# A conda environment lacks this package. Putting the package's parent folder on the path would
# bring along every library that pip installed there, so the package alone is loaded from its file.
_WORKER = """
import importlib.util, sys
spec = importlib.util.spec_from_file_location("topic_kernels", sys.argv[1])
sys.modules[spec.name] = importlib.util.module_from_spec(spec)
spec.loader.exec_module(sys.modules[spec.name])
importlib.import_module("topic_kernels.runner.workers").serve()
"""
# Its input ends when the process that started it does, however that happens.
_GUARD = "import os, sys; sys.stdin.read(); os.kill(int(sys.argv[1]), 9)"


@dataclass(frozen=True)
class Files:
    """The inputs or the outputs of a job, by the names that its rule gives them."""

    paths: dict[str, list[str]]

    def __getitem__(self, name: str) -> Path:
        [path] = self.paths[name]
        return Path(path)

    def each(self, name: str) -> list[str]:
        return self.paths.get(name, [])


class Request(NamedTuple):
    """Asks a worker to register `plugins`, and call `function(read, write, **settings)`."""

    function: str
    settings: dict[str, object]
    read: Files
    write: Files
    plugins: list[str]


class Tied(subprocess.Popen):
    """A child process that is killed if this process dies before leaving the `with` block.

    A third process does the killing, since a child that is busy in compiled code notices nothing.
    """

    def __init__(self, command: list[str], **settings: Any) -> None:
        super().__init__(command, **settings)
        self._guard = subprocess.Popen(
            [sys.executable, "-I", "-S", "-c", _GUARD, str(self.pid)],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,  # out of reach of Ctrl-C
        )

    def __exit__(self, *failure: Any) -> None:
        try:
            super().__exit__(*failure)
        finally:
            self._guard.kill()
            self._guard.communicate()


_idle: dict[str, list[Tied]] = defaultdict(list)


def run_in_worker(python: str, job: str, request: Request, log: Path) -> None:
    """Carry out a request under this interpreter. `job` is its name, for messages."""
    try:
        worker = _idle[python].pop()
    except IndexError:
        worker = Tied(
            [python, "-P", "-c", _WORKER, str(PACKAGE / "__init__.py")],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | thread_variables(1),  # cores go to parallel jobs, and change no result
        )
    assert worker.stdin is not None
    assert worker.stdout is not None
    log.parent.mkdir(parents=True, exist_ok=True)
    log.write_bytes(b"")
    ticket = f"{uuid.uuid4()}\n".encode()
    with suppress(BrokenPipeError):  # a worker that was killed gives no answer either
        worker.stdin.write(pickle.dumps((ticket, job, str(log), pickle.dumps(request))))
        worker.stdin.flush()
    if any(line.endswith(ticket) for line in worker.stdout):
        _idle[python].append(worker)
        return
    _stop(worker)
    if not (problem := _stated_problem(_text(log))):
        message = KILLED if worker.returncode == -signal.SIGKILL else CRASHED
        problem = message.format(job=job, status=worker.returncode, python=python)
        with log.open("a", encoding="utf-8") as stream:
            print(f"\n{PROBLEM}{problem}", file=stream)
    raise InputError(problem)


def _stop(worker: Tied) -> None:
    with worker:
        worker.communicate()


@atexit.register
def stop_workers() -> None:
    for workers in _idle.values():
        while workers:
            _stop(workers.pop())


def serve() -> None:
    """Be a worker: run the jobs on standard input, until one fails or the input ends."""
    # What the jobs print goes to their logs, so the answers need a descriptor of their own.
    with (
        suppress(KeyboardInterrupt, BrokenPipeError),  # the run was stopped between two jobs
        os.fdopen(os.dup(1), "wb", buffering=0) as answers,
        os.fdopen(0, "rb") as jobs,
    ):
        while jobs.peek():
            ticket, job, log, packed = pickle.load(jobs)
            with logged(Path(log), progress=job.startswith("download/")):
                _carry_out(packed)
            answers.write(ticket)


def _carry_out(packed: bytes) -> None:
    """The libraries are first imported here, so that the job's log tells of a missing one."""
    from topic_kernels import plugins

    request: Request = pickle.loads(packed)
    for address in request.plugins:
        plugins.register(address)
    resolve_name(request.function)(request.read, request.write, **request.settings)


@contextmanager
def logged(path: Path, *, progress: bool = False) -> Iterator[None]:
    """Send a job's output to its log. With `progress`, bars still reach the terminal.

    A failure ends the process, and bad input does so without a traceback.
    """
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


def problems_in(logs: Path, since: float) -> dict[Path, str]:
    """The messages of the jobs that have failed since a time, by log. No job may be running."""
    problems = {}
    for log in sorted(logs.rglob("*.log")):
        if log.stat().st_mtime < since:
            continue
        text = _text(log)
        if problem := _stated_problem(text):
            problems[log] = problem
        elif f"{FINISHED}\n" not in text:  # a cluster kills the process that would have said so
            problems[log] = KILLED.format(job=log.relative_to(logs).with_suffix(""))
    return problems


def _text(log: Path) -> str:
    return log.read_text(encoding="utf-8", errors="replace")


def _stated_problem(log: str) -> str:
    return f"\n{log}".partition(f"\n{PROBLEM}")[2].strip()
