"""The file of rows to label, which `tmk suggest` keeps and a person fills in."""

import re
from collections.abc import Sequence

import numpy as np

from topic_kernels.corpus import Corpus
from topic_kernels.errors import InputError, excerpt, listed
from topic_kernels.labels import UNLABELLED
from topic_kernels.readers.reading import Reading
from topic_kernels.readers.table import Row, Table
from topic_kernels.utils.arrays import Array

RANDOM, VARIED, UNCERTAIN = "random", "varied", "uncertain"
GIVEN = "given"  # for a row whose `chosen` is blank: it had its label already, or was added by hand
_COMPARED_LETTERS = 40


def is_label_file(columns: Sequence[str]) -> bool:
    return {"id", "label", "chosen"} <= set(columns)


def choices(table: Table, rows: Sequence[Row]) -> list[str]:
    place = table.columns.index("chosen")
    for number, cells in rows:
        if cells[place].lower() not in (RANDOM, VARIED, UNCERTAIN, ""):
            raise InputError(
                f"{table.name}, {table.unit} {number}: chosen is {excerpt(cells[place])}. It must "
                f"be {RANDOM}, {VARIED}, {UNCERTAIN} or blank. Labels go in the column `label`."
            )
    return [cells[place].lower() or GIVEN for _, cells in rows]


def labels_and_choices(
    table: Table, corpus: Corpus, reading: Reading
) -> tuple[list[str], dict[str, Array]]:
    """The label of each row of the corpus, and its tasks "chosen" and "round"."""
    rows = list(table.rows)
    wanted = str(reading.options.label_column or "label")
    if wanted not in table.columns:
        raise InputError(f"{table.name} has no column {wanted!r}. Leave out --label-column.")
    places = {name: place for place, name in enumerate(corpus.ids)}
    labels, chosen, rounds = ([blank] * len(corpus) for blank in (UNLABELLED, "", ""))
    strangers, changed = [], []
    for (number, cells), choice in zip(rows, choices(table, rows), strict=True):
        row = dict(zip(table.columns[::-1], cells[::-1], strict=True))
        if (place := places.get(row["id"])) is None:
            strangers.append(row["id"])
            continue
        if labels[place] and row[wanted] not in (labels[place], UNLABELLED):
            raise InputError(
                f"{table.name}, {table.unit} {number}: {row['id']!r} has another label in an "
                "earlier row. Keep one, or write both in one cell, as a|b."
            )
        if corpus.texts and row.get("text") and not _start_alike(row["text"], corpus.texts[place]):
            changed.append(row["id"])
        labels[place], rounds[place] = labels[place] or row[wanted], row.get("round", "")
        chosen[place] = RANDOM if chosen[place] == RANDOM else choice
    if strangers:
        raise InputError(
            f"{table.name} has ids that match no document: {listed(strangers)}. Give the data "
            "that it was made from. If a spreadsheet changed them, as 007 to 7, change them back."
        )
    if changed:
        problem = f"{table.name} has other texts than the data for the ids {listed(changed)}."
        if len(changed) > len(rows) / 5:
            raise InputError(f"{problem} Give the data that it was made from, in the same order.")
        reading.warn(f"{problem} Check that their labels still fit.")
    return labels, {"chosen": np.array(chosen, dtype=str), "round": np.array(rounds, dtype=str)}


def _start_alike(first: str, second: str) -> bool:
    """By plain letters alone, since a spreadsheet may cut a text or save it in another encoding."""
    ours, theirs = (
        re.sub("[^A-Za-z]", "", text[:1000])[:_COMPARED_LETTERS] for text in (first, second)
    )
    return ours == theirs
