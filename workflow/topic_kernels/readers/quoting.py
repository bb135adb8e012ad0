"""Splitting delimited lines into cells, without letting a stray quote swallow rows."""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice

from topic_kernels.errors import InputError
from topic_kernels.readers import limits
from topic_kernels.readers.notes import Notes
from topic_kernels.readers.table import Row

_KEPT_AS_TEXT = "Unbalanced quotes were read as part of the text (line {})."
_KEPT_APART = (
    "A quote that closes on a later line was read as part of the text, since each line between "
    "is a whole row (line {}). If they are one text, give --quotes standard."
)
_KEPT_TOGETHER = (
    "A quoted text runs over lines that could be rows of their own (line {}), and was read as "
    "one. If they are rows, give --quotes none; if not, --quotes standard."
)


class Splitter:
    """Reads standard CSV as such, and any line that breaks its rules as one row by itself.

    `width` is the usual number of cells, and `sample` the file's first lines, which show what its
    columns hold and whether the program that wrote it knew how to quote.
    """

    def __init__(
        self, delimiter: str, quotes: str | None, width: int = 0, sample: Sequence[str] = ()
    ) -> None:
        csv.field_size_limit(max(csv.field_size_limit(), limits.MAX_DOCUMENT_CHARACTERS))
        self.delimiter, self.quotes, self.width = delimiter, quotes, width
        mark = re.escape(delimiter)
        # A quoted cell has its inner quotes doubled; or has them bare; or nothing is quoted.
        self._readings = [
            re.compile(rf' *"(?P<quoted>{inside})" *(?={end}|$)|(?P<bare>[^{mark}]*)')
            for inside, end in [('(?:[^"]|"")*+', mark), (".*?", f"{mark}(?! )"), ("(?!)", mark)]
        ]
        needs_quotes = re.compile(
            rf'(?:^|{mark})"[^"{mark}]*+(?:{mark}|"")(?:[^"]|"")*+"({mark}|$)'
        )
        doubles_quotes = re.compile(r' ""\w[^"]*""')
        self._quotes_well = any(map(needs_quotes.search, sample)) or any(
            map(doubles_quotes.search, sample)
        )
        self._spaced = delimiter == "\t" or any(map(self._is_spaced, sample[:1]))
        self._seen: list[set[str]] = [set() for _ in range(width)]
        with suppress(csv.Error):
            for cells in csv.reader(sample, delimiter=delimiter):
                if len(cells) == width:
                    for seen, cell in zip(self._seen, cells, strict=True):
                        seen.add(cell.strip())

    def rows(self, name: str, lines: Iterable[str], notes: Notes) -> Iterator[Row]:
        numbered = enumerate(lines, 1)
        again: deque[tuple[int, str]] = deque()

        def following() -> tuple[int, str] | None:
            return again.popleft() if again else next(numbered, None)

        def record(taken: list[tuple[int, str]]) -> Iterator[str]:
            yield taken[0][1]
            while line := following():
                taken.append(line)
                yield line[1]

        left_open = None
        while first := following():
            number, line = first
            if '"' not in line or self.quotes == "none":
                cells = self._bare(line)
            else:
                taken = [first]
                standard = self._standard(record(taken))
                if standard is None and self.quotes == "standard":
                    raise _unclosed(name, number)
                if standard is not None and self._believable(standard, taken, notes):
                    left_open = None
                    yield number, [cell.strip() for cell in standard]
                    continue
                again.extendleft(reversed(taken[1:]))
                cells = self._alone(line)
                if standard is None:
                    notes.warn(_KEPT_AS_TEXT, number)
                left_open = number
            if any(cells) and left_open:
                if len(cells) < self.width:
                    raise _unclosed(name, left_open)
                left_open = left_open if left_open == number else None
            yield number, cells

    def _bare(self, line: str) -> list[str]:
        if self.delimiter == " " or (line.isspace() and self.delimiter not in line):
            return line.split()
        return [cell.strip() for cell in line.split(self.delimiter)]

    def _standard(self, lines: Iterable[str]) -> list[str] | None:
        reader = csv.reader(lines, delimiter=self.delimiter, strict=True, skipinitialspace=True)
        try:
            return next(reader)
        except csv.Error:
            return None

    def _alone(self, line: str) -> list[str]:
        """A line's cells by the first reading of its quotes that gives the usual number."""
        if '"' not in line:
            return self._bare(line)
        line = line.removesuffix("\n")
        first = list(_cells(line, self._readings[0]))
        if len(first) == self.width or not self.width:
            return first
        readings = (list(islice(_cells(line, way), self.width + 1)) for way in self._readings[1:])
        return next((cells for cells in readings if len(cells) == self.width), first)

    def _believable(self, cells: list[str], taken: list[tuple[int, str]], notes: Notes) -> bool:
        """Whether a record that keeps the rules is not the chance meeting of two stray quotes."""
        if self.quotes == "standard" or not self.width:
            return True
        number, line = taken[0]
        if len(taken) == 1:
            if len(cells) < self.width == len(self._alone(line)):
                notes.warn(_KEPT_AS_TEXT, number)
                return False
            return True
        if not (self._is_row(line) and self._is_row(taken[-1][1])):
            return True
        rows = [self._alone(line) for _, line in taken if line.strip()]
        familiar = all(len(row) == self.width > 1 for row in rows) and (
            len(cells) != self.width
            or (self.delimiter == "\t" and len(rows) > 3)
            or any(map(_are_keys, cells, zip(*rows, strict=True), self._seen))
        )
        if familiar and not self._quotes_well:
            notes.warn(_KEPT_APART, number)
            return False
        if familiar or not self._quotes_well:
            notes.warn(_KEPT_TOGETHER, number)
        return True

    def _is_row(self, line: str) -> bool:
        if self._is_spaced(line) and not self._spaced:
            return False
        return len(self._alone(line)) == self.width

    def _is_spaced(self, line: str) -> bool:
        """Whether a space follows every delimiter, as it does in a sentence."""
        return 0 < line.count(self.delimiter) == line.count(f"{self.delimiter} ")


def _are_keys(own: str, cells: Sequence[str], seen: set[str]) -> bool:
    """Whether cells are labels or ids. One is so anyway: `own`, that of the record as a whole."""
    own = own.strip()
    alike = (cell in seen or cell == own or (cell + own).isdigit() for cell in cells if cell)
    return sum(alike) > 1


def _cells(line: str, pattern: re.Pattern[str]) -> Iterator[str]:
    position = 0
    while position <= len(line) and (match := pattern.match(line, position)):
        quoted = match["quoted"]
        yield (match["bare"] if quoted is None else quoted.replace('""', '"')).strip()
        position = match.end() + 1


def _unclosed(name: str, number: int) -> InputError:
    return InputError(
        f"{name}, line {number}: a quote is not closed where its cell ends, so the rows cannot be "
        'told apart. Close it and double any quote inside a text (""), or give --quotes none.'
    )
