"""Where a run keeps its files, and what each of its jobs is told and reads. The rules ask here."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from topic_kernels import plugins
from topic_kernels.analysis.results import Results
from topic_kernels.data.download import Sources
from topic_kernels.data.loaders import LOADERS
from topic_kernels.data.own_files import fingerprints
from topic_kernels.features.base import FeatureSpec
from topic_kernels.model.recipe import Recipe
from topic_kernels.report.page.build import Contents
from topic_kernels.report.stored import NEED_PREDICTIONS
from topic_kernels.study.config import locate
from topic_kernels.study.jobs import EvaluationJob, digest
from topic_kernels.study.plan import Plan
from topic_kernels.study.records import JOINED_RECORDS, RECORD_FILES
from topic_kernels.study.schema.base import Output
from topic_kernels.study.schema.figures import FigureEntry
from topic_kernels.study.schema.study import Config, Dataset
from topic_kernels.study.schema.tables import TableEntry
from topic_kernels.topics.catalog import MODELS
from topic_kernels.utils.source import PACKAGE, Code, code_of, files_digest, library_files

VERDICTS = ("claims", "comparisons", "readings")  # the rule `claims` writes NAME.csv for each
# The rule `reproduced` writes NAME.csv for each of these functions from `Results` to a data frame.
REPRODUCTIONS = {
    "reproduced": "topic_kernels.analysis.reproduction:reproduction",
    "diagnoses": "topic_kernels.analysis.reproduction:diagnoses",
    "consistency": "topic_kernels.analysis.reproduction:consistency",
}

# Every file of a run, by its kind. A job's key, or an entry's name, goes in the braces.
PATHS = {
    "log": "logs/{}.log",
    "benchmark": "benchmarks/{}.tsv",
    "receipt": "sources/{}.json",
    "corpus": "cache/corpora/{}.npz",
    "corpus_summary": "datasets/{}.json",
    "fit": "cache/topics/{}.npz",
    "fit_summary": "topics/{}.json",
    "evaluation": "evaluations/{}",
    "kept_fits": "cache/fits/{}",
    "unaccepted": "cache/unaccepted",
    "provenance": "provenance.json",
    "csv": "{}.csv",
    "table": "tables/{}.{}",
    "sheet": "cache/tables/{}.json",
    "figure": "figures/{}.{}",
    "page": "report.html",
    "findings": "findings.md",
    "manuscript": "manuscript.pdf",
}

_FITTING, _REPORTING = "topic_kernels.runner.fitting", "topic_kernels.runner.reporting"
_OWN_FILES = "topic_kernels.data.own_files"
# A stage imports these, but they count only for a job that names them among its `modules`: each
# way of reading data serves only some data sets, and the other modules change no result.
_ONLY_IF_NAMED = (
    *sorted({loader.module for loader in LOADERS.values()}),
    *(_OWN_FILES, "topic_kernels.data.download", "topic_kernels.runner.workers"),
)

Inputs = dict[str, list[str]]


@dataclass(frozen=True)
class Job:
    """One job of a run.

    Attributes:
        function: its stage, as `module:function`.
        settings: that function's arguments by name, after the files to read and to write.
        inputs: the files that its rule declares, by the names under which the stage reads them.
        modules: the code that it imports by name, such as a loader or a topic model.
        files: any others whose edits must rerun it, such as the templates that it fills.
    """

    function: str
    settings: dict[str, object]
    inputs: Inputs = field(default_factory=dict)
    modules: Sequence[str] = ()
    files: Sequence[str | Path] = ()

    @property
    def code(self) -> Code:
        """All of the library's code that can change its result."""
        # The corpus's own job covers the readers, and a job on that corpus reruns when it does.
        upstream = ("topic_kernels.readers",) if "corpus" in self.inputs else ()
        return code_of(self.function, frozenset(self.modules), (*_ONLY_IF_NAMED, *upstream))

    @property
    def digest(self) -> str:
        """Changes when the job must run again, because its settings or its code have changed."""
        is_shown = self.function.startswith(_REPORTING)  # in the order of the config's entries
        return digest([self.settings, self.code.digest, files_digest(self.files)], ordered=is_shown)


class ReportJob(NamedTuple):
    """What the page and the article are both made from."""

    config: Config
    contents: Contents
    results: Results


