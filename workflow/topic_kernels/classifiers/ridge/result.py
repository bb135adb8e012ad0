"""What a fit of `KernelRidgeClassifierCV` gives, whatever its loss and its solver."""

from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np

from topic_kernels.arrays import Floats, Indices
from topic_kernels.classifiers.calibration import Logits, fit_logits
from topic_kernels.classifiers.ridge.terms import Part
from topic_kernels.kernels.base import Params


@dataclass(frozen=True)
class LeftOut:
    """The values that some rows got from fits without them, and the logits learned from those."""

    rows: Indices
    values: Floats
    logits: Logits

    @classmethod
    def of(cls, rows: Indices, values: Floats, codes: Indices, weights: Floats) -> Self:
        return cls(rows, values, fit_logits(values, codes[rows], weights[rows]))

    def accuracy(self, codes: Indices, weights: Floats) -> float:
        predicted = (self.values + self.logits.offsets).argmax(axis=1)
        return float(np.average(predicted == codes[self.rows], weights=weights[self.rows]))


class Fit(NamedTuple):
    """`table` has the "params" and the "loss" of every setting that was tried."""

    loss: str
    params: Params
    table: dict[str, Any]
    left_out: LeftOut
    parts: list[Part]
    intercepts: Floats
    converged: bool
