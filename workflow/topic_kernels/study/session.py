"""A run from start to end: its lock, its jobs, and its last words."""

import sys
import time
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path

from topic_kernels.errors import InputError
from topic_kernels.locks import RUN_LOCK, hold
from topic_kernels.study.folder import RunFolder
from topic_kernels.study.layout import Layout
from topic_kernels.study.logs import problems_in
from topic_kernels.study.preflight import check_methods_suit_labels
from topic_kernels.study.workers import run_in_worker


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
