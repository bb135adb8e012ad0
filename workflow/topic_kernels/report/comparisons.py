"""The comparisons that a claim is made of, each with its effect and p-values."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import product
from typing import Any, Self

import numpy as np
import pandas as pd

from topic_kernels.errors import InputError
from topic_kernels.report.convergence import converged
from topic_kernels.report.estimates import contrast, describe_basis
from topic_kernels.report.measures import MEASURES
from topic_kernels.report.results import select
from topic_kernels.report.selection import Names, measured, paired, require_one_method
from topic_kernels.report.statistics import ROUNDING, Estimate
from topic_kernels.study.matching import combinations
from topic_kernels.study.schema.claims import Claim, FloorClaim, RisingClaim

# Times shift with the machine and its load, so one must beat another by this factor in
# every split. A p-value would not do: timing noise alone moves it across any threshold.
TIME_MARGIN = 1.5


@dataclass(frozen=True)
class Comparison:
    """One effect, with one-sided p-values for the claim holding there and for its failing.

    Attributes:
        slack: how far the effect lies inside the range that the claim allows; negative outside.
        agreeing: how many of the `splits` lie inside that range. It describes, and decides nothing.
        a_mean, b_mean: the two sides' means, geometric for a ratio; NaN for a slope or a check.
        converged: whether every fit behind it converged.
        basis: sentences on how the interval was made.
        estimate: of the effect, or of its logarithm for a ratio. A check of every value has none.
        clearance: for a race between two times, how far beyond the range's edge every split must
            lie, on one side, to count. Its p-values are then 0 or 1.
    """

    name: str
    effect: float
    low: float
    high: float
    slack: float
    p_holds: float
    p_fails: float
    agreeing: int
    splits: int
    a_mean: float = math.nan
    b_mean: float = math.nan
    converged: bool = True
    basis: str = ""
    estimate: Estimate | None = None
    clearance: float = 0.0

    @property
    def leaning(self) -> str:
        """The side of the claim that the effect is on, whether or not beyond chance."""
        return "neither" if abs(self.slack) < ROUNDING else "for" if self.slack > 0 else "against"

    def with_more_splits(self, times: float, entry: Claim) -> Self:
        """With the p-values to expect from `times` as many splits, if the effect stays the same."""
        assert self.estimate is not None
        p_holds, p_fails = _p_values(self.estimate.with_more_splits(times), entry)
        return replace(self, p_holds=p_holds, p_fails=p_fails)


def comparisons_of(entry: Claim, scores: pd.DataFrame, names: Names) -> Iterator[Comparison]:
    """One for each value of each list in the claim's `where`, `a` and `b`."""
    for where in combinations(entry.where):
        rows = select(scores, where)
        varied = [column for column, wanted in entry.where.items() if isinstance(wanted, list)]
        place = [_named(column, where[column], names) for column in varied]
        if varied == ["experiment"]:  # readers know the data sets, and not the config's names
            place = [names("dataset", dataset) for dataset in rows["dataset"].unique()]
        if entry.test == "never-below":
            yield _bounded(", ".join(place) or "All splits", rows, entry)
        elif entry.test == "rises":
            [(column, steps)] = entry.along.items()
            span = f"{names(column, steps[0])} to {_named(column, steps[-1], names)}"
            yield _tested(", ".join([span, *place]), *_steps(rows, entry), entry)
        else:
            for a, b in product(combinations(entry.a), combinations(entry.b)):
                sides = paired(rows, [a], [b], entry.measure)
                require_one_method(sides[0])
                name = ", ".join([_against(a, b, names), *place])
                yield _tested(name, list(sides), [1.0, -1.0], entry)


def weigh(comparisons: list[Comparison]) -> tuple[str, Comparison, float]:
    """The verdict that the comparisons lean to, the one that decides, and a two-sided p-value.

    All must hold, so the weakest decides and needs no adjustment (intersection-union). Any may
    fail, so the plainest failure is adjusted for the number of chances (Bonferroni).
    """
    if failing := [one for one in comparisons if one.slack < 0]:
        worst = min(failing, key=lambda one: (one.p_fails, one.slack))
        return "contradicted", worst, min(1.0, 2 * len(comparisons) * worst.p_fails)
    weakest = max(comparisons, key=lambda one: (one.p_holds, -one.slack))
    return "supported", weakest, min(1.0, 2 * weakest.p_holds)


