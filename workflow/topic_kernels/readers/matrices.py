"""Counts, proportions and other numbers, in sparse text formats and in files of named arrays."""

import io
import math
import os
import pickle
import re
import subprocess
import sys
from array import array
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from functools import partial
from pathlib import PurePosixPath
from typing import IO, Any
from urllib.parse import unquote

import numpy as np
from scipy import sparse
from scipy.io import loadmat, mminfo, mmread, whosmat

from topic_kernels.corpus import Corpus
from topic_kernels.errors import InputError, excerpt, listed, unknown
from topic_kernels.labels import UNLABELLED, Labels
from topic_kernels.readers import names, sources
from topic_kernels.readers.labels import label_array, with_ids
from topic_kernels.readers.reading import OPEN_ENDED, Reading
from topic_kernels.readers.sources import Source, open_zip, parsing, stripped_lines
from topic_kernels.readers.table import as_cell
from topic_kernels.utils.arrays import Matrix

# Proportions are saved rounded, or without their smallest entries.
_SUM_TOLERANCE = 0.05


def matrix_corpus(name: str, values: Matrix, content: str | None, first_index: int = 1) -> Corpus:
    """Unlabelled, numbered rows, and columns named by their numbers in the file.

    Sparse whole numbers are counts, unless `content` says otherwise. The rest become dense.
    """
    sources.check_shape(name, *values.shape)
    if 0 in values.shape:
        raise InputError(f"{name} holds no documents with words or features. Check the path.")
    if values.dtype.kind not in "biuf":
        raise InputError(f"{name} holds values of type {values.dtype}. Save real numbers.")
    if sparse.issparse(values):
        values = sparse.csr_array(values, dtype=np.float64)
        values.sum_duplicates()
        values.eliminate_zeros()
    numbers = values.data if sparse.issparse(values) else values
    if not np.isfinite(numbers).all():
        row = np.flatnonzero(~np.isfinite(values.sum(axis=1)))[0] + 1
        raise InputError(f"{name}, document {row}: a value is missing or infinite. Correct it.")
    rows, columns = values.shape
    words = [str(column + first_index) for column in range(columns)]
    corpus = Corpus([str(row + 1) for row in range(rows)], Labels.none(rows), vocabulary=words)
    if content == "counts" or (content is None and sparse.issparse(values)):
        if ((numbers >= 0) & (numbers < 2**31) & (numbers == np.floor(numbers))).all():
            return replace(corpus, values=sparse.csr_array(values, dtype=np.int32), kind="counts")
        if content == "counts":
            raise InputError(
                f"{name} has negative, fractional or huge values, which are not counts. "
                "Give --content features."
            )
    if rows * columns > sources.MAX_DENSE_CELLS:
        raise InputError(
            f"{name} has {rows:,} × {columns:,} features, past the limit of "
            f"{sources.MAX_DENSE_CELLS:,}. Give raw counts instead, or fewer columns."
        )
    dense = np.ascontiguousarray(values.toarray() if sparse.issparse(values) else values, float)
    sums = dense.sum(axis=1)
    sums = sums[sums != 0]
    distributions = dense.min() >= 0 and len(sums) and np.abs(sums - 1).max() <= _SUM_TOLERANCE
    return replace(corpus, values=dense, kind="proportions" if distributions else "vectors")


# Sparse matrices written as text: LDA-C, LibSVM, UCI, Matrix Market and MALLET's doc-topics.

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
    for number, line in reading.filled(source.lines()):
        if not (fields := fields_of(line)):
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
    sources.check_shape(name, *shape)
    values = sparse.csr_array((counts, numbers[np.asarray(columns)] - first_index, starts), shape)
    content = options.content or ("counts" if ldac else None)
    corpus = matrix_corpus(name, values, content, first_index)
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
        shape = (columns, rows) if options.transpose else (rows, columns)
        sources.check_shape(source.name, *shape)
        if entries > len(data) * (1 if symmetry == "general" else 2):
            raise ValueError(f"it does not hold the {entries:,} entries that its header promises")
        values = sparse.coo_array(mmread(io.BytesIO(data), spmatrix=False))
    content = options.content or ("counts" if uci else None)
    return matrix_corpus(source.name, values.T if options.transpose else values, content)


