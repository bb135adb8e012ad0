"""How each measure is named and printed."""

import math
from dataclasses import dataclass
from decimal import Decimal


@dataclass(frozen=True)
class Measure:
    """Scores are stored in plain units, and printed times ten to the `power`.

    Attributes:
        decimals: None prints three significant digits, for values that span magnitudes.
        published_unit: the plain unit, where published figures are too large to share ours.
        on_test_rows: a score of predictions, rather than a measure of the training rows alone.
        is_time: it depends on the machine, so claims about it need a margin.
    """

    title: str
    unit: str = "%"
    power: int = 2
    decimals: int | None = 1
    higher_is_better: bool = True
    published_unit: str = ""
    on_test_rows: bool = False
    is_time: bool = False
    is_deviation: bool = False

    @property
    def is_score(self) -> bool:
        return self.unit == "%" and not self.is_deviation

    @property
    def heading(self) -> str:
        return f"{self.title} ({self.unit})" if self.unit else self.title

    @property
    def gap_unit(self) -> str:
        """The unit of a difference between two values."""
        return "points" if self.unit == "%" else self.unit

    def number(self, value: float, *, signed: bool = False, like: float | None = None) -> str:
        """`like` is a value whose decimals this one shares, as a deviation shares its mean's."""
        if math.isnan(value):
            return ""
        scale = 10.0**self.power
        decimals = self.decimals
        if decimals is None:
            size = abs(value if like is None else like) * scale
            if 0 < size < 1e-6:
                return _typeset(f"{value * scale:.1e}")
            decimals = max(0, 2 - math.floor(math.log10(size))) if size else 0
        # A mean such as 84.85 must round one way, in whatever order it was summed.
        scaled = round(value * scale, decimals + 6)
        sign = "+" if signed and round(scaled, decimals) else ""
        return _typeset(f"{scaled:{sign}z,.{decimals}f}")

    def interval(self, low: float, high: float, *, signed: bool = False) -> str:
        ends = (self.number(end, signed=signed) for end in (low, high))
        return " to ".join(filter(None, ends))

    def as_published(self, *figures: str) -> str:
        """A published mean and deviation, with just the digits that their authors gave."""
        power = 0 if self.published_unit else self.power
        shown = " ± ".join(f"{Decimal(text).scaleb(power):f}" for text in figures if text)
        return shown and f"{shown} {self.published_unit}".strip()


def _typeset(number: str) -> str:
    return number.replace("-", "−")


def _cost(title: str, unit: str = "", power: int = 0, decimals: int | None = None) -> Measure:
    return Measure(title, unit, power, decimals, higher_is_better=False)


MEASURES = {
    "accuracy": Measure("Accuracy", on_test_rows=True),
    "held_out_accuracy": Measure("Accuracy on all held-out documents", on_test_rows=True),
    "accuracy_on_new_rows": Measure("Accuracy without repeats", on_test_rows=True),
    "error": Measure("Test error", higher_is_better=False, on_test_rows=True),
    "micro_f1": Measure("Micro F1", on_test_rows=True),
    "macro_f1": Measure("Macro F1", on_test_rows=True),
    "balanced_accuracy": Measure("Balanced accuracy", on_test_rows=True),
    "f1": Measure("F1", on_test_rows=True),
    "average_precision": Measure("Average precision", on_test_rows=True),
    "cv_score": Measure("Peak accuracy"),
    "grid_average": Measure("Average accuracy"),
    "grid_deviation": Measure("Deviation of accuracy", higher_is_better=False, is_deviation=True),
    "min_eigenvalue": Measure("Least eigenvalue", "", 0, None),
    "kernel_evaluations": _cost("Kernel evaluations", "thousands", -3),
    "support_vectors": _cost("Support vectors", decimals=0),
    "vc_estimate": _cost("VC estimate"),
    "radius_margin_bound": Measure("Radius-margin bound", higher_is_better=False),
    "loo_bound": Measure("Leave-one-out bound", higher_is_better=False),
    "train_cpu_seconds": Measure(
        "Solver's CPU time", "ms", 3, None, False, published_unit="s", is_time=True
    ),
    "fit_seconds": Measure("Training time", "CPU s", 0, None, False, is_time=True),
    "total_seconds": Measure("Time in all", "CPU s", 0, None, False, is_time=True),
    "test_seconds": Measure("Testing time", "CPU s", 0, None, False, is_time=True),
}
