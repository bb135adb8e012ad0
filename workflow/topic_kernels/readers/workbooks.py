"""Excel workbooks."""

import datetime
import re
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, closing
from itertools import islice
from typing import Any
from zipfile import ZipFile

import openpyxl
from openpyxl.utils import range_boundaries

from topic_kernels.errors import InputError, listed, unknown
from topic_kernels.readers import names
from topic_kernels.readers.reading import Reading
from topic_kernels.readers.sources import Source, open_zip
from topic_kernels.readers.table import Row, Table, as_cell, find_table, known_names


def workbook_table(source: Source, reading: Reading) -> Table:
    return find_table(source.name, "row", _grid(source, reading), reading)


def _grid(source: Source, reading: Reading) -> Iterator[Row]:
    with open_zip(source) as archive, ExitStack() as stack:
        sheet = _choose_sheet(_open(source, stack, results=False), reading)
        reading.origin.sheet = sheet.title
        merged = _merged_downwards(archive, sheet)
        above: dict[int, tuple[int, str]] = {}
        results: Iterator[tuple[Any, ...]] | None = None
        for number, row in enumerate(sheet.iter_rows(), 1):
            # A formula's saved result takes a second reading, begun only if there is a formula.
            if results is None and any(cell.data_type == "f" for cell in row):
                saved = _open(source, stack, results=True)[sheet.title]
                results = islice(saved.iter_rows(), number - 1, None)
            if results is not None:
                pairs = zip(row, next(results), strict=True)
                row = tuple(_result(cell, result, number, reading) for cell, result in pairs)
            cells = [_shown(cell) for cell in row]
            for column, last in merged.get(number, ()):
                above[column] = last, cells[column] if column < len(cells) else ""
            for column, (last, value) in above.items() if any(cells) else ():
                if number <= last:
                    cells += [""] * (column + 1 - len(cells))
                    cells[column] = value
            yield number, cells if any(cells) else []


def _merged_downwards(archive: ZipFile, sheet: Any) -> dict[int, list[tuple[int, int]]]:
    """By first row, the column and the last row of each merged cell. It shows beside them all."""
    merged: dict[int, list[tuple[int, int]]] = {}
    with archive.open(sheet._worksheet_path) as stream:  # openpyxl skips them when it streams
        tail = b""
        while block := stream.read(2**20):
            text = tail + block
            for cells in re.findall(rb'mergeCell ref="(\w+:\w+)"', text):
                left, top, _, bottom = range_boundaries(cells.decode())
                merged.setdefault(top, []).append((left - 1, bottom))
            tail = text[-64:]
    return merged


def _open(source: Source, stack: ExitStack, *, results: bool) -> Any:
    stream = stack.enter_context(source.open(seekable=True))
    with warnings.catch_warnings(action="ignore"):  # of styles and extensions, which are not used
        book = openpyxl.load_workbook(stream, read_only=True, data_only=results, keep_links=False)
    if not book.worksheets:
        raise InputError(f"{source.name} has only charts. Give a workbook with a sheet of data.")
    for sheet in book.worksheets:
        sheet.reset_dimensions()  # some programs state too small a range, which would hide rows
    return stack.enter_context(closing(book))


def _choose_sheet(book: Any, reading: Reading) -> Any:
    sheets, wanted = book.worksheets, reading.options.sheet
    if wanted is not None:
        named = [sheet for sheet in sheets if sheet.title == str(wanted)]
        named += [sheet for sheet in sheets if names.plain(sheet.title) == names.plain(wanted)]
        named += [sheet for n, sheet in enumerate(sheets, 1) if str(n) == str(wanted)]
        if not named:
            raise unknown("--sheet", wanted, book.sheetnames)
        return named[0]
    scores = {}
    for sheet in sheets:
        top = [[_shown(cell) for cell in row] for row in islice(sheet.iter_rows(), 50)]
        if filled := [row for row in top if any(row)]:
            known = max(known_names(row, reading.expected) for row in filled)
            scores[sheet] = (sheet.sheet_state == "visible", min(known, 2), len(filled) > 5)
    chosen = max(scores, key=scores.__getitem__, default=sheets[0])
    if others := [sheet.title for sheet in scores if sheet is not chosen]:
        reading.warn(f"Sheet {chosen.title!r} was read, not {listed(others)}. Choose with --sheet.")
    return chosen


def _result(cell: Any, result: Any, number: int, reading: Reading) -> Any:
    if cell.data_type != "f" or result.value is not None or result.data_type == "str":
        return result
    reading.warn("A formula with no saved result was read as text (row {}).", number)
    return cell


def _shown(cell: Any) -> str:
    """A cell as the spreadsheet shows it, where that matters to a label or an id."""
    value = cell.value
    if isinstance(value, str):  # Excel writes a control character as _x000D_
        value = re.sub("_x([0-9A-Fa-f]{4})_", lambda code: chr(int(code[1], 16)), value)
        return re.sub(r"\r\n?", "\n", value).strip()
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int) and re.fullmatch("0+", cell.number_format):
        return str(value).zfill(len(cell.number_format))
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return value.date().isoformat()
    return as_cell(value)
