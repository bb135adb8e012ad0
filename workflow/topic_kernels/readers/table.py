"""A table of strings, and finding one in a grid of cells: its title, header and blank rows."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import dropwhile, islice, tee
from statistics import median, median_high, median_low
from typing import TypeAlias

from topic_kernels.errors import InputError, excerpt
from topic_kernels.readers import names
from topic_kernels.readers.numbers import is_number
from topic_kernels.readers.reading import Reading

Row: TypeAlias = tuple[int, list[str]]  # its line or row number in the file, and its cells

SAMPLE_ROWS = 1000
TITLE_ROWS = 30
_LONGEST_NAME = 80


@dataclass
class Table:
    """`rows` can be read once, and have a cell for each column. `unit` is "line" or "row".

    `label` is the position of the labels, if the file itself declares it.
    """

    name: str
    unit: str
    columns: list[str]
    rows: Iterator[Row]
    has_header: bool = True
    label: int | None = None


class ListCell(str):
    """A cell that held a list. As text, its `values` are joined by "; "."""

    values: list[str]

    @classmethod
    def of(cls, values: list[str]) -> "ListCell":
        cell = cls("; ".join(values))
        cell.values = values
        return cell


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
        return ListCell.of(list(map(as_cell, value)))
    return str(value)


def known_names(cells: Sequence[str], expected: Collection[str]) -> int:
    """How many cells are well-known column names, or among the `expected` ones."""
    short = (names.plain(cell) for cell in cells if len(cell) <= _LONGEST_NAME)
    return sum(name in names.KNOWN or name in expected for name in short)


def find_table(
    name: str, unit: str, grid: Iterator[Row], reading: Reading, header: bool | None = None
) -> Table:
    """The table in rows of stripped cells, where a blank line has no cells at all."""
    grid, ahead = tee(grid)
    numbered = list(islice((row for row in ahead if any(row[1])), SAMPLE_ROWS))
    if not numbered:
        raise InputError(f"{name} is empty. Check the path, or save the data again.")
    rows = [cells for _, cells in numbered]
    header = header if reading.options.header is None else reading.options.header
    start, has_header = (0, False) if header is False else _find_start(rows, header, reading)
    for number, _ in numbered[:start]:
        reading.warn(f"A title above the table was left out ({unit} {{}}).", number)
    top, below = rows[start] if has_header else [], rows[start + has_header :]
    if has_header and unit == "line" and _has_row_names(top, below):
        top = ["", *top]
    width = max(map(_used_width, [top, *below]))
    room = None  # in a workbook, a cell beyond the table cannot be a split text
    if unit == "line":
        room = len(top) if has_header else median_high(map(len, below))
        width = min(width, room)
    if width > 1 and below and known_names(below[0], ()) > max(1, known_names(top, ())):
        reading.warn(
            f"A row that looks like a header was read as a document ({unit} {{}}). "
            "If the row above it is a title, delete that.",
            numbered[start + has_header][0],
        )
    if width > 1 and not has_header and sum(map(bool, below[0])) == 1:
        reading.warn(
            f"The first row has one filled cell, and was read as a document ({unit} {{}}). "
            "If it is a title, delete it or put a header under it.",
            numbered[start][0],
        )
    top = (top + [""] * width)[:width]
    columns = [" ".join(cell.split()) or f"column {n}" for n, cell in enumerate(top, 1)]
    # Leading blank lines of a bare list of texts are empty documents, like any others in it.
    first = 0 if width == 1 and not has_header else numbered[start][0] + has_header
    body = _body(name, unit, dropwhile(lambda row: row[0] < first, grid), top, room, reading)
    return Table(name, unit, columns, body, has_header)


def _used_width(cells: list[str]) -> int:
    return max((number for number, cell in enumerate(cells, 1) if cell), default=0)


def _has_row_names(header: list[str], rows: list[list[str]]) -> bool:
    """R's write.table starts each row with a name, and leaves the header one cell short."""
    firsts = {row[0] for row in rows}
    return (
        all(len(row) == len(header) + 1 for row in rows)
        and any(row[-1] for row in rows)
        and len(firsts) == len(rows)
        and (all(map(str.isdigit, firsts)) or (len(rows) > 3 and max(map(len, firsts)) < 40))
    )