@dataclass(frozen=True)
class Layout:
    plan: Plan

    @property
    def run(self) -> str:
        return str(Path(self.plan.config.results))

    @property
    def stored(self) -> str:
        """The folder that tables and figures are drawn from."""
        return self.plan.config.redraw_from or self.run

    def path(self, kind: str, *names: str) -> str:
        """The run's file of a kind in `PATHS`."""
        return str(Path(self.run, PATHS[kind].format(*names)))

    def stored_path(self, kind: str, *names: str) -> str:
        return str(Path(self.stored, PATHS[kind].format(*names)))

    @cached_property
    def jobs(self) -> dict[str, Job]:
        """Every job by its name, which is "stage/key", or "stage" where there is only one."""
        fitting = {} if self.plan.config.redraw_from else dict(self._fitting_jobs())
        return fitting | dict(self._reporting_jobs(fitting))

    def _fitting_jobs(self) -> Iterator[tuple[str, Job]]:
        plan = self.plan
        for name, dataset in plan.corpora.items():
            yield from self._reading_jobs(name, dataset)
        for key, chain in plan.topics.items():
            corpus = {"corpus": [self.path("corpus", chain.corpus)]}
            models = _models([chain.spec])
            yield f"topics/{key}", Job(f"{_FITTING}:topics", {"job": chain}, corpus, models)
        for key, evaluation in plan.evaluations.items():
            yield f"evaluate/{key}", self._scoring_job(evaluation)
        folders = self.folders(list(plan.config.experiments))
        yield "scores", Job(f"{_FITTING}:scores", {}, records_in(folders, JOINED_RECORDS))

    def _reading_jobs(self, name: str, dataset: Dataset) -> Iterator[tuple[str, Job]]:
        config, loading = self.plan.config, dataset.loading
        if "communities" in (options := loading["options"]):
            loading["options"] = options | {"communities": str(locate(options["communities"]))}
        loader, sources, inputs = LOADERS.get(dataset.loader or ""), None, {}
        if loader and loader.source:
            sources = Sources.of(
                loader.source, locate(config.sources), config.downloads, config.mirror
            )
            inputs["receipt"] = [self.path("receipt", loader.source)]
            yield f"download/{loader.source}", Job(f"{_FITTING}:download", {"sources": sources})
        settings = {"name": name, "loading": loading, "seed": config.seed, "sources": sources}
        settings["hashes"] = fingerprints(loading)
        reader = loader.module if loader else _OWN_FILES
        yield f"corpus/{name}", Job(f"{_FITTING}:corpus", settings, inputs, [reader])

    def _scoring_job(self, evaluation: EvaluationJob) -> Job:
        inputs = {
            "corpus": [self.path("corpus", evaluation.corpus)],
            "fits": [self.path("fit", key) for key in evaluation.fits()],
            "summaries": [self.path("fit_summary", key) for key in evaluation.fits()],
        }
        lenders = [self.path("evaluation", key) for key in evaluation.lenders()]
        inputs |= records_in(lenders, RECORD_FILES)
        job = Job(f"{_FITTING}:evaluate", {}, inputs, _models(evaluation.specs.values()))
        code = [job.code.digest + self._plugin_digest(one) for one in evaluation.recipes()]
        kept = self.path("kept_fits", evaluation.key)
        return replace(job, settings={"job": evaluation, "code": code, "kept": kept})

    def _plugin_digest(self, recipe: Recipe) -> str:
        """Of the user's own code behind a method's kernels, classifier and features."""
        used = {recipe.classifier.name, *(one.kernel for one in recipe.inputs)}
        used |= {spec.kind for spec in recipe.specs.values()}
        own = map(plugins.register, self.plan.config.plugins)
        return files_digest(file for plugin in own if plugin.name in used for file in plugin.files)

    def _reporting_jobs(self, fitting: Iterable[str]) -> Iterator[tuple[str, Job]]:
        plan, whole, report = self.plan, self.results(), self.report_job()
        for name, table in plan.tables.items():
            yield f"table/{name}", self._output_job("table", table, name=name)
        for name, figure in plan.figures.items():
            yield f"figure/{name}", self._output_job("figure", figure)
        yield "claims", self._job("claims", whole, entries=plan.claims)
        comparing = self._job("reproduced", whole, functions=REPRODUCTIONS)
        modules = [function.partition(":")[0] for function in REPRODUCTIONS.values()]
        yield "reproduced", replace(comparing, modules=modules)

        if not plan.config.redraw_from:
            timed = [one for one in fitting if one.startswith(("corpus/", "topics/", "evaluate/"))]
            record = self._job("provenance", whole, config=report.config, timed=timed)
            record.inputs["benchmarks"] = [self.path("benchmark", name) for name in timed]
            own = [file for one in plan.config.plugins for file in plugins.register(one).files]
            yield "provenance", replace(record, files=[*library_files(), *own])

        page = self._document_job("page", report, plan.tables, plan.figures, "png")
        page.inputs["tables"] = [self.path("table", name, "csv") for name in plan.tables]
        yield "page", replace(page, files=_templates(without=[".typ"]))
        if article := plan.config.article:
            tables = [name for name in plan.tables if f"table-{name}" in article.shown]
            figures = [name for name in plan.figures if f"figure-{name}" in article.shown]
            typeset = self._document_job("manuscript", report, tables, figures, "pdf")
            sources = article.bibliography
            typeset.inputs["bibliography"] = [str(locate(sources))] if sources else []
            yield "manuscript", replace(typeset, files=_templates([".html", ".css", ".js"]))

    def _job(self, stage: str, results: Results, **settings: object) -> Job:
        return Job(f"{_REPORTING}:{stage}", {"results": results, **settings}, self._inputs(results))

    def _output_job(self, stage: str, entry: TableEntry | FigureEntry, **settings: object) -> Job:
        results = self.results(entry)
        job = self._job(stage, results, entry=entry, **settings)
        if entry.kind in NEED_PREDICTIONS:
            job.inputs.update(records_in(results.folders, ["predictions"]))
        return job

    def _document_job(
        self,
        stage: str,
        report: ReportJob,
        tables: Iterable[str],
        figures: Iterable[str],
        kind: str,
    ) -> Job:
        job = self._job(stage, **report._asdict())
        job.inputs.update(
            provenance=[self.stored_path("provenance")],
            reproductions=[self.path("csv", name) for name in REPRODUCTIONS],
            sheets=[self.path("sheet", name) for name in tables],
            figures=[self.path("figure", name, kind) for name in figures],
        )
        return job

    def report_job(self) -> ReportJob:
        plan = self.plan
        made = plan.tables, plan.figures, plan.claims, plan.left_out
        return ReportJob(
            plan.config.model_copy(update={"mirror": None}),  # it changes no result
            Contents(self.run, self.stored, *made),
            replace(self.results(), verdicts_folder=self.run),
        )

    def folders(
        self, experiments: list[str] | None = None, readings: Sequence[str] = ()
    ) -> list[str]:
        """The folders with the records of some experiments under some readings, or of all."""
        if experiments is None or (experiments and self.plan.config.redraw_from):
            return [self.stored]
        keys = self.plan.evaluations_of(experiments, readings)
        return [self.path("evaluation", key) for key in keys]

    def results(self, entry: Output | None = None) -> Results:
        """What one table or figure is made from, or the whole run's report."""
        fits, published = self.plan.summarised_fits(), self.plan.config.published
        shown = {"__all__": {"title", "standing"}}
        return Results(
            self.folders(entry.experiments, entry.readings) if entry else self.folders(),
            {
                name: self.stored_path("corpus_summary", name)
                for name in (entry.datasets if entry else self.plan.corpora)
            },
            {
                name: [self.stored_path("fit_summary", key) for key in fits[name]]
                for name in (entry.topics if entry else fits)
            },
            self.plan.config.model_dump(include={"datasets": shown, "features": shown}),
            published and str(locate(published)),
            self.plan.config.specification,
            self.run if entry and entry.claims else None,
        )

    def _inputs(self, results: Results) -> Inputs:
        """The files behind some results."""
        records = JOINED_RECORDS
        if self.plan.config.redraw_from:  # a run of format 1 has no evidence
            records = [one for one in records if Path(self.stored, RECORD_FILES[one]).is_file()]
        verdicts = VERDICTS if results.verdicts_folder else ()
        return {
            **records_in(results.folders, records),
            "datasets": list(results.dataset_files.values()),
            "chains": [file for chains in results.topic_files.values() for file in chains],
            "published": [results.published_file] if results.published_file else [],
            **{name: [self.path("csv", name)] for name in verdicts},
        }

    def targets(self) -> dict[str, list[str]]:
        """The files that the name of each experiment, table and figure stands for."""
        experiments = {run.experiment for run in self.plan.config.runs}
        names = sorted({*experiments, *self.plan.tables, *self.plan.figures})
        return {name: self._target_files(name) for name in names}

    def _target_files(self, name: str) -> list[str]:
        """An experiment's scores, and the tables and figures called `name` or `name-...`."""

        def called(outputs: Iterable[str]) -> list[str]:
            return [output for output in outputs if f"{output}-".startswith(f"{name}-")]

        folders = self.folders([name]) if name in self.plan.config.experiments else []
        return [
            *records_in(folders, ["scores"])["scores"],
            *(self.path("table", table, "csv") for table in called(self.plan.tables)),
            *(self.path("figure", figure, "png") for figure in called(self.plan.figures)),
        ]


def records_in(folders: Sequence[str], names: Iterable[str]) -> Inputs:
    """The files of these tidy tables in each folder, by the table's name."""
    return {name: [str(Path(one, RECORD_FILES[name])) for one in folders] for name in names}


def _models(specs: Iterable[FeatureSpec]) -> list[str]:
    return [MODELS[model][0] for spec in specs for model in spec.models]


def _templates(without: Sequence[str]) -> list[Path]:
    """The report's files that are not code, and have none of these endings."""
    files = sorted((PACKAGE / "report").rglob("*.*"))
    return [file for file in files if file.suffix not in (".py", ".pyc", *without)]
