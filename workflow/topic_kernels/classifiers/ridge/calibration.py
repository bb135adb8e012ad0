"""From a ridge fit's values on rows that it did not see, to probabilities."""

from typing import NamedTuple

import numpy as np
from scipy import special

from topic_kernels.arrays import Floats, Indices

SCALES = (0.1, 200.0)
OFFSET_DEVIATION = 0.1  # of the offsets' normal prior, where a row's own class has the target 1


class Calibration(NamedTuple):
    """The probabilities softmax(scale * (values + offsets)), and their mean log loss."""

    scale: float
    offsets: Floats
    loss: float


def calibrate(values: Floats, codes: Indices, weights: Floats) -> Calibration:
    """The scale and the classes' offsets that best predict `codes` from `values` (n x classes).

    Least squares pulls a small class's values down further than its share warrants, and the
    offsets undo that. As in Platt's method, the targets are softened by one imagined row in each
    class, so that rows that are all predicted rightly do not lead to certainty.
    """
    from scipy import optimize  # late, so that predicting starts without it

    n, n_classes = values.shape
    targets = (n * np.eye(n_classes)[codes] + 1) / (n + n_classes)
    weights = (weights / weights.mean())[:, None]

    def objective(point: Floats) -> tuple[float, Floats]:
        scale, standard_offsets = np.exp(point[0]), point[1:]
        logits = scale * (values + OFFSET_DEVIATION * standard_offsets)
        logs = special.log_softmax(logits, axis=1)
        slopes = weights * (np.exp(logs) - targets)
        loss = standard_offsets @ standard_offsets / 2 - np.vdot(weights * targets, logs)
        by_offset = scale * OFFSET_DEVIATION * slopes.sum(axis=0) + standard_offsets
        return loss / n, np.append(np.vdot(slopes, logits), by_offset) / n

    best = optimize.minimize(
        objective,
        np.append(np.log(5), np.zeros(n_classes)),
        jac=True,
        method="L-BFGS-B",
        bounds=[np.log(SCALES), *[(None, None)] * n_classes],
    )
    return Calibration(float(np.exp(best.x[0])), OFFSET_DEVIATION * best.x[1:], float(best.fun))
