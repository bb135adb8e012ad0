"""From a table and its roles to corpora: the whole of it, or a batch at a time."""

import re
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

import numpy as np
import pandas as pd
from openpyxl.utils import get_column_letter
from scipy import sparse

from topic_kernels.corpus import Corpus
from topic_kernels.errors import InputError, excerpt
from topic_kernels.labels import UNLABELLED
from topic_kernels.readers import names
from topic_kernels.readers.columns import Roles, recognise
from topic_kernels.readers.label_file import choices, is_label_file
from topic_kernels.readers.labels import label_array, with_ids
from topic_kernels.readers.matrices import classify
from topic_kernels.readers.numbers import decimal_mark, to_number
from topic_kernels.readers.reading import Reading
from topic_kernels.readers.several import NO, YES
from topic_kernels.readers.table import SAMPLE_ROWS, ListCell, Row, Table
from topic_kernels.utils.arrays import Floats, Sparse
from topic_kernels.utils.spreadsheet import distinct_names

_ERRORS = {"#REF!", "#N/A", "#VALUE!", "#DIV/0!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!", "#CALC!"}


def table_corpora(
    table: Table, reading: Reading, batch_size: int | None, roles: Roles | None = None
) -> Iterator[Corpus]:
    """One corpus of all the rows if `batch_size` is None."""
    ahead = list(islice(table.rows, batch_size and (1 if roles else SAMPLE_ROWS)))
    if not ahead:
        raise InputError(
            f"{table.name} has a header but no documents. If its one row is a document, "
            "give --no-header."
        )
    roles = roles or _noted_roles(table, ahead, reading)
    numbers = (cells[position] for _, cells in ahead for position in roles.features)
    mark = reading.options.decimal or decimal_mark(numbers, table.name, reading.origin.delimiter)
    remaining, done = chain(ahead, table.rows), 0
    while rows := list(islice(remaining, batch_size)):
        content: dict[str, Any] = {}
        if len(roles.texts) == 1:
            content["texts"] = list(map(str, _column(rows, roles.texts[0])))
        elif roles.texts:
            texts = zip(*(_column(rows, position) for position in roles.texts), strict=True)
            content["texts"] = ["\n".join(filter(None, parts)) for parts in texts]
        else:
            values = _numbers(table, rows, roles, mark)
            content["values"], content["kind"] = classify(
                table.name, values, reading.options.content
            )
            content["vocabulary"] = [
                table.columns[position] if table.has_header else str(number)
                for number, position in enumerate(roles.features, 1)
            ]
        if roles.context is not None:
            content["context"], content["context_vocabulary"] = _tags(_column(rows, roles.context))
        labels = [UNLABELLED] * len(rows) if roles.label is None else _column(rows, roles.label)
        if roles.ticks:
            labels = [_ticked(table, row, roles.ticks) for row in rows]
        if roles.label is not None and reading.need_labels:
            _refuse_errors(table, rows, roles.label, reading)
        if roles.part is not None and not reading.options.split:
            is_test = list(map(names.marks_test, _column(rows, roles.part)))
            content["tasks"] = {"part": np.where(is_test, "test", "train")}
        if is_label_file(table.columns):
            chosen = choices(table, rows)
            content["tasks"] = content.get("tasks", {}) | {"chosen": np.array(chosen, dtype=str)}
        if reading.keep_cells:
            cells = [list(map(str, cells)) for _, cells in rows]
            content["cells"] = pd.DataFrame(
                cells, columns=distinct_names(table.columns), dtype=object
            )
        counted = [str(done + number) for number in range(1, len(rows) + 1)]
        corpus = Corpus(counted, label_array(table.name, labels), **content)
        if roles.id is not None:
            ids = zip(_column(rows, roles.id), counted, strict=True)
            corpus = with_ids(corpus, [name or f"row {number}" for name, number in ids])
        done += len(rows)
        yield corpus


def _column(rows: list[Row], position: int) -> list[str]:
    return [cells[position] for _, cells in rows]


def _ticked(table: Table, row: Row, positions: list[int]) -> str:
    """The names of the columns that say yes. A row that is blank in all of them is unlabelled."""
    number, cells = row
    marks = {table.columns[position]: cells[position].lower() for position in positions}
    for name, mark in marks.items():
        if mark and mark not in YES and mark not in NO:
            raise InputError(
                f"{table.name}, {table.unit} {number}, {name!r}: {excerpt(mark)} is neither 0 nor "
                "1. Correct the cell, or name one column of labels with --label-column."
            )
    if not any(marks.values()):
        return UNLABELLED
    return ListCell.of([name for name, mark in marks.items() if mark in YES])


def _noted_roles(table: Table, rows: list[Row], reading: Reading) -> Roles:
    if len(rows) > SAMPLE_ROWS:
        # Runs of neighbours from all over, since classes are often sorted or take turns.
        starts = np.linspace(0, len(rows) - 20, SAMPLE_ROWS // 20).astype(int)
        rows = [row for start in starts for row in rows[start : start + 20]]
    roles = recognise(table, [cells for _, cells in rows], reading)
    reading.origin.columns = table.columns
    reading.origin.text_columns = [table.columns[position] for position in roles.texts]
    reading.origin.label_columns = [table.columns[position] for position in roles.ticks]
    for role in ("label", "id", "context"):
        if (position := getattr(roles, role)) is not None:
            setattr(reading.origin, f"{role}_column", table.columns[position])
    if roles.part is not None:
        reading.origin.partition = repr(table.columns[roles.part])
    return roles


def _refuse_errors(table: Table, rows: list[Row], position: int, reading: Reading) -> None:
    for number, cells in rows:
        if cells[position] in _ERRORS and cells[position] not in reading.options.missing_label:
            place = f"{table.unit} {number}"
            if reading.origin.format == "xlsx":
                place = f"cell {get_column_letter(position + 1)}{number}"
            raise InputError(
                f"{table.name}, {place}: the label is a spreadsheet's error, {cells[position]}. "
                f"Mend the formula, or give --missing-label '{cells[position]}'."
            )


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


def _tags(cells: list[str]) -> tuple[Sparse, list[str]]:
    # Brackets and quotes are what is left of a list that was saved as text.
    split = (re.split(r"[,;|\s]", cell.lower()) for cell in cells)
    rows = [[tag for part in parts if (tag := part.strip("[]'\""))] for parts in split]
    vocabulary = sorted(set(chain(*rows)))
    columns = {tag: column for column, tag in enumerate(vocabulary)}
    indices = np.array([columns[tag] for tag in chain(*rows)], dtype=np.int32)
    starts = np.cumsum([0, *map(len, rows)])
    counts = sparse.csr_array((np.ones_like(indices), indices, starts), (len(rows), len(columns)))
    counts.sum_duplicates()
    return counts, vocabulary
