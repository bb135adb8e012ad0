"""From a data set's entry in the config to its corpus and its summary."""

from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from topic_kernels.corpus import UNLABELLED, Corpus
from topic_kernels.data.loaders import LOADERS
from topic_kernels.data.own_files import read_own
from topic_kernels.data.text import AUTO, Tokenizer, count_corpus
from topic_kernels.labels import Labels
from topic_kernels.utils.digests import derive_seed

SAMPLE_IMAGES = 4


def load_dataset(
    name: str,
    entry: dict[str, Any],
    files: list[Path],
    seed: int,
    *,
    need_labels: bool = True,
    keep_cells: bool = False,
) -> Corpus:
    """The counted corpus. `files` are those of its `source`, if it has one.

    With `need_labels` it is to be trained on, so a user's file loses the rows marked as test.
    """
    if "path" in entry:
        corpus = read_own(entry, need_labels=need_labels, keep_cells=keep_cells)
    else:
        loader, options = LOADERS[entry["loader"]], dict(entry["options"])
        if loader.seeded:
            options.setdefault("seed", derive_seed(seed, "dataset", name))
        load = loader.imported()
        corpus = load(files, **options) if loader.source else load(**options)
    counted = count_corpus(corpus, Tokenizer(**{"stop_words": AUTO} | entry["text"]))
    return _without_small_classes(counted, entry["min_class_size"])


def _without_small_classes(corpus: Corpus, least: int) -> Corpus:
    """Unlabel the training rows of classes with fewer than `least` distinct documents."""
    if least == 1:
        return corpus
    training = ~corpus.given_test()
    distinct = training & ~corpus.empty() & (corpus.copies() == np.arange(len(corpus)))
    sizes = Counter(Labels(corpus.labels[distinct]).sizes())
    small = [name for name in corpus.labels.sizes() if sizes[name] < least]
    kept = corpus.labels.renamed(dict.fromkeys(small, UNLABELLED))
    labels = Labels(np.where(training, kept, corpus.labels))
    return replace(corpus, labels=labels, origin=replace(corpus.origin, classes_set_aside=small))


def describe(corpus: Corpus) -> dict[str, Any]:
    """The corpus's counts; for images, also each class's mean and its first few images."""
    summary = corpus.summary()
    if "image_shape" in summary:
        rows = {label: corpus.counted()[corpus.labels == label] for label in summary["classes"]}
        summary["class_means"] = {
            label: np.round(images.mean(axis=0).astype(float), 3).tolist()
            for label, images in rows.items()
        }
        summary["samples"] = {
            label: np.round(images[:SAMPLE_IMAGES].toarray().astype(float), 3).tolist()
            for label, images in rows.items()
        }
    return summary
