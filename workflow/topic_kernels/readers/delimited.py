"""CSV, TSV and their kin, and plain files of one document a line."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain, islice
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb

from topic_kernels.errors import InputError
from topic_kernels.readers import limits, names
from topic_kernels.readers.numbers import is_number
from topic_kernels.readers.reading import Reading
from topic_kernels.readers.sources import Source, suffix_of
from topic_kernels.readers.table import SAMPLE_ROWS, TITLE_ROWS, Row, Table, find_table, known_names

_QUOTES = {"standard": '"', "single": "'", "none": ""}
_SAMPLE_CHARACTERS = 2**20
_TIGHT_DELIMITER = re.compile(r"[,;|](?! )|\t")
_PUNCTUATION = re.compile(r'(?<!")[,;|] (?!")|(?<=\d),(?=\d+[;\t|])')
_ONE_COLUMN = "\0"


@dataclass(frozen=True)
class Dialect:
    delimiter: str
    quote: str  # empty if quotes are plain text
    escape: str = ""


def delimited_table(source: Source, reading: Reading) -> Table:
    options, origin = reading.options, reading.origin
    head = [line.strip() for line in islice(source.lines(), 200) if line.strip()] or [""]
    is_csv = options.format in ("csv", "tsv") or suffix_of(source.name) in (".csv", ".tsv")
    given = options.delimiter or _stated_delimiter(head, reading)
    named = names.plain(head[0][:100]) in names.TEXTS | reading.expected
    is_list = options.format == "lines" or not (given or _may_have_columns(head, reading))
    if is_list and is_csv and named and "," not in head[0]:
        given = _ONE_COLUMN
    if options.format != "lines" and (is_csv or not is_list):
        dialect = _sniff(source, given, _QUOTES.get(options.quotes or ""))
        if not (given or _has_columns(source, dialect, reading, is_csv)):
            dialect = replace(dialect, delimiter=_ONE_COLUMN)
        if dialect.delimiter != _ONE_COLUMN:
            origin.delimiter = dialect.delimiter
        if origin.delimiter or is_csv:
            origin.format = "tsv" if origin.delimiter == "\t" else "csv"
            return find_table(source.name, "line", _rows(source, dialect, reading), reading)
    origin.format = "lines"
    if not options.format and _start_with_labels(head):
        split = ((n, [*line.split(None, 1), ""][:2]) for n, line in enumerate(source.lines(), 1))
        coded = ((n, [cell.strip() for cell in cells]) for n, cells in split if cells[0])
        return Table(source.name, "line", ["label", "text"], coded)
    rows = ((n, [text] if text else []) for n, text in enumerate(map(str.strip, source.lines()), 1))
    return find_table(source.name, "line", rows, reading, header=named and not options.format)


def _start_with_labels(head: list[str]) -> bool:
    """Whether every line starts with a number or a code such as HUM:ind, and those repeat."""
    found = [re.fullmatch(r"([-+]?\d{1,3}|[A-Z]+:\w+) +(\S.*)", line) for line in head]
    labels = {match[1] for match in found if match}
    return all(found) and len(head) > 3 and len(labels) <= len(head) / 2


def _may_have_columns(head: list[str], reading: Reading) -> bool:
    """Whether there is a header, or most lines have more than the commas of sentences."""
    lines = _outside_quotes("\n".join(head)).split("\n")
    marked = sum(bool(re.search(r",(?! |$)|[;|\t]", line)) for line in lines)
    return marked >= len(lines) / 2 or any(_is_header(line, reading) for line in head[:TITLE_ROWS])


def _outside_quotes(text: str) -> str:
    """The text without its quoted cells, and with thousands written like a sentence's commas."""
    text = re.sub(r'(?<![^,;|\t\n])"(?:[^"]|"")*+"(?![^,;|\t\n])', "quoted", text)
    return re.sub(r"(?<=\d),(?=\d{3}\b)", ", ", text)


def _is_header(line: str, reading: Reading) -> bool:
    return known_names(re.split("[,;|\t]", line), reading.expected) > 1


