"""A table of strings: what its cells say, and where its rows begin in a grid of cells."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import dropwhile, islice, tee, zip_longest
from statistics import median, median_high, median_low
from typing import TypeAlias

from topic_kernels.errors import InputError, excerpt, listed
from topic_kernels.readers import names, sources
from topic_kernels.readers.reading import Reading

Row: TypeAlias = tuple[int, list[str]]  # its line or row number in the file, and its cells

SAMPLE_ROWS = 1000
TITLE_ROWS = 30
_HALF_CHARACTER = re.compile("[\ud800-\udfff]")  # JSON can hold half an emoji, but no file can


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
        return (value if value.isascii() else _HALF_CHARACTER.sub("\ufffd", value)).strip()
    if value is None or value != value:
        return ""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, bytes):
        return value.decode(errors="replace").strip()
    if isinstance(value, list):
        return ListCell.of(list(map(as_cell, value)))
    return str(value)


def position_of(file: str, among: Sequence[str], wanted: str | int, flag: str) -> int:
    """The column or sheet that an option means: by its exact name, plain name or position."""
    exact = [n for n, name in enumerate(among) if name == wanted]
    alike = [n for n, name in enumerate(among) if names.plain(name) == names.plain(wanted) != ""]
    placed = [n for n in range(len(among)) if str(n + 1) == str(wanted).strip()]
    found, kind = exact or (isinstance(wanted, str) and alike) or placed, flag.split("-")[-1]
    if len(found) > 1:
        raise InputError(
            f"{file}: {kind}s {listed([n + 1 for n in found])} are all called {wanted!r}. "
            f"Give {flag} the position of one."
        )
    if not found:
        raise InputError(
            f"{file} has no {kind} {wanted!r}. Give {flag} a position from 1 to {len(among)}, "
            f"or one of {listed(among, shown=30)}."
        )
    return found[0]


# Numbers as people write them: either decimal mark, grouped thousands, percentages.

_NUMBER = re.compile(
    r"[-+−]?(?:\d+|\d{1,3}(?:[., '’\xa0\u202f]\d{3})+|(?=[.,]\d))(?:[.,]\d*)?"
    r"(?:[eE][-+]?\d+)?\s?%?"
)
_GROUPED = {
    mark: re.compile(rf"[-+−]?[1-9]\d{{0,2}}(?:\{mark}\d{{3}})+(?:[{other}]\d*)?\s?%?")
    for mark, other in (".,", ",.")
}
_SPACING = str.maketrans("−", "-", " '’\xa0\u202f%")
_OTHER = {".": ",", ",": "."}


def is_number(cell: str) -> bool:
    return len(cell) < 64 and _NUMBER.fullmatch(cell) is not None


def decimal_mark(cells: Iterable[str], name: str, delimiter: str | None) -> str:
    """The mark that the numbers show. 0,5 settles it, but 1,500 might be either."""
    doubtful = None
    for cell in cells:
        for mark in ".,":
            if mark in cell and is_number(cell):
                if not _GROUPED[mark].fullmatch(cell):
                    if _OTHER[mark] not in cell:
                        return mark
                elif _OTHER[mark] in cell or cell.count(mark) > 1:
                    return _OTHER[mark]
                elif mark == "," or delimiter == ";":
                    doubtful = cell
    if doubtful:
        raise InputError(
            f"{name}: {doubtful} may have a decimal mark or a thousands mark. "
            "Give the decimal mark with --decimal . or --decimal ,"
        )
    return "."


def to_number(cell: str, mark: str) -> float:
    """The cell's value, or NaN if it is not a number with this decimal mark."""
    grouping = _OTHER[mark]
    if not is_number(cell) or (grouping in cell and not _GROUPED[grouping].fullmatch(cell)):
        return float("nan")
    digits = cell.translate(_SPACING).replace(grouping, "").replace(mark, ".")
    if digits.count(".") > 1:
        return float("nan")
    return float(digits) / (100 if cell.endswith("%") else 1)


def has_date(cell: str) -> bool:
    """Whether a short cell holds a year, a day, a time or a count of seconds."""
    date = r"(?<!\d)(1[89]|20)\d\d|\d:\d\d|\d[-/.]\w{1,3}[-/.]\d|^\d{10,13}$"
    return len(cell) < 40 and re.search(date, cell) is not None


# Finding the table: titles above it, its header, and a survey's further header rows.

