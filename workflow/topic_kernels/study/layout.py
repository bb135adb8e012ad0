"""Which files each job of a plan reads, and what it is told. The rules ask this module."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from topic_kernels import plugins, storage
from topic_kernels.data.fingerprints import fingerprints
from topic_kernels.data.loaders import LOADERS
from topic_kernels.source import code_used_by
from topic_kernels.study.config import locate
from topic_kernels.study.entries import experiments_of
from topic_kernels.study.folder import JOINED_RECORDS, RECORD_FILES, RunFolder
from topic_kernels.study.jobs import CorpusJob, DownloadJob, ReportJob, Sources, digest
from topic_kernels.study.plan import Plan
from topic_kernels.topics.catalog import MODELS


@dataclass(frozen=True)
class Layout:
    """`config` is the plain config that `plan` was made from."""

    config: dict[str, Any]
    plan: Plan

    @property
    def run(self) -> str:
        return str(Path(self.plan.config.results))

    def in_run(self, path: str) -> str:
        return _within(self.run, path)

    @property
    def stored(self) -> str:
        """The folder that tables and figures are drawn from."""
        return self.plan.config.redraw_from or self.run

    def in_stored(self, path: str) -> str:
        return _within(self.stored, path)

    @cached_property
    def jobs(self) -> dict[str, Any]:
        """Every job's record, by "stage/key", which is also the name of its log."""
        plan, whole = self.plan, self.results()
        outputs = {"tables": plan.tables, "figures": plan.figures, "claims": plan.claims}
        quoted = {key: value for key, value in self.config.items() if key != "mirror"}
        by_job = {"folders": self.folders(list(self.config["experiments"]))}  # with predictions
        jobs: dict[str, Any] = {} if plan.config.redraw_from else self._fitting_jobs()
        if jobs:
            costed = [name for name in jobs if not name.startswith("download/")]
            jobs["provenance"] = ReportJob(whole, {"jobs": costed}, quoted)
            jobs["scores"] = ReportJob(by_job)
        for stage in ("table", "figure"):
            entries = outputs[f"{stage}s"]
            jobs[stage] = ReportJob(whole | by_job, {f"{stage}s": entries})
            for name, entry in entries.items():
                jobs[f"{stage}/{name}"] = ReportJob(
                    self.results(entry), {f"{stage}s": {name: entry}}
                )
        jobs["claims"] = ReportJob(whole, {"claims": plan.claims})
        jobs["page"] = ReportJob(whole, outputs, quoted)
        return jobs

    def write_jobs(self) -> None:
        """Leave the records where the jobs' processes find them."""
        jobs = self.jobs | {"register": self.plan.config.register}
        storage.save(RunFolder(Path(self.run)).jobs, "plan", jobs)

    def digest(self, *names: str) -> str:
        """Changes when one of these jobs must run again."""
        return digest([self.jobs[name] for name in names])

    def corpus_inputs(self, corpus: str) -> list[str]:
        job = self.jobs[f"corpus/{corpus}"]
        loader = LOADERS.get(job.loading.get("loader"))
        code = code_used_by(loader.module if loader else "topic_kernels.readers.read")
        return [self.in_run(f"sources/{job.source}.json"), *code] if job.source else code

    def topic_inputs(self, key: str) -> list[str]:
        job = self.plan.topics[key]
        code = code_used_by(*(MODELS[name][0] for name in job.spec.models))
        return [self.in_run(f"cache/corpora/{job.corpus}.npz"), *code]

    def evaluation_inputs(self, key: str) -> list[str]:
        job = self.plan.evaluations[key]
        recipes = job.recipes()
        used = {one.kernel for recipe in recipes for one in recipe.inputs}
        used |= {recipe.classifier.name for recipe in recipes}
        used |= {spec.kind for recipe in recipes for spec in recipe.specs.values()}
        own = map(plugins.register, self.plan.config.register)
        return [
            self.in_run(f"cache/corpora/{job.corpus}.npz"),
            *(self.in_run(f"cache/topics/{fit}.npz") for fit in job.fits()),
            *(self.in_run(f"evaluations/{lender}/scores.csv") for lender in job.lenders()),
            *(file for plugin in own if plugin.name in used for file in plugin.files),
        ]

    def folders(self, experiments: list[str] | None = None) -> list[str]:
        """The folders with the records of some experiments, or of all."""
        if experiments is None or (experiments and self.plan.config.redraw_from):
            return [self.stored]
        return [self.in_run(f"evaluations/{key}") for key in self.plan.evaluations_of(experiments)]

    def results(self, entry: dict[str, Any] | None = None) -> dict[str, Any]:
        """The arguments of `Results` for one table, figure or claim, or for the whole run."""
        fits = {
            name: [self.in_stored(f"topics/{key}.json") for key in keys]
            for name, keys in self._summarised_fits.items()
        }
        datasets = self.plan.corpora if entry is None else entry.get("datasets", ())
        topics = fits if entry is None else entry.get("topics", ())
        published = self.config["published"]
        return {
            "folders": self.folders(None if entry is None else experiments_of(entry)),
            "dataset_files": {name: self.in_stored(f"datasets/{name}.json") for name in datasets},
            "topic_files": {name: fits[name][0] for name in topics},
            "later_chain_files": {name: fits[name][1:] for name in topics},
            "names": self._names,
            "published_file": published and str(locate(published)),
        }

    def result_files(self, entry: dict[str, Any] | None = None) -> list[str]:
        """The files behind `results`. A run of format 1 has no evidence."""
        results = self.results(entry)
        files = [RECORD_FILES[name] for name in JOINED_RECORDS]
        if self.plan.config.redraw_from:
            files = [file for file in files if Path(self.stored, file).is_file()]
        return [
            *(_within(folder, file) for folder in results["folders"] for file in files),
            *results["dataset_files"].values(),
            *results["topic_files"].values(),
            *(file for chains in results["later_chain_files"].values() for file in chains),
            *filter(None, [results["published_file"]]),
        ]

    def target_files(self, name: str) -> list[str]:
        """An experiment's scores, and the tables and figures called `name` or `name-...`."""

        def called(outputs: dict[str, Any]) -> list[str]:
            return [output for output in outputs if f"{output}-".startswith(f"{name}-")]

        folders = self.folders([name]) if name in self.config["experiments"] else []
        return [
            *(_within(folder, "scores.csv") for folder in folders),
            *(self.in_run(f"tables/{table}.csv") for table in called(self.plan.tables)),
            *(self.in_run(f"figures/{figure}.png") for figure in called(self.plan.figures)),
        ]

    @cached_property
    def _summarised_fits(self) -> dict[str, list[str]]:
        return self.plan.summarised_fits()

    @cached_property
    def _names(self) -> dict[str, Any]:
        return {
            section: {
                name: {key: item[key] for key in ("title", "standing", "note") if key in item}
                for name, item in self.config[section].items()
            }
            for section in ("datasets", "features")
        }

    def _fitting_jobs(self) -> dict[str, Any]:
        plan, config = self.plan, self.config
        sources = Sources(str(locate(config["sources"])), config["downloads"], config["mirror"])
        jobs: dict[str, Any] = {}
        for name, dataset in plan.corpora.items():
            loading, options = dataset.loading, dataset.loading["options"]
            if "communities" in options:
                located = {"communities": str(locate(options["communities"]))}
                loading = loading | {"options": options | located}
            source = LOADERS[loading["loader"]].source if "loader" in loading else None
            if source:
                jobs[f"download/{source}"] = DownloadJob(source, sources)
            files = fingerprints(loading)
            jobs[f"corpus/{name}"] = CorpusJob(
                name, loading, config["seed"], source, files, sources
            )
        jobs |= {f"topics/{key}": job for key, job in plan.topics.items()}
        return jobs | {f"evaluate/{key}": job for key, job in plan.evaluations.items()}


def _within(folder: str, path: str) -> str:
    """A run in the current folder gets no leading "./", which Snakemake warns of for every file."""
    return str(Path(folder, path))