def _stated_delimiter(head: list[str], reading: Reading) -> str | None:
    """The delimiter of the formats that fix one: Excel's `sep=`, R's and NumPy's spaced tables."""
    if declared := _declared(head[0]):
        return declared[1]
    if reading.options.format == "tsv":
        return "\t"
    if _is_header(head[0], reading):
        return None
    rows = [re.split(" +", line) for line in head[-20:]]
    numbers = all(
        len(row) == len(rows[-1])
        and not any(cell.endswith((",", ";")) or "\t" in cell for cell in row)
        and sum(map(is_number, row)) >= max(2, len(row) - 2, 0.6 * len(row))
        for row in rows[len(rows) > 1 :]
    )
    return " " if numbers or re.fullmatch(r'("[^"]*" )+"[^"]*"', head[0]) else None


def _declared(line: str) -> re.Match[str] | None:
    return re.fullmatch(r'"?sep=(.)"?\s*', line, re.IGNORECASE)


def _sniff(source: Source, delimiter: str | None, quote: str | None) -> Dialect:
    """The dialect that DuckDB finds, held to what the user gave."""
    if delimiter and quote is not None:
        return Dialect(delimiter, quote)
    given = {k: v for k, v in {"delim": delimiter, "quote": quote}.items() if v is not None}
    query = (
        "SELECT Delimiter, Quote, Escape FROM sniff_csv($path, sample_size=-1, all_varchar=true, "
        "null_padding=true, comment='', max_line_size=$size"
        f"{''.join(f', {name}=${name}' for name in given)})"
    )
    with TemporaryDirectory() as folder, duckdb.connect(config={"threads": 1}) as database:
        path = Path(folder, "sample.csv")
        size = path.write_bytes("".join(_sample(source.lines())).encode())
        try:
            [found] = database.execute(
                query, given | {"path": str(path), "size": size + 99}
            ).fetchall()
        except duckdb.Error as error:
            raise _broken_quote(source, delimiter or ",;|\t") from error
    return Dialect(*(part.replace("(empty)", "") for part in found))


def _sample(lines: Iterable[str]) -> Iterator[str]:
    """The first lines, and then those with quotes, up to the end of a quoted cell."""
    size = quotes = 0
    for line in lines:
        if size < _SAMPLE_CHARACTERS or '"' in line:
            size, quotes = size + len(line), quotes + line.count('"')
            # The sniffer likes many columns, and would count the commas of sentences and decimals.
            yield _PUNCTUATION.sub(" ", line) if _TIGHT_DELIMITER.search(line) else line
        if size > 2 * _SAMPLE_CHARACTERS and quotes % 2 == 0:
            return


def _has_columns(source: Source, dialect: Dialect, reading: Reading, is_csv: bool) -> bool:
    """Whether the file is a table, and not a list of texts that happen to hold the delimiter."""
    quiet = Reading(replace(reading.options, quotes="standard" if dialect.quote else "none"))
    sample = islice(_rows(source, dialect, quiet), SAMPLE_ROWS)
    rows = [cells for _, cells in sample if any(cells)]
    split = [row for row in rows if len(row) > 1]
    if not split:
        return not rows
    [(width, regular)] = Counter(map(len, split)).most_common(1)
    titles = rows.index(split[0])
    share = regular / (len(rows) - (titles if titles < regular / 4 else 0))
    text, mark = _outside_quotes("".join(islice(source.lines(), SAMPLE_ROWS))), dialect.delimiter
    in_sentences = mark != "\t" and text.count(f"{mark} ") >= 0.8 * text.count(mark)
    has_keys = any(
        1 < len(set(column)) <= (len(column) + 1) / 2 or all(map(is_number, column))
        for column in zip(*(row for row in split if len(row) == width), strict=True)
    )
    is_prose = in_sentences and not has_keys
    if mark == "," and not is_csv:  # commas then need both signs of a table
        is_prose = in_sentences or not has_keys
    headers = [row for row in split[:2] if all(len(cell.split()) < 8 for cell in row)]
    known = max((known_names(row, reading.expected) for row in headers), default=0)
    names_needed = 2 if is_prose and (in_sentences or len(rows) == 1) else 1
    if known >= names_needed and (not titles or share > 0.5):
        return True
    if len(rows[0]) == 1 and names.plain(rows[0][0]) in names.TEXTS | reading.expected:
        is_prose = in_sentences or not has_keys
    return not is_prose and share >= (0.5 if is_csv else 0.9)


