"""A table as readers see it, before any markup, beside its numbers."""

import re
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple, Self

import pandas as pd
from rich.cells import cell_len

from topic_kernels.analysis.selection import Names


@dataclass(frozen=True)
class Cell:
    text: str
    published: str = ""
    strong: bool = False


@dataclass(frozen=True)
class Column:
    """Neighbours with the same `group` share a heading above their own."""

    name: str
    group: str = ""
    numeric: bool = True


@dataclass(frozen=True)
class Sheet:
    """Plain text in rows. The first `labels` columns name a row."""

    columns: list[Column]
    rows: list[list[Cell]]
    labels: int
    notes: list[str] = field(default_factory=list)

    @classmethod
    def of(
        cls,
        labels: Sequence[str],
        columns: Sequence[str | Column],
        rows: Sequence[Sequence[str | Cell]],
        *notes: str,
    ) -> Self:
        return cls(
            [Column(name, numeric=False) for name in labels]
            + [Column(column) if isinstance(column, str) else column for column in columns],
            [[Cell(cell) if isinstance(cell, str) else cell for cell in row] for row in rows],
            len(labels),
            [note for note in notes if note],
        )

    @property
    def has_published(self) -> bool:
        return any(cell.published for row in self.rows for cell in row)

    @property
    def characters(self) -> int:
        """The least width in characters, with text wrapped, numbers whole and columns apart."""
        widths = []
        for number, column in enumerate(self.columns):
            cells = [row[number] for row in self.rows]
            pieces = [text for cell in cells for text in (cell.text, cell.published)]
            if not column.numeric:
                pieces = " ".join(pieces).split()
            widths.append(2 + max(map(len, [*pieces, *column.name.split()]), default=0))
        return sum(widths)

    def blocks(self) -> Iterator[list[list[Cell]]]:
        """Runs of rows with one first label, if there are several labels; or else all the rows."""
        for _, rows in groupby(self.rows, lambda row: row[0] if self.labels > 1 else None):
            yield list(rows)

    def groups(self) -> list[tuple[str, int]]:
        """The upper headings, each with the number of columns that it spans. There may be none."""
        runs = groupby(column.group for column in self.columns)
        spans = [(name, len(list(run))) for name, run in runs]
        return spans if any(name for name, _ in spans) else []


class Table(NamedTuple):
    """`data` is tidy, in the scores' own units, and becomes the CSV file."""

    data: pd.DataFrame
    sheet: Sheet


def grouped(
    rows: pd.DataFrame, axes: Sequence[str], names: Names
) -> Iterator[tuple[tuple[str, ...], pd.DataFrame]]:
    """Rows by their headings along `axes`: in the entry's order of labels, then as they come."""
    if not axes:
        yield (), rows
        return
    axis = axes[0]
    values = [*names.labels.get(axis, {}), *rows[axis].unique()]
    headings = rows[axis].map({value: names(axis, value) for value in values})
    for heading in dict.fromkeys(names(axis, value) for value in values):
        if (chosen := headings == heading).any():
            for rest, part in grouped(rows[chosen], axes[1:], names):
                yield (heading, *rest), part


# A sheet as Markdown and as LaTeX. Whatever a cell holds stays text.

PUBLISHED_NOTE = "Published figures are in brackets."
_LATEX = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "]": "{]}"}
    | {"*": "{*}", "±": r"$\pm$", "−": "$-$", "×": r"$\times$", "²": r"\textsuperscript{2}"}
    | {"σ": r"$\sigma$", "α": r"$\alpha$", "γ": r"$\gamma$", "β": r"$\beta$", "†": r"\dag{}"}
)


def markdown(title: str, caption: str, sheet: Sheet) -> str:
    """Aligned, so that it reads as well in a terminal."""
    # Markdown has one row of headings. A heading that all values share goes in the title instead.
    groups = {column.group for column in sheet.columns[sheet.labels :]}
    shared = groups.pop() if len(groups) == 1 else ""
    heads = [
        markdown_text(f"{one.group}: {one.name}" if one.group and not shared else one.name)
        for one in sheet.columns
    ]
    rows = [row for block in sheet.blocks() for row in _without_repeats(block, sheet)]
    columns = [
        _markdown_column(head, [row[number] for row in rows], column.numeric)
        for number, (head, column) in enumerate(zip(heads, sheet.columns, strict=True))
    ]
    grid = "\n".join(f"| {' | '.join(line)} |" for line in zip(*columns, strict=True))
    below = textwrap.fill(markdown_text(small_print(caption, sheet)), 100, break_on_hyphens=False)
    above = f"**{markdown_text(title)}**  {markdown_text(shared)}".strip()
    return "\n\n".join([above, grid, below]).strip() + "\n"


