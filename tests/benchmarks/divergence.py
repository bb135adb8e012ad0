"""The Jensen-Shannon divergence against fastjsd and SciPy, on synthetic rows and on MNIST."""

import gzip
import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import numba
import numpy as np
from fastjsd import jsd_matrix
from scipy.spatial.distance import cdist
from threadpoolctl import threadpool_limits

from tests.benchmarks.timing import Row, in_turn
from topic_kernels.kernels.divergence import js_divergence


@contextmanager
def threads(count):
    before = numba.get_num_threads()
    numba.set_num_threads(count)
    try:
        with threadpool_limits(count):
            yield
    finally:
        numba.set_num_threads(before)


def proportions(rows, topics, seed=0):
    return np.random.default_rng(seed).dirichlet(np.full(topics, 0.5), rows)


def mnist_images(mirror, rows):
    with gzip.open(Path(mirror) / "mnist" / "t10k-images-idx3-ubyte.gz") as stream:
        pixels = np.frombuffer(stream.read(16 + 784 * rows), np.uint8, offset=16).reshape(rows, -1)
    return pixels / pixels.sum(axis=1, keepdims=True)


def against_fastjsd(task, matrices, target, dtype="float64", tolerance=1e-10):
    """Both compute the same numbers, which is checked, and the check is the warm-up."""
    ours = partial(js_divergence, *matrices, dtype=dtype)
    theirs = partial(jsd_matrix, *matrices, base=np.e, squared=True)
    np.testing.assert_allclose(ours(), theirs(), atol=tolerance)
    return Row(task, "fastjsd", *in_turn(ours, theirs, rounds=4), target)


def measure() -> Iterator[Row]:
    X, Y = proportions(2000, 50), proportions(2000, 50, seed=1)
    task = "Divergence, 2000 x 2000 x 50"
    with threads(1):
        rows = [against_fastjsd(task, (X, Y), 4)]
        both = partial(js_divergence, X, Y), partial(cdist, X, Y, "jensenshannon")
        rows.append(Row(task, "SciPy cdist", *in_turn(*both, rounds=4), 12))
        rows.append(against_fastjsd(f"{task}, float32", (X, Y), 12, "float32", 70 / 2**24))
        rows.append(against_fastjsd("Divergence within 2000 x 50", (X,), 4))
        for n, topics in (2000, 6), (2000, 20), (1000, 500):
            within = f"Divergence within {n} x {topics}"
            rows.append(against_fastjsd(within, (proportions(n, topics),), 1))
        if mirror := os.environ.get("TMK_MIRROR"):
            images = mnist_images(mirror, 2000)
            rows.append(against_fastjsd("Divergence within 2000 MNIST images", (images,), 1))
    yield from rows
    if numba.config.NUMBA_NUM_THREADS >= 2:
        both = (threads(count)(partial(js_divergence, X, Y)) for count in (2, 1))
        yield Row(f"{task}, two threads", "one thread", *in_turn(*both, rounds=10), 1.6)
