"""Putting a run's findings, verdicts, tables and figures on one page that needs no other file."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from topic_kernels.files import read_json, write_text
from topic_kernels.report.claims import judge
from topic_kernels.report.page.advice import advice
from topic_kernels.report.page.findings import as_markdown, findings, small_print
from topic_kernels.report.page.links import Exhibit, called, linked, links_to
from topic_kernels.report.page.origins import origins
from topic_kernels.report.page.prose import Prose
from topic_kernels.report.page.render import embedded_csv, embedded_picture, write_page
from topic_kernels.report.page.searches import searches
from topic_kernels.report.page.verdicts import verdicts
from topic_kernels.report.results import Results
from topic_kernels.report.stored import read_provenance
from topic_kernels.report.tables.sheet import Sheet
from topic_kernels.study.schema.claims import Claim
from topic_kernels.study.schema.figures import FigureEntry
from topic_kernels.study.schema.report import Section
from topic_kernels.study.schema.study import Config
from topic_kernels.study.schema.tables import RankingTable, TableEntry


@dataclass(frozen=True)
class Contents:
    """What a run has made. `run` holds its tables and figures, and `stored` its scores.

    `left_out` are sentences on what a stored run could not give.
    """

    run: str
    stored: str
    tables: dict[str, TableEntry]
    figures: dict[str, FigureEntry]
    claims: dict[str, Claim]
    left_out: list[str]

    @property
    def exhibits(self) -> list[Exhibit]:
        tables = [Exhibit.of("table", *item) for item in self.tables.items()]
        return tables + [Exhibit.of("figure", *item) for item in self.figures.items()]

    def sheet(self, table: str) -> Sheet:
        return Sheet.from_json(read_json(Path(self.run, "cache", "tables", f"{table}.json")))


def write_report(config: Config, contents: Contents, results: Results, path: str | Path) -> None:
    """Write the page to `path`, and its findings, if it has any, to findings.md beside it."""
    report, prose, outputs = config.report, Prose(config, results), contents.exhibits
    found = findings(prose)
    note = small_print(found, prose)
    opening = [one for one in called([report.findings_figure], outputs) if one.kind == "figure"]
    rest = [one for one in outputs if not (found and one in opening)]
    sections = _sections(report.sections, rest, prose)
    used = {*results.scores["dataset"], *results.dataset_files}
    board = contents.tables.get(report.recommend)
    write_page(
        path,
        "report.html",
        title=config.title,
        notice=config.notice,
        left_out=contents.left_out,
        works=report.works,
        introduction=prose.fill(report.introduction),
        advice=advice(board, results, report.train) if isinstance(board, RankingTable) else None,
        findings=found,
        findings_note=note,
        opening=opening,
        verdicts=verdicts(judge(contents.claims, results), report.evidence, outputs, results),
        has_evidence=results.has_evidence,
        terms=prose.passages(report.terms),
        sections=[section for section in sections if not section["appendix"]],
        appendix=[section for section in sections if section["appendix"]],
        data_notes=[
            {"title": results.dataset_title(name), "text": entry.note}
            for name, entry in config.datasets.items()
            if entry.note and name in used
        ],
        deviations=prose.passages(report.deviations),
        origins=origins(read_provenance(Path(contents.stored, "provenance.json"))),
        claims_csv=embedded_csv(Path(contents.run, "claims.csv")),
        readings_csv=embedded_csv(Path(contents.run, "readings.csv")),
        has_readings=results.readings["claim"].duplicated().any(),
        scores_csv=embedded_csv(Path(contents.stored, "scores.csv")),
        linked=partial(linked, outputs=outputs),
        links_to=lambda names: links_to(called(names, outputs)),
        files_of=partial(_files, contents=contents),
    )
    if found:
        write_text(Path(path).with_name("findings.md"), as_markdown(found, note))


def arrange(sections: list[Section], outputs: list[Exhibit]) -> list[list[Exhibit]]:
    """Each section's outputs, and last of all those that no section claims."""
    listed = {name for section in sections for name in section.show}
    left, arranged = list(outputs), []
    for section in sections:
        own: list[Exhibit] = []
        for name in section.show:
            own += [one for one in left if one.name == name]
            own += [o for o in left if o.name.startswith(f"{name}-") and o.name not in listed]
            left = [one for one in left if one not in own]
        arranged.append(own)
    return [*arranged, left]


def _sections(given: list[Section], outputs: list[Exhibit], prose: Prose) -> list[dict[str, Any]]:
    rest = Section(title="More results")
    if not given:
        searched = dict.fromkeys(prose.results.scores["experiment"], "")
        rest = Section(title="Results", surfaces=searched)
    arranged = zip([*given, rest], arrange(given, outputs), strict=True)
    sections = [
        {
            "id": f"section-{number}",
            "title": section.title,
            "appendix": section.appendix,
            "text": prose.fill(section.text),
            "remarks": prose.passages(section.remarks),
            "outputs": own,
            "fold": section.fold,
            "searches": searches(section.surfaces, prose.results),
        }
        for number, (section, own) in enumerate(arranged, start=1)
    ]
    return [one for one in sections if one["outputs"] or one["searches"] or one["remarks"]]


def _files(output: Exhibit, contents: Contents) -> dict[str, Any]:
    if output.kind == "figure":
        return {"picture": embedded_picture(Path(contents.run, "figures", f"{output.name}.png"))}
    csv = embedded_csv(Path(contents.run, "tables", f"{output.name}.csv"))
    return {"sheet": contents.sheet(output.name), "csv": csv}
