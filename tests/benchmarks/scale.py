"""Time and memory of `KernelSVC` past the Gram matrix as synthetic rows grow, in fresh processes.

python -m tests.benchmarks.scale [ROWS ...]
"""

import argparse
import multiprocessing
import resource
import time
import warnings
from concurrent.futures import ProcessPoolExecutor

import numpy as np

from tests.benchmarks.release import gigabytes
from topic_kernels import KernelSVC
from topic_kernels.kernels.training import ApproximationNotice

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
    warnings.simplefilter("ignore", ApproximationNotice)
    KernelSVC(memory_gb=0.01).fit(X[:1000], y[:1000])  # loads the compiled code
    began = time.process_time()
    model = KernelSVC(kernel="tmk", memory_gb=2, random_state=0).fit(X, y)
    fitted = time.process_time()
    accuracy = model.score(new, new_labels)
    ended = time.process_time()
    peak = gigabytes(resource.getrusage(resource.RUSAGE_SELF))
    fit = "approximate" if model.approximate_ else "exact"
    return (
        f"| {n:,} | {fit} | {len(model.machine_.support):,} | {fitted - began:.1f} "
        f"| {ended - fitted:.1f} | {peak:.2f} | {accuracy:.1%} |"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", type=int, default=SIZES)
    sizes = parser.parse_args().rows
    print(
        f"| Synthetic rows | Fit | Support rows | Fit (CPU s) | Predict {TEST_ROWS:,} (CPU s) "
        "| Peak memory (GiB) | Accuracy |"
    )
    print("|---:" * 7 + "|", flush=True)
    for n in sizes:
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
            print(process.submit(table_row, n).result(), flush=True)


if __name__ == "__main__":
    main()
