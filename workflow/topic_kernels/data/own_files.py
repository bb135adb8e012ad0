"""The user's own files that a config's data set names: their documents, and their hashes.

The stages reach the readers through this module alone, so that editing a reader reruns only the
data sets that are a user's files.
"""

import hashlib
import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from topic_kernels.corpus import Corpus, FurtherFile
from topic_kernels.errors import InputError
from topic_kernels.labels import UNLABELLED, Labels
from topic_kernels.readers.options import ReadOptions
from topic_kernels.readers.read import input_files, read_corpus, stream_corpus
from topic_kernels.readers.reading import Form
from topic_kernels.utils.files import sha256


def read_own(entry: dict[str, Any], *, need_labels: bool, keep_cells: bool) -> Corpus:
    path, reading = Path(entry["path"]), ReadOptions(**entry["options"])
    corpus = read_corpus(path, reading, need_labels=need_labels, keep_cells=keep_cells)
    if need_labels:
        corpus = without_test_rows(corpus, path)
    if entry.get("test"):
        corpus = with_test_rows(corpus, path, Path(entry["test"]), reading)
    if entry.get("unlabelled"):
        corpus = with_unlabelled(corpus, path, Path(entry["unlabelled"]), reading)
    return corpus


def fingerprints(entry: dict[str, Any]) -> dict[str, str]:
    """A hash for each file that exists, under its role and name: two roles may share a name.

    They decide when a corpus is read again. Snakemake's own test would miss a file replaced by an
    older one, and would read braces in a user's path as wildcards.
    """
    named = {"data": entry.get("path"), "stop words": entry["text"]["stop_words"]}
    named |= {key: entry.get(key) for key in ("unlabelled", "test")}
    named |= {key: entry["options"].get(key) for key in ("labels", "vocabulary", "communities")}
    paths = {role: Path(name) for role, name in named.items() if isinstance(name, str)}
    return {
        f"{path.name} ({role})": _hash(path)
        for role, path in paths.items()
        if path.is_file() or (role in ("data", "unlabelled", "test") and path.is_dir())
    }


def _hash(path: Path) -> str:
    """A folder has one hash, of its files' names and contents."""
    if path.is_file():
        return sha256(path)
    files = sorted(input_files(path))
    listing = repr([(file.relative_to(path).as_posix(), sha256(file)) for file in files])
    return hashlib.sha256(listing.encode()).hexdigest()


# A file of test rows or of unlabelled ones, read in the training file's form and added to it.

# These say what the data means. The others say how one file was saved, and apply to it alone.
_OF_THE_DATA = (
    *("vocabulary", "context_column", "label_case"),
    *("missing_label", "several_labels", "split"),
)
# No file shows these, so they pass to one of the same kind.
_OF_MATRICES = ("transpose", "variable")


def without_test_rows(corpus: Corpus, path: Path) -> Corpus:
    """Without the rows that its own partition marks as a test set."""
    test = corpus.given_test()
    if test.all():
        raise InputError(f"{path} marks every row as test. To use them anyway, give --split all.")
    kept = corpus.take(np.flatnonzero(~test)) if test.any() else corpus
    tasks = {name: task for name, task in kept.tasks.items() if name != "part"}
    return replace(kept, tasks=tasks, origin=replace(corpus.origin, test_left_out=int(test.sum())))


def with_test_rows(corpus: Corpus, source: Path, path: Path, options: ReadOptions) -> Corpus:
    """`corpus`, read from `source` with `options`, and then the labelled rows at `path`.

    If that file marks some rows as its test set, only those are taken. It may be `source` itself.
    The task "part" says which is which, for `sampling: given`. The texts are not counted yet.
    """
    whole = _read_like(corpus, source, path, options, need_labels=True)
    if whole.given_test().any():
        whole = whole.take(np.flatnonzero(whole.given_test()))
    test = whole.take(np.flatnonzero(whole.labels.labelled))
    if not len(test):
        raise InputError(f"{path} has no labels. Give --test a file that holds its own.")
    known = set(corpus.labels.sizes())
    unknown = sum(bool(row) and known.isdisjoint(row) for row in test.labels.sets())
    if unknown == len(test):
        raise InputError(f"No label of {path} is one of {source}. Spell them alike in both.")
    read = FurtherFile(
        path.name, len(whole), len(whole) - len(test), unknown, warnings=whole.origin.warnings
    )
    return replace(
        _joined(corpus, test, [f"{path.name}, test row {name}" for name in test.ids]),
        tasks={"part": np.repeat(["train", "test"], [len(corpus), len(test)])},
        origin=replace(corpus.origin, test=read),
    )


def with_unlabelled(corpus: Corpus, source: Path, path: Path, options: ReadOptions) -> Corpus:
    """`corpus`, which was read from `source` with `options`, followed by the rows at `path`.

    Any labels that those rows have are ignored. The texts are not counted yet.
    """
    if corpus.texts is None and corpus.kind != "counts":
        raise InputError(
            f"{source} holds {corpus.kind}, and only topics of texts or counts can learn from "
            "unlabelled rows. Leave out --unlabelled."
        )
    more = _read_like(
        corpus, source, path, replace(options, context_column=None), need_labels=False
    )
    more = without_test_rows(more, path)
    more = replace(more, labels=Labels.none(len(more)))
    added = FurtherFile(path.name, len(more), len(more), text_columns=more.origin.text_columns)
    warnings = [f"{path.name}: {warning}" for warning in more.origin.warnings]
    ids = [f"{path.name}, unlabelled row {row + 1}" for row in range(len(more))]
    origin = replace(corpus.origin, added=added, warnings=corpus.origin.warnings + warnings)
    return replace(_joined(corpus, more, ids), origin=origin)


def _read_like(
    corpus: Corpus, source: Path, path: Path, options: ReadOptions, *, need_labels: bool
) -> Corpus:
    if not path.samefile(source):
        shared = _OF_THE_DATA + (_OF_MATRICES if path.suffix == source.suffix else ())
        options = ReadOptions(**{key: getattr(options, key) for key in shared})
    form = Form.of(corpus)
    [rows] = stream_corpus(
        path, options, batch_size=sys.maxsize, form=form, need_labels=need_labels
    )
    try:
        return form.aligned(rows)
    except InputError as problem:
        raise InputError(f"{path}: {problem}") from problem


def _joined(corpus: Corpus, more: Corpus, ids: list[str]) -> Corpus:
    values = context = None
    if corpus.texts is None:
        stack = sparse.vstack if sparse.issparse(corpus.values) else np.vstack
        values = stack([corpus.counted(), more.counted()])
    if corpus.context is not None:
        tags = more.context if corpus.context_vocabulary else (len(more), 0)
        context = sparse.vstack([corpus.context, sparse.csr_array(tags)], format="csr")
    blanks = np.full(len(more), UNLABELLED)
    return replace(
        corpus,
        ids=corpus.ids + ids,
        labels=Labels(np.concatenate([corpus.labels, more.labels])),
        values=values,
        texts=None if corpus.texts is None else corpus.texts + (more.texts or []),
        context=context,
        tasks={name: np.concatenate([labels, blanks]) for name, labels in corpus.tasks.items()},
    )
