"""What training a two-class SVM costs, and what its solution says about its error."""

import math
import time
from typing import Any

import numpy as np
from sklearn.base import clone

from topic_kernels.errors import InputError
from topic_kernels.kernels.base import Kernel
from topic_kernels.svm.machine import step_limit
from topic_kernels.svm.smo import enclosing_centre, make_cache, solve_path
from topic_kernels.utils.arrays import Array, Floats, Indices

# Cold memory and a busy machine only ever add time, so the least of several solves repeats best.
TIMED_SOLVES = 3
TIMED_SECONDS = 0.05  # no further solve starts after this long
GEOMETRIC = ("radius2", "w_norm2", "vc_estimate", "radius_margin_bound")


def measure_training(
    gram: Floats,
    signs: Array,
    C: float,
    class_weights: Floats | None = None,
    *,
    max_iter: int | None = None,
) -> dict[str, float]:
    """Solve from a cold start, and measure. `class_weights` are for the signs -1 and +1, in order.

    Returns:
        kernel_evaluations: entries that the solver asked for: the diagonal, and each row once.
        train_cpu_seconds: the least of a few such solves, with the Gram matrix at hand.
        support_vectors: rows with alpha > 0.
        radius2: R^2, of the smallest ball that holds the rows in feature space.
        w_norm2: |w|^2 = alpha' Q alpha.
        vc_estimate: R^2 |w|^2 + 1.
        radius_margin_bound: (R^2 |w|^2 + the sum of the slacks) / n.
        loo_bound: support vectors / n, which the leave-one-out error cannot exceed.
    """
    gram, y = np.ascontiguousarray(gram, np.float64), np.array(signs, np.float64)
    n = len(y)
    if gram.shape != (n, n) or set(y.tolist()) != {-1, 1}:
        raise InputError("Give a square Gram matrix, and a sign for each row: both -1 and +1.")
    weights = np.ones(n) if class_weights is None else np.asarray(class_weights, float)[(y > 0) * 1]
    cache = make_cache(n)
    problem = (gram, np.arange(n), y, weights, np.array([C], np.float64))
    solve_path(*problem, 0, cache=cache)  # loads the compiled code, outside the timing
    times: list[float] = []
    while len(times) < TIMED_SOLVES and sum(times) < TIMED_SECONDS:
        began = time.thread_time()
        path = solve_path(*problem, step_limit(max_iter, n), cache=cache)
        times.append(time.thread_time() - began)

    beta = path.betas[0]
    outputs = gram @ beta
    w_norm2 = float(beta @ outputs)
    slack = float(np.maximum(0, 1 - y * (outputs + path.intercepts[0])).sum())
    radius2 = _radius2(gram, enclosing_centre(gram, cache))
    support_vectors = float(np.count_nonzero(beta))
    return {
        "kernel_evaluations": float(path.kernel_evaluations),
        "train_cpu_seconds": min(times),
        "support_vectors": support_vectors,
        "radius2": radius2,
        "w_norm2": w_norm2,
        "vc_estimate": radius2 * w_norm2 + 1,
        "radius_margin_bound": (radius2 * w_norm2 + slack) / n,
        "loo_bound": support_vectors / n,
    }


def measure_fit(
    kernel: Kernel, gram: Floats, codes: Indices, C: float, class_weights: Floats, max_iter: int
) -> dict[str, float]:
    """An estimator's `diagnostics_`. An indefinite kernel has no feature space to measure in."""
    measures = measure_training(gram, 2 * codes - 1, C, class_weights, max_iter=max_iter)
    return measures if kernel.definite else measures | dict.fromkeys(GEOMETRIC, math.nan)


def diagnose(estimator: Any, X: Any, y: Any) -> dict[str, float]:
    """The measures of a classifier on its training rows. It refits: `diagnostics=True` does not."""
    chosen = getattr(estimator, "best_estimator_", estimator)
    return clone(chosen).set_params(diagnostics=True).fit(X, y).diagnostics_


def _radius2(gram: Floats, centre: Floats) -> float:
    """The farthest row from the solver's centre, so that the ball holds every row."""
    products = centre[centre > 0] @ gram[centre > 0]
    return max(0.0, float((gram.diagonal() - 2 * products).max() + centre @ products))
