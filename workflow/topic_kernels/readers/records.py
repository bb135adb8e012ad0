"""Tables whose columns have names of their own: JSON Lines, JSON, Parquet, ARFF and fastText."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

from pyarrow import Table as ArrowTable
from pyarrow.parquet import ParquetFile

from topic_kernels.errors import InputError
from topic_kernels.readers import limits, names
from topic_kernels.readers.exports import record_reader
from topic_kernels.readers.reading import Reading
from topic_kernels.readers.sources import Source, parsing
from topic_kernels.readers.table import ListCell, Row, Table, as_cell, known_names

# Numbers stay as they are typed, so that the label 1.10 is not 1.1.
_DECODER = json.JSONDecoder(
    parse_float=str, parse_int=str, parse_constant=lambda _: None, strict=False
)
_HALF_CHARACTER = re.compile("[\ud800-\udfff]")  # JSON can hold half an emoji, but no file can
_MAX_KEYS = 100_000
_FASTTEXT_LABEL = re.compile(r"(?<!\S)__label__([^\s,]+)(?:\s*,)?")
_ARFF_VALUE = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|[^\s,{}]+"""


def jsonl_table(source: Source, reading: Reading) -> Table:
    lines = _filled_lines(source, Reading(reading.options))
    read = record_reader(_parse(line, source.name, number) for number, line in lines)

    def records(reading: Reading) -> Iterator[tuple[int, dict[str, Any]]]:
        for number, line in _filled_lines(source, reading):
            with parsing(f"{source.name}, line {number}", (AttributeError, TypeError)):
                value = read(_parse(line, source.name, number))
            yield number, _record(value, source.name, "line", number)

    # The first pass finds every key, since a label may appear only late in the file.
    columns = _keys(source.name, records(Reading(reading.options)))
    return Table(source.name, "line", columns, _rows(records(reading), columns))


def json_table(source: Source, reading: Reading) -> Table:
    value = _parse(source.text(), source.name, 1)
    if isinstance(value, dict):
        with parsing(source.name):
            value = _as_records(value, reading)
    if not isinstance(value, list):
        raise InputError(
            f'{source.name} has no one list of documents. Save it as [{{"text": ..., "label": '
            "...}, ...], or as JSON Lines."
        )
    with parsing(source.name):
        value = list(map(record_reader(value), value))
    records = [(n, _record(item, source.name, "record", n)) for n, item in enumerate(value, 1)]
    columns = _keys(source.name, records)
    return Table(source.name, "record", columns, _rows(records, columns))


def _as_records(value: dict[str, Any], reading: Reading) -> list[Any] | None:
    """An object's records: its one list, a list for each partition, or as pandas lays them out."""
    parts = list(value.values())
    lists = [part for part in parts if part and isinstance(part, list)]
    if (
        len(parts) > 1
        and all(isinstance(p, list) for p in parts)
        and names.are_partitions([*value])
    ):
        return [
            _record(item, key, "record", n) | {"split": key}
            for key in value
            for n, item in enumerate(value[key], 1)
        ]
    if len(of_records := [part for part in lists if isinstance(part[0], dict)]) == 1:
        return of_records[0]
    if {"columns", "data"} <= value.keys() <= {"columns", "index", "data"}:
        records = [dict(zip(value["columns"], row, strict=True)) for row in value["data"]]
        ids = value.get("index") or range(1, len(records) + 1)
        return [{"id": name} | record for name, record in zip(ids, records, strict=True)]
    if lists == parts and len(set(map(len, parts))) == 1:
        return [dict(zip(value, row, strict=True)) for row in zip(*parts, strict=True)]
    if not (parts and all(isinstance(p, dict) and p.keys() == parts[0].keys() for p in parts)):
        return None

    def like_names(keys: list[str]) -> tuple[bool, bool, int]:
        return known_names(keys, reading.expected) > 0, not all(map(str.isdigit, keys)), -len(keys)

    if like_names(list(value)) < like_names(list(parts[0])):
        return [{"id": key} | part for key, part in value.items()]
    numbered = all(map(str.isdigit, parts[0]))
    return [
        ({} if numbered else {"id": key}) | {name: part[key] for name, part in value.items()}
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


def _filled_lines(source: Source, reading: Reading) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(source.lines(), 1):
        if line := line.rstrip():
            yield number, line
        else:
            reading.origin.blank_rows += 1


def _record(value: Any, name: str, unit: str, number: int) -> dict[str, Any]:
    if isinstance(value, str):
        return {"text": value}
    if isinstance(value, list):
        return {f"column {n}": item for n, item in enumerate(value, 1)}
    if not isinstance(value, dict):
        raise InputError(f'{name}, {unit} {number}: expected a record such as {{"text": ...}}.')
    return _flattened(value, "")


def _flattened(record: dict[str, Any], prefix: str) -> dict[str, Any]:
    flat: dict[str, Any] = {}
    for key, value in record.items():
        if isinstance(value, dict) and prefix.count(".") < 10:
            flat |= _flattened(value, f"{prefix}{key.strip()}.")
        else:
            flat[prefix + key.strip()] = value
    return flat


def _keys(name: str, records: Iterable[tuple[int, dict[str, Any]]]) -> list[str]:
    keys: dict[str, Any] = {}
    for _, record in records:
        keys |= record
        if len(keys) > _MAX_KEYS:
            raise InputError(f"{name} has over {_MAX_KEYS:,} keys, the limit. Save fewer fields.")
    if not keys:
        raise InputError(f"{name} is empty. Check the path, or save the data again.")
    return list(keys)


def _rows(records: Iterable[tuple[int, dict[str, Any]]], columns: list[str]) -> Iterator[Row]:
    for number, record in records:
        cells = (as_cell(record.get(column)) for column in columns)
        yield (
            number,
            [c if c.isascii() else _whole_characters(c) for c in cells],
        )


def _whole_characters(cell: str) -> str:
    if isinstance(cell, ListCell):
        return ListCell.of(list(map(_whole_characters, cell.values)))
    return _HALF_CHARACTER.sub("\ufffd", cell)


def parquet_table(source: Source, reading: Reading) -> Table:
    def names_and_rows() -> Iterator[Row]:
        with source.open(seekable=True) as stream, parsing(source.name):
            file = ParquetFile(stream, buffer_size=2**20, pre_buffer=False)
            groups = map(file.metadata.row_group, range(file.num_row_groups))
            limits.check_size(source.name, sum(g.total_byte_size for g in groups), source.size)
            columns = file.schema_arrow.empty_table().flatten().column_names
            classes = _class_names(file.schema_arrow.metadata or {})
            yield 0, columns
            batches = file.iter_batches(1024, use_threads=False)
            tables = (ArrowTable.from_batches([batch]).flatten() for batch in batches)
            rows = (zip(*(column.to_pylist() for column in t.columns), strict=True) for t in tables)
            for number, row in enumerate(chain.from_iterable(rows), 1):
                yield (
                    number,
                    [
                        as_cell(_named(value, classes.get(name)))
                        for name, value in zip(columns, row, strict=True)
                    ],
                )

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
        (
            number,
            [as_cell(_FASTTEXT_LABEL.findall(line) or None), _FASTTEXT_LABEL.sub("", line).strip()],
        )
        for number, line in _filled_lines(source, reading)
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
