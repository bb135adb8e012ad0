"""All of MNIST: TMK's search, fit and prediction against one fit and prediction of `SVC`.

Each side runs on one thread in a fresh process, and is timed from when the images are loaded. The
peer does no search: it gets C = 10 and its default width.
"""

import multiprocessing
import resource
import time
from concurrent.futures import ProcessPoolExecutor

from sklearn.svm import SVC

from tests.benchmarks.divergence import threads
from tests.benchmarks.posts import mirrored
from tests.benchmarks.release import gigabytes
from tests.benchmarks.timing import Row
from topic_kernels import KernelSVCCV
from topic_kernels.data.images import load_mnist

TRAINING_ROWS = 60_000
LEAST_ACCURACY, MOST_GIGABYTES = 0.983, 4


def fit_and_predict(model, dense):
    """CPU seconds, test accuracy and the process's peak memory."""
    corpus = load_mnist(mirrored("mnist"))
    X, y = corpus.values.toarray() if dense else corpus.values, corpus.labels
    with threads(1):
        began = time.process_time()
        model.fit(X[:TRAINING_ROWS], y[:TRAINING_ROWS])
        accuracy = model.score(X[TRAINING_ROWS:], y[TRAINING_ROWS:])
        seconds = time.process_time() - began
    return seconds, accuracy, gigabytes(resource.getrusage(resource.RUSAGE_SELF))


def in_fresh_process(model, *, dense):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        return process.submit(fit_and_predict, model, dense).result()


def measure():
    ours, accuracy, peak = in_fresh_process(KernelSVCCV("tmk", search_rows=3000), dense=False)
    theirs, their_accuracy, _ = in_fresh_process(SVC(C=10), dense=True)
    yield Row(
        f"All of MNIST, TMK: {accuracy:.2%}, {peak:.1f} GB (CPU)",
        f"SVC, RBF: {their_accuracy:.2%}",
        ours,
        theirs,
        2,
        sound=accuracy >= LEAST_ACCURACY and peak < MOST_GIGABYTES,
    )
