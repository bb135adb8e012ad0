"""The stages that lead from scores to verdicts, tables, figures, the report and the article.

They are called as those of `fitting` are.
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
from topic_kernels.runner.provenance import provenance as provenance_of
from topic_kernels.runner.workers import Files
from topic_kernels.study.schema.claims import Claim
from topic_kernels.study.schema.figures import FigureEntry
from topic_kernels.study.schema.study import Config
from topic_kernels.study.schema.tables import TableEntry
from topic_kernels.utils.files import write_json
from topic_kernels.utils.spreadsheet import write_csv


def provenance(
    read: Files, write: Files, results: Results, config: Config, timed: list[str]
) -> None:
    """`timed` names the job behind each of the benchmarks."""
    benchmarks = zip(timed, read.each("benchmarks"), strict=True)
    write_json(write["provenance"], provenance_of(config, _results(results, read), benchmarks))


def claims(read: Files, write: Files, results: Results, entries: dict[str, Claim]) -> None:
    write_verdicts(entries, _results(results, read), write["claims"].parent)


def reproduced(read: Files, write: Files, results: Results, functions: dict[str, str]) -> None:
    results = _results(results, read)
    for name, function in functions.items():
        write_csv(write[name], resolve_name(function)(results))


def table(read: Files, write: Files, results: Results, name: str, entry: TableEntry) -> None:
    write_table(name, entry, _results(results, read), write["csv"].parents[1])


def figure(read: Files, write: Files, results: Results, entry: FigureEntry) -> None:
    draw_figure(entry, _results(results, read), [write["pdf"], write["png"]])


def page(read: Files, write: Files, results: Results, config: Config, contents: Contents) -> None:
    write_report(config, _contents(contents, read), _results(results, read), write["page"])
    for findings in write.each("findings"):
        Path(findings).touch()  # it stays empty if the run has none of their experiments


def manuscript(
    read: Files, write: Files, results: Results, config: Config, contents: Contents
) -> None:
    contents, results = _contents(contents, read), _results(results, read)
    bibliography = next(iter(read.each("bibliography")), None)
    write_manuscript(config, contents, results, bibliography, write["manuscript"])


def _results(planned: Results, read: Files) -> Results:
    """The same results, at the paths that the rule has been given for their files."""
    chains = iter(read.each("chains"))
    return replace(
        planned,
        folders=[str(Path(path).parent) for path in read.each("scores")],
        dataset_files=dict(zip(planned.dataset_files, read.each("datasets"), strict=True)),
        topic_files={key: [next(chains) for _ in own] for key, own in planned.topic_files.items()},
        published_file=planned.published_file and str(read["published"]),
        verdicts_folder=planned.verdicts_folder and str(read["claims"].parent),
    )


def _contents(planned: Contents, read: Files) -> Contents:
    run, stored = read["claims"].parent, read["provenance"].parent
    return replace(planned, run=str(run), stored=str(stored))