_QUESTION = re.compile(r"(?is).*[?\uff1f][\s*)]*|(please|tell us|describe|explain)\b.*")
_SURVEY_HEADING = re.compile(r'\{"ImportId".*|Open-Ended Response|Response ?ID')
_ORANGE_TYPE = re.compile(r"[dcst]|discrete|continuous|string|time|text|")
_ORANGE_FLAGS = re.compile(r"((class|meta|ignore|weight|[cmiw]|\S+=\S*)( |$))*")


def known_names(cells: Sequence[str], expected: Collection[str]) -> int:
    """How many cells are well-known column names, or among the `expected` ones."""
    short = (names.plain(cell) for cell in cells if len(cell) <= 500)
    return sum(name in names.KNOWN or name in expected for name in short)


def find_table(
    name: str, unit: str, grid: Iterator[Row], reading: Reading, header: bool | None = None
) -> Table:
    """The table in rows of stripped cells, where a blank line has no cells at all."""
    grid, ahead = tee(grid)
    numbered = list(islice((row for row in ahead if any(row[1])), SAMPLE_ROWS))
    if not numbered:
        raise sources.empty(name)
    rows = [cells for _, cells in numbered]
    header = header if reading.options.header is None else reading.options.header
    start, headers = (0, 0) if header is False else _find_header(name, rows, header, reading)
    top, below = rows[start] if headers else [], rows[start + headers :]
    for number, _ in numbered[:start]:
        reading.warn(f"A title above the table was left out ({unit} {{}}).", number)
    for number, _ in numbered[start + 1 : start + headers]:
        reading.warn(f"Further rows of the header were left out ({unit} {{}}).", number)
    if headers and unit == "line" and _has_row_names(top, below):
        top = ["", *top]
    width = max(map(_used_width, [top, *below]))
    room = None  # in a workbook, a cell beyond the table cannot be a split text
    if unit == "line":
        room = len(top) if headers else median_high(map(len, below))
        width = min(width, room)
    names_below = _names_in(rows[start + 1], rows, ()) if len(below) > 1 and headers < 2 else 0
    if header is None and names_below > max(1, known_names(rows[start], ())):
        raise InputError(
            f"{name}, {unit} {numbered[start + 1][0]} looks like the header. If the row above it "
            "is a title, delete that. If this one is a document, give --header or --no-header."
        )
    if width > 1 and not headers and sum(map(bool, below[0])) == 1:
        reading.warn(
            f"The first row has one filled cell, and was read as a document ({unit} {{}}). "
            "If it is a title, delete it or put a header under it.",
            numbered[start][0],
        )
    top = (top + [""] * width)[:width]
    # SurveyMonkey names a question once, and the rest of its columns in the second row.
    second = rows[start + 1][:width] if headers == 2 else []
    spelled = (cell or other for cell, other in zip_longest(top, second, fillvalue=""))
    columns = [" ".join(cell.split()) or f"column {n}" for n, cell in enumerate(spelled, 1)]
    # Leading blank lines of a bare list of texts are empty documents, like any others in it.
    first = numbered[start + headers - 1][0] + 1 if headers else numbered[start][0] * (width > 1)
    body = _body(name, unit, dropwhile(lambda row: row[0] < first, grid), top, room, reading)
    flags = rows[start + 2] if headers == 3 else []  # Orange marks the class in its third row
    marked = [n for n, cell in enumerate(flags) if {"class", "c"} & set(cell.split())]
    return Table(name, unit, columns, body, headers > 0, marked[0] if len(marked) == 1 else None)


def _used_width(cells: list[str]) -> int:
    return max((number for number, cell in enumerate(cells, 1) if cell), default=0)


def _has_row_names(header: list[str], rows: list[list[str]]) -> bool:
    """R's write.table starts each row with a name, and leaves the header one cell short."""
    firsts = {row[0] for row in rows}
    return (
        all(len(row) == len(header) + 1 for row in rows)
        and any(row[-1] for row in rows)
        and len(firsts) == len(rows)
        and (all(map(str.isdigit, firsts)) or (len(header) > 1 and max(map(len, firsts)) < 40))
    )


