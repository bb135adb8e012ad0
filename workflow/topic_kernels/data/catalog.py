"""From a data set's entry in the config to its corpus and its summary."""

from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np

from topic_kernels.corpus import Corpus
from topic_kernels.data.loaders import LOADERS
from topic_kernels.data.text import Tokenizer, count_corpus
from topic_kernels.seeds import derive_seed

SAMPLE_IMAGES = 4


def load_dataset(name: str, entry: dict[str, Any], files: list[Path], seed: int) -> Corpus:
    """The counted corpus. `files` are those of its `source`, if it has one."""
    options = dict(entry["options"])
    if "path" in entry:
        readers = import_module("topic_kernels.readers.read")
        corpus = readers.read_corpus(Path(entry["path"]), readers.ReadOptions(**options))
    else:
        loader = LOADERS[entry["loader"]]
        if loader.seeded:
            options.setdefault("seed", derive_seed(seed, "dataset", name))
        load = getattr(import_module(loader.module), loader.function)
        corpus = load(files, **options) if loader.source else load(**options)
    return count_corpus(corpus, Tokenizer(**entry["text"]))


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
