"""CSV, TSV and their kin, and plain files of one document a line."""

import csv
import re
from collections import Counter, deque
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate, chain, islice, product

from clevercsv import Detector

from topic_kernels.errors import InputError
from topic_kernels.readers import names, sources
from topic_kernels.readers.reading import Reading
from topic_kernels.readers.sources import Source, suffix_of
from topic_kernels.readers.table import TITLE_ROWS, Row, Table, find_table, is_number, known_names

_DELIMITERS = ",;\t|"
_DECLARED = re.compile(r'"?sep=(.)"?\s*', re.IGNORECASE)  # Excel's first line
_ONE_COLUMN = "\0"  # no line holds it
_SAMPLE_LINES = 200


@dataclass(frozen=True)
class Dialect:
    delimiter: str
    quote: str
    backslash: bool = False  # R's write.table puts one before a quote inside a text


def delimited_table(source: Source, reading: Reading) -> Table:
    options, origin = reading.options, reading.origin
    head = _head(source)
    is_csv = options.format in ("csv", "tsv") or suffix_of(source.name) in (".csv", ".tsv")
    given = options.delimiter or ("\t" if options.format == "tsv" else _stated_delimiter(head))
    if options.format != "lines":
        dialect = _sniff(head, given)
        if given or _has_columns(head, dialect, reading, is_csv):
            origin.delimiter = dialect.delimiter
        else:
            dialect = Dialect(_ONE_COLUMN, '"')
        if origin.delimiter or is_csv:
            origin.format = "tsv" if origin.delimiter == "\t" else "csv"
            return find_table(source.name, "line", _rows(source, dialect, reading), reading)
    origin.format = "lines"
    if not options.format and _start_with_labels(head):
        coded = ((n, [*line.split(None, 1), ""][:2]) for n, line in reading.filled(source.lines()))
        return Table(source.name, "line", ["label", "text"], coded)
    named = names.plain(head[0][:100]) in names.TEXTS | reading.expected
    rows = ((n, [text] if text else []) for n, text in enumerate(map(str.strip, source.lines()), 1))
    return find_table(source.name, "line", rows, reading, header=named and not options.format)


def delimiter_of(source: Source) -> str | None:
    """What separates the cells of a decoded file that is known to be a table."""
    head = _head(source)
    found = _sniff(head, _stated_delimiter(head)).delimiter
    return None if found == _ONE_COLUMN else found


def _head(source: Source) -> list[str]:
    """The first lines that are not blank. They end outside a quoted cell, if they can."""
    filled = (line.rstrip("\n") for line in source.lines() if line.strip())
    lines = list(islice(filled, 10 * _SAMPLE_LINES)) or [""]
    quotes = enumerate(accumulate(line.count('"') for line in lines), 1)
    ends = (n for n, count in quotes if n >= _SAMPLE_LINES and count % 2 == 0)
    return lines[: next(ends, _SAMPLE_LINES)]


def _start_with_labels(head: list[str]) -> bool:
    """Whether every line starts with a number or a code such as HUM:ind, and those repeat."""
    found = [re.fullmatch(r"\s*([-+]?\d{1,3}|[A-Z]+:\w+) +(\S.*)", line) for line in head]
    labels = {match[1] for match in found if match}
    return all(found) and len(head) > 3 and len(labels) <= len(head) / 2


def _stated_delimiter(head: list[str]) -> str | None:
    """The delimiter of the formats that fix one: Excel's `sep=`, R's and NumPy's spaced tables."""
    if declared := _DECLARED.fullmatch(head[0]):
        return declared[1]
    rows = [re.split(" +", line.strip()) for line in head[-20:]]
    numbers = all(
        len(row) == len(rows[-1])
        and not any(cell.endswith((",", ";")) or "\t" in cell for cell in row)
        and sum(map(is_number, row)) >= max(2, len(row) - 2, 0.6 * len(row))
        for row in rows[len(rows) > 1 :]
    )
    return " " if numbers or re.fullmatch(r'("[^"]*" )+"[^"]*"', head[0]) else None


def _sniff(head: list[str], given: str | None) -> Dialect:
    """The dialect that CleverCSV finds, held to a delimiter that is `given` or in a header."""
    headed = [
        mark
        for line in head[:TITLE_ROWS]
        for mark in _DELIMITERS
        if known_names(line.split(mark), ()) > 1
    ]
    marks = given or "".join(headed[:1]) or _DELIMITERS
    # Words only slow it down, and it would count the commas of sentences.
    sample = "\n".join(re.sub(r"(?<=\w)[^\d\W]+(,? [^\d\W]+)*", "", line) for line in head)
    found = Detector().detect(sample[: 2**16], delimiters=marks)
    delimiter = marks if len(marks) == 1 else (found and found.delimiter) or _ONE_COLUMN
    return Dialect(delimiter, "'" if found and found.quotechar == "'" else '"')


