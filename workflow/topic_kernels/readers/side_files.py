"""The files that come with a corpus: its labels and its vocabulary."""

from collections import Counter
from dataclasses import replace

import numpy as np
from scipy import sparse

from topic_kernels.corpus import Corpus
from topic_kernels.errors import InputError, listed
from topic_kernels.labels import UNLABELLED
from topic_kernels.readers import names
from topic_kernels.readers.columns import position_of
from topic_kernels.readers.exports import is_our_own
from topic_kernels.readers.form import OPEN_ENDED
from topic_kernels.readers.reading import Reading
from topic_kernels.readers.sources import Source
from topic_kernels.readers.table import Table


def side_lines(path: str) -> list[str]:
    source = Source.at(path).decoded(None)
    source = replace(source, encoding=source.encoding or "utf-8")
    return [line.strip() for line in source.lines()]


def in_order(lines: list[str], documents: int, header: str | int | None) -> list[str]:
    """A blank line is a document without a label, unless the count shows that it is just blank."""
    lines = [s[1:-1].replace('""', '"') if s[:1] == s[1:][-1:] == '"' else s for s in lines]
    if lines[:1] == [header]:
        lines = lines[1:]
    elif lines and lines.count(lines[0]) == 1 and names.rank(lines[0], names.LABELS) is not None:
        # A lone "y" or "group" may be a label. A lone "label" is a header, even with a row missing.
        surely = names.plain(lines[0]) in ("label", "class", "category")
        if surely or documents > 10 or len(list(filter(None, lines))) != documents:
            lines = lines[1:]
    while len(lines) > documents and not lines[-1]:
        lines.pop()
    filled = list(filter(None, lines))
    return filled if len(filled) == documents else lines


def by_id(table: Table, corpus: Corpus, reading: Reading) -> list[str] | None:
    """Each id's label. None if the file turns out to be a list of labels with commas in them."""
    rows, ids = [cells for _, cells in table.rows], corpus.typed_ids()
    columns, firsts = list(enumerate(table.columns)), [row[0] for row in rows]
    keys = [n for group in names.IDS for n, name in columns if names.plain(name) in group]
    named = [n for group in names.LABELS for n, name in columns if names.plain(name) in group]
    if reading.options.label_column is not None:
        named = [position_of(table, reading.options.label_column, "--label-column")]
    row_numbers = named and table.columns[0] == "column 1" and firsts[:1] == ["0"]
    numbered = not named and len(rows) > 1 and all(map(str.isdigit, firsts))
    if not (keys or row_numbers) and named[:1] != [0] and (numbered or set(ids) & set(firsts)):
        keys = [0]
    if not keys:
        return [row[named[0]] for row in rows] if named else None
    if not named and len(columns) > 2:
        raise InputError(f"{table.name} has several columns. Name the labels with --label-column.")
    key, label = keys[0], named[0] if named else 1 - keys[0]
    labels: dict[str, str] = {}
    for row in rows:
        if labels.setdefault(row[key], row[label]) != row[label]:
            raise InputError(
                f"{table.name} gives {row[key]!r} two labels, in different rows. Keep one, or "
                "write both in one cell, as a|b."
            )
    if is_our_own(table.columns) and (
        labels.keys() & corpus.repeated_ids.keys() or len(labels) < len(set(ids))
    ):
        ids = corpus.ids  # as we write them, with a number after each that repeats
    strangers = sorted(labels.keys() - set(ids))
    if len(strangers) == len(labels) or ("0" in strangers and ids[0] == "1"):
        raise InputError(
            f"{table.name} has the ids {listed(strangers)}, but the documents are {listed(ids)}. "
            "Use their ids, or give --labels one label a line."
        )
    if strangers:
        reading.warn(f"The labels file has ids that match no document: {listed(strangers)}.")
    if missing := [name for name in ids if name not in labels]:
        reading.warn(
            f"The labels file lacks some documents, which have no label: {listed(missing)}."
        )
    return [labels.get(name, UNLABELLED) for name in ids]


def with_vocabulary(corpus: Corpus, path: str, reading: Reading) -> Corpus:
    if (values := corpus.values) is None:
        raise InputError("--vocabulary names columns of counts, but this is text. Leave it out.")
    words = side_lines(path)
    while words and not words[-1]:
        words.pop()
    rows, columns = values.shape
    may_widen = reading.origin.format in OPEN_ENDED
    if len(words) < columns or (len(words) > columns and not may_widen):
        raise InputError(
            f"{path} has {len(words):,} words, but the data has {columns:,} columns. Give "
            "--vocabulary a word a line, or check --first-index and --transpose."
        )
    [(word, times)] = Counter(words).most_common(1)
    if times > 1:
        first, second, *_ = (number for number, other in enumerate(words, 1) if other == word)
        raise InputError(f"{path} has {word!r} on lines {first} and {second}. Make them differ.")
    if sparse.issparse(values):
        values = sparse.csr_array((values.data, values.indices, values.indptr), (rows, len(words)))
    else:
        values = np.pad(values, [(0, 0), (0, len(words) - columns)])
    return replace(corpus, values=values, vocabulary=words)
