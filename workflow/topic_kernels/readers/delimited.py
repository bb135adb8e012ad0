"""CSV, TSV and their kin, and plain files of one document a line."""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from itertools import chain

from topic_kernels.readers import names
from topic_kernels.readers.notes import Notes
from topic_kernels.readers.numbers import is_number
from topic_kernels.readers.options import ReadOptions
from topic_kernels.readers.quoting import Splitter
from topic_kernels.readers.sources import TextFile
from topic_kernels.readers.table import Row, Table, find_table, names_columns

# On a tie the earlier one wins: commas are the likeliest to be there for another reason.
_DELIMITERS = "\t;|,"
_SAMPLE_LINES = 2000
_SAMPLE_CHARACTERS = 2**20
_NO_DELIMITER = "\0"
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}\b)")


def delimited_table(
    file: TextFile, options: ReadOptions, expected: Collection[str], notes: Notes
) -> Table:
    lines = file.lines()
    sample = _sample(lines)
    delimiter = options.delimiter or {"tsv": "\t"}.get(options.format or "")
    if sample and (declared := re.fullmatch(r'"?sep=(.)"?\s*', sample[0], re.IGNORECASE)):
        delimiter, sample[0] = delimiter or declared[1], "\n"  # Excel's own way to say it
    is_csv = options.format in ("csv", "tsv") or file.source.suffix in (".csv", ".tsv")
    if delimiter is None and options.format != "lines":
        delimiter = _find_delimiter(sample, options.quotes, expected, 0.5 if is_csv else 0.9)
    header = options.header
    if options.format == "lines" or (delimiter is None and not is_csv):
        notes.format = "lines"
        grid: Iterator[Row] = (
            (number, [line.strip()] if line.strip() else [])
            for number, line in enumerate(chain(sample, lines), 1)
        )
        if header is None:
            top = names.plain(sample[0][:100]) if sample else ""
            header = not options.format and (top in names.TEXTS or top in expected)
    else:
        notes.format, notes.delimiter = "tsv" if delimiter == "\t" else "csv", delimiter
        delimiter = delimiter or _NO_DELIMITER
        width = _width(_split(sample, delimiter, options.quotes), expected)
        splitter = Splitter(delimiter, options.quotes, width, sample)
        grid = splitter.rows(file.name, chain(sample, lines), notes)
    return find_table(file.name, "line", grid, header, expected, notes)


def _sample(lines: Iterator[str]) -> list[str]:
    sample, size = [], 0
    for line in lines:
        sample.append(line)
        size += len(line)
        if len(sample) >= (_SAMPLE_LINES if size < _SAMPLE_CHARACTERS else 10):
            break
    return sample


def _split(sample: list[str], delimiter: str, quotes: str | None) -> list[list[str]]:
    rows = Splitter(delimiter, "none" if quotes == "none" else None).rows("", sample, Notes())
    return [cells for _, cells in rows if any(cells)]


def _header(rows: list[list[str]], expected: Collection[str]) -> list[str] | None:
    """The first row near the top that has several cells, if it has a known name."""
    first = next((row for row in rows[:30] if len(row) > 1), None)
    if first and names_columns(first, expected) and all(len(cell.split()) < 8 for cell in first):
        return first
    return None


def _width(rows: list[list[str]], expected: Collection[str]) -> int:
    widths = Counter(len(row) for row in rows if len(row) > 1)
    usual = max(widths, key=widths.__getitem__, default=1)
    return max(usual, len(_header(rows, expected) or ()))


def _find_delimiter(
    sample: list[str], quotes: str | None, expected: Collection[str], least_share: float
) -> str | None:
    """The delimiter that gives the most regular table, or None for a single column."""
    top = names.plain(next((line for line in sample if line.strip()), "")[:100])
    best, best_score = None, 0.0
    for delimiter in _DELIMITERS:
        if not any(delimiter in line for line in sample):
            continue
        rows = _split(sample, delimiter, quotes)
        width = _width(rows, expected)
        regular = [row for row in rows if len(row) == width > 1]
        if not rows:  # nothing but delimiters
            return delimiter
        if not regular:
            continue
        titles = rows.index(regular[0])
        share = len(regular) / (len(rows) - (titles if titles < len(regular) / 4 else 0))
        punctuation = _is_punctuation(delimiter, sample, regular)
        known = sum(names_columns([cell], expected) for cell in _header(rows, expected) or ())
        if known > punctuation and (len(rows[0]) > 1 or share > 0.5):
            score = 1 + share
        elif punctuation or top in names.TEXTS or top in expected or share < least_share:
            continue
        else:
            score = share
        if score > best_score:
            best, best_score = delimiter, score
    spaced = [line.split() for line in sample if line.strip()][-20:]
    if best_score <= 1 and spaced and _are_numbers(spaced[len(spaced) > 1 :]):
        return " "
    return best


def _is_punctuation(delimiter: str, sample: list[str], rows: list[list[str]]) -> bool:
    """Whether the commas are those of sentences and of numbers, and no column holds labels."""
    text = _THOUSANDS.sub("", "".join(sample))
    if delimiter == "\t" or text.count(f"{delimiter} ") < 0.8 * text.count(delimiter):
        return False
    return not any(
        1 < len(set(column)) <= len(column) / 2 or all(map(is_number, column))
        for column in zip(*rows, strict=True)
    )


def _are_numbers(rows: list[list[str]]) -> bool:
    """Whether rows are numbers set apart by spaces, with at most an id and a label beside them."""
    return all(
        len(row) == len(rows[0])
        and not any(cell.endswith(",") for cell in row)
        and sum(map(is_number, row)) >= max(2, len(row) - 2, 0.6 * len(row))
        for row in rows
    )