def _find_start(rows: list[list[str]], header: bool | None, reading: Reading) -> tuple[int, bool]:
    """The table's first row, and whether that is a header. Only narrower rows can lie above it."""
    sizes = [sum(map(bool, row)) for row in rows]
    usual = median_low(sizes[len(sizes) // 2 :])
    start = next(n for n, size in enumerate(sizes) if size > usual / 2)
    full = next(n for n, size in enumerate(sizes) if size >= usual)
    claims = {
        n: _claim_to_header(row, rows, reading.expected, below_a_row=n > start)
        for n, row in enumerate(rows[: min(full + 1, TITLE_ROWS)])
        # pandas and R write no name above the column of row numbers.
        if sizes[n] >= usual - 1 and (sizes[n] > 1 or usual < 2 or _is_corner(row, rows[n + 1 :]))
    }
    if any(claims.values()):
        return max(claims, key=claims.__getitem__), True
    if usual == 1 and len(rows) > 2 and _names_texts(rows[1][0], reading.expected):
        return 1, True  # a title above a single column
    if header:
        return start, True
    if start and rows[start - 1][0] == "" and _is_corner(rows[start - 1], rows[start:]):
        return start - 1, True
    if _stands_apart(rows[start], rows[start + 1 :]):
        if sum(map(is_number, rows[-1])) <= sum(map(is_number, rows[start])):
            reading.warn(
                f"The row that starts with {excerpt(next(filter(None, rows[start])))} was taken "
                "as the header. If it is a document, give --no-header."
            )
        return start, True
    # With no header under it, a row as wide as the others is a document with empty cells.
    return next(n for n, row in enumerate(rows) if n == start or len(row) >= usual), False


def _is_corner(row: list[str], below: list[list[str]]) -> bool:
    """Whether a row names one column, and the other one holds row numbers."""
    numbered = bool(below) and all(other[0].isdigit() for other in below)
    if len(row) == 1:
        return numbered and below[0][0] == "1" and _names_texts(row[0], ()) and len(below[0]) == 2
    return (
        len(row) == 2
        and not row[0]
        and (known_names(row, ()) > 0 or (numbered and " " not in row[1]))
    )


def _names_texts(cell: str, expected: Collection[str]) -> bool:
    return names.plain(cell[:_LONGEST_NAME]) in {*names.BODIES[0], *expected}


def _claim_to_header(
    row: list[str], rows: list[list[str]], expected: Collection[str], below_a_row: bool
) -> int:
    """How many of a row's cells name their column. One that is surely the texts' counts twice."""
    others = [other for other in rows if other != row]
    points = 0
    for n, cell in enumerate(row):
        if known_names([cell], expected):
            column = [other[n] for other in others if n < len(other)]
            if cell not in column:  # or it is a label, such as "review" or "no"
                points += 1 + (len(set(column)) > len(column) / 2 and _names_texts(cell, expected))
    # Below another row, or beside a long text, one name is too little: the row may be data.
    doubtful = below_a_row or any(len(cell) > 3 * _LONGEST_NAME for cell in row)
    return points if points > doubtful else 0


def _stands_apart(row: list[str], below: list[list[str]]) -> bool:
    """Whether a row of unfamiliar names is unlike the rows under it."""
    if not below or any(len(cell) > _LONGEST_NAME for cell in row):
        return False
    if _has_row_names(row, below):
        row = ["", *row]
    numbers = [cell for cell in row if is_number(cell)]
    counted = ([str(first + n) for n in range(len(numbers))] for first in (0, 1))
    if len(numbers) > 1 and numbers in counted:  # pandas's names for columns that have none
        return not row[0] or not all(c.isdigit() for other in below for c in other if is_number(c))
    signs = []
    for n, cell in enumerate(row):
        column = [other[n] for other in below if n < len(other) and other[n]]
        if not cell or not column:
            continue
        if cell in column or is_number(cell):
            return False
        lengths, repeats = list(map(len, column)), len(set(column)) <= len(column) / 2
        if all(map(is_number, column)):
            signs.append(True)
        elif median(lengths) > 20 and not repeats:
            if len(cell.split()) > 4:
                return False
            signs.append(len(cell) < min(lengths) and " " not in cell and cell[-1].isalnum())
        else:
            signs.append(repeats)
    return any(signs)


def _body(
    name: str, unit: str, rows: Iterator[Row], header: list[str], room: int | None, reading: Reading
) -> Iterator[Row]:
    """Rows as wide as the header. `room` is the most cells that a line may have."""
    width, blanks = len(header), 0
    for number, cells in rows:
        if not (cells if width == 1 else any(cells)):
            blanks += 1
            reading.origin.blank_rows += 1
            continue
        if width == 1 and blanks:  # there is no other way to write an empty document
            reading.origin.blank_rows -= blanks
            yield from ((blank, [""]) for blank in range(number - blanks, number))
        blanks = 0
        if len(cells) != width:
            if room and any(cells[room:]):
                raise InputError(
                    f"{name}, line {number}: {_used_width(cells)} cells, but the table has {room} "
                    "columns. Put quotes around a text that holds the delimiter, name every column "
                    "in the header, or check --delimiter."
                )
            if any(cells[width:]):
                reading.warn(
                    f"Cells to the right of the table were left out ({unit} {{}}).", number
                )
            if room and len(cells) < width:
                reading.warn(
                    "Rows with too few cells were filled with empty ones (line {}). If a text runs "
                    "over several lines, put quotes around it.",
                    number,
                )
            cells = (cells + [""] * width)[:width]
        if cells == header and width > 1:
            reading.warn(f"A repeat of the header was left out ({unit} {{}}).", number)
        else:
            yield number, cells