def _rows(source: Source, dialect: Dialect, reading: Reading) -> Iterator[Row]:
    top = list(islice(source.lines(), TITLE_ROWS))
    # A title's commas are those of a sentence, unlike the commas of the header under it.
    titles = next((n for n, line in enumerate(top) if _TIGHT_DELIMITER.search(line)), 0)
    titles = titles if titles and "," in top[titles] and _is_header(top[titles], reading) else 0
    lines = chain(
        ("\n" if _declared(line) else line for line in top[:1]), islice(source.lines(), 1, None)
    )
    split = _quoted_rows if dialect.quote else _plain_rows
    for number, cells in split(source, lines, dialect, reading):
        yield number, [", ".join(cells)] if cells and number <= titles else cells


def _plain_rows(
    source: Source, lines: Iterable[str], dialect: Dialect, reading: Reading
) -> Iterator[Row]:
    mark, width = dialect.delimiter, 0
    for number, line in enumerate(lines, 1):
        cells = [cell.strip() for cell in line.split(None if mark == " " else mark)]
        if '"' in line and not reading.options.quotes and any(c.startswith('"') for c in cells):
            if len(cells) != width > 1:
                raise _broken_quote(source, mark)
            reading.warn(
                "The quotes break CSV's rules, so they were read as text (line {}).", number
            )
        width = len(cells) if any(cells) else width
        yield number, cells if cells != [""] else []


def _quoted_rows(
    source: Source, lines: Iterable[str], dialect: Dialect, reading: Reading
) -> Iterator[Row]:
    mark, quote = dialect.delimiter, dialect.quote
    whole_cell = rf'(?:^|{re.escape(mark)})"%s"(?:{re.escape(mark)}|$)'
    padding = re.compile(rf'"(?<!"") +(?={re.escape(mark)}|$)')  # after a closing quote
    record: list[str] = []

    def remembered() -> Iterator[str]:
        for line in lines:
            record.append(line)
            line = padding.sub('"', line) if '" ' in line and mark != " " else line
            # R's write.table puts a backslash before a quote, but leaves other backslashes alone.
            yield line.replace(f"\\{quote}", 2 * quote) if dialect.escape == "\\" else line

    csv.field_size_limit(max(csv.field_size_limit(), limits.MAX_DOCUMENT_CHARACTERS))
    reader = csv.reader(
        remembered(), delimiter=mark, quotechar=quote, strict=True, skipinitialspace=True
    )
    number, quotes_words = 1, False
    try:
        for cells in reader:
            if number <= 2 and re.search(whole_cell % r"[\w .]+", record[0]):
                quotes_words = True
            if quotes_words and "NA" in cells and not re.search(whole_cell % "NA", "".join(record)):
                cells = ["" if cell == "NA" else cell for cell in cells]  # R's missing value
            if quote == "'" and not reading.options.quotes and f"{mark}'" in mark + record[0]:
                reading.warn("Single quotes around cells were removed. See --quotes none.")
            if len(record) > 1 and not reading.options.quotes and _are_rows(record, mark, cells):
                reading.warn(
                    "A quoted text runs over lines that could be rows of their own (line {}), and "
                    "was read as one. If they are rows, give --quotes none.",
                    number,
                )
            yield number, [cell.strip() for cell in cells] if record[0].strip("\n ") else []
            number += len(record)
            record.clear()
    except csv.Error as error:
        if "field limit" in str(error):
            raise limits.too_long(f"{source.name}, line {number}: a quoted cell") from error
        raise _unclosed(source, number) from error


def _are_rows(lines: list[str], mark: str, cells: list[str]) -> bool:
    counts = {line.count(mark) - line.count(", ") * (mark == ",") for line in lines if line.strip()}
    paragraphs = mark == _ONE_COLUMN and "\n" in lines
    return len(counts) == 1 and counts.pop() >= len(cells) - 1 and not paragraphs


def _broken_quote(source: Source, marks: str) -> InputError:
    """The error for a file that is neither CSV nor free of quoting, at the line where CSV ends."""
    marked = (re.sub(f"[{re.escape(marks)}]", ",", line) for line in source.lines())
    reader, number = csv.reader(marked, strict=True, skipinitialspace=True), 1
    with suppress(csv.Error):
        for _ in reader:
            number = reader.line_num + 1
        return InputError(f"{source.name}: its layout is unclear. Give --delimiter and --quotes.")
    return _unclosed(source, number)


def _unclosed(source: Source, number: int) -> InputError:
    return InputError(
        f"{source.name}, line {number}: a quote is not closed where its cell ends. Close it and "
        'double any quote inside a text (""), or give --quotes none if quotes are plain text.'
    )
