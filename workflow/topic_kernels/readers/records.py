"""Tables whose cells are not split from lines: JSON, Parquet, ARFF, fastText and workbooks."""

import datetime
import json
import re
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing
from itertools import chain, islice
from typing import Any
from zipfile import ZipFile

import openpyxl
from openpyxl.utils import range_boundaries
from openpyxl.utils.escape import unescape
from pyarrow import Table as ArrowTable
from pyarrow.parquet import ParquetFile

from topic_kernels.errors import InputError, listed
from topic_kernels.readers import names, sources
from topic_kernels.readers.reading import Reading
from topic_kernels.readers.sources import Source, open_zip, parsing
from topic_kernels.readers.table import Row, Table, as_cell, find_table, known_names, position_of

Record = dict[str, Any]  # an object of JSON

# Numbers stay as they are typed, so that the label 1.10 is not 1.1.
_DECODER = json.JSONDecoder(
    parse_float=str, parse_int=str, parse_constant=lambda _: None, strict=False
)
_MAX_KEYS = 100_000
_FASTTEXT_LABEL = re.compile(r"(?<!\S)__label__([^\s,]+)(?:\s*,)?")
_ARFF_VALUE = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|[^\s,{}]+"""


def json_table(source: Source, reading: Reading) -> Table:
    """JSON, which is held whole, or JSON Lines, which is read anew for each pass."""
    name, unit = source.name, "line" if reading.origin.format == "jsonl" else "record"
    with parsing(name):
        whole = _as_records(name, _parse(source.text(), name, 1), reading) if unit != "line" else []

    def values(reading: Reading) -> Iterator[tuple[int, Any]]:
        lines = ((n, _parse(line, name, n)) for n, line in reading.filled(source.lines()))
        return lines if unit == "line" else enumerate(whole, 1)

    def records(reading: Reading) -> Iterator[tuple[int, Record]]:
        for number, value in values(reading):
            with parsing(place := f"{name}, {unit} {number}", (AttributeError, TypeError)):
                yield number, _record(export(value) if export else value, place)

    export = _export_reader(value for _, value in values(Reading(reading.options)))
    keys: Record = {}  # all of them, since a label may appear only late in the file
    for _, record in records(Reading(reading.options)):
        keys |= record
        if len(keys) > _MAX_KEYS:
            raise InputError(f"{name} has over {_MAX_KEYS:,} keys, the limit. Save fewer fields.")
    if not keys:
        raise sources.empty(name)
    rows = ((n, [as_cell(record.get(key)) for key in keys]) for n, record in records(reading))
    return Table(name, unit, list(keys), rows)


def _as_records(name: str, value: Any, reading: Reading) -> list[Any]:
    """An object's records: its one list, a list for each partition, or as pandas lays them out."""
    if isinstance(value, list):
        return value
    parts = list(value.values()) if isinstance(value, dict) else []
    lists = [part for part in parts if part and isinstance(part, list)]
    if parts[1:] and all(isinstance(p, list) for p in parts) and names.are_partitions([*value]):
        return [_record(one, key) | {"split": key} for key in value for one in value[key]]
    if len(of_records := [part for part in lists if isinstance(part[0], dict)]) == 1:
        return of_records[0]
    if parts and {"columns", "data"} <= value.keys() <= {"columns", "index", "data"}:
        records = [dict(zip(value["columns"], row, strict=True)) for row in value["data"]]
        ids = value.get("index") or range(1, len(records) + 1)
        return [{"index": key} | record for key, record in zip(ids, records, strict=True)]
    if lists == parts and len(set(map(len, parts))) == 1:
        return [dict(zip(value, row, strict=True)) for row in zip(*parts, strict=True)]
    if not (parts and all(isinstance(p, dict) and p.keys() == parts[0].keys() for p in parts)):
        raise InputError(
            f'{name} has no one list of documents. Save it as [{{"text": ..., "label": ...}}, '
            "...], or as JSON Lines."
        )

    def like_names(keys: list[str]) -> tuple[bool, bool, int]:
        return known_names(keys, reading.expected) > 0, not all(map(str.isdigit, keys)), -len(keys)

    if like_names(list(value)) < like_names(list(parts[0])):
        return [{"index": key} | part for key, part in value.items()]
    numbered = all(map(str.isdigit, parts[0]))
    return [
        ({} if numbered else {"index": key}) | {field: part[key] for field, part in value.items()}
        for key in parts[0]
    ]


