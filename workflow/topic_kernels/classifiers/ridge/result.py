"""What a fit of `KernelRidgeClassifierCV` gives, whatever its loss and its solver."""

from dataclasses import dataclass
from typing import Any, NamedTuple, Self

from topic_kernels.arrays import Floats, Indices
from topic_kernels.classifiers.calibration import Logits, fit_logits
from topic_kernels.classifiers.ridge.terms import Part
from topic_kernels.classifiers.thresholds import pooled_logits
from topic_kernels.kernels.base import Params
from topic_kernels.kernels.training import Training


@dataclass(frozen=True)
class LeftOut:
    """The values that some rows got from fits without them.

    Attributes:
        loss: the mean log loss of the probabilities that can be made of them.
        logits: how those are made, if a row has one label.
    """

    rows: Indices
    values: Floats
    loss: float
    logits: Logits | None

    @classmethod
    def of(cls, rows: Indices, values: Floats, training: Training, weights: Floats) -> Self:
        if training.sets:
            return cls(rows, values, pooled_logits(values, training.targets[rows])[1], None)
        logits = fit_logits(values, training.codes[rows], weights[rows])
        return cls(rows, values, logits.loss, logits)


class Fit(NamedTuple):
    """`table` has the "params" and the "loss" of every setting that was tried."""

    loss: str
    params: Params
    table: dict[str, Any]
    left_out: LeftOut
    parts: list[Part]
    intercepts: Floats
    converged: bool
