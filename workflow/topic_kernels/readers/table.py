"""A table of strings, and finding one in a grid of cells: its title, header and blank rows."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from statistics import median, median_high, median_low
from typing import TypeAlias

from topic_kernels.errors import InputError
from topic_kernels.readers import names
from topic_kernels.readers.notes import Notes, excerpt
from topic_kernels.readers.numbers import is_number

Row: TypeAlias = tuple[int, list[str]]  # its line or row number in the file, and its cells

SAMPLE_ROWS = 1000
_TITLE_ROWS = 30
_LONGEST_NAME = 80


@dataclass
class Table:
    """`rows` can be read once, and have a cell for each column. `unit` is "line" or "row"."""

    name: str
    unit: str
    columns: list[str]
    rows: Iterator[Row]
    has_header: bool = True


def as_cell(value: object) -> str:
    """A typed value as a person would type it."""
    if isinstance(value, str):
        return value.strip()
    if value is None or value != value:
        return ""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, bytes):
        return value.decode(errors="replace").strip()
    if isinstance(value, list):
        return "; ".join(map(as_cell, value))
    return str(value)


def names_columns(cells: Sequence[str], expected: Collection[str]) -> bool:
    """Whether a row has a well-known column name, or one of the `expected` ones."""
    short = {names.plain(cell) for cell in cells if len(cell) <= _LONGEST_NAME}
    return not short.isdisjoint(names.KNOWN) or not short.isdisjoint(expected)


def find_table(
    name: str,
    unit: str,
    grid: Iterator[Row],
    header: bool | None,
    expected: Collection[str],
    notes: Notes,
) -> Table:
    """The table in rows of stripped cells, where a blank line has no cells at all."""
    sample: list[Row] = []
    filled: list[Row] = []
    for row in grid:
        sample.append(row)
        if any(row[1]):
            filled.append(row)
        if len(filled) == SAMPLE_ROWS:
            break
    if not filled:
        raise InputError(f"{name} is empty. Check the path, or save the data again.")
    cells = [row for _, row in filled]
    start, has_header = _find_start(cells, header, expected, notes)
    for number, _ in filled[:start]:
        notes.warn(f"A title above the table was left out ({unit} {{}}).", number)
    width = max(map(_used_width, cells[start:]))
    if not has_header and width > 1 and sum(map(bool, cells[start])) == 1:
        notes.warn(
            f"The first row has one filled cell, and was read as a document ({unit} {{}}). "
            "If it is a title, delete it or put a header under it.",
            filled[start][0],
        )
    if has_header and (unit == "line" or width < len(cells[start])):
        width = min(width, len(cells[start]))
    elif unit == "line":
        width = min(width, median_high(map(len, cells[start:])))
    top = (cells[start] if has_header else [])[:width]
    top += [""] * (width - len(top))
    columns = [" ".join(cell.split()) or f"column {n}" for n, cell in enumerate(top, 1)]
    # Leading blank lines of a bare list of texts are empty documents, like any others in it.
    first = 0 if width == 1 and not has_header else sample.index(filled[start]) + has_header
    rows = chain(islice(sample, first, None), grid)
    body = _body(name, unit, rows, top if has_header else None, width, notes)
    return Table(name, unit, columns, body, has_header)


def _used_width(cells: list[str]) -> int:
    return max((number for number, cell in enumerate(cells, 1) if cell), default=0)


def _find_start(
    rows: list[list[str]], header: bool | None, expected: Collection[str], notes: Notes
) -> tuple[int, bool]:
    """The table's first row, and whether that is a header."""
    if header is False:
        return 0, False
    sizes = [sum(map(bool, row)) for row in rows]
    usual = median_low(sizes[len(sizes) // 2 :])
    start = next(n for n, size in enumerate(sizes) if size > usual / 2)
    claims = {
        n: _claim_to_header(row, rows, expected, below_a_full_row=n > start)
        for n, row in enumerate(rows[: _TITLE_ROWS if usual > 1 else 1])
        if sizes[n] >= usual - 1 and (sizes[n] > 1 or usual < 2 or _lacks_corner(row))
    }
    if any(claims.values()):
        return max(claims, key=claims.__getitem__), True
    if usual == 1 and len(rows) > 2 and names.plain(rows[1][0]) in {*names.BODIES[0], *expected}:
        return 1, True  # a title above a single column
    if header or _stands_apart(rows[start], rows[start + 1 :]):
        if not header and sum(map(is_number, rows[-1])) <= sum(map(is_number, rows[start])):
            notes.warn(
                f"The row that starts with {excerpt(next(filter(None, rows[start])))} was taken "
                "as the header. If it is a document, give --no-header."
            )
        return start, True
    # With no header under it, a row as wide as the others is a document with empty cells.
    return next(n for n, row in enumerate(rows) if n == start or len(row) >= usual), False


def _lacks_corner(row: list[str]) -> bool:
    """pandas and R write no name above the column of row numbers."""
    return len(row) == 2 and not row[0]


def _claim_to_header(
    row: list[str], rows: list[list[str]], expected: Collection[str], below_a_full_row: bool
) -> int:
    """How many of a row's cells name their column. One that is surely the texts' counts twice."""
    others = [other for other in rows if other != row]
    points = 0
    for n, cell in enumerate(row):
        if names_columns([cell], expected):
            column = [other[n] for other in others if n < len(other)]
            if cell not in column:  # or it is a label, such as "review" or "no"
                varied = len(set(column)) > len(column) / 2
                points += 1 + (varied and names.plain(cell) in {*names.BODIES[0], *expected})
    # Below a full row, or beside a long text, one name is too little: the row may be data.
    doubtful = below_a_full_row or any(len(cell) > 3 * _LONGEST_NAME for cell in row)
    return points if points > doubtful else 0


def _stands_apart(row: list[str], below: list[list[str]]) -> bool:
    """Whether a row of unfamiliar names is unlike the rows under it."""
    if not below or any(len(cell) > _LONGEST_NAME for cell in row):
        return False
    numbers = [cell for cell in row if is_number(cell)]
    if len(numbers) > 1 and any(
        numbers == [str(first + n) for n in range(len(numbers))] for first in (0, 1)
    ):
        return not all(cell.isdigit() for other in below for cell in other if is_number(cell))
    signs = []
    for n, cell in enumerate(row):
        column = [other[n] for other in below if n < len(other) and other[n]]
        if not cell or not column:
            continue
        counts = Counter(column)
        if cell in counts or is_number(cell):
            return False
        lengths = [len(value) for value in column]
        if all(map(is_number, column)):
            signs.append(True)
        elif median(lengths) > 20 and len(counts) > len(column) / 2:
            if len(cell.split()) > 4:
                return False
            signs.append(len(cell) < min(lengths) and " " not in cell and cell[-1].isalnum())
        else:
            signs.append(len(counts) <= len(column) / 2)
    return any(signs)


def _body(
    name: str, unit: str, rows: Iterator[Row], header: list[str] | None, width: int, notes: Notes
) -> Iterator[Row]:
    blanks = 0
    for number, cells in rows:
        if not (cells if width == 1 else any(cells)):
            blanks += 1
            notes.blank_rows += 1
            continue
        if width == 1:  # there is no other way to write an empty document
            notes.blank_rows -= blanks
            yield from ((blank, [""]) for blank in range(number - blanks, number))
        blanks = 0
        if any(cells[width:]):
            raise InputError(
                f"{name}, {unit} {number}: {_used_width(cells)} cells, but the table has {width} "
                "columns. Put quotes around a text that holds the delimiter, name every column "
                "in the header, or check --delimiter."
            )
        if len(cells) < width and unit == "line":
            notes.warn(
                "Rows with too few cells were filled with empty ones (line {}). If a text runs "
                "over several lines, put quotes around it.",
                number,
            )
        cells = cells[:width] + [""] * (width - len(cells))
        if cells == header and width > 1:
            notes.warn(f"A repeat of the header was left out ({unit} {{}}).", number)
        else:
            yield number, cells
