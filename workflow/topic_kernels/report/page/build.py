"""Putting a run's verdicts, tables and figures on one page that needs no other file."""

import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from topic_kernels.files import read_json
from topic_kernels.report.claims import ALPHA, VERDICTS, judge
from topic_kernels.report.page.origins import origins
from topic_kernels.report.page.prose import Prose
from topic_kernels.report.page.render import embedded_csv, embedded_picture, write_page
from topic_kernels.report.page.searches import searches
from topic_kernels.report.page.verdicts import verdicts_by_work
from topic_kernels.report.results import Results
from topic_kernels.report.stored import read_provenance
from topic_kernels.report.tables.sheet import Sheet

Entries = dict[str, dict[str, Any]]
Output = tuple[str, str]  # "table" or "figure", and its name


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
    record = read_provenance(Path(contents.stored, "provenance.json"))
    prose, judgements = Prose(config, results), judge(contents.claims, results)
    tally = Counter(one.verdict for one in judgements)
    used = {*results.scores["dataset"], *results.dataset_files}
    write_page(
        path,
        "report.html",
        title=config["title"],
        notice=config["notice"],
        introduction=prose.fill(config["report"]["introduction"]),
        tally={verdict: tally[verdict] for verdict in VERDICTS},
        leanings=Counter(
            one.deciding.leaning for one in judgements if one.verdict == "inconclusive"
        ),
        works=verdicts_by_work(judgements),
        alpha=ALPHA,
        sections=_sections(config["report"]["sections"], contents, results, prose),
        data_notes=[
            {"title": results.dataset_title(name), "text": entry["note"]}
            for name, entry in config["datasets"].items()
            if entry["note"] and name in used
        ],
        deviations=prose.passages(config["report"]["deviations"]),
        origins=origins(record),
        claims_csv=embedded_csv(Path(contents.run, "claims.csv")),
        scores_csv=embedded_csv(Path(contents.stored, "scores.csv")),
    )


def arrange(sections: list[dict[str, Any]], outputs: list[Output]) -> list[list[Output]]:
    """Each section's outputs, and last of all those that no section claims."""
    listed = {name for section in sections for name in section.get("show", ())}
    left, arranged = list(outputs), []
    for section in sections:
        own: list[Output] = []
        for name in section.get("show", ()):
            own += [one for one in left if one[1] == name]
            own += [one for one in left if one[1].startswith(f"{name}-") and one[1] not in listed]
            left = [one for one in left if one not in own]
        arranged.append(own)
    return [*arranged, left]


def _sections(
    given: list[dict[str, Any]], contents: Contents, results: Results, prose: Prose
) -> list[dict[str, Any]]:
    outputs = [("table", name) for name in contents.tables]
    outputs += [("figure", name) for name in contents.figures]
    rest: dict[str, Any] = {"title": "More results"}
    if not given:
        rest = {"title": "Results", "surfaces": dict.fromkeys(results.scores["experiment"], "")}
    sections = [
        {
            "title": section["title"],
            "text": prose.fill(section.get("text", "")),
            "remarks": prose.passages(section.get("remarks", [])),
            "outputs": [_output(kind, name, contents) for kind, name in own],
            "searches": searches(section.get("surfaces", {}), results),
        }
        for section, own in zip([*given, rest], arrange(given, outputs), strict=True)
    ]
    return [one for one in sections if one["outputs"] or one["searches"] or one["remarks"]]


def _output(kind: str, name: str, contents: Contents) -> dict[str, Any]:
    entry = (contents.tables if kind == "table" else contents.figures)[name]
    title = entry.get("title", name)
    numbered = re.fullmatch(r"((?:Table|Figure)s? \w+(?: and \w+)?)\. (.+)", title, re.DOTALL)
    number, title = numbered.groups() if numbered else ("", title)
    shown = {"kind": kind, "name": name, "number": number, "title": title}
    shown["caption"] = entry.get("caption", "")
    if kind == "figure":
        return shown | {"picture": embedded_picture(Path(contents.run, "figures", f"{name}.png"))}
    sheet = Sheet.from_json(read_json(Path(contents.run, "cache", "tables", f"{name}.json")))
    return shown | {
        "sheet": sheet,
        "csv": embedded_csv(Path(contents.run, "tables", f"{name}.csv")),
    }
