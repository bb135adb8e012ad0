"""Typesetting the article. Typst reads its text as data, so none of it is taken for markup."""

import json
import shutil
from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import typst

from topic_kernels.analysis.results import Results
from topic_kernels.errors import InputError
from topic_kernels.report.page.build import Contents, Exhibit
from topic_kernels.report.prose import Prose, Said
from topic_kernels.report.stored import read_provenance
from topic_kernels.report.tables.sheet import small_print
from topic_kernels.study.schema.report import MENTION, Formula, Paragraph
from topic_kernels.study.schema.study import Config
from topic_kernels.utils.files import atomic, write_json

TEMPLATE = Path(__file__).with_name("manuscript.typ")
# Typst draws a box for a character that no font has, unless it is asked for an archival PDF.
_PROBE = "#set document(date: datetime.today()); #sys.inputs.all"
Pieces = list[tuple[str, str]]


def write_manuscript(
    config: Config, contents: Contents, results: Results, sources: str | None, path: Path
) -> None:
    """`sources` is the bibliography's file. What needs a missing experiment is left out."""
    article = config.article
    assert article is not None
    shown = {one.id: one for one in contents.exhibits if one.id in article.shown}
    prose = Prose(config, results, shown)

    def paragraph(given: Paragraph | Formula) -> Pieces:
        if isinstance(given, Formula):
            return [("formula", given.formula)]
        return _pieces(prose.say(given))

    sections = [
        {
            "title": section.title,
            "paragraphs": list(filter(None, map(paragraph, section.paragraphs))),
            "exhibits": [_exhibit(shown[name], contents) for name in section.show if name in shown],
        }
        for section in article.sections
    ]
    bibliography = {f"sources{Path(sources).suffix}": Path(sources)} if sources else {}
    text = {
        "title": article.title,
        "author": article.author,
        "notice": config.notice,
        "summary": paragraph(article.summary),
        "findings": [[_pieces([one.title]), _pieces(one.text)] for one in prose.findings()],
        "small_print": paragraph(config.report.findings_note),
        "sections": [one for one in sections if one["paragraphs"] or one["exhibits"]],
        "seed": read_provenance(Path(contents.stored, "provenance.json"))["seeds"]["master"],
        "bibliography": next(iter(bibliography), None),
    }
    references = "".join(file.read_text(encoding="utf-8") for file in bibliography.values())
    _check_fonts(json.dumps(text, ensure_ascii=False) + references)
    files = {
        f"{one.id}.pdf": Path(contents.run, "figures", f"{one.name}.pdf")
        for one in shown.values()
        if one.kind == "figure"
    }
    _typeset(text, files | bibliography, path)


def _check_fonts(text: str) -> None:
    unusual = " ".join(sorted(letter for letter in set(text) if not letter.isascii()))
    try:
        typst.compile(_PROBE.encode(), sys_inputs={"all": unusual}, pdf_standards=["a-2b"])
    except typst.TypstError as problem:
        raise InputError(
            f"The article has a character that no installed font has ({problem}). Install a font "
            "for its script, such as Noto Serif, or take it out of the config's text."
        ) from None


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


def _exhibit(one: Exhibit, contents: Contents) -> dict[str, Any]:
    shown = {"id": one.id, "title": one.title, "caption": one.entry.caption}
    if one.kind == "figure":
        return shown
    sheet = contents.sheet(one.name)
    layout = asdict(sheet) | {"groups": sheet.groups(), "characters": sheet.characters}
    return shown | {"caption": small_print(one.entry.caption, sheet), "sheet": layout}


def _pieces(said: list[Said]) -> Pieces:
    """The texts, mentions and objections of some statements, each with its kind."""
    pieces = []
    for text, objection in said:
        for number, piece in enumerate(MENTION.split(f"{text} ")):
            pieces.append(("mention" if number % 2 else "text", piece))
        if objection:
            pieces.append(("objection", f"{objection} "))
    return pieces