def latex(name: str, title: str, caption: str, sheet: Sheet, own_caption: str = "") -> str:
    """A float that needs booktabs and graphicx. `own_caption` is LaTeX, and is used as it is."""
    title = re.sub(r"^Table \w+\. ", "", title).rstrip(".")  # LaTeX gives its own number
    lines = [
        r"% Needs \usepackage{booktabs,graphicx}",
        r"\begin{table}",
        r"\centering",
        rf"\caption{{{own_caption or _latex_text(f'{title}. {small_print(caption, sheet)}')}}}",
        rf"\label{{tab:{name}}}",
        r"\smallskip",
        r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
        tabular(sheet).rstrip() + "}",
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"


def tabular(sheet: Sheet) -> str:
    """The table alone, for a float of your own. It needs booktabs."""
    alignment = "".join("r" if column.numeric else "l" for column in sheet.columns)
    lines = [
        rf"\begin{{tabular}}{{{alignment}}}",
        r"\toprule",
        *_latex_groups(sheet),
        _latex_row([Cell(column.name) for column in sheet.columns], alignment),
    ]
    for block in sheet.blocks():
        lines.append(r"\midrule")
        lines += [_latex_row(row, alignment) for row in _without_repeats(block, sheet)]
    return "\n".join([*lines, r"\bottomrule", r"\end{tabular}", ""])


def small_print(caption: str, sheet: Sheet) -> str:
    """The caption with the sheet's notes, where published figures are in brackets."""
    return " ".join(filter(None, [caption, *sheet.notes, PUBLISHED_NOTE * sheet.has_published]))


def _without_repeats(block: list[list[Cell]], sheet: Sheet) -> list[list[Cell]]:
    if sheet.labels < 2:
        return block
    return [block[0], *([Cell(""), *row[1:]] for row in block[1:])]


def _one_line(text: str) -> str:
    """Control characters would break a row, or drive a terminal."""
    return " ".join(re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", text).split())


def markdown_text(text: str) -> str:
    """One line, in which nothing is taken for Markdown or HTML."""
    return re.sub(r"([\\`*_\[\]<>|~$&])", r"\\\1", _one_line(text))


def _markdown_column(head: str, cells: list[Cell], numeric: bool) -> list[str]:
    def padded(texts: list[str], right: bool, least: int = 0) -> list[str]:
        width = max(least, *map(cell_len, texts))
        gaps = [" " * (width - cell_len(text)) for text in texts]
        return [gap + text if right else text + gap for text, gap in zip(texts, gaps, strict=True)]

    # Room is left for the asterisks, so that digits line up whether bold or not.
    room = "  " * any(cell.strong for cell in cells)
    texts = [(cell.strong, markdown_text(cell.text)) for cell in cells]
    body = padded([f"**{t}**" if strong else f"{room}{t}{room}" for strong, t in texts], numeric)
    if any(cell.published for cell in cells):
        theirs = [cell.published and f"[{markdown_text(cell.published)}]" for cell in cells]
        body = [f"{a} {b}" for a, b in zip(body, padded(theirs, False), strict=True)]
    top, *body = padded([head, *body], numeric, least=3)
    rule = "-" * (cell_len(top) - 1)
    return [top, f"{rule}:" if numeric else f":{rule}", *body]


def _latex_text(text: str) -> str:
    return _one_line(text).translate(_LATEX)


def _latex_row(cells: list[Cell], alignment: str) -> str:
    def shown(cell: Cell, side: str) -> str:
        text = rf"\textbf{{{_latex_text(cell.text)}}}" if cell.strong else _latex_text(cell.text)
        if not cell.published:
            return text
        if not text:
            return _latex_text(f"[{cell.published}]")
        below = rf"\footnotesize {_latex_text(f'[{cell.published}]')}"
        return rf"\begin{{tabular}}[t]{{@{{}}{side}@{{}}}}{text}\\{below}\end{{tabular}}"

    return " & ".join(map(shown, cells, alignment)) + r" \\"


def _latex_groups(sheet: Sheet) -> Iterator[str]:
    if groups := sheet.groups():
        spans = (rf"\multicolumn{{{span}}}{{c}}{{{_latex_text(name)}}}" for name, span in groups)
        yield " & ".join(spans) + r" \\"
    last = 0
    for name, span in groups:
        last += span
        if name:
            yield rf"\cmidrule(lr){{{last - span + 1}-{last}}}"
