"""Sparse matrices written as text: LDA-C, LibSVM, UCI, Matrix Market and MALLET's doc-topics."""

import io
import re
from array import array
from dataclasses import replace
from pathlib import PurePosixPath
from urllib.parse import unquote

import numpy as np
from scipy import sparse
from scipy.io import mminfo, mmread

from topic_kernels.corpus import Corpus
from topic_kernels.errors import InputError, excerpt
from topic_kernels.labels import UNLABELLED
from topic_kernels.readers import limits
from topic_kernels.readers.labels import label_array, with_ids
from topic_kernels.readers.matrices import matrix_corpus
from topic_kernels.readers.reading import Reading
from topic_kernels.readers.sources import Source, parsing

# A comment starts a field or follows a value, since C# may be a label or a word.
_COMMENT = re.compile(r"(^|\s|:[-+.\deE]+)#.*")


def fields_of(line: str) -> list[str]:
    return (_COMMENT.sub(r"\1", line) if "#" in line else line).split()


def read_pairs(source: Source, reading: Reading) -> Corpus:
    """A line a document: its number of pairs (LDA-C) or its label (LibSVM), then word:count."""
    options, origin, name = reading.options, reading.origin, source.name
    ldac = origin.format == "ldac"
    labels, starts, columns, counts = [], [0], array("i"), array("d")
    words: dict[str, int] = {}
    first_lines: list[int] = []
    for number, line in enumerate(source.lines(), 1):
        if not (fields := fields_of(line)):
            origin.blank_rows += not line.strip()
            continue
        first = "" if ":" in fields[0] else fields.pop(0)
        pairs = [field for field in fields if not field.startswith("qid:")]
        for pair in pairs:
            word, _, count = pair.rpartition(":")
            try:
                counts.append(float(count if word else ""))
            except ValueError:
                raise _not_a_pair(name, number, pair) from None
            columns.append(words.setdefault(word, len(words)))
        first_lines += [number] * (len(words) - len(first_lines))
        if ldac and first != str(len(pairs)):
            raise InputError(
                f"{name}, line {number} starts with {excerpt(first)}, but has {len(pairs)} "
                "pairs. Correct it or, if that is a label, give --format libsvm."
            )
        labels.append(UNLABELLED if ldac else first)
        starts.append(len(columns))
    named = sum(any(map(str.isalpha, word)) for word in words) > len(words) / 2
    if named:
        vocabulary, first_index = sorted(words), 0
        numbers = np.argsort([words[word] for word in vocabulary])
    else:
        for word, number in zip(words, first_lines, strict=True):
            if not word.isdecimal() or len(word) > 18:
                raise _not_a_pair(name, number, word)
        numbers = np.array([int(word) for word in words], dtype=np.int64)
        from_zero = ldac or 0 in numbers or (reading.form and reading.form.first_index == 0)
        first_index = int(not from_zero) if options.first_index is None else options.first_index
        if first_index == 1 and 0 in numbers:
            raise InputError(f"{name} has a word numbered 0. Give --first-index 0.")
    origin.first_index = None if ldac or named else first_index
    shape = (len(labels), int(numbers.max(initial=0)) + 1 - first_index)
    limits.check_shape(name, *shape)
    values = sparse.csr_array((counts, numbers[np.asarray(columns)] - first_index, starts), shape)
    corpus = matrix_corpus(
        name, values, options.content or ("counts" if ldac else None), first_index
    )
    corpus = replace(corpus, labels=label_array(name, labels))
    return replace(corpus, vocabulary=vocabulary) if named else corpus


def _not_a_pair(name: str, number: int, field: str) -> InputError:
    return InputError(
        f"{name}, line {number}: {excerpt(field)} is not a word and its count, such as 12:3. "
        "Correct it, or check --format."
    )


def read_matrix_market(source: Source, reading: Reading) -> Corpus:
    """Matrix Market, or UCI, which differs only in having its three sizes on three lines."""
    options, uci = reading.options, reading.origin.format == "uci"
    lines = [line.strip() for line in source.lines() if line.strip()]
    if uci:
        lines[:3] = ["%%MatrixMarket matrix coordinate real general", "%", " ".join(lines[:3])]
    data = "\n".join([*lines, ""]).encode()
    with parsing(source.name):
        rows, columns, entries, _, _, symmetry = mminfo(io.BytesIO(data))
        limits.check_shape(
            source.name, *((columns, rows) if options.transpose else (rows, columns))
        )
        if entries > len(data) * (1 if symmetry == "general" else 2):
            raise ValueError(f"it does not hold the {entries:,} entries that its header promises")
        values = sparse.coo_array(mmread(io.BytesIO(data), spmatrix=False))
    content = options.content or ("counts" if uci else None)
    return matrix_corpus(source.name, values.T if options.transpose else values, content)


def read_mallet(source: Source, reading: Reading) -> Corpus:
    """A line a document: a number, a name, and every proportion or pairs of topic and share."""
    ids, starts, topics, shares, width = [], [0], array("i"), array("d"), None
    for number, line in enumerate(source.lines(), 1):
        if line.startswith("#") or not line.strip():
            reading.origin.blank_rows += not line.strip()
            continue
        try:
            _, name, *rest = line.strip().split("\t" if "\t" in line else None)
            rest = [field.replace(",", ".") for field in rest]  # Java writes in the user's locale
            in_pairs = len(rest) == 2 * len(set(rest[::2])) and not "".join(rest[1:2]).isdecimal()
            if in_pairs and all(topic.isdecimal() and len(topic) < 7 for topic in rest[::2]):
                topics.extend(map(int, rest[::2]))
                shares.extend(map(float, rest[1::2]))
            elif len(rest) == (width := width or len(rest)):
                topics.extend(range(len(rest)))
                shares.extend(map(float, rest))
            else:
                raise ValueError(rest)
        except ValueError:
            raise InputError(
                f"{source.name}, line {number}: expected a document's number, its name and a "
                "proportion for each topic. Correct it, or check --format."
            ) from None
        ids.append(name)
        starts.append(len(topics))
    values = sparse.csr_array((shares, topics, starts), (len(ids), max(topics, default=-1) + 1))
    corpus = matrix_corpus(source.name, values, "features", first_index=0)
    # `import-dir` names each document by its path, and labels it by its folder.
    labels = (unquote(PurePosixPath(i).parent.name) if i.startswith("file:") else "" for i in ids)
    return with_ids(replace(corpus, labels=label_array(source.name, labels)), ids)
