"""A run from start to end: its lock, its jobs, and its last words."""

import os
import shutil
import socket
import sys
import threading
import time
import uuid
import warnings
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NoReturn

from filelock import FileLock, Timeout

from topic_kernels.data.loaders import LOADERS
from topic_kernels.errors import InputError
from topic_kernels.readers.options import ReadOptions
from topic_kernels.readers.read import read_corpus
from topic_kernels.runner.layout import Layout
from topic_kernels.runner.workers import Files, Request, problems_in, run_in_worker
from topic_kernels.study.plan import Plan
from topic_kernels.study.schema.base import listed
from topic_kernels.study.schema.study import Dataset
from topic_kernels.utils.files import write_text

RUN_LOCK = "lock"
# A run that takes a folder writes its name there. Jobs that run elsewhere inherit that name.
_OWNER_FILE, _OWNER_VARIABLE = "owner", "TMK_RUN"
_THIS_RUN = f"{uuid.uuid4().hex}@{socket.gethostname()}"

Declared = Mapping[str, str | list[str]]  # a rule's `input` or `output`


@contextmanager
def hold(folder: Path, name: str, remedy: str) -> Iterator[None]:
    """Take one of a run's locks, or refuse with `remedy`. It ends when its process does."""
    (folder / "logs").mkdir(parents=True, exist_ok=True)
    with ExitStack() as held:
        try:
            held.enter_context(FileLock(folder / "logs" / name, blocking=False))
        except Timeout:
            raise InputError(f"Another run is writing to {folder}. {remedy}") from None
        except OSError:
            print(f"{folder} cannot be locked: start one run at a time.", file=sys.stderr)
        yield


def check_methods_suit_labels(plan: Plan) -> None:
    """A data set is only read if some method of it takes just one label a row."""
    if plan.config.redraw_from:
        return
    limited = {
        job.corpus: recipe
        for job in plan.evaluations.values()
        for recipe in job.recipes()
        if not (recipe.takes_several_labels or job.splitting.task)
    }
    for name, recipe in limited.items():
        recipe.check_labels(_has_several_labels(plan.corpora[name]), name)


def _has_several_labels(dataset: Dataset) -> bool:
    if dataset.path is None:
        return LOADERS[dataset.loader or ""].several_labels
    with suppress(InputError), warnings.catch_warnings(action="ignore"):  # its own job will tell
        return read_corpus(Path(dataset.path), ReadOptions(**dataset.options)).labels.several
    return False


@dataclass
class Session:
    layout: Layout
    began: float = field(default_factory=time.time)
    _held: ExitStack | None = None

    @property
    def _logs(self) -> Path:
        return Path(self.layout.run, "logs")

    def start(self) -> None:
        """Take the folder until this process ends, and check the run. Later calls do nothing."""
        if self._held is not None:
            return
        self._held, remedy = ExitStack(), "Wait for it, or choose other `results`."
        self._held.enter_context(hold(Path(self.layout.run), RUN_LOCK, remedy))
        write_text(self._logs / _OWNER_FILE, _THIS_RUN)
        os.environ[_OWNER_VARIABLE] = _THIS_RUN
        shutil.rmtree(self.layout.path("unaccepted"), ignore_errors=True)
        check_methods_suit_labels(self.layout.plan)

    def end_with_the_run(self) -> None:
        """For a process that the run has started for one job: exit once the lock is free."""
        if not os.environ.get(_OWNER_VARIABLE, "").endswith(f"@{socket.gethostname()}"):
            return  # on some shared file systems, another machine's lock always looks free

        def watch() -> None:
            with suppress(OSError), FileLock(self._logs / RUN_LOCK):
                _abandon("The run has ended.")

        threading.Thread(target=watch, daemon=True).start()

    def run(
        self, name: str, inputs: Declared, outputs: Declared, log: str, conda_env: str | None
    ) -> None:
        """Run a job on its rule's files, and in its rule's conda environment if that is in use.

        The worker writes into a folder of its own, and only this call moves the files to their
        places. So neither a failed job nor one that outlives its run can replace a result.
        """
        job, asker = self.layout.jobs[name], os.environ.get(_OWNER_VARIABLE) or self._owner()
        python = str(Path(conda_env, "bin", "python")) if conda_env else sys.executable
        # As plain text, since Snakemake's own kind of path carries its whole rule along.
        read = Files({key: list(map(str, listed(paths))) for key, paths in inputs.items()})
        places = {key: Path(str(path)).absolute() for key, path in outputs.items()}
        common = os.path.commonpath([place.parent for place in places.values()])
        self._check_owner(asker)
        (unaccepted := Path(self.layout.path("unaccepted"))).mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=unaccepted) as own:
            write = Files({k: [str(own / one.relative_to(common))] for k, one in places.items()})
            plugins = self.layout.plan.config.plugins
            request = Request(job.function, job.settings, read, write, plugins)
            run_in_worker(python, name, request, Path(str(log)))
            self._check_owner(asker)
            for key, place in places.items():
                shutil.move(write[key], place)

    def _owner(self) -> str:
        return (self._logs / _OWNER_FILE).read_text(encoding="utf-8")

    def _check_owner(self, asker: str) -> None:
        if self._owner() != asker:
            _abandon(f"A later run has taken over {self.layout.run}, so this one stops.")

    def summary(self) -> str:
        """The headline table, and where the results are."""
        layout = self.layout
        table = Path(layout.path("table", layout.plan.config.headline or "", "md"))
        run, report = layout.run, Path(layout.path("page"))
        lines = [table.read_text(encoding="utf-8")] if table.is_file() else []
        lines.append(f"Results are in {run}/" + (f": open {report}" if report.is_file() else ""))
        return "\n" + "\n".join(lines)

    def failure(self) -> str:
        """One message for everything that went wrong."""
        problems = problems_in(self._logs, self.began - 1)
        if not problems:
            return ""
        lines = [
            "\nThe run could not finish:",
            *(f"- {problem}" for problem in dict.fromkeys(problems.values())),
        ]
        if any(log.parent.name == "download" for log in problems):
            lines.append(
                "Or set TMK_MIRROR to a folder that holds <data set>/<file>. "
                "`make demo` runs everything on built-in data, with no download."
            )
        lines.append("What has finished is kept, and the same command goes on from there.")
        return "\n".join(lines)


def _abandon(reason: str) -> NoReturn:
    """Exit at once. After an exception, Snakemake would delete outputs that are another run's."""
    with suppress(OSError):  # the terminal may have gone with the run
        print(reason, file=sys.stderr, flush=True)
    os._exit(1)
