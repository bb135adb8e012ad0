"""Typesetting the article. Typst reads its text as data, so none of it is taken for markup."""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import typst

from topic_kernels.errors import InputError
from topic_kernels.files import atomic, write_json
from topic_kernels.report.article.tables import own_tables
from topic_kernels.report.page.build import Contents
from topic_kernels.report.page.findings import findings, small_print
from topic_kernels.report.page.prose import Prose
from topic_kernels.report.results import Results
from topic_kernels.report.stored import read_provenance
from topic_kernels.report.tables import markup
from topic_kernels.report.tables.sheet import Sheet
from topic_kernels.study.schema.article import EXHIBITS, MENTION, Formula
from topic_kernels.study.schema.study import Config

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
        "caption": markup.small_print(caption, sheet),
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
