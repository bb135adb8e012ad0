"""Excel workbooks."""

import datetime
import re
import warnings
import zipfile
from collections.abc import Collection, Iterator
from contextlib import ExitStack, closing
from itertools import islice
from typing import Any

import openpyxl
from openpyxl.utils.escape import unescape

from topic_kernels.errors import InputError, unknown
from topic_kernels.readers import names
from topic_kernels.readers.notes import Notes, listed
from topic_kernels.readers.options import ReadOptions
from topic_kernels.readers.sources import Source, check_zip, parsing
from topic_kernels.readers.table import Row, Table, as_cell, find_table, names_columns


def workbook_table(
    source: Source, options: ReadOptions, expected: Collection[str], notes: Notes
) -> Table:
    grid = _grid(source, options.sheet, expected, notes)
    return find_table(source.name, "row", grid, options.header, expected, notes)


def _grid(
    source: Source, wanted: str | int | None, expected: Collection[str], notes: Notes
) -> Iterator[Row]:
    with ExitStack() as stack, parsing(source.name):
        sheet = _choose_sheet(_open(source, stack, results=False), wanted, expected, notes)
        notes.sheet = sheet.title
        results: Iterator[tuple[Any, ...]] | None = None
        for number, row in enumerate(_rows(sheet), 1):
            # A formula's saved result takes a second reading, begun only if there is a formula.
            if results is None and any(cell.data_type == "f" for cell in row):
                saved = _open(source, stack, results=True)[sheet.title]
                results = islice(_rows(saved), number - 1, None)
            if results is not None:
                pairs = zip(row, next(results), strict=True)
                row = tuple(_result(cell, result, number, notes) for cell, result in pairs)
            cells = [_shown(cell) for cell in row]
            yield number, cells if any(cells) else []


def _open(source: Source, stack: ExitStack, *, results: bool) -> Any:
    stream = stack.enter_context(source.open_seekable())
    with zipfile.ZipFile(stream) as archive:
        check_zip(source, archive)
    with warnings.catch_warnings(action="ignore"):  # of styles and extensions, which are not used
        book = openpyxl.load_workbook(stream, read_only=True, data_only=results, keep_links=False)
    return stack.enter_context(closing(book))


def _rows(sheet: Any) -> Iterator[tuple[Any, ...]]:
    sheet.reset_dimensions()  # some programs state too small a range, which would hide rows
    return sheet.iter_rows()


def _choose_sheet(
    book: Any, wanted: str | int | None, expected: Collection[str], notes: Notes
) -> Any:
    sheets = book.worksheets
    if wanted is not None:
        named = [sheet for sheet in sheets if sheet.title == str(wanted)]
        named += [sheet for sheet in sheets if names.plain(sheet.title) == names.plain(wanted)]
        named += [sheet for n, sheet in enumerate(sheets, 1) if str(n) == str(wanted)]
        if not named:
            raise unknown("--sheet", wanted, book.sheetnames)
        return named[0]
    scores = {}
    for sheet in sheets:
        top = [[_shown(cell) for cell in row] for row in islice(_rows(sheet), 50)]
        if filled := [row for row in top if any(row)]:
            known = max(sum(names_columns([cell], expected) for cell in row) for row in filled)
            scores[sheet] = (sheet.sheet_state == "visible", min(known, 2), len(filled) > 5)
    if not sheets:
        raise InputError("The workbook has only charts. Give one with a sheet of data.")
    chosen = max(scores, key=scores.__getitem__, default=sheets[0])
    if others := [sheet.title for sheet in scores if sheet is not chosen]:
        notes.warn(f"Sheet {chosen.title!r} was read, not {listed(others)}. Choose with --sheet.")
    return chosen


def _result(cell: Any, result: Any, number: int, notes: Notes) -> Any:
    if cell.data_type != "f" or result.value is not None or result.data_type == "str":
        return result
    notes.warn("A formula with no saved result was read as text (row {}).", number)
    return cell


def _shown(cell: Any) -> str:
    """A cell as the spreadsheet shows it, where that matters to a label or an id."""
    value = cell.value
    if isinstance(value, str):
        return re.sub(r"\r\n?", "\n", unescape(value)).strip()
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int) and re.fullmatch("0+", cell.number_format):
        return str(value).zfill(len(cell.number_format))
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return value.date().isoformat()
    return as_cell(value)
