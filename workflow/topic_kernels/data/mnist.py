"""MNIST's digits, as grey levels from 0 to `full_ink`."""

import gzip
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from scipy import sparse

from topic_kernels.arrays import Array
from topic_kernels.corpus import Corpus
from topic_kernels.data.checks import expect, named, numbered, reading
from topic_kernels.labels import Labels

PARTS = {"train": ("train", 60_000), "test": ("t10k", 10_000)}
SIDE = 28


def load(files: Sequence[Path], full_ink: float = 1) -> Corpus:
    images, labels, ids = [], [], []
    for part, (prefix, count) in PARTS.items():
        pixels = read_idx(named(files, f"{prefix}-images-idx3-ubyte.gz"), (count, SIDE, SIDE))
        images.append(sparse.csr_array(pixels.reshape(count, -1)))
        labels.append(read_idx(named(files, f"{prefix}-labels-idx1-ubyte.gz"), (count,)))
        ids += numbered(f"{part}-", count)
    return Corpus(
        ids=ids,
        labels=Labels(np.concatenate(labels).astype(str)),
        values=sparse.vstack(images, format="csr").astype(np.float32) / np.float32(255 / full_ink),
        kind="vectors",
        vocabulary=numbered("pixel", SIDE * SIDE),
        tasks={"part": np.repeat(list(PARTS), [count for _, count in PARTS.values()])},
        image_shape=[SIDE, SIDE],
    )


def read_idx(path: Path, shape: tuple[int, ...]) -> Array:
    with reading(path, "a gzipped IDX file of bytes"):
        content = gzip.decompress(path.read_bytes())
        if content[:3] != b"\0\0\x08":
            raise ValueError("wrong magic number")
        sizes = tuple(np.frombuffer(content, ">u4", count=content[3], offset=4).tolist())
        expect(path, "entries", sizes, shape)
        return np.frombuffer(content, np.uint8, offset=4 + 4 * len(shape)).reshape(shape)