def _find_header(
    name: str, rows: list[list[str]], given: bool | None, reading: Reading
) -> tuple[int, int]:
    """The table's first row, and how many rows its header has. Titles are narrower than it."""
    sizes = [sum(map(bool, row)) for row in rows]
    usual, width = (median_low(one[len(rows) // 2 :]) for one in (sizes, [*map(_used_width, rows)]))
    full = next(n for n, size in enumerate(sizes) if size >= usual)
    start = next(
        n for n, row in enumerate(rows) if sizes[n] > usual / 2 or _used_width(row) >= width
    )
    if start and _has_row_names(rows[start - 1], rows[start:]):
        return start - 1, 1
    texts = {*names.BODIES[0], *reading.expected}
    named = [n for n, row in enumerate(rows[:-1][:5]) if names.plain(row[-1][:99]) in texts]
    if width == 1 and named:  # titles are as wide as a single column, so only its name can tell
        return named[0], 1
    # Below another row, one name is too little: the row may be data.
    tops = range(start, min(full + 1, TITLE_ROWS))
    claims = {n: _names_in(rows[n], rows, reading.expected) for n in tops}
    claims = {n: claim for n, claim in claims.items() if claim > (n > start)}
    start = max(claims, key=claims.__getitem__, default=start)
    row, below = rows[start], rows[start + 1 :]
    if (further := _further_headers(row, below)) or claims or given:
        return start, 1 + further
    headings, questions = _headings(row, below)
    if questions and width == 1:
        raise InputError(
            f"{name} starts with {excerpt(row[-1])}. If that is the question that the other rows "
            "answer, give --header. If it is a document, give --no-header."
        )
    if headings and sum(map(is_number, rows[-1])) <= sum(map(is_number, row)):
        reading.warn(
            f"The row that starts with {excerpt(next(filter(None, row)))} was taken as the "
            "header. If it is a document, give --no-header."
        )
    # With no header under it, a row as wide as the others is a document with empty cells.
    first = next(n for n, row in enumerate(rows) if n == start or len(row) >= usual)
    return (start, 1) if headings else (first, 0)


def _names_in(row: list[str], rows: list[list[str]], expected: Collection[str]) -> int:
    """How many of a row's cells name their column. One that recurs is a label, such as "no"."""
    known = [n for n, cell in enumerate(row) if known_names([cell], expected)]
    others = [other for other in rows if other != row]
    count = sum(all(other[n : n + 1] != [row[n]] for other in others) for n in known)
    return 0 if count == 1 and max(map(len, row)) > 240 and not expected else count


def _headings(row: list[str], below: list[list[str]]) -> tuple[int, int]:
    """How many of a row's cells are unlike those under them, and how many of these are questions.

    A row that holds a number, or a cell that recurs in its column, is a document and has none.
    """
    numbers = [cell for cell in row if is_number(cell)]
    counted = ([str(first + n) for n in range(len(numbers))] for first in (0, 1))
    if below and len(numbers) > 1 and numbers in counted:  # pandas's names for unnamed columns
        of_counts = all(cell.isdigit() for other in below for cell in other if is_number(cell))
        return int(not (row[0] and of_counts)), 0
    headings = questions = 0
    for n, cell in enumerate(["", *row] if _has_row_names(row, below) else row):
        column = [other[n] for other in below if n < len(other) and other[n]]
        if not cell or not column:
            continue
        if cell in column or is_number(cell):
            return 0, 0
        asked = sum(bool(_QUESTION.fullmatch(other)) for other in column)
        lengths = list(map(len, column))
        if _QUESTION.fullmatch(cell) and len(cell) < 500 and asked + 1 <= len(column) / 5:
            headings, questions = headings + 1, questions + 1
        elif all(is_number(other) or has_date(other) for other in column):
            headings += not has_date(cell)
        elif len(set(column)) <= len(column) / 2:
            headings += all(len(other.split()) <= 4 for other in row)  # or it is a rare class
        elif median(lengths) > 20:
            is_name = " " not in cell or names.words(cell)[-1] in names.TEXTS  # "Email body"
            headings += is_name and len(cell) < min(lengths) and cell[-1].isalnum()
    return headings, questions


def _further_headers(header: list[str], below: list[list[str]]) -> int:
    """How many rows Qualtrics, SurveyMonkey and their like, or Orange, put under the header."""
    types, flags = [*below, [], []][:2]
    typed = sum(bool(_ORANGE_TYPE.fullmatch(cell)) for cell in types)
    flagged = any(len(cell) > 1 for cell in flags) and all(map(_ORANGE_FLAGS.fullmatch, flags))
    if flagged and typed >= max(2, len(types) / 2):
        return 2
    marked = [n for n, row in enumerate(below[:2], 1) if any(map(_SURVEY_HEADING.fullmatch, row))]
    if marked or not below:
        return max(marked, default=0)
    headings, questions = _headings(below[0], below[1:])
    lacks_id = names.plain(header[0]) == "respondentid" and not below[0][0]
    return int(lacks_id or (headings > 1 and questions > 0))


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
