"""The stages that lead from scores to verdicts, tables, figures, the report and the article.

They take the same three arguments as those of `fitting`. Their settings are defined in `layout`.
"""

from dataclasses import replace
from pathlib import Path
from pkgutil import resolve_name

from topic_kernels.analysis.results import Results
from topic_kernels.analysis.robustness import write_verdicts
from topic_kernels.report.figures.draw import draw_figure
from topic_kernels.report.manuscript import write_manuscript
from topic_kernels.report.page.build import Contents, write_report
from topic_kernels.report.tables.write import write_table
from topic_kernels.runner.layout import (
    ClaimsJob,
    FigureJob,
    ProvenanceJob,
    ReportJob,
    ReproductionsJob,
    TableJob,
)
from topic_kernels.runner.provenance import provenance as provenance_of
from topic_kernels.runner.workers import Files
from topic_kernels.utils.files import write_json
from topic_kernels.utils.spreadsheet import write_csv


def provenance(job: ProvenanceJob, read: Files, write: Files) -> None:
    benchmarks = zip(job.timed, read.each("benchmarks"), strict=True)
    record = provenance_of(job.config, _results(job.results, read), benchmarks)
    write_json(write["provenance"], record)


def claims(job: ClaimsJob, read: Files, write: Files) -> None:
    write_verdicts(job.claims, _results(job.results, read), write["claims"].parent)


def reproduced(job: ReproductionsJob, read: Files, write: Files) -> None:
    results = _results(job.results, read)
    for name, function in job.functions.items():
        write_csv(write[name], resolve_name(function)(results))


def table(job: TableJob, read: Files, write: Files) -> None:
    write_table(job.name, job.entry, _results(job.results, read), write["csv"].parents[1])


def figure(job: FigureJob, read: Files, write: Files) -> None:
    draw_figure(job.entry, _results(job.results, read), [write["pdf"], write["png"]])


def page(job: ReportJob, read: Files, write: Files) -> None:
    write_report(job.config, _contents(job, read), _results(job.results, read), write["page"])
    for findings in write.each("findings"):
        Path(findings).touch()  # it stays empty if the run has none of their experiments


def manuscript(job: ReportJob, read: Files, write: Files) -> None:
    contents, results = _contents(job, read), _results(job.results, read)
    bibliography = next(iter(read.each("bibliography")), None)
    write_manuscript(job.config, contents, results, bibliography, write["manuscript"])


def _results(planned: Results, read: Files) -> Results:
    """The same results, at the paths that the rule has given for `layout.inputs_of(planned)`."""
    chains = iter(read.each("chains"))
    return replace(
        planned,
        folders=[str(Path(path).parent) for path in read.each("scores")],
        dataset_files=dict(zip(planned.dataset_files, read.each("datasets"), strict=True)),
        topic_files={key: [next(chains) for _ in own] for key, own in planned.topic_files.items()},
        published_file=planned.published_file and str(read["published"]),
        verdicts_folder=planned.verdicts_folder and str(read["claims"].parent),
    )


def _contents(job: ReportJob, read: Files) -> Contents:
    run, stored = read["claims"].parent, read["provenance"].parent
    return replace(job.contents, run=str(run), stored=str(stored))
