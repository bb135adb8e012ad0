"""The files that come with a corpus: its labels and its vocabulary."""

import csv
from dataclasses import replace

import numpy as np
from scipy import sparse

from topic_kernels.corpus import UNLABELLED, Corpus
from topic_kernels.errors import InputError
from topic_kernels.readers import names
from topic_kernels.readers.columns import position_of
from topic_kernels.readers.formats import detect_format
from topic_kernels.readers.labels import label_array
from topic_kernels.readers.notes import Notes, listed
from topic_kernels.readers.options import ReadOptions
from topic_kernels.readers.sources import Source, TextFile
from topic_kernels.readers.table import Table
from topic_kernels.readers.tabular import TABLE_FORMATS, open_table
from topic_kernels.readers.variables import read_labels


def with_labels(corpus: Corpus, path: str, options: ReadOptions, notes: Notes) -> Corpus:
    """Labels by id if the file has ids, and otherwise in order."""
    source = Source.at(path)
    own = Notes(format=detect_format(source))
    labels = None
    if own.format in ("npz", "mat"):
        labels = read_labels(source, own.format, options.label_column)
    if own.format in TABLE_FORMATS:
        table = open_table(source, ReadOptions(label_column=options.label_column), own)
        if len(table.columns) > 1:
            labels = _from_table(table, corpus.ids, options.label_column, notes)
        if labels is None and own.format not in ("csv", "tsv", "lines"):
            table = open_table(source, ReadOptions(header=False), own)
            labels = _in_order(path, [cells[-1] for _, cells in table.rows], corpus, options)
    if labels is None:
        lines = _lines(source, options, notes)
        labels = _in_order(path, [_unquoted(line) for line in lines], corpus, options)
    if len(labels) != len(corpus):
        raise _mismatch(path, len(labels), corpus)
    notes.label_column = None
    return replace(corpus, labels=label_array(path, labels))


def _lines(source: Source, options: ReadOptions, notes: Notes) -> list[str]:
    """The stripped lines, in the file's own encoding unless that cannot be told."""
    try:
        file = TextFile.of(source, None, Notes())
        if file.encoding == "cp1252":
            file = TextFile.of(source, options.encoding, Notes())
    except InputError:
        file = TextFile.of(source, options.encoding, Notes())
    if file.encoding == "cp1252" and options.encoding is None:
        notes.warn(f"{source.name} was read as Windows-1252. If it is not, save it as UTF-8.")
    return [line.strip() for line in file.lines()]


def _unquoted(line: str) -> str:
    quoted = len(line) > 1 and line[0] == line[-1] == '"'
    return ",".join(next(csv.reader([line]))) if quoted else line


def _in_order(path: str, lines: list[str], corpus: Corpus, options: ReadOptions) -> list[str]:
    """A blank line is a document without a label, unless the count shows that it is just blank."""
    if lines[:1] == [options.label_column]:
        lines = lines[1:]
    elif lines and lines.count(lines[0]) == 1 and names.rank(lines[0], names.LABELS) is not None:
        # A lone "y" or "group" may be a label. A lone "label" is a header, even with a row missing.
        header = len(list(filter(None, lines))) != len(corpus) or len(corpus) > 10
        lines = lines[header or names.plain(lines[0]) in ("label", "class", "category") :]
    while len(lines) > len(corpus) and not lines[-1]:
        lines = lines[:-1]
    filled = list(filter(None, lines))
    if len(corpus) not in (len(lines), len(filled)):
        raise _mismatch(path, len(lines), corpus)
    return lines if len(lines) == len(corpus) else filled


def _mismatch(path: str, count: int, corpus: Corpus) -> InputError:
    turned = corpus.values is not None and corpus.values.shape[1] == count
    return InputError(
        f"{path} has {count:,} labels, but there are {len(corpus):,} documents. "
        + (
            "If documents are the matrix's columns, give --transpose."
            if turned
            else "Give --labels one a line with no header, or a table with columns id and label."
        )
    )


def _from_table(
    table: Table, ids: list[str], wanted: str | int | None, notes: Notes
) -> list[str] | None:
    """None if the file turns out to be a list of labels that have commas in them."""
    rows = [cells for _, cells in table.rows]
    columns = list(enumerate(table.columns))
    keys = [n for group in names.IDS for n, name in columns if names.plain(name) in group]
    named = [n for group in names.LABELS for n, name in columns if names.plain(name) in group]
    if wanted is not None:
        named = [position_of(table, wanted, "--label-column")]
    row_numbers = bool(named) and table.columns[0] == "column 1" and rows[:1] and rows[0][0] == "0"
    if (
        not (keys or row_numbers)
        and named[:1] != [0]
        and not set(ids).isdisjoint(row[0] for row in rows)
    ):
        keys = [0]
    if not keys:
        if not named and len(rows) > 1 and all(row[0].isdigit() for row in rows):
            raise _strangers(table, [row[0] for row in rows], ids)
        return [row[named[0]] for row in rows] if named else None
    if not named and len(columns) > 2:
        raise InputError(f"{table.name} has several columns. Name the labels with --label-column.")
    label = named[0] if named else 1 - keys[0]
    by_id: dict[str, str] = {}
    for row in rows:
        if by_id.setdefault(row[keys[0]], row[label]) != row[label]:
            raise InputError(f"{table.name} gives {row[keys[0]]!r} two labels. Keep one.")
    strangers = sorted(by_id.keys() - set(ids))
    if len(strangers) == len(by_id) or ("0" in strangers and ids[0] == "1"):
        raise _strangers(table, strangers, ids)
    if strangers:
        notes.warn(f"The labels file has ids that match no document: {listed(strangers)}.")
    if missing := [name for name in ids if name not in by_id]:
        notes.warn(f"The labels file lacks some documents, which have no label: {listed(missing)}.")
    return [by_id.get(name, UNLABELLED) for name in ids]


def _strangers(table: Table, strangers: list[str], ids: list[str]) -> InputError:
    return InputError(
        f"{table.name} has the ids {listed(strangers)}, but the documents are {listed(ids)}. "
        "Use their ids, or give --labels one label a line."
    )


def with_vocabulary(corpus: Corpus, path: str, options: ReadOptions, notes: Notes) -> Corpus:
    if corpus.values is None:
        raise InputError(
            "--vocabulary names the columns of counts, but this is text. Leave it out."
        )
    words = _lines(Source.at(path), options, notes)
    while words and not words[-1]:
        words.pop()
    rows, columns = corpus.values.shape
    # These formats do not state their width, and the last words may never be used.
    may_widen = notes.format in ("ldac", "libsvm")
    if len(words) < columns or (len(words) > columns and not may_widen):
        raise InputError(
            f"{path} has {len(words):,} words, but the data has {columns:,} columns. Give "
            "--vocabulary a word a line, or check --first-index and --transpose."
        )
    if len(set(words)) < len(words):
        numbers = {word: number for number, word in enumerate(words, 1)}
        number, word = next((n, w) for n, w in enumerate(words, 1) if numbers[w] != n)
        raise InputError(
            f"{path} has {word!r} on lines {number} and {numbers[word]}. Make the words differ."
        )
    values = corpus.values
    if sparse.issparse(values):
        values = sparse.csr_array((values.data, values.indices, values.indptr), (rows, len(words)))
    else:
        values = np.pad(values, [(0, 0), (0, len(words) - columns)])
    return replace(corpus, values=values, vocabulary=words)
