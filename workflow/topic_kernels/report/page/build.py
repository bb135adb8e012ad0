"""Putting a run's findings, verdicts, tables and figures on one page that needs no other file."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from string import ascii_uppercase
from typing import Any, NamedTuple

import pandas as pd
import yaml
from markupsafe import Markup, escape
from pydantic import TypeAdapter

from topic_kernels.analysis.results import Results
from topic_kernels.analysis.selection import Names, at_largest_size
from topic_kernels.analysis.surfaces import Surface, surface_of
from topic_kernels.report.page.advice import advice
from topic_kernels.report.page.render import embedded_csv, embedded_picture, write_page
from topic_kernels.report.page.verdicts import shown_claims
from topic_kernels.report.prose import Prose, Said, as_markdown
from topic_kernels.report.stored import read_provenance
from topic_kernels.report.tables.sheet import Sheet
from topic_kernels.study.records import JobCost, Provenance
from topic_kernels.study.schema.base import Output
from topic_kernels.study.schema.claims import Claim
from topic_kernels.study.schema.figures import FigureEntry
from topic_kernels.study.schema.report import MENTION, ArticleSection, Formula, Paragraph, Section
from topic_kernels.study.schema.study import Config
from topic_kernels.study.schema.tables import RankingTable, TableEntry
from topic_kernels.utils.files import read_json, write_text

_STAGES = {"corpus": "Reading data", "topics": "Fitting topics", "evaluate": "Classifying"}


def origins(record: Provenance) -> dict[str, Any]:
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


def _commits(record: Provenance) -> str:
    """The run's commit, and that of each experiment that a reference has kept from another."""
    kept: dict[str | None, list[str]] = {}
    for name, made in record.get("experiments", {}).items():
        if made["commit"] != record["commit"]:
            kept.setdefault(made["commit"], []).append(name)
        if earlier := made.get("earlier"):
            kept.setdefault(earlier["commit"], []).append(f"{name} ({', '.join(earlier['for'])})")
    others = [f"{commit} for {', '.join(names)}" for commit, names in kept.items()]
    return "; ".join([record["commit"] or "Not run from a git checkout", *others])


def _costs(jobs: list[JobCost]) -> Sheet | None:
    if not jobs:
        return None
    table = pd.DataFrame(jobs)
    stages = [(_STAGES.get(name, name), rows) for name, rows in table.groupby("stage", sort=False)]
    rows = [
        [name, f"{len(part):,}", *map(_duration, part["seconds"].agg(["sum", "max"])), _peak(part)]
        for name, part in [*stages, ("All", table)]
    ]
    note = "Time is the sum of the jobs' wall times. Jobs that ran side by side took less in all. "
    note += "The memory is that of the whole run at the time."
    return Sheet.of(["Stage"], ["Jobs", "Time", "Longest job", "Peak memory"], rows, note)


def _peak(jobs: pd.DataFrame) -> str:
    return "" if jobs["memory_mb"].isna().all() else f"{jobs['memory_mb'].max():,.0f} MB"


def _duration(seconds: float) -> str:
    return f"{seconds:.0f} s" if seconds < 120 else f"{seconds / 60:.1f} min"


def searches(experiments: dict[str, str], results: Results) -> dict[str, dict[str, Surface]]:
    """Each run's surfaces, by kernel. `experiments` gives a few words on each one's grid."""
    names, found = Names(results), {}
    for experiment, grid in experiments.items():
        rows = results.surfaces[results.surfaces["experiment"] == experiment]
        for _, run in rows.groupby(["dataset", "features", "variant"], sort=False):
            words = [names(key, run[key].iloc[0]) for key in ("dataset", "features", "variant")]
            found[", ".join(filter(None, [*words, grid]))] = {
                names("kernel", kernel): surface_of(at_largest_size(own))
                for kernel, own in run.groupby("kernel", sort=False)
            }
    return found


_NUMBERED = re.compile(r"((?:Table|Figure)s? \w+(?: and \w+)?)\. (.+)", re.DOTALL)
_CITATION = re.compile(r" @(?!table-|figure-)\w+")
_MENTIONS = re.compile(r"((?:Table|Figure) \d+[a-z]?\b|“[^”]+”|(?<!\w)@\w+(?:-\w+)*)")


@dataclass(frozen=True)
class Exhibit:
    """A table or a figure on the page. "Table 1. Scores" is split into number and title."""

    kind: str
    name: str
    number: str
    title: str
    entry: Output

    @classmethod
    def of(cls, kind: str, name: str, entry: Output) -> "Exhibit":
        numbered = _NUMBERED.fullmatch(entry.title)
        number, title = numbered.groups() if numbered else ("", entry.title)
        return cls(kind, name, number, title, entry)

    @property
    def id(self) -> str:
        return f"{self.kind}-{self.name}"

    @property
    def mention(self) -> str:
        """How prose refers to it: by its number, or else by its title in curly quotes."""
        return self.number or f"“{self.title}”"

    @property
    def link(self) -> Markup:
        return Markup('<a href="#{}">{}</a>').format(self.id, self.mention)


def linked(text: str, outputs: list[Exhibit]) -> Markup:
    """Plain text as HTML, in which each mention of one of the outputs is a link to it."""
    links = {name: one.link for one in outputs for name in (one.mention, f"@{one.id}")}
    return Markup().join(links.get(piece) or escape(piece) for piece in _MENTIONS.split(text))


