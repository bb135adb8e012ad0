"""A verdict on each claim of the config, by the test that the config fixes. See docs/claims.md."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import product
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd

from topic_kernels.analysis.convergence import converged
from topic_kernels.analysis.estimates import contrast, describe_basis
from topic_kernels.analysis.measures import MEASURES
from topic_kernels.analysis.results import Results, select
from topic_kernels.analysis.selection import (
    Names,
    measured,
    paired,
    require_one_method,
    with_derived,
)
from topic_kernels.analysis.statistics import ALPHA, ROUNDING, Estimate, holm
from topic_kernels.errors import InputError
from topic_kernels.study.matching import combinations
from topic_kernels.study.schema.base import in_config, listed
from topic_kernels.study.schema.claims import Claim, FloorClaim, RisingClaim, ShrinkingClaim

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
        elif entry.test == "rises" or entry.test == "shrinks":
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
    """The verdict that the comparisons lean to, the least favourable one, and a two-sided p-value.

    All must hold, so the least sure gives the p-value, with no adjustment (intersection-union).
    Any may fail, so the surest failure's is adjusted for the number of chances (Bonferroni).
    """
    worst = min(comparisons, key=lambda one: one.slack)
    if failing := [one.p_fails for one in comparisons if one.slack < 0]:
        return "contradicted", worst, min(1.0, 2 * len(comparisons) * min(failing))
    return "supported", worst, min(1.0, 2 * max(one.p_holds for one in comparisons))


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


def _steps(
    rows: pd.DataFrame, entry: RisingClaim | ShrinkingClaim
) -> tuple[list[pd.DataFrame], list[float]]:
    """Each step's rows, and the weights that give the least-squares slope over the steps."""
    [(column, values)] = entry.along.items()
    sides = [rows] if entry.test == "rises" else [select(rows, entry.a), select(rows, entry.b)]
    steps = [side[side[column] == one].sort_values("split") for side in sides for one in values]
    for step in steps:
        require_one_method(step)
    splits = {tuple(step["split"]) for step in steps}
    if len(splits) > 1 or measured(pd.concat(steps), entry.measure).isna().any():
        raise InputError(f"Not every split has scores at each {column} of {values}. Check `along`.")
    centred = np.arange(len(values)) - (len(values) - 1) / 2
    slope = centred / (centred @ centred)
    return steps, [*slope] if entry.test == "rises" else [*slope, *-slope]


def _tested(
    name: str, methods: list[pd.DataFrame], coefficients: list[float], entry: Claim
) -> Comparison:
    found = contrast(methods, coefficients, entry.measure, logarithms=entry.ratio)
    rows, (least, most) = pd.concat(methods), entry.allowed_range
    clearance = _clearance(rows, entry)
    sides = (math.nan, math.nan) if entry.test in ("rises", "shrinks") else found.parts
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


VERDICTS = ("supported", "contradicted", "inconclusive")
COLUMNS = [
    *("claim", "statement", "source", "test", "measure", "scale", "comparisons", "deciding"),
    *("effect", "low", "high", "p_unadjusted", "p", "verdict", "leaning", "data"),
    *("family", "interval", "converged", "ruled_out", "settled_by", "splits_needed"),
    *("method", "dataset", "tuning", "family_size", "basis", "outlook"),
]
COMPARISON_COLUMNS = [
    *("claim", "name", "effect", "low", "high", "a_mean", "b_mean", "agreeing", "splits"),
    "converged",
]


@dataclass(frozen=True)
class Judgement:
    """A claim's outcome.

    Attributes:
        deciding: the comparison that is least favourable to the claim. For "TMK beats the
            baselines", its effect is TMK's lead over the best of them.
        p_unadjusted, p: before and after Holm's adjustment; NaN for a check of every value,
            which a race between two times is too.
        data: "real", or how the claim's data falls short of that.
        method: the name of the method that the claim is about, if there is just one.
        family, family_size: the claims that are adjusted together, and how many they are.
        settled_by: for an inconclusive claim, "more splits", "more data", "a new run" (of a run
            that has format 1) or "neither". With "more splits", `splits_needed` says how many.
        outlook: for an inconclusive claim, sentences on what is ruled out and what could settle it.
    """

    claim: str
    entry: Claim
    comparisons: list[Comparison]
    deciding: Comparison
    p_unadjusted: float
    p: float
    verdict: str
    data: str
    method: str = ""
    family: str = "main"
    family_size: int = 0
    settled_by: str = ""
    splits_needed: int | None = None
    outlook: str = ""

    @property
    def ruled_out(self) -> str:
        """A sentence on the effects that lie outside the deciding interval, if there is one."""
        one, scale, measure = self.deciding, self.entry.scale, MEASURES[self.entry.measure]
        if one.estimate is None or math.isnan(one.low):
            return ""
        if scale == "ratio":
            low, high = map(MEASURES["vc_estimate"].number, (one.low, one.high))
        else:
            low, high = (measure.number(end, signed=True) for end in (one.low, one.high))
            high = " ".join(filter(None, [high, measure.gap_unit, "per step" * (scale == "slope")]))
        return f"For {one.name}, the data rule out a {scale} below {low} or above {high}."