def read_mallet(source: Source, reading: Reading) -> Corpus:
    """A line a document: a number, a name, and every proportion or pairs of topic and share."""
    ids, starts, topics, shares, width = [], [0], array("i"), array("d"), None
    for number, line in reading.filled(source.lines()):
        if line.startswith("#"):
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


# Files of named arrays: NumPy's NPZ and NPY, and MATLAB's MAT.

_MATRICES = [frozenset(["x", "theta", "proportions", "features", "fea", "doctopics", "counts"])]
_LABELS = [names.LABELS[0] | {"gnd"}, names.LABELS[1]]
_VOCABULARIES = frozenset(["vocabulary", "vocab", "words", "terms"])
_CALL = "import pickle, sys; pickle.dump(pickle.load(sys.stdin.buffer)(), sys.stdout.buffer)"


def read_variables(source: Source, reading: Reading) -> Corpus:
    options, origin, file = reading.options, reading.origin, source.name
    variables = _load(source, origin.format)
    origin.columns, vectors = list(variables), _vectors(variables)
    tables = [name for name, v in variables.items() if v.ndim == 2 and v.dtype.kind in "biuf"]
    wide = [name for name in tables if name not in vectors] or tables
    if not (matrix := _choose(file, tables, "--variable", options.variable, _MATRICES, wide)):
        raise InputError(f"{file} holds no matrix of numbers. Save one with a row a document.")
    values = variables[matrix]
    corpus = matrix_corpus(file, values.T if options.transpose else values, options.content)
    origin.id_column = _choose(file, vectors, "--id-column", options.id_column, names.IDS[:1])
    if options.labels is None and not options.no_labels:
        trained = reading.form.label_column if reading.form else None
        wanted = options.label_column or (trained if trained in vectors else None)
        fitting = [name for name, v in vectors.items() if len(set(v)) < len(v) == len(corpus)]
        fitting = [name for name in fitting if names.words(name)[-1] not in names.BOOKKEEPING]
        fitting = [name for name in fitting if not names.are_partitions([*set(vectors[name])])]
        only = fitting if len(fitting) == 1 and fitting != [origin.id_column] else []
        origin.label_column = _choose(file, vectors, "--label-column", wanted, _LABELS, only)
    for flag, name in (("--id-column", origin.id_column), ("--label-column", origin.label_column)):
        if name and len(vectors[name]) != len(corpus):
            raise InputError(
                f"{file}: {name!r} has {len(vectors[name]):,} entries, but the matrix needs "
                f"{len(corpus):,}. Check {flag} or, if documents are its columns, give --transpose."
            )
    if origin.id_column:
        corpus = with_ids(corpus, vectors[origin.id_column])
    if origin.label_column:
        corpus = replace(corpus, labels=label_array(file, vectors[origin.label_column]))
    for name, words in vectors.items():
        if names.plain(name) in _VOCABULARIES and len(words) == len(corpus.vocabulary):
            corpus = replace(corpus, vocabulary=words)
    return corpus


def read_labels(source: Source, reading: Reading) -> list[str]:
    vectors, wanted = _vectors(_load(source, reading.origin.format)), reading.options.label_column
    if not (name := _choose(source.name, vectors, "--label-column", wanted, _LABELS, [*vectors])):
        raise InputError(f"{source.name} holds no vector. Save one with a label a document.")
    return vectors[name]


