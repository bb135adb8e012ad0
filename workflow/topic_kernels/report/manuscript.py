"""Typesetting the article. Typst reads its text as data, so none of it is taken for markup."""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import typst

from topic_kernels.analysis import convergence
from topic_kernels.analysis.claims import judge
from topic_kernels.analysis.results import Results
from topic_kernels.analysis.robustness import in_words
from topic_kernels.errors import InputError
from topic_kernels.report.page.build import Contents
from topic_kernels.report.page.findings import findings, small_print
from topic_kernels.report.page.prose import Prose
from topic_kernels.report.page.verdicts import claim_in_words
from topic_kernels.report.stored import read_provenance
from topic_kernels.report.tables.sheet import Cell, Column, Sheet
from topic_kernels.report.tables.sheet import small_print as table_notes
from topic_kernels.study.readings import Specification
from topic_kernels.study.schema.report import EXHIBITS, MENTION, Formula
from topic_kernels.study.schema.study import Config
from topic_kernels.utils.files import atomic, write_json


def own_tables(contents: Contents, results: Results) -> dict[str, tuple[str, Sheet]]:
    """By name, the title and the sheet of each that has any row."""
    tables = {
        "choices": ("What the works leave open", _choices(results.specification)),
        "claims": ("The claims, and their verdicts", _claims(contents, results)),
    }
    return {name: (title, sheet) for name, (title, sheet) in tables.items() if sheet.rows}


def _choices(specification: Specification) -> Sheet:
    rows = []
    for choice in specification.choices.values():
        written, *others = (option.title or name for name, option in choice.options.items())
        rows.append([choice.title[0].upper() + choice.title[1:], written, "; ".join(others)])
    columns = [Column(name, numeric=False) for name in ("As written", "Other options")]
    return Sheet.of(["Choice"], columns, rows)


def _claims(contents: Contents, results: Results) -> Sheet:
    rows: list[list[str | Cell]] = []
    main = {name: claim for name, claim in contents.claims.items() if claim.family == "main"}
    judgements = judge(main, results)
    for one in judgements:
        deciding, row = claim_in_words(one, results)["deciding"], results.claims.loc[one.claim]
        across = in_words(row, results.specification) if int(row["readings"]) > 1 else ""
        rows.append(
            [
                one.entry.statement + f" ({one.data} data)" * (one.data != "real"),
                *(deciding["effect"], deciding["interval"]),
                Cell(one.verdict, strong=one.verdict != "inconclusive"),
                across.removeprefix("is "),
            ]
        )
    columns = [Column("Effect"), Column("95% interval")]
    columns += [Column(name, numeric=False) for name in ("As written", "Across the readings")]
    notes = [
        "The effect is that of the comparison that decides the claim, and accuracies are on all "
        "held-out documents. Verdicts allow for the number of claims and intervals do not, so an "
        "interval can exclude zero beside an inconclusive verdict.",
        convergence.NOTE * any(not one.deciding.converged for one in judgements),
    ]
    return Sheet.of(["Claim"], columns, rows, *notes)


TEMPLATE = Path(__file__).with_name("manuscript.typ")


def write_manuscript(
    config: Config, contents: Contents, results: Results, sources: str | None, path: Path
) -> None:
    """`sources` is the bibliography's file. What needs a missing experiment is left out."""
    article, prose = config.article, Prose(config, results)
    assert article is not None
    exhibits = _exhibits(article.shown, contents, results)
    found = findings(prose)
    bibliography = {f"sources{Path(sources).suffix}": Path(sources)} if sources else {}
    sections = [
        {
            "title": section.title,
            "paragraphs": [
                pieces for one in section.paragraphs if (pieces := _pieces(one, prose, exhibits))
            ],
            "exhibits": [exhibits[name] for name in section.show if name in exhibits],
        }
        for section in article.sections
    ]
    text = {
        "title": article.title,
        "author": article.author,
        "notice": config.notice,
        "summary": _pieces(article.summary, prose, exhibits),
        "findings": [[one.question, one.answer, one.text] for one in found],
        "small_print": small_print(found, prose),
        "sections": [one for one in sections if one["paragraphs"] or one["exhibits"]],
        "seed": read_provenance(Path(contents.stored, "provenance.json"))["seeds"]["master"],
        "bibliography": next(iter(bibliography), None),
    }
    figures = [name for name in contents.figures if f"figure-{name}" in exhibits]
    files = {f"figure-{name}.pdf": Path(contents.run, "figures", f"{name}.pdf") for name in figures}
    _typeset(text, files | bibliography, path)


def _typeset(text: dict[str, Any], files: dict[str, Path], path: Path) -> None:
    """Typst reads only from one folder, so all that it needs is gathered there first."""
    with TemporaryDirectory() as folder, atomic(path) as partial:
        write_json(Path(folder, "text.json"), text)
        for name, file in (files | {TEMPLATE.name: TEMPLATE}).items():
            shutil.copyfile(file, Path(folder, name))
        try:
            typst.compile(Path(folder, TEMPLATE.name), partial)
        except typst.TypstError as problem:
            raise InputError(
                f"The article cannot be typeset: {problem}. Check the formulas, the @mentions and "
                "the bibliography of the config's `article`."
            ) from None


def _exhibits(shown: list[str], contents: Contents, results: Results) -> dict[str, dict[str, Any]]:
    """Those of the shown tables and figures that the run has, by the name that mentions them."""
    made = {
        f"table-{name}": _table(title, "", sheet)
        for name, (title, sheet) in own_tables(contents, results).items()
    }
    for one in contents.exhibits:
        if one.id in shown and one.kind == "table":
            made[one.id] = _table(one.title, one.entry.caption, contents.sheet(one.name))
        elif one.id in shown:
            made[one.id] = {"title": one.title, "caption": one.entry.caption}
    return {name: made[name] | {"id": name} for name in shown if name in made}


def _table(title: str, caption: str, sheet: Sheet) -> dict[str, Any]:
    return {
        "title": title,
        "caption": table_notes(caption, sheet),
        "sheet": sheet.as_json() | {"groups": sheet.groups(), "characters": sheet.characters},
    }


def _pieces(
    paragraph: str | Formula, prose: Prose, exhibits: dict[str, Any]
) -> list[tuple[str, str]]:
    """The paragraph's texts and mentions, each with its kind, or none if the run lacks a part."""
    if isinstance(paragraph, Formula):
        return [("formula", paragraph.formula)]
    pieces = []
    for number, piece in enumerate(MENTION.split(paragraph)):
        if number % 2:
            if piece.startswith(EXHIBITS) and piece not in exhibits:
                return []
            pieces.append(("mention", piece))
        elif filled := prose.fill(piece):
            pieces.append(("text", filled))
        elif piece:
            return []
    return pieces
