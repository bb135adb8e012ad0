"""Files of named arrays: NumPy's NPZ and NPY, and MATLAB's MAT."""

import math
from dataclasses import replace
from typing import Any

import numpy as np
from scipy import sparse

from topic_kernels.corpus import Corpus
from topic_kernels.errors import InputError, listed, unknown
from topic_kernels.readers import limits, names
from topic_kernels.readers.labels import label_array, with_ids
from topic_kernels.readers.matlab import load_mat
from topic_kernels.readers.matrices import matrix_corpus
from topic_kernels.readers.reading import Reading
from topic_kernels.readers.sources import Source, open_zip, parsing
from topic_kernels.readers.table import as_cell

_MATRICES = frozenset(["x", "theta", "proportions", "features", "fea", "doctopics", "counts"])
_LABELS = names.LABELS[0] | names.LABELS[1] | {"gnd"}
_VOCABULARIES = frozenset(["vocabulary", "vocab", "words", "terms"])


def read_variables(source: Source, reading: Reading) -> Corpus:
    options, origin = reading.options, reading.origin
    variables = _load(source, origin.format)
    origin.columns = list(variables)
    values = variables[_matrix_name(source.name, variables, options.variable)]
    corpus = matrix_corpus(source.name, values.T if options.transpose else values, options.content)
    vectors = {name: _as_strings(value) for name, value in variables.items() if _is_vector(value)}

    def choose(wanted: object, known: frozenset[str], flag: str, length: int) -> str | None:
        if wanted is not None and str(wanted) not in vectors:
            raise unknown(f"{flag} of {source.name}:", wanted, vectors)
        named = (name for name in vectors if names.plain(name) in known)
        name = next(named, None) if wanted is None else str(wanted)
        if name is not None and len(vectors[name]) != length:
            raise InputError(
                f"{source.name}: {name!r} has {len(vectors[name]):,} entries, but the matrix needs "
                f"{length:,}. Check {flag} or, if documents are its columns, give --transpose."
            )
        return name

    origin.id_column = choose(options.id_column, names.IDS[0], "--id-column", len(corpus))
    if origin.id_column:
        corpus = with_ids(corpus, vectors[origin.id_column])
    if options.labels is None:
        wanted = options.label_column
        if wanted is None and reading.form and reading.form.label_column in vectors:
            wanted = reading.form.label_column
        origin.label_column = choose(wanted, _LABELS, "--label-column", len(corpus))
        fitting = [name for name, v in vectors.items() if len(set(v)) < len(v) == len(corpus)]
        fitting = [name for name in fitting if names.words(name)[-1] not in names.BOOKKEEPING]
        fitting = [name for name in fitting if not names.are_partitions([*set(vectors[name])])]
        if origin.label_column is None and len(fitting) == 1 and fitting != [origin.id_column]:
            origin.label_column = fitting[0]
    if origin.label_column:
        corpus = replace(corpus, labels=label_array(source.name, vectors[origin.label_column]))
    for name, words in vectors.items():
        if names.plain(name) in _VOCABULARIES and len(words) == len(corpus.vocabulary):
            corpus = replace(corpus, vocabulary=words)
    return corpus


def read_labels(source: Source, reading: Reading) -> list[str]:
    """The vector that --label-column names, or one named like labels, or else the only one."""
    variables, wanted = _load(source, reading.origin.format), reading.options.label_column
    vectors = [name for name, value in variables.items() if _is_vector(value)]
    if wanted is not None and str(wanted) not in vectors:
        raise unknown(f"--label-column of {source.name}:", wanted, vectors)
    named = [name for name in vectors if names.plain(name) in _LABELS]
    found = (named or vectors) if wanted is None else [str(wanted)]
    if len(found) != 1:
        raise InputError(
            f"{source.name} holds {len(found)} vectors that could be the labels. "
            "Save one, with a label a document, or name it with --label-column."
        )
    return _as_strings(variables[found[0]])


def _load(source: Source, format: str | None) -> dict[str, Any]:
    with parsing(source.name), source.open(seekable=True) as stream:
        if format == "mat":
            variables = load_mat(source.name, stream.read(), source.size)
        elif source.head().startswith(b"\x93NUMPY"):
            variables = {"array": _read_array(source, stream, "the array")}
        else:
            with open_zip(source) as archive:
                variables = {
                    name.removesuffix(".npy"): _read_array(source, archive.open(name), repr(name))
                    for name in archive.namelist()
                }
            if {"format", "shape", "data"} <= variables.keys():  # written by sparse.save_npz
                limits.check_shape(source.name, *variables["shape"].tolist())
                variables = {"matrix": sparse.load_npz(stream)}
        for value in variables.values():
            if hasattr(value, "check_format"):
                value.check_format()  # compiled code trusts a sparse matrix's indices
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
    limits.check_size(source.name, math.prod(shape) * dtype.itemsize, source.size)
    stream.seek(0)
    return npy.read_array(stream, allow_pickle=False)


def _is_vector(value: Any) -> bool:
    return isinstance(value, np.ndarray) and value.ndim > 0 and max(value.shape) == value.size


def _as_strings(vector: Any) -> list[str]:
    """MATLAB's cell arrays hold each string in an array of its own."""
    items = vector.ravel().tolist()
    return [as_cell(i.ravel().tolist() if isinstance(i, np.ndarray) else i) for i in items]


def _matrix_name(file: str, variables: dict[str, Any], wanted: str | None) -> str:
    tables = [name for name, v in variables.items() if v.ndim == 2 and v.dtype.kind in "biuf"]
    if wanted is not None:
        if wanted not in tables:
            raise unknown(f"--variable of {file}:", wanted, tables)
        return wanted
    found = (
        [name for name in tables if names.plain(name) in _MATRICES]
        or [name for name in tables if not _is_vector(variables[name])]
        or tables
    )
    if not found:
        raise InputError(f"{file} holds no matrix of numbers. Save one with a row a document.")
    if len(found) > 1:
        raise InputError(f"{file} holds the matrices {listed(found)}. Choose with --variable.")
    return found[0]
