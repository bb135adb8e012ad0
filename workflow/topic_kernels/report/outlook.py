"""What an inconclusive claim still rules out, and what it would take to decide it."""

import math
from typing import NamedTuple

from topic_kernels.report.comparisons import TIME_MARGIN, Comparison, weigh
from topic_kernels.report.measures import MEASURES
from topic_kernels.report.statistics import ROUNDING
from topic_kernels.study.schema.claims import Claim

_TIMES_AS_MANY = (2, 3, 5, 10, 20)


class Remedy(NamedTuple):
    """`settled_by` is "more splits", "more data", "a new run" or "neither"."""

    settled_by: str
    sentence: str
    splits_needed: int | None = None


CLOSE_RACE = Remedy(
    "neither",
    f"Neither time beats the other by a factor of {TIME_MARGIN:g} in every split. Another machine "
    "could reverse so close a race, so neither more splits nor more data would settle it.",
)


def ruled_out(comparison: Comparison, entry: Claim) -> str:
    """A sentence on the effects outside the comparison's interval, if it has one."""
    if comparison.estimate is None or math.isnan(comparison.low):
        return ""
    scale, measure = entry.scale, MEASURES[entry.measure]
    ends = comparison.low, comparison.high
    if scale == "ratio":
        low, high = map(MEASURES["vc_estimate"].number, ends)
    else:
        unit = "points" if measure.unit == "%" else measure.unit
        low, high = (measure.number(end, signed=True) for end in ends)
        high = " ".join(filter(None, [high, unit, "per step" if scale == "slope" else ""]))
    return f"For {comparison.name}, the data rule out a {scale} below {low} or above {high}."


def remedy(
    comparisons: list[Comparison], entry: Claim, level: float, *, has_evidence: bool
) -> Remedy:
    """What would bring the claim's unadjusted p-value below `level`, if its effects are real."""
    _, deciding, _ = weigh(comparisons)
    assert deciding.estimate is not None
    if math.isnan(deciding.low):
        return Remedy("more splits", "A single split gives no interval, so it needs more splits.")
    if not has_evidence:
        sentence = "A new run would test on all held-out documents, and might settle it."
        return Remedy("a new run", sentence)
    if abs(deciding.slack) < ROUNDING:
        sentence = "The effect lies exactly on the claim's boundary, so only more data could tell."
        return Remedy("more data", sentence)
    for times in _TIMES_AS_MANY:
        if weigh([one.with_more_splits(times, entry) for one in comparisons])[2] < level:
            splits, chains = times * deciding.splits, times * deciding.estimate.chains
            needed = f"{splits} splits" + (f" over {chains} topic chains" if chains > times else "")
            sentence = f"If the effect is as large as it looks, about {needed} would settle it."
            return Remedy("more splits", sentence, splits)
    sentence = (
        f"Even {_TIMES_AS_MANY[-1]} times as many splits would not settle an effect of this size. "
        "That would take more documents."
    )
    return Remedy("more data", sentence)
