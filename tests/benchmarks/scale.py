"""Time and memory of an approximate `KernelSVC` as synthetic rows grow, each in a fresh process.

python -m tests.benchmarks.scale [ROWS ...]
"""

import argparse
import multiprocessing
import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor

import numpy as np

from topic_kernels import KernelSVC, js_divergence

SIZES = (10_000, 100_000, 1_000_000)
TOPICS, CLASSES, TEST_ROWS = 50, 10, 10_000


def documents(n, seed):
    """Dirichlet proportions around a centre for each class. The classes overlap."""
    centres = np.random.default_rng(0).dirichlet(np.ones(TOPICS), CLASSES)
    random = np.random.default_rng(seed)
    labels = random.integers(CLASSES, size=n)
    rows = random.gamma((0.05 + 5 * centres)[labels])
    rows /= rows.sum(axis=1, keepdims=True)
    return rows, labels


def table_row(n):
    X, y = documents(n, seed=1)
    new, new_labels = documents(TEST_ROWS, seed=2)
    js_divergence(X[:2])  # loads the compiled code
    began = time.perf_counter()
    model = KernelSVC(kernel="tmk", approximate=True, memory_gb=2, random_state=0).fit(X, y)
    fitted = time.perf_counter()
    accuracy = model.score(new, new_labels)
    ended = time.perf_counter()
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    gigabytes = peak / (2**30 if sys.platform == "darwin" else 2**20)  # bytes there, else KiB
    return (
        f"| {n:,} | {len(model.machine_.support):,} | {fitted - began:.1f} | {ended - fitted:.1f} "
        f"| {gigabytes:.2f} | {accuracy:.1%} |"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", type=int, default=SIZES)
    sizes = parser.parse_args().rows
    print(
        f"| Synthetic rows | Landmarks | Fit (s) | Predict {TEST_ROWS:,} (s) "
        "| Peak memory (GiB) | Accuracy |"
    )
    print("|---:" * 6 + "|", flush=True)
    for n in sizes:
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
            print(process.submit(table_row, n).result(), flush=True)


if __name__ == "__main__":
    main()
