"""Where a run keeps its files, and which of them each job reads. The rules ask this module."""

import fcntl
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from topic_kernels.data.fingerprints import fingerprints
from topic_kernels.data.loaders import LOADERS
from topic_kernels.study.config import locate
from topic_kernels.study.job import problems_in
from topic_kernels.study.names import RECORD_FILES
from topic_kernels.study.plan import Plan, experiments_of
from topic_kernels.study.source import code_used_by
from topic_kernels.topics.catalog import MODELS


@dataclass(frozen=True)
class Layout:
    config: dict[str, Any]
    plan: Plan

    @property
    def run(self) -> str:
        return str(Path(self.config["results"]))

    @property
    def stored(self) -> str:
        """The folder that tables and figures are drawn from."""
        return self.config["redraw_from"] or self.run

    def source(self, corpus: str) -> str | None:
        """The data set of the manifest that a corpus is read from."""
        loader = self.plan.corpora[corpus]["entry"].get("loader")
        return LOADERS[loader].source if loader else None

    def corpus_job(self, corpus: str) -> dict[str, Any]:
        job = self.plan.corpora[corpus]
        options = job["entry"]["options"]
        if "communities" in options:
            options = options | {"communities": str(locate(options["communities"]))}
        entry = job["entry"] | {"options": options}
        return job | {"entry": entry, "source": self.source(corpus), "files": fingerprints(entry)}

    def corpus_inputs(self, corpus: str) -> list[str]:
        entry, source = self.plan.corpora[corpus]["entry"], self.source(corpus)
        reader = (
            "topic_kernels.readers.read" if "path" in entry else LOADERS[entry["loader"]].module
        )
        return [f"{self.run}/sources/{source}.json"] * bool(source) + code_used_by(reader)

    def topic_code(self, key: str) -> list[str]:
        models = self.plan.topics[key]["entry"]["model"]
        return code_used_by("topic_kernels.stages.topics", *(MODELS[name][0] for name in models))

    def fits_of(self, evaluation: str) -> list[str]:
        keys = {key for fits in self.plan.evaluations[evaluation]["fits"] for key in fits.values()}
        return [f"{self.run}/cache/topics/{key}.npz" for key in sorted(keys)]

    def folders(self, experiments: list[str] | None = None) -> list[str]:
        """The folders with the records of some experiments, or of all."""
        if experiments is None or (experiments and self.config["redraw_from"]):
            return [self.stored]
        return [f"{self.run}/evaluations/{key}" for key in self.plan.evaluations_of(experiments)]

    def results(self, entry: dict[str, Any] | None = None) -> dict[str, Any]:
        """The arguments of `Results` for one table, figure or claim, or for the whole run."""
        fits = self.plan.summarised_fits()
        datasets = self.plan.corpora if entry is None else entry.get("datasets", ())
        topics = fits if entry is None else entry.get("topics", ())
        published = self.config["published"]
        return {
            "folders": self.folders(None if entry is None else experiments_of(entry)),
            "dataset_files": {name: f"{self.stored}/datasets/{name}.json" for name in datasets},
            "topic_files": {name: f"{self.stored}/topics/{fits[name]}.json" for name in topics},
            "names": {
                section: {
                    name: {key: item[key] for key in ("title", "standing", "note") if key in item}
                    for name, item in self.config[section].items()
                }
                for section in ("datasets", "features")
            },
            "published_file": published and str(locate(published)),
        }

    def result_files(self, entry: dict[str, Any] | None = None) -> list[str]:
        """The files behind `results`. A reference run keeps no predictions."""
        results = self.results(entry)
        names = [RECORD_FILES[name] for name in ("scores", "costs", "surfaces")]
        return [
            *(f"{folder}/{name}" for folder in results["folders"] for name in names),
            *results["dataset_files"].values(),
            *results["topic_files"].values(),
            *filter(None, [results["published_file"]]),
        ]

    def target_files(self, name: str) -> list[str]:
        """An experiment's scores, and the tables and figures called `name` or `name-...`."""

        def called(outputs: dict[str, Any]) -> list[str]:
            return [output for output in outputs if f"{output}-".startswith(f"{name}-")]

        folders = self.folders([name]) if name in self.config["experiments"] else []
        return [
            *(f"{folder}/scores.csv" for folder in folders),
            *(f"{self.run}/tables/{table}.csv" for table in called(self.plan.tables)),
            *(f"{self.run}/figures/{figure}.png" for figure in called(self.plan.figures)),
        ]

    def lock(self) -> IO[str]:
        """Keep other runs out of the folder. Unlike Snakemake's lock, this dies with its owner."""
        Path(self.run, "logs").mkdir(parents=True, exist_ok=True)
        handle = Path(self.run, "logs", "lock").open("w")  # noqa: SIM115
        try:
            fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            sys.exit(
                f"Another run is writing to {self.run}. Wait for it, or choose other `results`."
            )
        except OSError:
            print(f"{self.run} cannot be locked: start one run at a time.", file=sys.stderr)
        return handle

    def farewell(self) -> str:
        """The headline table, and where the results are."""
        table = Path(self.run, "tables", f"{self.config['headline']}.md")
        report = Path(self.run, "report.html")
        lines = [table.read_text(encoding="utf-8")] if table.is_file() else []
        lines.append(f"Results are in {self.run}/" + (f": open {report}" * report.is_file()))
        return "\n" + "\n".join(lines)

    def failure(self, since: float) -> str:
        """One message for everything that went wrong."""
        problems = problems_in(Path(self.run, "logs"), since)
        if not problems:
            return ""
        lines = [
            "\nThe run could not finish:",
            *(f"- {p}" for p in dict.fromkeys(problems.values())),
        ]
        if any(log.parent.name == "download" for log in problems):
            lines.append(
                "Or set TMK_MIRROR to a folder that holds <data set>/<file>. "
                "`make demo` runs everything on built-in data, with no download."
            )
        return "\n".join(
            [*lines, "What has finished is kept, and the next run goes on from there."]
        )