def links_to(names: list[str], outputs: list[Exhibit]) -> Markup:
    """Links to those of these outputs that the run has, as in "Table 1, Table 2 and Figure 3"."""
    links = [output.link for name in names for output in outputs if output.name == name]
    return Markup(" and ").join(filter(None, [Markup(", ").join(links[:-1]), *links[-1:]]))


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
        stored = read_json(Path(self.run, "cache", "tables", f"{table}.json"))
        return TypeAdapter(Sheet).validate_python(stored)


class Part(NamedTuple):
    """A section as the page shows it. A paragraph that is a string is a formula."""

    title: str
    paragraphs: list[list[Said] | str]
    outputs: list[Exhibit]
    fold: Collection[str] = ()
    remarks: Sequence[tuple[str, list[Said]]] = ()
    searches: dict[str, dict[str, Surface]] | None = None
    appendix: bool = False


def write_report(config: Config, contents: Contents, results: Results, path: str | Path) -> None:
    """Write the page to `path`, and its findings, if it has any, to findings.md beside it."""
    report, article = config.report, config.article
    told = [section for section in article.sections if section.in_report] if article else []
    first = [f"figure-{report.findings_figure}"] if report.findings else []
    in_story = [*first, *(name for section in told for name in section.show)]
    outputs = _lettered(contents.exhibits, in_story)
    prose = Prose(config, results, [one.id for one in outputs])
    findings, note = prose.findings(), prose.say(report.findings_note)
    rest = [one for one in outputs if one.id not in in_story]
    parts = [*_story(told, outputs, first, prose), *_sections(report.sections, rest, prose)]
    used = {*results.scores["dataset"], *results.dataset_files}
    board = contents.tables.get(report.recommend)
    write_page(
        path,
        "report.html",
        title=config.title,
        notice=config.notice,
        left_out=contents.left_out,
        works=report.works,
        introduction=prose.say(report.introduction),
        advice=advice(board, results, report.train) if isinstance(board, RankingTable) else None,
        findings=findings,
        findings_note=note,
        opening=[one for one in outputs if one.id in first],
        has_story=bool(told),
        claims=shown_claims(contents.claims, results),
        evidence=report.evidence,
        has_evidence=results.has_evidence,
        terms=prose.passages(report.terms),
        parts=[one for one in parts if one.paragraphs or one.outputs or one.searches],
        data_notes=[
            (results.dataset_title(name), [Said(entry.note)])
            for name, entry in config.datasets.items()
            if entry.note and name in used
        ],
        deviations=prose.passages(report.deviations),
        origins=origins(read_provenance(Path(contents.stored, "provenance.json"))),
        verdict_files=[embedded_csv(Path(contents.run, n)) for n in ("claims.csv", "readings.csv")],
        scores_csv=embedded_csv(Path(contents.stored, "scores.csv")),
        linked=partial(linked, outputs=outputs),
        mentioned=lambda said: MENTION.findall(" ".join(one.text for one in said)),
        links_to=partial(links_to, outputs=outputs),
        files_of=partial(_files, contents=contents),
    )
    if findings:
        write_text(Path(path).with_name("findings.md"), as_markdown(findings, note))


def _lettered(outputs: list[Exhibit], in_story: list[str]) -> list[Exhibit]:
    """The story's own tables and figures get letters, since the works' own have the numbers."""
    by_id = {one.id: one for one in outputs}
    letters = {kind: iter(ascii_uppercase) for kind in ("table", "figure")}
    for one in (by_id[name] for name in dict.fromkeys(in_story) if name in by_id):
        if not one.number and (letter := next(letters[one.kind], "")):
            by_id[one.id] = replace(one, number=f"{one.kind.capitalize()} {letter}")
    return list(by_id.values())


def _story(
    told: list[ArticleSection], outputs: list[Exhibit], but: list[str], prose: Prose
) -> Iterator[Part]:
    """The article's own words. The page has no list of references, so citations are left out."""

    def paragraph(given: Paragraph | Formula) -> list[Said] | str:
        if isinstance(given, Formula):
            return given.text or given.formula
        return [one._replace(text=_CITATION.sub("", one.text)) for one in prose.say(given)]

    by_id = {one.id: one for one in outputs if one.id not in but}
    for section in told:
        paragraphs = list(filter(None, map(paragraph, section.paragraphs)))
        yield Part(section.title, paragraphs, [by_id[n] for n in section.show if n in by_id])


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


def _sections(given: list[Section], outputs: list[Exhibit], prose: Prose) -> Iterator[Part]:
    rest = Section(title="More results")
    if not given:
        searched = dict.fromkeys(prose.results.scores["experiment"], "")
        rest = Section(title="Results", surfaces=searched)
    for section, own in zip([*given, rest], arrange(given, outputs), strict=True):
        said = prose.say(section.text)
        if own or section.remarks or section.surfaces:
            yield Part(
                section.title,
                [said] if said else [],
                own,
                section.fold,
                prose.passages(section.remarks),
                searches(section.surfaces, prose.results),
                section.appendix,
            )


def _files(output: Exhibit, contents: Contents) -> dict[str, Any]:
    if output.kind == "figure":
        return {"picture": embedded_picture(Path(contents.run, "figures", f"{output.name}.png"))}
    csv = embedded_csv(Path(contents.run, "tables", f"{output.name}.csv"))
    return {"sheet": contents.sheet(output.name), "csv": csv}
