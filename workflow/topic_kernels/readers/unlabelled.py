"""Documents without labels, added to a corpus so that its topics can learn from them."""

from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy import sparse

from topic_kernels.arrays import Matrix
from topic_kernels.corpus import UNLABELLED, Corpus
from topic_kernels.errors import InputError
from topic_kernels.readers.options import ReadOptions
from topic_kernels.readers.read import stream_corpus

BATCH_ROWS = 10_000
# How the labelled file is written says something of the other only if both are of one type.
_LAYOUT = ("format", "encoding", "delimiter", "quotes", "header", "transpose", "variable")


def with_unlabelled(corpus: Corpus, source: Path, path: Path, options: ReadOptions) -> Corpus:
    """`corpus`, which was read from `source` with `options`, followed by the rows at `path`.

    Any labels that those rows have are ignored. The texts are not counted yet.
    """
    if corpus.texts is None and corpus.kind != "counts":
        raise InputError(
            f"{source} holds {corpus.kind}, and only topics of texts or counts can learn from "
            "unlabelled rows. Leave out --unlabelled."
        )
    layout = {key: getattr(options, key) for key in _LAYOUT if path.suffix == source.suffix}
    content = "counts" if corpus.texts is None else None
    batches = list(
        stream_corpus(
            path,
            ReadOptions(content=content, vocabulary=options.vocabulary, **layout),
            batch_size=BATCH_ROWS,
            preferred_columns=corpus.notes.get("text_columns") or corpus.vocabulary,
            preferred_first_index=corpus.notes.get("first_index"),
        )
    )
    added = sum(map(len, batches))
    if not added or (batches[0].texts is None) != (corpus.texts is None):
        wanted = "counts" if corpus.texts is None else "texts"
        raise InputError(f"{path} has no {wanted}, as {source} has. Check --unlabelled.")
    texts = values = context = None
    if corpus.texts is None:
        rows = [_in_columns_of(corpus, batch, path) for batch in batches]
        values = sparse.vstack([sparse.csr_array(corpus.values), *rows], format="csr")
    else:
        texts = corpus.texts + [text for batch in batches for text in batch.texts or []]
    if corpus.context is not None:
        untagged = sparse.csr_array((added, corpus.context.shape[1]), dtype=corpus.context.dtype)
        context = sparse.vstack([corpus.context, untagged], format="csr")
    read = batches[-1].notes
    warnings = [f"{path.name}: {warning}" for warning in read.get("warnings", [])]
    notes = {
        "added": {"file": path.name, "documents": added, "columns": read.get("text_columns")},
        "warnings": [*corpus.notes.get("warnings", []), *warnings],
    }
    blanks = np.full(added, UNLABELLED)
    return replace(
        corpus,
        ids=corpus.ids + [f"{path.name}, unlabelled row {row + 1}" for row in range(added)],
        labels=np.concatenate([corpus.labels, blanks]),
        values=values,
        texts=texts,
        context=context,
        tasks={name: np.concatenate([labels, blanks]) for name, labels in corpus.tasks.items()},
        notes=corpus.notes | notes,
    )


def _in_columns_of(corpus: Corpus, batch: Corpus, path: Path) -> Matrix:
    """The batch's counts of the corpus's words. No labelled row has any of its other words."""
    places = {name: column for column, name in enumerate(corpus.vocabulary)}
    shared = [column for column, name in enumerate(batch.vocabulary) if name in places]
    # Formats differ in where they start counting, so a number names a word only within one.
    if not shared or batch.notes.get("format") != corpus.notes.get("format"):
        raise InputError(
            f"{path} does not count the words of the labelled file. Save both in the same "
            "format, with the same columns."
        )
    targets = [places[batch.vocabulary[column]] for column in shared]
    shape = (len(batch.vocabulary), len(places))
    moves = sparse.csr_array((np.ones(len(shared), np.int32), (shared, targets)), shape=shape)
    return sparse.csr_array(batch.counted()) @ moves
