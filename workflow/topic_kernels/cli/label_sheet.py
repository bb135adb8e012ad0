"""Adding a round to the file of rows to label, without changing a cell that someone typed."""

import codecs
import csv
import io
import warnings
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import pandas as pd

from topic_kernels.errors import InputError
from topic_kernels.readers.label_file import RANDOM, is_label_file
from topic_kernels.readers.sources import Source, parsing
from topic_kernels.utils.files import atomic
from topic_kernels.utils.spreadsheet import escape_formula, unescape_formula

_DELIMITERS = ",;\t|"


@dataclass
class LabelSheet:
    """The file's cells as they were saved. `header` is the place of the row that names columns."""

    path: Path
    saved: bytes
    rows: list[list[str]]
    header: int = 0
    delimiter: str = ","
    encoding: str = "utf-8"  # it is kept, so that even a wrong guess changes no typed letter

    @classmethod
    def at(cls, path: Path) -> Self:
        if not (saved := _bytes_of(path)):
            return cls(path, saved, [])
        encoding = Source.at(path).decoded(None).encoding or "utf-8"
        encoding = "utf-8-sig" if saved.startswith(codecs.BOM_UTF8) else encoding
        with parsing(str(path), (UnicodeError,)):
            text = saved.decode(encoding)
        csv.field_size_limit(max(len(text), csv.field_size_limit()))
        for delimiter in _DELIMITERS:
            rows = list(csv.reader(io.StringIO(text, newline=""), delimiter=delimiter))
            for header, row in enumerate(rows[:20]):
                if is_label_file([cell.strip() for cell in row]):
                    return cls(path, saved, rows, header, delimiter, encoding)
        raise InputError(
            f"{path} is not a file of rows to label: it needs the columns id, label and chosen. "
            "Add any that is missing, or give --out another name."
        )

    def add(self, new: pd.DataFrame, now_random: set[str]) -> None:
        """Append rows in the file's own columns, and mark some earlier ids as drawn at random."""
        self.rows = self.rows or [list(map(escape_formula, new.columns))]
        names = [unescape_formula(cell.strip()) for cell in self.rows[self.header]]
        ids, chosen = names.index("id"), names.index("chosen")
        for row in self.rows[self.header + 1 :]:
            if len(row) > ids and unescape_formula(row[ids].strip()) in now_random:
                row += [""] * (len(names) - len(row))
                row[chosen] = RANDOM
        for record in new.to_dict("records"):
            self.rows.append([escape_formula(str(record.get(name, ""))) for name in names])

    def save(self) -> None:
        if _bytes_of(self.path) != self.saved:
            raise InputError(
                f"{self.path} was saved while rows were chosen. Run the command again."
            )
        text = io.StringIO(newline="")
        csv.writer(text, delimiter=self.delimiter).writerows(self.rows)
        content = text.getvalue().encode(self.encoding, "replace")
        with atomic(self.path) as scratch:
            scratch.write_bytes(content)
        if content.decode(self.encoding) != text.getvalue():
            warnings.warn(
                f"{self.path} was saved as {self.encoding}, which lacks some characters of the new "
                'rows. They show as "?". Save it as CSV UTF-8 to avoid that.',
                stacklevel=2,
            )


def _bytes_of(path: Path) -> bytes:
    return path.read_bytes() if path.exists() else b""
