"""A run from start to end: its lock, its jobs, and its last words."""

import sys
import time
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from filelock import FileLock, Timeout

from topic_kernels.data.loaders import LOADERS
from topic_kernels.errors import InputError
from topic_kernels.readers.options import ReadOptions
from topic_kernels.readers.read import read_corpus
from topic_kernels.runner.layout import Layout
from topic_kernels.runner.workers import problems_in, run_in_worker
from topic_kernels.study.folder import RunFolder
from topic_kernels.study.jobs import CorpusJob

# Keeping two runs out of one folder. Unlike Snakemake's lock, this one dies with its owner.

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


def check_methods_suit_labels(layout: Layout) -> None:
    """A data set is only read if some method of it takes just one label a row."""
    if layout.plan.config.redraw_from:
        return
    limited = {
        job.corpus: recipe
        for job in layout.plan.evaluations.values()
        for recipe in job.recipes()
        if not (recipe.takes_several_labels or job.splitting.task)
    }
    for name, recipe in limited.items():
        recipe.check_labels(_has_several_labels(layout.jobs[f"corpus/{name}"][0]), name)


def _has_several_labels(job: CorpusJob) -> bool:
    if "loader" in job.loading:
        return LOADERS[job.loading["loader"]].several_labels
    with suppress(InputError), warnings.catch_warnings(action="ignore"):  # its own job will tell
        options = ReadOptions(**job.loading["options"])
        return read_corpus(Path(job.loading["path"]), options).labels.several
    return False


@dataclass
class Session:
    layout: Layout
    began: float = field(default_factory=time.time)
    _held: ExitStack = field(default_factory=ExitStack)

    def start(self) -> None:
        """Keep other runs out of the folder, until this process ends."""
        remedy = "Wait for it, or choose other `results`."
        try:
            self._held.enter_context(hold(Path(self.layout.run), RUN_LOCK, remedy))
            check_methods_suit_labels(self.layout)
        except InputError as problem:
            sys.exit(str(problem))

    def run(self, name: str, conda_env: str | None) -> None:
        """Run the job called "stage/key", in its rule's conda environment if that is in use."""
        python = str(Path(conda_env, "bin", "python")) if conda_env else sys.executable
        folder, addresses = RunFolder(Path(self.layout.run)), self.layout.plan.config.plugins
        run_in_worker(python, name, self.layout.arguments(name), folder, addresses)

    def summary(self) -> str:
        """The headline table, and where the results are."""
        run = self.layout.run
        table = Path(run, "tables", f"{self.layout.plan.config.headline}.md")
        report = Path(run, "report.html")
        lines = [table.read_text(encoding="utf-8")] if table.is_file() else []
        lines.append(f"Results are in {run}/" + (f": open {report}" if report.is_file() else ""))
        return "\n" + "\n".join(lines)

    def failure(self) -> str:
        """One message for everything that went wrong."""
        problems = problems_in(Path(self.layout.run, "logs"), self.began - 1)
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