def _parse(text: str, name: str, line: int) -> Any:
    try:
        return _DECODER.decode(text)
    except json.JSONDecodeError as error:
        raise InputError(
            f"{name}, line {line + error.lineno - 1}, character {error.colno}: not valid JSON "
            f"({error.msg}). Correct it, or name the file's format with --format."
        ) from error
    except RecursionError:
        raise InputError(f"{name}, line {line}: nested too deeply. Save flat records.") from None


def _record(value: Any, place: str) -> Record:
    if isinstance(value, str):
        return {"text": value}
    if isinstance(value, list):
        return {f"column {n}": item for n, item in enumerate(value, 1)}
    if not isinstance(value, dict):
        raise InputError(f'{place}: expected a record such as {{"text": ...}}.')
    return _flattened(value, "")


def _flattened(record: Record, prefix: str) -> Record:
    flat: Record = {}
    for key, value in record.items():
        if isinstance(value, dict) and value.keys() == {"choices"}:  # Label Studio's several labels
            flat[prefix + key.strip()] = value["choices"]
        elif isinstance(value, dict) and prefix.count(".") < 10:
            flat |= _flattened(value, f"{prefix}{key.strip()}.")
        else:
            flat[prefix + key.strip()] = value
    return flat


def parquet_table(source: Source, reading: Reading) -> Table:
    def names_and_rows() -> Iterator[Row]:
        with source.open(seekable=True) as stream, parsing(source.name):
            file = ParquetFile(stream, buffer_size=2**20, pre_buffer=False)
            groups = map(file.metadata.row_group, range(file.num_row_groups))
            sources.check_size(source.name, sum(g.total_byte_size for g in groups), source.size)
            columns = file.schema_arrow.empty_table().flatten().column_names
            classes = list(map(_class_names(file.schema_arrow.metadata or {}).get, columns))
            yield 0, columns
            batches = file.iter_batches(1024, use_threads=False)
            tables = (ArrowTable.from_batches([batch]).flatten() for batch in batches)
            rows = (zip(*(column.to_pylist() for column in t.columns), strict=True) for t in tables)
            for number, row in enumerate(chain.from_iterable(rows), 1):
                yield number, list(map(as_cell, map(_named, row, classes)))

    rows = names_and_rows()
    return Table(source.name, "row", next(rows)[1], rows)


def _class_names(metadata: dict[bytes, bytes]) -> dict[str, list[str]]:
    """Hugging Face stores a class as a number, and the names apart, by column."""
    about = json.loads(metadata.get(b"huggingface", b"{}")).get("info", {}).get("features", {})
    of_items = {
        name: one[0] if isinstance(one, list) else one.get("feature", one)
        for name, one in about.items()
    }
    return {name: one["names"] for name, one in of_items.items() if "names" in one}


def _named(value: Any, classes: list[str] | None) -> Any:
    if classes is None or value is None:
        return value
    if isinstance(value, list):
        return [_named(item, classes) for item in value]
    return classes[value] if value >= 0 else None


def fasttext_table(source: Source, reading: Reading) -> Table:
    """A line a document, with `__label__` before each of its labels."""
    rows = (
        (n, [as_cell(_FASTTEXT_LABEL.findall(line) or None), _FASTTEXT_LABEL.sub("", line).strip()])
        for n, line in reading.filled(source.lines())
    )
    return Table(source.name, "line", ["label", "text"], rows)


