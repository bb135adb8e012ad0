"""KernelSVCCV against GridSearchCV: 5 widths x 9 values of C x 3 folds, on one thread.

Our time is the whole of `fit`: the pairwise part, the Gram matrices and the final fit. The peer
on precomputed kernels gets its matrices for free, and neither peer makes a final fit. At 4,000
rows there are two widths, to keep the peers under a minute.
"""

import os
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from scipy.io import loadmat
from sklearn.model_selection import GridSearchCV, StratifiedKFold
from sklearn.svm import SVC
from threadpoolctl import threadpool_limits

from tests.benchmarks.timing import Row, in_turn
from topic_kernels.kernels.registry import get_kernel
from topic_kernels.svm.estimators import KernelSVCCV
from topic_kernels.svm.search import DEFAULT_CS

WIDTHS = np.array([0.25, 0.5, 1, 2, 4])  # times the median distance
FOLDS = StratifiedKFold(3, shuffle=True, random_state=0)


def measure() -> Iterator[Row]:
    path = Path(os.environ.get("TMK_MIRROR", "")) / "livejournal" / "LiveJournalData.mat"
    with threadpool_limits(1):
        if path.is_file():
            data = loadmat(path)
            X, y = data["xxTrain"], data["yyTrain"].ravel()
            yield from _compare("the authors' 1,000 rows", X, y, rounds=4, targets=(5, 10))
        else:
            yield from _compare("1,000 synthetic rows", *_synthetic(1000), rounds=4)
        yield from _compare(
            "4,000 synthetic rows, 2 widths", *_synthetic(4000), rounds=1, multiples=WIDTHS[1::2]
        )


def _synthetic(n):
    """Proportions of 50 topics, in ten overlapping classes that each favour five."""
    y = np.arange(n) % 10
    rows = np.random.default_rng(0).gamma(0.3 + 0.7 * (np.arange(50) % 10 == y[:, None]))
    return rows / rows.sum(axis=1, keepdims=True), y


def _compare(name, X, y, rounds, targets=(None, None), multiples=WIDTHS):
    def ours(kernel, **axes):
        search = KernelSVCCV(kernel, param_grid=axes, cv=FOLDS, scale=False)
        search.fit(X[::10], np.arange(len(X[::10])) % 2)  # warms up
        return lambda: search.fit(X, y)

    def theirs(kernel, matrices, **axes):
        search = GridSearchCV(SVC(kernel=kernel), {"C": DEFAULT_CS, **axes}, cv=FOLDS, refit=False)
        return lambda: [search.fit(rows, y) for rows in matrices]

    divergences = get_kernel("tmk").pairwise(X, None)
    widths = np.median(divergences) * multiples
    grams = [np.exp(-divergences / width) for width in widths]
    yield Row(
        f"TMK search, {name}",
        "GridSearchCV, precomputed",
        *in_turn(ours("tmk", sigma2=widths), theirs("precomputed", grams), rounds=rounds),
        targets[0],
    )
    gammas = 1 / (np.median(get_kernel("rbf").pairwise(X, None)) * multiples)
    yield Row(
        f"RBF search, {name}",
        "GridSearchCV, SVC(rbf)",
        *in_turn(ours("rbf", gamma=gammas), theirs("rbf", [X], gamma=gammas), rounds=rounds),
        targets[1],
    )
