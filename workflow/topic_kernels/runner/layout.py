"""Which files each job of a plan reads, and what it is told. The rules ask this module."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from topic_kernels import plugins
from topic_kernels.analysis.results import Results
from topic_kernels.data.fingerprints import fingerprints
from topic_kernels.data.loaders import LOADERS
from topic_kernels.model.recipe import Recipe
from topic_kernels.report.page.build import Contents
from topic_kernels.study.config import locate
from topic_kernels.study.folder import JOINED_RECORDS, RECORD_FILES, VERDICT_FILES
from topic_kernels.study.jobs import CorpusJob, DownloadJob, Sources, digest
from topic_kernels.study.plan import Plan
from topic_kernels.study.runs import EvaluationJob
from topic_kernels.study.schema.base import Output
from topic_kernels.topics.catalog import MODELS
from topic_kernels.utils.source import PACKAGE, code_digest, files_digest

_RULES = {"download", "corpus", "topics", "evaluate", "scores", "provenance"}
_RULES |= {"table", "figure", "claims", "reproduced", "page", "manuscript", "all", "default"}


@dataclass(frozen=True)
class Layout:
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
    def jobs(self) -> dict[str, tuple[Any, ...]]:
        """The arguments of every job's stage, by "stage/key", which is also the name of its log."""
        plan, whole = self.plan, self.results()
        config = plan.config.model_copy(update={"mirror": None})  # it changes no result
        jobs: dict[str, tuple[Any, ...]] = {}
        if not config.redraw_from:
            jobs = {name: (job,) for name, job in self._fitting_jobs().items()}
            jobs["provenance"] = config, whole, list(jobs)
            jobs["scores"] = (self.folders(list(config.experiments)),)
        for stage, entries in (("table", plan.tables), ("figure", plan.figures)):
            jobs |= {f"{stage}/{n}": (n, one, self.results(one)) for n, one in entries.items()}
        jobs["claims"] = plan.claims, whole
        jobs["reproduced"] = (whole,)
        made = plan.tables, plan.figures, plan.claims, plan.left_out
        judged = replace(whole, verdicts_folder=self.run)
        jobs["page"] = config, Contents(self.run, self.stored, *made), judged
        if config.article:
            jobs["manuscript"] = *jobs["page"], self.bibliography
        return jobs

    def digest(self, name: str) -> str:
        """Changes when the job must run again, because its record or its code has changed."""
        job, files = self.jobs[name][0], []
        if name == "page":
            files = sorted(map(str, (PACKAGE / "report/page/templates").iterdir()))
        elif name == "manuscript":
            files = [str(PACKAGE / "report/manuscript.typ")]
        elif isinstance(job, EvaluationJob):
            files = self._plugin_files(job.recipes())
        return digest([self.jobs[name], code_digest(*self.modules(name)), files_digest(files)])

    def arguments(self, name: str) -> tuple[Any, ...]:
        """What the job's stage is given. An evaluation also learns of the code behind each arm."""
        job = self.jobs[name][0]
        if not isinstance(job, EvaluationJob):
            return self.jobs[name]
        library = code_digest(*self.modules(name))
        return job, [library + files_digest(self._plugin_files([one])) for one in job.recipes()]

    def modules(self, name: str) -> list[str]:
        """The job's stage, and the loader or the topic models that it imports by name."""
        stage, job = name.partition("/")[0], self.jobs[name][0]
        modules = [f"topic_kernels.runner.stages.{stage}"]
        if stage == "corpus" and "loader" in job.loading:
            modules.append(LOADERS[job.loading["loader"]].module)
        if stage in ("topics", "evaluate"):
            specs = [job.spec] if stage == "topics" else job.specs.values()
            modules += [MODELS[model][0] for spec in specs for model in spec.models]
        return modules

    def corpus_inputs(self, corpus: str) -> list[str]:
        source = self.jobs[f"corpus/{corpus}"][0].source
        return [self.in_run(f"sources/{source}.json")] if source else []

    def topic_inputs(self, key: str) -> list[str]:
        return [self.in_run(f"cache/corpora/{self.plan.topics[key].corpus}.npz")]

    def evaluation_inputs(self, key: str) -> list[str]:
        job = self.plan.evaluations[key]
        return [
            self.in_run(f"cache/corpora/{job.corpus}.npz"),
            *(self.in_run(f"cache/topics/{fit}.npz") for fit in job.fits()),
            *(self.in_run(f"evaluations/{lender}/scores.csv") for lender in job.lenders()),
        ]

    def folders(
        self, experiments: list[str] | None = None, readings: Sequence[str] = ()
    ) -> list[str]:
        """The folders with the records of some experiments under some readings, or of all."""
        if experiments is None or (experiments and self.plan.config.redraw_from):
            return [self.stored]
        keys = self.plan.evaluations_of(experiments) + self.plan.rereadings_of(
            experiments, readings
        )
        return [self.in_run(f"evaluations/{key}") for key in dict.fromkeys(keys)]

    def results(self, entry: Output | None = None) -> Results:
        """What one table or figure is made from, or the whole run's report."""
        fits, published = self._summarised_fits, self.plan.config.published
        return Results(
            self.folders(entry.experiments, entry.readings) if entry else self.folders(),
            {
                name: self.in_stored(f"datasets/{name}.json")
                for name in (entry.datasets if entry else self.plan.corpora)
            },
            {
                name: [self.in_stored(f"topics/{key}.json") for key in fits[name]]
                for name in (entry.topics if entry else fits)
            },
            self._names,
            published and str(locate(published)),
            self.plan.config.specification,
            self.run if entry and entry.claims else None,
        )

    def result_files(self, entry: Output | None = None) -> list[str]:
        """The files behind `results`. A run of format 1 has no evidence."""
        results = self.results(entry)
        files = [RECORD_FILES[name] for name in JOINED_RECORDS]
        if self.plan.config.redraw_from:
            files = [file for file in files if Path(self.stored, file).is_file()]
        return [
            *(_within(folder, file) for folder in results.folders for file in files),
            *results.dataset_files.values(),
            *(file for chains in results.topic_files.values() for file in chains),
            *filter(None, [results.published_file]),
            *(self.in_run(file) for file in VERDICT_FILES if results.verdicts_folder),
        ]

    @property
    def bibliography(self) -> str | None:
        article = self.plan.config.article
        return str(locate(article.bibliography)) if article and article.bibliography else None

    def manuscript_inputs(self) -> list[str]:
        """The verdicts, the article's tables and figures, and what its numbers come from."""
        plan, article = self.plan, self.plan.config.article
        shown = article.shown if article else []
        files = [f"cache/tables/{name}.json" for name in plan.tables if f"table-{name}" in shown]
        files += [f"figures/{name}.pdf" for name in plan.figures if f"figure-{name}" in shown]
        return [
            *map(self.in_run, [*VERDICT_FILES, *files]),
            self.in_stored("provenance.json"),
            *self.result_files(),
            *filter(None, [self.bibliography]),
        ]

    def targets(self) -> list[str]:
        """The experiments, tables and figures whose names are free for a rule."""
        experiments = {run.experiment for run in self.plan.config.runs}
        return sorted({*experiments, *self.plan.tables, *self.plan.figures} - _RULES)

    def target_files(self, name: str) -> list[str]:
        """An experiment's scores, and the tables and figures called `name` or `name-...`."""

        def called(outputs: dict[str, Any]) -> list[str]:
            return [output for output in outputs if f"{output}-".startswith(f"{name}-")]

        folders = self.folders([name]) if name in self.plan.config.experiments else []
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
        shown = {"__all__": {"title", "standing"}}
        return self.plan.config.model_dump(include={"datasets": shown, "features": shown})

    def _plugin_files(self, recipes: list[Recipe]) -> list[str]:
        """The user's own code behind these kernels, classifiers and features."""
        used = {one.kernel for recipe in recipes for one in recipe.inputs}
        used |= {recipe.classifier.name for recipe in recipes}
        used |= {spec.kind for recipe in recipes for spec in recipe.specs.values()}
        own = map(plugins.register, self.plan.config.plugins)
        return [file for plugin in own if plugin.name in used for file in plugin.files]

    def _fitting_jobs(self) -> dict[str, Any]:
        plan, config = self.plan, self.plan.config
        sources = Sources(str(locate(config.sources)), config.downloads, config.mirror)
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
            jobs[f"corpus/{name}"] = CorpusJob(name, loading, config.seed, source, files, sources)
        jobs |= {f"topics/{key}": job for key, job in plan.topics.items()}
        return jobs | {f"evaluate/{key}": job for key, job in plan.evaluations.items()}


def _within(folder: str, path: str) -> str:
    """A run in the current folder gets no leading "./", which Snakemake warns of for every file."""
    return str(Path(folder, path))
