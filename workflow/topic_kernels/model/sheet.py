"""Writing the sheet: adding a round to it, without changing a cell that someone typed."""

import codecs
import csv
import io
import re
import warnings
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

import numpy as np
import openpyxl
import pandas as pd
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
from openpyxl.styles import Alignment
from openpyxl.utils.escape import unescape

from topic_kernels.corpus import Corpus
from topic_kernels.errors import InputError
from topic_kernels.readers.delimited import delimiter_of
from topic_kernels.readers.label_file import (
    DRAWN_FROM,
    RANDOM,
    RECORD_ENDING,
    Draw,
    RowFinder,
    document_keys,
    is_label_file,
    pool_name,
    recorded_pools,
    unclosed_quote,
    usual_columns,
)
from topic_kernels.readers.sources import Source, parsing
from topic_kernels.readers.table import TITLE_ROWS, as_cell
from topic_kernels.utils.arrays import Array, Indices
from topic_kernels.utils.files import atomic
from topic_kernels.utils.spreadsheet import escape_formula, unescape_formula

_ZIP = b"PK\x03\x04"  # how a workbook starts
_WIDTHS = {"id": 22, "text": 90, "label": 20}  # of a new workbook's columns, in characters


@dataclass
class LabelSheet:
    """The file of rows to label, as CSV or as a workbook. Open one with `LabelSheet.at(path)`.

    Attributes:
        saved: the file's bytes when it was opened.
        rows: its cells, and `header` the place of the row that names the columns.
        encoding: it is kept, so that even a wrong guess changes no typed letter. UTF-8 gains a
            byte order mark, without which Excel garbles it.
        worksheet: where the cells lie, if the file is a workbook.
    """

    path: Path
    saved: bytes = b""
    rows: list[list[str]] = field(default_factory=list)
    header: int = 0
    delimiter: str = ","
    encoding: str = "utf-8-sig"
    worksheet: Any = None

    @classmethod
    def at(cls, path: str | Path) -> Self:
        """The sheet in this file, or an empty one if there is no file yet."""
        sheet = cls(Path(path), _bytes_of(Path(path)))
        if not sheet.saved:
            if sheet.path.suffix.lower() == ".xlsx":
                sheet.worksheet = openpyxl.Workbook().active
        elif not (sheet._read_workbook() if sheet.saved.startswith(_ZIP) else sheet._read_csv()):
            raise InputError(
                f"{path} is not a file of rows to label: it needs the columns id, label and "
                "chosen. Add any that is missing, or give --out another name."
            )
        return sheet

    def _read_csv(self) -> bool:
        source = Source.at(self.path).decoded(None)
        if not source.encoding:
            return False
        if codecs.lookup(source.encoding).name != "utf-8" and not self.saved.isascii():
            self.encoding = source.encoding
        with parsing(str(self.path), (UnicodeError,)):
            text = self.saved.decode(self.encoding)
        self.delimiter = delimiter_of(source) or ","
        csv.field_size_limit(max(len(text), csv.field_size_limit()))
        is_padded = bool(re.search(rf'[{self.delimiter}] +"(?!")', text))  # before a quoted cell
        lines = io.StringIO(text, newline="")
        reader = csv.reader(
            lines, delimiter=self.delimiter, strict=True, skipinitialspace=is_padded
        )
        line = 1
        try:
            for row in reader:
                self.rows.append(row)
                line = reader.line_num + 1
        except csv.Error:
            if self._find_header():
                raise unclosed_quote(str(self.path), line) from None
        return self._find_header()

    def _read_workbook(self) -> bool:
        with parsing(str(self.path)):
            book = openpyxl.load_workbook(io.BytesIO(self.saved), rich_text=True)
        for worksheet in book.worksheets:
            self.worksheet = worksheet
            self.rows = [[unescape(as_cell(cell)) for cell in row] for row in worksheet.values]
            if self._find_header():
                self._refuse_formulas()
                return True
        return False

    def _refuse_formulas(self) -> None:
        """Saving would keep a formula but lose its result, which is the label."""
        for row in self.worksheet.iter_rows(min_row=self.header + 1):
            if (cell := row[self.columns.index("label")]).data_type == "f":
                raise InputError(
                    f"{self.path}, cell {cell.coordinate}: the label is a formula. Copy the column "
                    "of labels, and paste it back as values."
                )

    def _find_header(self) -> bool:
        for header in range(min(TITLE_ROWS, len(self.rows))):
            self.header = header
            if is_label_file(self.columns):
                return True
        return False

    @property
    def columns(self) -> list[str]:
        return usual_columns([unescape_formula(cell.strip()) for cell in self.rows[self.header]])

    def places(self, corpus: Corpus) -> dict[int, int]:
        """For each row whose document is found, by its place in `rows`, that document's place."""
        columns = self.columns if self.rows else []
        entries = {}
        for number, row in enumerate(self.rows):
            if number > self.header and any(cells := [cell.strip() for cell in row]):
                named = zip(columns, map(unescape_formula, cells), strict=False)
                entries[number] = dict.fromkeys(columns, "") | dict(named)
        found = zip(entries, RowFinder(corpus, list(entries.values())).places, strict=True)
        return {number: place for number, place in found if place is not None}

    def add(self, corpus: Corpus, new: Indices, table: pd.DataFrame, draws: list[Draw]) -> None:
        """Append a `table` of the corpus's rows `new`, record all the draws so far, and save."""
        places = self.places(corpus)
        while self.rows and not any(self.rows[-1]):
            self.rows.pop()
        self._add_columns(["round", DRAWN_FROM] if self.rows else [*table.columns, DRAWN_FROM])
        columns = self.columns
        for place, record in zip(new, table.to_dict("records"), strict=True):
            places[number := len(self.rows)] = place
            for column, name in enumerate(columns):
                self._write(number, column, str(record.get(name, "")))
        keys, pools = document_keys(corpus), {}
        for draw in draws:
            name = pool_name(keys[draw.pool], draw.round)
            pools[name] = keys[draw.pool]
            for number in (number for number, place in places.items() if draw.rows[place]):
                self._write(number, columns.index("chosen"), RANDOM)
                self._write(number, columns.index(DRAWN_FROM), name)
        self._save(pools)

    def _add_columns(self, names: list[str]) -> None:
        """Those that are missing, to the right of any cell that is in use."""
        is_new, width = not self.rows, max(map(len, self.rows[self.header :]), default=0)
        for column, name in enumerate([n for n in names if is_new or n not in self.columns], width):
            self._write(self.header, column, name)
            if is_new and self.worksheet:
                letter = self.worksheet.cell(1, column + 1).column_letter
                self.worksheet.column_dimensions[letter].width = _WIDTHS.get(name, 14)
                self.worksheet.freeze_panes = "A2"
        for row in filter(any, self.rows[self.header :]):
            row += [""] * (len(self.columns) - len(row))

    def _write(self, number: int, column: int, text: str) -> None:
        if number == len(self.rows):
            self.rows.append([])
        row = self.rows[number]
        row += [""] * (column + 1 - len(row))
        row[column] = escape_formula(text)
        if self.worksheet:
            cell = self.worksheet.cell(number + 1, column + 1)
            cell.value = ILLEGAL_CHARACTERS_RE.sub(" ", text)
            cell.data_type, cell.number_format = "s", "@"  # text, whatever it looks like
            cell.alignment = Alignment(vertical="top", wrap_text=self.columns[column] == "text")

    def _save(self, pools: dict[str, Array]) -> None:
        content = self._as_workbook() if self.worksheet else self._as_csv()
        if _bytes_of(self.path) != self.saved:
            raise InputError(
                f"{self.path} was saved while rows were chosen. Run the command again."
            )
        # Pools are only ever added, so that an older copy of the sheet still finds its own.
        record = self.path.resolve().with_suffix(RECORD_ENDING)
        with atomic(self.path) as scratch, atomic(record) as record_scratch:
            scratch.write_bytes(content)
            np.savez(record_scratch, allow_pickle=False, **pools | recorded_pools(record))
        self.saved = content

    def _as_workbook(self) -> bytes:
        self.worksheet.parent.save(stream := io.BytesIO())
        return stream.getvalue()

    def _as_csv(self) -> bytes:
        text = io.StringIO(newline="")
        csv.writer(text, delimiter=self.delimiter).writerows(self.rows)
        content = text.getvalue().encode(self.encoding, "replace")
        if content.decode(self.encoding) != text.getvalue():
            warnings.warn(
                f"{self.path} was saved as {self.encoding}, which lacks some characters of the new "
                'rows. They show as "?". Save it as CSV UTF-8 to avoid that.',
                stacklevel=2,
            )
        return content


def _bytes_of(path: Path) -> bytes:
    return path.read_bytes() if path.exists() else b""
