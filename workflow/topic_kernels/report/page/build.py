"""Putting a run's findings, verdicts, tables and figures on one page that needs no other file."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from topic_kernels.errors import InputError
from topic_kernels.files import read_json, write_text
from topic_kernels.report.claims import judge
from topic_kernels.report.page.advice import advice
from topic_kernels.report.page.findings import as_markdown, findings, small_print
from topic_kernels.report.page.links import Output, called, linked, links_to
from topic_kernels.report.page.origins import origins
from topic_kernels.report.page.prose import Prose
from topic_kernels.report.page.render import embedded_csv, embedded_picture, write_page
from topic_kernels.report.page.searches import searches
from topic_kernels.report.page.verdicts import verdicts
from topic_kernels.report.results import Results
from topic_kernels.report.stored import read_provenance
from topic_kernels.report.tables.sheet import Sheet

Entries = dict[str, dict[str, Any]]


@dataclass(frozen=True)
class Contents:
    """What a run has made. `run` holds its tables and figures, and `stored` its scores."""

    run: str
    stored: str
    tables: Entries
    figures: Entries
    claims: Entries


def write_report(
    config: dict[str, Any], contents: Contents, results: Results, path: str | Path
) -> None:
    """Write the page to `path`, and its findings, if it has any, to findings.md beside it."""
    report, prose = config["report"], Prose(config, results)
    outputs = [Output.of("table", *item) for item in contents.tables.items()]
    outputs += [Output.of("figure", *item) for item in contents.figures.items()]
    found = findings(prose)
    note = small_print(found, prose)
    opening = [one for one in called([report["findings_figure"]], outputs) if one.kind == "figure"]
    rest = [one for one in outputs if not (found and one in opening)]
    sections = _sections(report["sections"], rest, prose)
    used = {*results.scores["dataset"], *results.dataset_files}
    write_page(
        path,
        "report.html",
        title=config["title"],
        notice=config["notice"],
        left_out=config.get("left_out", []),
        works=report["works"],
        introduction=prose.fill(report["introduction"]),
        advice=_advice(report["recommend"], contents.tables, results),
        findings=found,
        findings_note=note,
        opening=opening,
        verdicts=verdicts(judge(contents.claims, results), report["evidence"], outputs),
        has_evidence=results.has_evidence,
        terms=prose.passages(report["terms"]),
        sections=[section for section in sections if not section["appendix"]],
        appendix=[section for section in sections if section["appendix"]],
        data_notes=[
            {"title": results.dataset_title(name), "text": entry["note"]}
            for name, entry in config["datasets"].items()
            if entry["note"] and name in used
        ],
        deviations=prose.passages(report["deviations"]),
        origins=origins(read_provenance(Path(contents.stored, "provenance.json"))),
        claims_csv=embedded_csv(Path(contents.run, "claims.csv")),
        scores_csv=embedded_csv(Path(contents.stored, "scores.csv")),
        linked=partial(linked, outputs=outputs),
        links_to=lambda names: links_to(called(names, outputs)),
        files_of=partial(_files, run=contents.run),
    )
    if found:
        write_text(Path(path).with_name("findings.md"), as_markdown(found, note))


def arrange(sections: list[dict[str, Any]], outputs: list[Output]) -> list[list[Output]]:
    """Each section's outputs, and last of all those that no section claims."""
    listed = {name for section in sections for name in section.get("show", ())}
    left, arranged = list(outputs), []
    for section in sections:
        own: list[Output] = []
        for name in section.get("show", ()):
            own += [one for one in left if one.name == name]
            own += [o for o in left if o.name.startswith(f"{name}-") and o.name not in listed]
            left = [one for one in left if one not in own]
        arranged.append(own)
    return [*arranged, left]


def _sections(
    given: list[dict[str, Any]], outputs: list[Output], prose: Prose
) -> list[dict[str, Any]]:
    rest: dict[str, Any] = {"title": "More results"}
    if not given:
        searched = dict.fromkeys(prose.results.scores["experiment"], "")
        rest = {"title": "Results", "surfaces": searched}
    arranged = zip([*given, rest], arrange(given, outputs), strict=True)
    sections = [
        {
            "id": f"section-{number}",
            "title": section["title"],
            "appendix": section.get("appendix", False),
            "text": prose.fill(section.get("text", "")),
            "remarks": prose.passages(section.get("remarks", [])),
            "outputs": own,
            "searches": searches(section.get("surfaces", {}), prose.results),
        }
        for number, (section, own) in enumerate(arranged, start=1)
    ]
    return [one for one in sections if one["outputs"] or one["searches"] or one["remarks"]]


def _advice(name: str, tables: Entries, results: Results) -> dict[str, str] | None:
    if not name:
        return None
    if tables.get(name, {}).get("kind") != "leaderboard":
        raise InputError(
            f"In the config at report.recommend: this run has no leaderboard called {name!r}. "
            "Name a table of the kind `leaderboard`."
        )
    return advice(tables[name], results)


def _files(output: Output, run: str) -> dict[str, Any]:
    if output.kind == "figure":
        return {"picture": embedded_picture(Path(run, "figures", f"{output.name}.png"))}
    sheet = Sheet.from_json(read_json(Path(run, "cache", "tables", f"{output.name}.json")))
    return {"sheet": sheet, "csv": embedded_csv(Path(run, "tables", f"{output.name}.csv"))}
