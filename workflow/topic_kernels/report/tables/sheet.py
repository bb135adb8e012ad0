"""A table as readers see it, before any markup, beside its numbers."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any, NamedTuple, Self

import pandas as pd

from topic_kernels.report.selection import Names


@dataclass(frozen=True)
class Cell:
    """A block of rows can be linked to by the `anchor` of its first label."""

    text: str
    published: str = ""
    strong: bool = False
    anchor: str = ""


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
        columns: Sequence[Column],
        rows: Sequence[Sequence[str | Cell]],
        *notes: str,
    ) -> Self:
        return cls(
            [*(Column(name, numeric=False) for name in labels), *columns],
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
        starts = [
            number
            for number, row in enumerate(self.rows)
            if number == 0 or (self.labels > 1 and row[0] != self.rows[number - 1][0])
        ]
        for start, end in zip(starts, [*starts[1:], None], strict=True):
            yield self.rows[start:end]

    def groups(self) -> list[tuple[str, int]]:
        """The upper headings, each with the number of columns that it spans. There may be none."""
        spans: list[tuple[str, int]] = []
        for column in self.columns:
            joined = spans.pop()[1] if spans and spans[-1][0] == column.group else 0
            spans.append((column.group, joined + 1))
        return spans if any(name for name, _ in spans) else []

    def as_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        columns = [Column(**column) for column in stored["columns"]]
        rows = [[Cell(**cell) for cell in row] for row in stored["rows"]]
        return cls(columns, rows, stored["labels"], stored["notes"])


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
