"""Labelled rows to test on, read as the training rows were."""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from pathlib import Path

import numpy as np
from scipy import sparse

from topic_kernels.arrays import Matrix
from topic_kernels.corpus import UNLABELLED, Corpus
from topic_kernels.errors import InputError
from topic_kernels.readers.options import ReadOptions
from topic_kernels.readers.read import stream_corpus

_OF_ANY_FORMAT = ("vocabulary", "context_column", "label_case", "missing_label", "several_labels")


def stream_labelled(
    path: Path,
    options: ReadOptions,
    batch_size: int,
    *,
    columns: Sequence[str],
    label_column: str | None,
    first_index: int | None,
) -> Iterator[Corpus]:
    """As `stream_corpus`, and with the labels from training's column if the file has that one."""
    stream = partial(
        stream_corpus,
        path,
        batch_size=batch_size,
        preferred_columns=columns,
        preferred_first_index=first_index,
    )
    if label_column is None or options.label_column is not None or options.labels is not None:
        return stream(options)
    batches = stream(replace(options, label_column=label_column))
    try:
        return chain(list(islice(batches, 1)), batches)
    except InputError:  # any fault but the missing column is met again
        return stream(options)


def with_test_rows(corpus: Corpus, source: Path, path: Path, options: ReadOptions) -> Corpus:
    """`corpus`, read from `source` with `options`, and then the labelled rows at `path`.

    The task "part" says which is which, for `sampling: given`. The texts are not counted yet.
    """
    if path.suffix == source.suffix:
        options = replace(options, labels=None, label_column=None)
    else:
        options = ReadOptions(**{key: getattr(options, key) for key in _OF_ANY_FORMAT})
    if corpus.texts is None:
        options = replace(options, content="counts" if corpus.kind == "counts" else "features")
    batches = stream_labelled(
        path,
        options,
        sys.maxsize,
        columns=corpus.notes.get("text_columns") or corpus.vocabulary,
        label_column=corpus.notes.get("label_column"),
        first_index=corpus.notes.get("first_index"),
    )
    whole = next(batches, None)
    if whole is None or (whole.labels == UNLABELLED).all():
        raise InputError(f"{path} has no labels. Give --test a file that holds its own.")
    if (whole.texts is None) != (corpus.texts is None):
        wanted = "numbers" if corpus.texts is None else "texts"
        raise InputError(f"{path} does not hold {wanted}, as {source} does. Check --test.")
    test = whole.take(np.flatnonzero(whole.labels != UNLABELLED))
    unknown = ~np.isin(test.labels, corpus.labels)
    if unknown.all():
        raise InputError(f"No label of {path} is one of {source}. Spell them alike in both.")
    values = context = None
    if corpus.texts is None:
        values = _stacked_numbers(corpus, test, path)
    if corpus.context is not None:
        tags = sparse.csr_array((len(test), 0)) if test.context is None else test.context
        moved = _in_columns(tags, test.context_vocabulary, corpus.context_vocabulary)
        context = sparse.vstack([corpus.context, moved], format="csr", dtype=corpus.context.dtype)
    read = {
        "file": path.name,
        "rows": len(whole),
        "unlabelled": len(whole) - len(test),
        "of_unknown_classes": int(unknown.sum()),
        "warnings": whole.notes["warnings"],
    }
    return replace(
        corpus,
        ids=corpus.ids + [f"{path.name}, test row {name}" for name in test.ids],
        labels=np.concatenate([corpus.labels, test.labels]),
        values=values,
        texts=None if corpus.texts is None else corpus.texts + (test.texts or []),
        context=context,
        tasks={"part": np.repeat(["train", "test"], [len(corpus), len(test)])},
        notes=corpus.notes | {"test": read},
    )


def _stacked_numbers(corpus: Corpus, test: Corpus, path: Path) -> Matrix:
    # Only these formats leave out columns that no row uses.
    open_ended = corpus.notes["format"] in ("ldac", "libsvm", "mallet")
    same_columns = open_ended or set(test.vocabulary) == set(corpus.vocabulary)
    if test.notes["format"] != corpus.notes["format"] or not same_columns:
        raise InputError(
            f"{path} does not have the columns of the training file. Save both in the same "
            "format, with the same columns."
        )
    moved = _in_columns(test.counted(), test.vocabulary, corpus.vocabulary)
    rows = sparse.vstack([sparse.csr_array(corpus.counted()), moved], format="csr")
    return rows if sparse.issparse(corpus.values) else rows.toarray()


def _in_columns(values: Matrix, names: list[str], wanted: list[str]) -> Matrix:
    """The `wanted` columns, with zeros for those that are not among `names`."""
    place = {name: column for column, name in enumerate(names)}
    blank = sparse.csr_array((values.shape[0], 1), dtype=values.dtype)
    padded = sparse.hstack([sparse.csr_array(values), blank], format="csr")
    return padded[:, [place.get(name, len(names)) for name in wanted]]
