"""Putting a run's findings, verdicts, tables and figures on one page that needs no other file."""

from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import yaml

from topic_kernels.analysis.claims import judge
from topic_kernels.analysis.results import Results
from topic_kernels.analysis.selection import Names
from topic_kernels.analysis.surfaces import mean_surface, tick
from topic_kernels.model.names import kernel_colour, kernel_title
from topic_kernels.report.page.advice import advice
from topic_kernels.report.page.findings import as_markdown, findings, small_print
from topic_kernels.report.page.prose import Prose
from topic_kernels.report.page.render import embedded_csv, embedded_picture, write_page
from topic_kernels.report.page.verdicts import Exhibit, called, linked, links_to, verdicts
from topic_kernels.report.stored import read_provenance
from topic_kernels.report.tables.sheet import Column, Sheet
from topic_kernels.study.schema.claims import Claim
from topic_kernels.study.schema.figures import FigureEntry
from topic_kernels.study.schema.report import Section
from topic_kernels.study.schema.study import Config
from topic_kernels.study.schema.tables import RankingTable, TableEntry
from topic_kernels.utils.files import read_json, write_text

_STAGES = {"corpus": "Reading data", "topics": "Fitting topics", "evaluate": "Classifying"}


def origins(record: dict[str, Any]) -> dict[str, Any]:
    machine = record["machine"]
    versions = [f"{name} {version}" for name, version in record["versions"].items() if version]
    return {
        "facts": {
            "Commit": _commits(record),
            "Machine": f"{machine['processor']}, {machine['cores']} cores, {machine['system']}",
            "Master seed": record["seeds"]["master"],
            "Versions": ", ".join(versions),
        },
        "costs": _costs(record["jobs"]),
        "hashes": {
            f"{dataset}/{file}": digest
            for dataset, files in record["data"].items()
            for file, digest in files.items()
        },
        "seeds": {name: seed for name, seed in record["seeds"].items() if name != "master"},
        "config": yaml.dump(
            record["config"],
            Dumper=getattr(yaml, "CSafeDumper", yaml.SafeDumper),
            sort_keys=False,
            allow_unicode=True,
            default_flow_style=None,
        ),
    }


def _commits(record: dict[str, Any]) -> str:
    """The run's commit, and that of each experiment that a reference has kept from another."""
    kept: dict[str, list[str]] = {}
    for name, made in record.get("experiments", {}).items():
        if made["commit"] != record["commit"]:
            kept.setdefault(made["commit"], []).append(name)
    others = [f"{commit} for {', '.join(names)}" for commit, names in kept.items()]
    return "; ".join([record["commit"] or "Not run from a git checkout", *others])


def _costs(jobs: list[dict[str, Any]]) -> Sheet | None:
    if not jobs:
        return None
    table = pd.DataFrame(jobs)
    stages = [(_STAGES.get(name, name), rows) for name, rows in table.groupby("stage", sort=False)]
    rows = [
        [name, f"{len(part):,}", *map(_duration, part["seconds"].agg(["sum", "max"])), _peak(part)]
        for name, part in [*stages, ("All", table)]
    ]
    columns = [Column(name) for name in ("Jobs", "Time", "Longest job", "Peak memory")]
    note = "Time is the sum of the jobs' wall times. Jobs that ran side by side took less in all. "
    note += "The memory is that of the whole run at the time."
    return Sheet.of(["Stage"], columns, rows, note)


def _peak(jobs: pd.DataFrame) -> str:
    return "" if jobs["memory_mb"].isna().all() else f"{jobs['memory_mb'].max():,.0f} MB"


def _duration(seconds: float) -> str:
    return f"{seconds:.0f} s" if seconds < 120 else f"{seconds / 60:.1f} min"


def searches(experiments: dict[str, str], results: Results) -> list[dict[str, Any]]:
    """Each run's surfaces, kernel by kernel. `experiments` gives a few words on each one's grid."""
    names, found = Names(results), []
    for experiment, grid in experiments.items():
        rows = results.surfaces[results.surfaces["experiment"] == experiment]
        for _, run in rows.groupby(["dataset", "features", "variant"], sort=False):
            first = run.iloc[0]
            words = [names(key, first[key]) for key in ("dataset", "features", "variant")]
            kernels = [_surface(one, results) for _, one in run.groupby("kernel", sort=False)]
            found.append({"title": ", ".join(filter(None, [*words, grid])), "kernels": kernels})
    return found


def _surface(rows: pd.DataFrame, results: Results) -> dict[str, Any]:
    """At each split's largest training size."""
    largest = rows["train_size"] == rows.groupby("split")["train_size"].transform("max")
    one_search = replace(results)
    one_search.surfaces = rows[largest].assign(train_size=0)
    surface, kernel = mean_surface(one_search, {}), rows["kernel"].iloc[0]
    axis, ticks = surface.ticks()
    percent = np.round(100 * surface.scores, 2).tolist()
    return {
        "title": kernel_title(kernel),
        "colour": kernel_colour(kernel),
        "xTicks": [tick(place) for place in np.log2(surface.C)],
        "yTitle": axis,
        "yTicks": ticks,
        "scores": [[None if np.isnan(score) else score for score in row] for row in percent],
    }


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