def method_of(entry: Claim, scores: pd.DataFrame, names: Names) -> str:
    """The name of the method that a claim is about, as far as its scores share one."""
    rows = select(select(scores, entry.where), getattr(entry, "a", {}))
    shared = (column for column in ("method", "kernel", "features") if rows[column].nunique() == 1)
    return next((names(column, rows[column].iloc[0]) for column in shared), "")


def _named(column: str, value: Any, names: Names) -> str:
    forms = {"train_size": "{} training rows", "train_per_class": "{} training rows per class"}
    forms["experiment"] = "experiment {}"
    return forms.get(column, "{}").format(names(column, value))


def _against(a: dict[str, Any], b: dict[str, Any], names: Names) -> str:
    def side(own: dict[str, Any], other: dict[str, Any]) -> str:
        differing = [column for column in own if own[column] != other.get(column)]
        differing.sort(key=lambda column: column != "kernel")
        if differing[:1] == ["kernel"] and own.get("features") == "raw":  # as `Names` has it
            differing = [column for column in differing if column != "features"]
        return " on ".join(_named(column, own[column], names) for column in differing)

    return f"{side(a, b)} against {side(b, a)}"


def _steps(rows: pd.DataFrame, entry: RisingClaim) -> tuple[list[pd.DataFrame], list[float]]:
    """Each step's rows, and the weights that give the least-squares slope over the steps."""
    [(column, values)] = entry.along.items()
    steps = [rows[rows[column] == value].sort_values("split") for value in values]
    for step in steps:
        require_one_method(step)
    splits = {tuple(step["split"]) for step in steps}
    if len(splits) > 1 or measured(pd.concat(steps), entry.measure).isna().any():
        raise InputError(f"Not every split has scores at each {column} of {values}. Check `along`.")
    centred = np.arange(len(steps)) - (len(steps) - 1) / 2
    return steps, list(centred / (centred @ centred))


def _tested(
    name: str, methods: list[pd.DataFrame], coefficients: list[float], entry: Claim
) -> Comparison:
    found = contrast(methods, coefficients, entry.measure, logarithms=entry.ratio)
    rows, (least, most) = pd.concat(methods), entry.allowed_range
    clearance = _clearance(rows, entry)
    sides = (math.nan, math.nan) if entry.test == "rises" else found.parts
    shown = math.exp if entry.ratio else float
    effect, low, high, a_mean, b_mean = map(shown, (found.mean, *found.interval(), *sides))
    return Comparison(
        name,
        effect,
        low,
        high,
        min(found.mean - least, most - found.mean),
        *(_race(found, entry, clearance) if clearance else _p_values(found, entry)),
        agreeing=int(((least + ROUNDING < found.values) & (found.values < most - ROUNDING)).sum()),
        splits=found.splits,
        a_mean=a_mean,
        b_mean=b_mean,
        converged=converged(rows),
        basis=describe_basis(found, rows),
        estimate=found,
        clearance=clearance,
    )


def _clearance(rows: pd.DataFrame, entry: Claim) -> float:
    """`TIME_MARGIN` in the effect's units. A run of format 1 keeps its test, which had none."""
    is_race = MEASURES[entry.measure].is_time and entry.test in ("greater", "less")
    if not is_race or "answers" not in rows:
        return 0.0
    if entry.ratio:
        return math.log(TIME_MARGIN)
    return float(2 * rows[entry.measure].mean() * (TIME_MARGIN - 1) / (TIME_MARGIN + 1))


def _race(found: Estimate, entry: Claim, clearance: float) -> tuple[float, float]:
    leads = found.values if entry.test == "greater" else -found.values
    if found.splits < 2:
        return 1.0, 1.0
    return float(leads.min() < clearance), float(leads.max() > -clearance)


def _p_values(found: Estimate, entry: Claim) -> tuple[float, float]:
    least, most = entry.allowed_range
    sides = math.isfinite(least) + math.isfinite(most)
    holds = max(found.p_above(least), found.p_below(most))
    fails = min(found.p_below(least), found.p_above(most))
    return holds, min(1.0, sides * fails)


def _bounded(name: str, rows: pd.DataFrame, entry: FloorClaim) -> Comparison:
    """Not a sample but a check: one value below the threshold refutes it."""
    values = measured(rows, entry.measure)
    least, most = float(values.min()), float(values.max())
    slack = least - entry.threshold
    p_values = float(slack < 0), float(slack >= 0)
    counts = int((values >= entry.threshold).sum()), int(values.count())
    return Comparison(name, least, least, most, slack, *p_values, *counts)