def _choose(
    file: str,
    variables: Collection[str],
    flag: str,
    wanted: object,
    known: Sequence[frozenset[str]],
    fitting: Sequence[str] = (),
) -> str | None:
    """The variable that is `wanted`, or has the surest of the `known` names, or alone fits."""
    if wanted is not None and str(wanted) not in variables:
        raise unknown(f"{flag} of {file}:", wanted, variables)
    named = ([name for name in variables if names.plain(name) in group] for group in known)
    found = next(filter(None, named), fitting) if wanted is None else [str(wanted)]
    if len(found) > 1:
        raise InputError(f"{file} holds the variables {listed(found)}. Choose with {flag}.")
    return next(iter(found), None)


def _vectors(variables: dict[str, Matrix]) -> dict[str, list[str]]:
    vectors = {}
    for name, value in variables.items():
        if isinstance(value, np.ndarray) and max(value.shape, default=0) == value.size:
            # MATLAB's cell arrays hold each string in an array of its own.
            items = value.ravel().tolist()
            items = [i.ravel().tolist() if isinstance(i, np.ndarray) else i for i in items]
            vectors[name] = list(map(as_cell, items))
    return vectors


def _load(source: Source, format: str | None) -> dict[str, Matrix]:
    with parsing(source.name), source.open(seekable=True) as stream:
        variables = (_mat_variables if format == "mat" else _numpy_variables)(source, stream)
        for value in variables.values():
            if hasattr(value, "check_format"):
                value.check_format()  # compiled code trusts a sparse matrix's indices
    return variables


def _numpy_variables(source: Source, stream: IO[bytes]) -> dict[str, Matrix]:
    if source.head().startswith(b"\x93NUMPY"):
        return {"array": _read_array(source, stream, "the array")}
    with open_zip(source) as archive:
        variables = {
            name.removesuffix(".npy"): _read_array(source, archive.open(name), repr(name))
            for name in archive.namelist()
        }
    if {"format", "shape", "data"} <= variables.keys():  # written by sparse.save_npz
        sources.check_shape(source.name, *variables["shape"].tolist())
        return {"matrix": sparse.load_npz(stream)}
    return variables


def _read_array(source: Source, stream: Any, name: str) -> Any:
    npy = np.lib.format
    old = npy.read_magic(stream) == (1, 0)
    shape, _, dtype = (npy.read_array_header_1_0 if old else npy.read_array_header_2_0)(stream)
    if dtype.hasobject:
        raise InputError(
            f"{source.name}: {name} holds Python objects, which are not safe to load. "
            "Save it again as numbers or strings, for example with .astype(str)."
        )
    sources.check_size(source.name, math.prod(shape) * dtype.itemsize, source.size)
    stream.seek(0)
    return npy.read_array(stream, allow_pickle=False)


def _mat_variables(source: Source, stream: IO[bytes]) -> dict[str, Matrix]:
    if source.head().startswith((b"MATLAB 7.3", b"\x89HDF", b"# Created by Octave")):
        raise InputError(f"{source.name} is in HDF5 or Octave's own format. Save it with -v7.")
    file = io.BytesIO(stream.read())
    listing = _apart(partial(whosmat, file))
    cells = sum(math.prod(shape) for _, shape, kind in listing if kind != "sparse")
    sources.check_size(source.name, cells, source.size)
    variables = _apart(partial(loadmat, file, spmatrix=False))
    return {name: value for name, value in variables.items() if not name.startswith("__")}


def _apart(parser: Callable[[], Any]) -> Any:
    """Call SciPy's parser of MAT files in a process of its own.

    On a damaged file it reads memory that is not its own. Whether that raises an error or ends the
    interpreter differs from one process to the next, so no trial can show a file to be safe.
    """
    process = subprocess.run(
        [sys.executable, "-P", "-c", _CALL],
        input=pickle.dumps(parser),
        capture_output=True,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
    )
    if process.returncode:
        raise ValueError("its variables cannot be parsed")
    return pickle.loads(process.stdout)  # written by `_CALL`, not taken from the file


def with_vocabulary(corpus: Corpus, path: str, reading: Reading) -> Corpus:
    if (values := corpus.values) is None:
        raise InputError("--vocabulary names columns of counts, but this is text. Leave it out.")
    words = stripped_lines(path)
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
