"""Word counts in the LDA-C, LibSVM, UCI and Matrix Market formats."""

import io
from array import array
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import numpy as np
from scipy import sparse

from topic_kernels.corpus import Corpus
from topic_kernels.errors import InputError
from topic_kernels.readers import limits
from topic_kernels.readers.labels import label_array
from topic_kernels.readers.matrices import matrix_corpus
from topic_kernels.readers.notes import Notes, excerpt
from topic_kernels.readers.options import ReadOptions
from topic_kernels.readers.sources import TextFile, parsing


def read_pairs(file: TextFile, options: ReadOptions, notes: Notes) -> Corpus:
    """A line a document: its number of pairs (LDA-C) or its label (LibSVM), then word:count."""
    ldac = notes.format == "ldac"
    labels, starts = [], [0]
    words, counts = array("i"), array("d")
    for number, fields in _fields(file, notes):
        first = "" if ":" in fields[0] else fields.pop(0)
        pairs = [field for field in fields if not field.startswith("qid:")]
        for pair in pairs:
            word, _, count = pair.partition(":")
            try:
                if not word.isdigit():
                    raise ValueError(word)
                words.append(int(word))
                counts.append(float(count))
            except (ValueError, OverflowError):
                raise InputError(
                    f"{file.name}, line {number}: {excerpt(pair)} is not a word's number and its "
                    "count, such as 12:3. Correct it, or check --format."
                ) from None
        if ldac and first != str(len(pairs)):
            raise InputError(
                f"{file.name}, line {number} starts with {excerpt(first)}, but has {len(pairs)} "
                "pairs. Correct it or, if that is a label, give --format libsvm."
            )
        labels.append("" if ldac else first)
        starts.append(len(words))
    indices = np.asarray(words)
    first_index = options.first_index
    if first_index is None:
        first_index = 0 if ldac or 0 in indices or notes.first_index == 0 else 1
    notes.first_index = None if ldac else first_index
    if first_index == 1 and 0 in indices:
        raise InputError(f"{file.name} has a word numbered 0. Give --first-index 0.")
    shape = (len(labels), int(indices.max(initial=0)) + 1 - first_index)
    limits.check_shape(file.name, *shape)
    values = sparse.csr_array((np.asarray(counts), indices - first_index, starts), shape=shape)
    content = options.content or ("counts" if ldac else None)
    corpus = matrix_corpus(file.name, values, content, first_index)
    return replace(corpus, labels=label_array(file.name, labels))


def read_uci(file: TextFile, options: ReadOptions, notes: Notes) -> Corpus:
    """The numbers of documents, words and entries, then `document word count`, counted from 1."""
    lines = _fields(file, notes)
    head = [field for _, fields in islice(lines, 3) for field in fields]
    if len(head) != 3 or not all(field.isdecimal() for field in head):
        raise InputError(
            f"{file.name} should start with three lines: the numbers of documents, words and "
            "entries. Add them, or check --format."
        )
    documents, words, promised = map(int, head)
    limits.check_shape(file.name, documents, words)
    rows, columns, counts = array("i"), array("i"), array("d")
    for number, fields in lines:
        try:
            row, column, count = fields
            if not (1 <= int(row) <= documents and 1 <= int(column) <= words):
                raise ValueError(fields)
            rows.append(int(row) - 1)
            columns.append(int(column) - 1)
            counts.append(float(count))
        except ValueError:
            raise InputError(
                f"{file.name}, line {number}: expected a document from 1 to {documents}, a word "
                f"from 1 to {words} and a count, not {excerpt(' '.join(fields))}. Correct it."
            ) from None
    if len(counts) != promised:
        raise InputError(
            f"{file.name} has {len(counts):,} entries, but its third line says {promised:,}. "
            "If it was cut short, copy it again; if not, correct that line."
        )
    values = sparse.coo_array((counts, (rows, columns)), shape=(documents, words))
    return matrix_corpus(file.name, values, options.content or "counts")


def read_matrix_market(file: TextFile, options: ReadOptions, notes: Notes) -> Corpus:
    from scipy.io import mminfo, mmread

    data = "".join(f"{line.strip()}\n" for line in file.lines() if line.strip()).encode()
    with parsing(file.name):
        rows, columns, entries, _, _, symmetry = mminfo(io.BytesIO(data))
        limits.check_shape(file.name, *((columns, rows) if options.transpose else (rows, columns)))
        if entries > len(data) * (1 if symmetry == "general" else 2) or b"\0" in data:
            raise ValueError(f"it does not hold the {entries:,} entries that its header promises")
        values = sparse.coo_array(mmread(io.BytesIO(data), spmatrix=False))
    return matrix_corpus(file.name, values.T if options.transpose else values, options.content)


def _fields(file: TextFile, notes: Notes) -> Iterator[tuple[int, list[str]]]:
    """The fields of each line that has any, without comments."""
    for number, line in enumerate(file.lines(), 1):
        fields = line.split()
        if "#" in line:  # only at the start of a field, since C# may be a label
            fields = fields[: next((n for n, f in enumerate(fields) if f[0] == "#"), None)]
        if fields:
            yield number, fields
        elif not line.strip():
            notes.blank_rows += 1