def arff_table(source: Source, reading: Reading) -> Table:
    """Weka's format: a line for each attribute, then rows of values or of `{position value}`."""
    lines = ((n, line.strip()) for n, line in enumerate(source.lines(), 1))
    lines = ((n, line) for n, line in lines if line and not line.startswith("%"))
    columns, unstated = [], []
    for _, line in lines:
        if line.lower().startswith("@data"):
            break
        if attribute := re.match(
            rf"(?i)@attribute\s+({_ARFF_VALUE})\s*(?:\{{\s*({_ARFF_VALUE}))?", line
        ):
            columns.append(_arff_cell(attribute[1]))
            unstated.append(_arff_cell(attribute[2] or "0"))  # a sparse row omits first values

    def rows() -> Iterator[Row]:
        for number, line in lines:
            cells = [_arff_cell(value) for value in re.findall(_ARFF_VALUE, line)]
            if line.startswith("{") and len(cells) % 2 == 0:
                stated = dict(zip(cells[::2], cells[1::2], strict=True))
                cells = [stated.pop(str(n), zero) for n, zero in enumerate(unstated)] + [*stated]
            if len(cells) != len(columns):
                raise InputError(
                    f"{source.name}, line {number}: {len(cells)} values, but the ARFF header has "
                    f"{len(columns)} attributes. Put quotes around a text, or correct the header."
                )
            yield number, cells

    return Table(source.name, "line", columns, rows())


def _arff_cell(value: str) -> str:
    if len(value) < 2 or value[0] not in "'\"" or value[-1] != value[0]:
        return "" if value == "?" else value
    escaped = {"n": "\n", "r": "\n", "t": "\t"}
    return re.sub(r"\\(.)", lambda match: escaped.get(match[1], match[1]), value[1:-1]).strip()


# The exports of labelling tools.


def _export_reader(records: Iterable[Any]) -> Callable[[Record], Record] | None:
    """How to read each of these records, if a labelling tool wrote them."""
    offered = set()
    for record in records:
        if not isinstance(record, dict):
            return None
        if isinstance(record.get("annotations"), list) and isinstance(record.get("data"), dict):
            return _label_studio
        if record.get("answer") not in ("accept", "reject", "ignore"):
            return None
        offered.add(str(record.get("label")))
    return lambda record: _prodigy(record, yes_or_no=len(offered) == 1)


def _prodigy(record: Record, *, yes_or_no: bool) -> Record:
    """To reject one of several labels does not say which is right."""
    answer, label = record["answer"], record.get("accept", record.get("label"))
    if label is None and "spans" in record:
        label = record["spans"]
    elif yes_or_no and "accept" not in record:
        rejected = f"not {label}" if label else "reject"
        label = {"accept": label or "accept", "reject": rejected}.get(answer)
    elif answer != "accept":
        label = None
    kept = {key: value for key, value in record.items() if key not in ("answer", "accept")}
    return kept | {"label": label}


def _label_studio(task: Record) -> Record:
    """Annotators who disagree give a row several labels."""
    values = [
        result.get("value", {})
        for annotation in task.get("annotations", ())
        if not annotation.get("was_cancelled")
        for result in annotation.get("result", ())
    ]
    choices = dict.fromkeys(choice for value in values for choice in value.get("choices", ()))
    spans = [value for value in values if "start" in value]
    return {"id": task.get("id"), **task.get("data", {}), "label": [*choices] or spans or None}


# Excel workbooks.


def workbook_table(source: Source, reading: Reading) -> Table:
    return find_table(source.name, "row", _grid(source, reading), reading)


def _grid(source: Source, reading: Reading) -> Iterator[Row]:
    with open_zip(source) as archive, ExitStack() as stack:
        sheet = _choose_sheet(source.name, _open(source, stack, results=False).worksheets, reading)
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


def _choose_sheet(name: str, sheets: list[Any], reading: Reading) -> Any:
    if (wanted := reading.options.sheet) is not None:
        return sheets[position_of(name, [sheet.title for sheet in sheets], str(wanted), "--sheet")]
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
        return re.sub(r"\r\n?", "\n", unescape(value)).strip()
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int) and re.fullmatch("0+", cell.number_format):
        return str(value).zfill(len(cell.number_format))
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return value.date().isoformat()
    return as_cell(value)