def _has_columns(head: list[str], dialect: Dialect, reading: Reading, is_csv: bool) -> bool:
    """Whether the file is a table, and not a list of texts that happen to hold the delimiter."""
    mark, quote = dialect.delimiter, dialect.quote
    inside = f"(?:[^{quote}]|{quote}{quote})*+"
    quoted_cell = rf"(?<![^{mark}\n]) *{quote}{inside}{quote} *(?![^{mark}\n])"
    marks = str.maketrans("", "", f"{_DELIMITERS}\n\"'")  # in a quoted cell, they split nothing
    text = re.sub(quoted_cell, lambda cell: cell[0].translate(marks), "\n".join(head))
    rows = [[cell.strip() for cell in line.split(mark)] for line in text.split("\n")]
    if not (split := [row for row in rows if len(row) > 1]):
        return False
    [(width, regular)] = Counter(map(len, split)).most_common(1)
    titles = rows.index(split[0])
    share = regular / (len(rows) - (titles if titles < regular / 4 else 0))
    in_sentences = len(re.findall(rf"[{mark}] |\d,\d{{3}}\b", text)) >= 0.8 * text.count(mark)
    in_sentences &= mark != "\t"
    has_keys = any(
        1 < len(set(column)) <= (len(column) + 1) / 2 or all(map(is_number, column))
        for column in zip(*(row for row in split if len(row) == width), strict=True)
    )
    # Commas need both signs of a table, unless the file's name says that it is one.
    one_name = len(rows[0]) == 1 and known_names(rows[0], reading.expected)
    needs_both = one_name or (mark == "," and not is_csv)
    is_prose = (in_sentences or not has_keys) if needs_both else (in_sentences and not has_keys)
    headers = [row for row in split[:2] if all(len(cell.split()) < 8 for cell in row)]
    known = max((known_names(row, reading.expected) for row in headers), default=0)
    if known > (is_prose and (in_sentences or len(rows) == 1)) and (not titles or share > 0.5):
        return True
    return not is_prose and share >= (0.5 if is_csv else 0.9)


def _rows(source: Source, dialect: Dialect, reading: Reading) -> Iterator[Row]:
    """A file that is valid CSV is read as CSV. In any other, quotes are plain text."""
    stated = reading.options.quotes
    quotes = {None: [dialect.quote, '"'], "standard": ['"'], "single": ["'"], "none": []}[stated]
    broken = None
    for quote, backslash in product(dict.fromkeys(quotes), (False, True)):
        tried = Dialect(dialect.delimiter, quote, backslash)
        try:
            deque(_records(source, tried), maxlen=0)  # to the end, keeping nothing
            return _quoted_rows(source, tried, reading)
        except InputError as error:
            broken = broken if backslash else error
    if stated and broken:
        raise broken
    return _plain_rows(source, dialect.delimiter, reading, broken)


def _lines(source: Source) -> Iterator[str]:
    """With a blank line in place of Excel's `sep=`."""
    lines = source.lines()
    return chain(("\n" if _DECLARED.fullmatch(one) else one for one in islice(lines, 1)), lines)


def _plain_rows(
    source: Source, mark: str, reading: Reading, broken: InputError | None
) -> Iterator[Row]:
    """`broken` says where the file stops being CSV. It is raised if quotes do guard some cell."""
    width = 0
    for number, line in enumerate(_lines(source), 1):
        cells = [cell.strip() for cell in line.split(None if mark == " " else mark)]
        if broken and any(cell.startswith('"') for cell in cells):
            if len(cells) != width > 1:
                raise broken
            reading.warn(
                "The quotes break CSV's rules, so they were read as text (line {}).", number
            )
        width = len(cells) if any(cells) else width
        yield number, cells if cells != [""] else []


def _records(source: Source, dialect: Dialect) -> Iterator[tuple[int, list[str], list[str]]]:
    """Each row's first line number, its cells, and its lines as they were typed."""
    mark, quote = dialect.delimiter, dialect.quote
    padding = re.compile(rf'"(?<!"") +(?={re.escape(mark)}|$)')  # after a closing quote
    typed: list[str] = []

    def remembered() -> Iterator[str]:
        for line in _lines(source):
            typed.append(line)
            line = padding.sub('"', line) if '" ' in line and mark != " " else line
            yield line.replace(f"\\{quote}", 2 * quote) if dialect.backslash else line

    csv.field_size_limit(max(csv.field_size_limit(), sources.MAX_DOCUMENT_CHARACTERS))
    number = 1
    try:
        for cells in csv.reader(
            remembered(), delimiter=mark, quotechar=quote, strict=True, skipinitialspace=True
        ):
            yield number, cells, typed
            number += len(typed)
            typed.clear()
    except csv.Error as error:
        if "field limit" in str(error):
            raise sources.too_long(f"{source.name}, line {number}: a quoted cell") from error
        raise InputError(
            f"{source.name}, line {number}: a quote is not closed where its cell ends. Close it "
            'and double any quote inside a text (""), or give --quotes none if quotes are plain '
            "text."
        ) from error


def _quoted_rows(source: Source, dialect: Dialect, reading: Reading) -> Iterator[Row]:
    mark, stated, quotes_words = dialect.delimiter, reading.options.quotes, False
    whole_cell = rf'(?:^|{re.escape(mark)})"%s"(?:{re.escape(mark)}|$)'
    if dialect.quote == "'" and not stated:
        reading.warn("Single quotes around cells were removed. See --quotes none.")
    for number, cells, typed in _records(source, dialect):
        if number <= 2 and re.search(whole_cell % r"[\w .]+", typed[0]):
            quotes_words = True
        if quotes_words and "NA" in cells and not re.search(whole_cell % "NA", "".join(typed)):
            cells = ["" if cell == "NA" else cell for cell in cells]  # R's missing value
        if len(typed) > 1 and not stated and _are_rows(typed, mark, cells):
            reading.warn(
                "A quoted text runs over lines that could be rows of their own (line {}), and "
                "was read as one. If they are rows, give --quotes none.",
                number,
            )
        yield number, [cell.strip() for cell in cells] if typed[0].strip("\n ") else []


def _are_rows(lines: list[str], mark: str, cells: list[str]) -> bool:
    """Whether two stray quotes have folded rows into one, which is valid CSV by accident.

    Every line then has the table's width. Since texts hold commas, a cell must recur as well.
    """
    split = [line.rstrip("\n").split(mark) for line in lines]
    recurs = any(set(filter(None, cells)) & set(row) for row in split[1:-1])
    return all(len(row) == len(cells) > 1 for row in split) and (recurs or mark == "\t")
