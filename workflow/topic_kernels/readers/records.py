"""Tables whose columns have names of their own: JSON Lines, JSON and Parquet."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

from topic_kernels.errors import InputError
from topic_kernels.readers import limits
from topic_kernels.readers.notes import Notes
from topic_kernels.readers.sources import Source, TextFile, parsing
from topic_kernels.readers.table import Row, Table, as_cell

# Numbers stay as they are typed, so that the label 1.10 is not 1.1.
_DECODER = json.JSONDecoder(
    parse_float=str, parse_int=str, parse_constant=lambda _: None, strict=False
)
_HALF_CHARACTER = re.compile("[\ud800-\udfff]")
_MAX_KEYS = 100_000
_PARQUET_BATCH = 1024


def jsonl_table(file: TextFile, notes: Notes) -> Table:
    # The first pass finds every key, since a label may appear only late in the file.
    columns = _keys(file.name, _lines(file, Notes()))
    return Table(file.name, "line", columns, _rows(_lines(file, notes), columns))


def json_table(file: TextFile) -> Table:
    """A list of records; one such list inside an object; or an object of columns."""
    value = _parse(file.read(), file.name, 1)
    if isinstance(value, dict):
        parts = list(value.values())
        lists = [part for part in parts if part and isinstance(part, list)]
        lists = [part for part in lists if isinstance(part[0], dict)]
        if len(lists) == 1:
            value = lists[0]
        elif parts and all(isinstance(part, list) and len(part) == len(parts[0]) for part in parts):
            value = [dict(zip(value, row, strict=True)) for row in zip(*parts, strict=True)]
        elif parts and all(isinstance(p, dict) and p.keys() == parts[0].keys() for p in parts):
            if all(key.isdigit() for key in parts[0]):  # pandas's default
                value = [{name: part[key] for name, part in value.items()} for key in parts[0]]
            else:
                value = [{"id": key} | part for key, part in value.items()]
    if not isinstance(value, list):
        raise InputError(
            f'{file.name} has no one list of documents. Save it as [{{"text": ..., "label": ...}}, '
            "...], or as JSON Lines."
        )
    records = [(n, _record(item, f"{file.name}, record {n}")) for n, item in enumerate(value, 1)]
    columns = _keys(file.name, records)
    return Table(file.name, "record", columns, _rows(records, columns))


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


def _lines(file: TextFile, notes: Notes) -> Iterator[tuple[int, dict[str, Any]]]:
    for number, line in enumerate(file.lines(), 1):
        if line.strip():
            value = _parse(line.rstrip(), file.name, number)
            yield number, _record(value, f"{file.name}, line {number}")
        else:
            notes.blank_rows += 1


def _record(value: Any, place: str) -> dict[str, Any]:
    if isinstance(value, str):
        return {"text": value}
    if isinstance(value, list):
        return {f"column {n}": item for n, item in enumerate(value, 1)}
    if not isinstance(value, dict):
        raise InputError(f'{place}: expected a record such as {{"text": ..., "label": ...}}.')
    return dict(_flattened(value, ""))


def _flattened(record: dict[str, Any], prefix: str) -> Iterator[tuple[str, Any]]:
    for key, value in record.items():
        if isinstance(value, dict) and prefix.count(".") < 10:
            yield from _flattened(value, f"{prefix}{key.strip()}.")
        else:
            yield prefix + key.strip(), value


def _keys(name: str, records: Iterable[tuple[int, dict[str, Any]]]) -> list[str]:
    keys: dict[str, None] = {}
    for _, record in records:
        keys.update(dict.fromkeys(record))
        if len(keys) > _MAX_KEYS:
            raise InputError(f"{name} has over {_MAX_KEYS:,} keys, the limit. Save fewer fields.")
    if not keys:
        raise InputError(f"{name} is empty. Check the path, or save the data again.")
    return list(keys)


def _rows(records: Iterable[tuple[int, dict[str, Any]]], columns: list[str]) -> Iterator[Row]:
    for number, record in records:
        yield number, [_whole_characters(as_cell(record.get(column))) for column in columns]


def _whole_characters(cell: str) -> str:
    """JSON can hold half an emoji, which no file could then be written with."""
    return cell if cell.isascii() else _HALF_CHARACTER.sub("\ufffd", cell)


def parquet_table(source: Source) -> Table:
    rows = _parquet_rows(source)
    _, columns = next(rows)
    return Table(source.name, "row", columns, rows)


def _parquet_rows(source: Source) -> Iterator[Row]:
    """The columns' names, and then the rows."""
    from pyarrow import Table as ArrowTable
    from pyarrow.parquet import ParquetFile

    with source.open_seekable() as stream, parsing(source.name):
        file = ParquetFile(stream, buffer_size=2**20, pre_buffer=False)
        groups = map(file.metadata.row_group, range(file.num_row_groups))
        limits.check_size(source.name, sum(group.total_byte_size for group in groups), source.size)
        yield 0, file.schema_arrow.empty_table().flatten().column_names
        batches = file.iter_batches(_PARQUET_BATCH, use_threads=False)
        tables = (ArrowTable.from_batches([batch]).flatten() for batch in batches)
        rows = (zip(*(column.to_pylist() for column in t.columns), strict=True) for t in tables)
        for number, row in enumerate(chain.from_iterable(rows), 1):
            yield number, [as_cell(value) for value in row]
