"""The start and the end of a run: its lock, and its last words."""

import sys
import time
from dataclasses import dataclass, field
from pathlib import Path

from topic_kernels.errors import InputError
from topic_kernels.locks import RUN_LOCK, hold
from topic_kernels.study.layout import Layout
from topic_kernels.study.logs import problems_in


@dataclass
class Session:
    layout: Layout
    began: float = field(default_factory=time.time)

    def start(self) -> None:
        """Keep other runs out of the folder, and leave the jobs their records."""
        remedy = "Wait for it, or choose other `results`."
        try:
            self.lock = hold(Path(self.layout.run), RUN_LOCK, remedy)
        except InputError as problem:
            sys.exit(str(problem))
        self.layout.write_jobs()

    def summary(self) -> str:
        """The headline table, and where the results are."""
        run = self.layout.run
        table = Path(run, "tables", f"{self.layout.config['headline']}.md")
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