def judge(claims: dict[str, Claim], results: Results) -> list[Judgement]:
    """Every claim at once, since Holm's adjustment spans each family of them."""
    if not claims:
        return []
    scores, names = with_derived(results.scores), Names(results)
    judged = {claim: judged_alone(claim, entry, scores, names) for claim, entry in claims.items()}
    tested = [one for one in judged.values() if not math.isnan(one.p_unadjusted)]
    for family in {one.family for one in tested}:
        members = [one for one in tested if one.family == family]
        judged |= {one.claim: one for one in _adjusted(members, results.has_evidence)}
    return list(judged.values())


def claims_table(judgements: list[Judgement]) -> pd.DataFrame:
    """A row of `COLUMNS` for each claim."""
    rows = [
        {**one.entry.plain(), **vars(one), **vars(one.deciding)}
        | {"scale": one.entry.scale, "comparisons": len(one.comparisons)}
        | {"deciding": one.deciding.name, "leaning": one.deciding.leaning}
        | {"interval": one.deciding.estimate.basis if one.deciding.estimate else ""}
        | {
            column: " ".join(map(str, listed(one.entry.where.get(column, []))))
            for column in ("dataset", "tuning")
        }
        | {"converged": all(each.converged for each in one.comparisons), "ruled_out": one.ruled_out}
        for one in judgements
    ]
    return pd.DataFrame(rows, columns=COLUMNS).astype({"splits_needed": "Int64"})


def comparisons_table(judgements: list[Judgement]) -> pd.DataFrame:
    rows = [vars(each) | {"claim": one.claim} for one in judgements for each in one.comparisons]
    return pd.DataFrame(rows, columns=COMPARISON_COLUMNS)


def judged_alone(claim: str, entry: Claim, scores: pd.DataFrame, names: Names) -> Judgement:
    """With the verdict that the claim leans to, before anything is asked of its p-value."""
    with in_config(f"claims.{claim}"):
        comparisons = list(comparisons_of(entry, scores, names))
    leaning, deciding, p = weigh(comparisons)
    datasets = select(scores, entry.where)["dataset"].unique()
    is_check = entry.test == "never-below" or bool(deciding.clearance)
    judgement = Judgement(
        claim,
        entry,
        comparisons,
        deciding,
        p_unadjusted=math.nan if is_check else p,
        p=math.nan,
        verdict=leaning,
        data=_standing({*map(names.standing, datasets)}),
        method=method_of(entry, scores, names),
        family=entry.family or "main",
    )
    return _inconclusive(judgement, CLOSE_RACE) if deciding.clearance and p else judgement


def _adjusted(family: list[Judgement], has_evidence: bool) -> list[Judgement]:
    p_values = holm([one.p_unadjusted for one in family])
    undecided = int((p_values >= ALPHA).sum())
    adjusted = []
    for one, p in zip(family, p_values, strict=True):
        one = replace(one, p=float(p), family_size=len(family))
        if p >= ALPHA:
            # Holm's method would next accept a claim at this level.
            way = remedy(one.comparisons, one.entry, ALPHA / undecided, has_evidence=has_evidence)
            one = _inconclusive(one, way, _why_undecided(one))
        adjusted.append(one)
    return adjusted


def _inconclusive(one: Judgement, way: Remedy, why: str = "") -> Judgement:
    outlook = " ".join(filter(None, [one.ruled_out, why, way.sentence]))
    one = replace(one, verdict="inconclusive", outlook=outlook)
    return replace(one, settled_by=way.settled_by, splits_needed=way.splits_needed)


def _why_undecided(one: Judgement) -> str:
    """Why a claim is inconclusive though its deciding interval lies to one side, if it does."""
    if one.p_unadjusted < ALPHA:
        return (
            "That would decide the claim if it stood alone, but it is one of "
            f"{one.family_size}, and among so many one may look this clear by chance."
        )
    if any(2 * each.p_fails < ALPHA for each in one.comparisons):
        return (
            f"One comparison speaks against the claim, but there are {len(one.comparisons)}, "
            "and among so many one may look this bad by chance."
        )
    return ""


def _standing(standings: set[str]) -> str:
    unreal = " and ".join(sorted(standings - {"real"}))
    return f"partly {unreal}" if unreal and "real" in standings else unreal or "real"
