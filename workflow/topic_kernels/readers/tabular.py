"""From a table of any format to corpora: the whole of it, or a batch at a time."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

import numpy as np
from scipy import sparse

from topic_kernels.arrays import Floats, Sparse
from topic_kernels.corpus import UNLABELLED, Corpus
from topic_kernels.errors import InputError
from topic_kernels.readers import names
from topic_kernels.readers.columns import Roles, recognise
from topic_kernels.readers.labels import label_array, unique_ids
from topic_kernels.readers.matrices import classify
from topic_kernels.readers.notes import Notes, excerpt
from topic_kernels.readers.numbers import decimal_mark, to_number
from topic_kernels.readers.options import ReadOptions
from topic_kernels.readers.sources import Source, TextFile
from topic_kernels.readers.table import SAMPLE_ROWS, Row, Table

TABLE_FORMATS = ("csv", "tsv", "lines", "xlsx", "jsonl", "json", "parquet")

_TAG_SEPARATOR = re.compile(r"[,;|\s]")


def open_table(
    source: Source, options: ReadOptions, notes: Notes, preferred: Sequence[str] = ()
) -> Table:
    """The table in a file whose format is `notes.format`."""
    given = [*options.text_column, options.label_column, options.id_column, options.context_column]
    expected = {names.plain(name) for name in (*given, *preferred) if isinstance(name, str)}
    expected = {name for name in expected if name and not name.isdigit()}
    if notes.format == "xlsx":
        from topic_kernels.readers.workbooks import workbook_table

        return workbook_table(source, options, expected, notes)
    from topic_kernels.readers import delimited, records

    if notes.format == "parquet":
        return records.parquet_table(source)
    file = TextFile.of(source, options.encoding, notes)
    if notes.format == "jsonl":
        return records.jsonl_table(file, notes)
    if notes.format == "json":
        return records.json_table(file)
    return delimited.delimited_table(file, options, expected, notes)


def table_corpora(
    table: Table,
    options: ReadOptions,
    notes: Notes,
    *,
    batch_size: int | None,
    need_labels: bool,
    preferred: Sequence[str],
) -> Iterator[Corpus]:
    """One corpus of all the rows if `batch_size` is None."""
    ahead = list(islice(table.rows, None if batch_size is None else SAMPLE_ROWS))
    if not ahead:
        raise InputError(
            f"{table.name} has a header but no documents. If its one row is a document, "
            "give --no-header."
        )
    # Evenly spread, since a table is often sorted by class.
    spread = ahead if len(ahead) <= SAMPLE_ROWS else _spread(ahead)
    sample = [cells for _, cells in spread]
    roles = recognise(table, sample, options, notes, need_labels=need_labels, preferred=preferred)
    notes.columns = table.columns
    notes.text_columns = [table.columns[position] for position in roles.texts]
    for role in ("label", "id", "context"):
        if (position := getattr(roles, role)) is not None:
            setattr(notes, f"{role}_column", table.columns[position])
    numbers = (cells[position] for _, cells in ahead for position in roles.features)
    mark = options.decimal or decimal_mark(numbers, table.name, notes.delimiter)

    for ids, rows in _batches(chain(ahead, table.rows), roles.id, batch_size):
        content: dict = {}
        if roles.texts:
            content["texts"] = [
                "\n".join(filter(None, (cells[n] for n in roles.texts))) for _, cells in rows
            ]
        else:
            values = _numbers(table, rows, roles, mark)
            content["values"], content["kind"] = classify(table.name, values, options.content)
            content["vocabulary"] = _feature_names(table, roles)
        if roles.context is not None:
            tags = [_tags(cells[roles.context]) for _, cells in rows]
            content["context"], content["context_vocabulary"] = _count_tags(tags)
        labels = (UNLABELLED if roles.label is None else cells[roles.label] for _, cells in rows)
        # Predictions carry the ids as typed, so a batch's repeats need no warning.
        unique = unique_ids(ids, notes if batch_size is None else Notes())
        renamed = {name: typed for name, typed in zip(unique, ids, strict=True) if name != typed}
        yield Corpus(unique, label_array(table.name, labels), repeated_ids=renamed, **content)


def _spread(rows: list[Row]) -> list[Row]:
    """Runs of neighbours, so that classes that take turns are all seen whatever the step."""
    run = 20
    starts = np.linspace(0, len(rows) - run, SAMPLE_ROWS // run).astype(int)
    return [row for start in starts for row in rows[start : start + run]]


def _batches(
    rows: Iterable[Row], id_column: int | None, size: int | None
) -> Iterator[tuple[list[str], list[Row]]]:
    numbered = enumerate(rows, 1)
    while batch := list(islice(numbered, size)):
        ids = [
            str(count) if id_column is None else cells[id_column] or f"row {count}"
            for count, (_, cells) in batch
        ]
        yield ids, [row for _, row in batch]


def _feature_names(table: Table, roles: Roles) -> list[str]:
    if table.has_header:
        return [table.columns[position] for position in roles.features]
    return [str(number + 1) for number in range(len(roles.features))]


def _numbers(table: Table, rows: list[Row], roles: Roles, mark: str) -> Floats:
    values = np.empty((len(rows), len(roles.features)))
    for row, (number, cells) in zip(values, rows, strict=True):
        typed = [cells[position] for position in roles.features]
        try:
            row[:] = [float(cell) if mark == "." else to_number(cell, mark) for cell in typed]
        except ValueError:
            row[:] = [to_number(cell, mark) for cell in typed]
        if not np.isfinite(row).all():
            position = roles.features[np.flatnonzero(~np.isfinite(row))[0]]
            raise InputError(
                f"{table.name}, {table.unit} {number}, {table.columns[position]!r}: "
                f"{excerpt(cells[position])} is not a number with the decimal mark {mark!r}. "
                "Correct the cell, or give --decimal."
            )
    return values


def _tags(cell: str) -> list[str]:
    parts = _TAG_SEPARATOR.split(cell)
    # Brackets and quotes are what is left of a list that was saved as text.
    return [tag for part in parts if (tag := part.strip(" []'\"").lower())]


def _count_tags(rows: list[list[str]]) -> tuple[Sparse, list[str]]:
    vocabulary = sorted({tag for tags in rows for tag in tags})
    columns = {tag: column for column, tag in enumerate(vocabulary)}
    indices = np.array([columns[tag] for tags in rows for tag in tags], dtype=np.int32)
    starts = np.cumsum([0, *map(len, rows)])
    shape = (len(rows), len(vocabulary))
    counts = sparse.csr_array((np.ones_like(indices), indices, starts), shape=shape)
    counts.sum_duplicates()
    return counts, vocabulary
