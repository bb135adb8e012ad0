"""A verdict on each claim of the config, by the test that the config fixes. See docs/claims.md."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from topic_kernels.errors import InputError
from topic_kernels.report.results import Results, select
from topic_kernels.report.selection import (
    Names,
    estimate,
    measured,
    paired,
    require_one_method,
    with_derived,
)
from topic_kernels.report.spreadsheet import write_csv
from topic_kernels.report.statistics import ROUNDING, holm
from topic_kernels.study.plan import listed

ALPHA = 0.05
VERDICTS = ("supported", "contradicted", "inconclusive")
COLUMNS = [
    *("claim", "statement", "source", "test", "measure", "scale", "comparisons", "deciding"),
    *("effect", "low", "high", "p_unadjusted", "p", "verdict", "leaning", "data"),
]


@dataclass(frozen=True)
class Comparison:
    """One effect, with one-sided p-values for the claim holding there and for its failing.

    Attributes:
        slack: how far the effect lies inside the range that the claim allows; negative outside.
        agreeing: how many of the `splits` lie inside that range. It describes, and decides nothing.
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

    @property
    def leaning(self) -> str:
        """The side of the claim that the effect is on, whether or not beyond chance."""
        return "neither" if abs(self.slack) < ROUNDING else "for" if self.slack > 0 else "against"


@dataclass(frozen=True)
class Judgement:
    """A claim's outcome. `data` is "real", or how its data falls short of that."""

    claim: str
    entry: dict[str, Any]
    comparisons: list[Comparison]
    deciding: Comparison
    p_unadjusted: float
    p: float
    verdict: str
    data: str


def judge(claims: dict[str, dict[str, Any]], results: Results) -> list[Judgement]:
    """Every claim at once, since Holm's adjustment spans them."""
    if not claims:
        return []
    scores, names = with_derived(results.scores), Names(results)
    found = {}
    for claim, entry in claims.items():
        try:
            found[claim] = list(_comparisons(entry, scores, names))
        except InputError as problem:
            raise InputError(f"In the config at claims.{claim}: {problem}") from None
    evidence = {claim: _evidence(comparisons) for claim, comparisons in found.items()}
    tested = [claim for claim, entry in claims.items() if entry["test"] != "never-below"]
    adjusted = dict(zip(tested, holm([evidence[claim][2] for claim in tested]), strict=True))
    judgements = []
    for claim, entry in claims.items():
        leaning, deciding, p = evidence[claim]
        verdict = leaning if adjusted.get(claim, p) < ALPHA else "inconclusive"
        p_values = (p, float(adjusted[claim])) if claim in adjusted else (math.nan, math.nan)
        datasets = select(scores, entry["where"])["dataset"].unique()
        data = _standing({*map(names.standing, datasets)})
        judgements.append(Judgement(claim, entry, found[claim], deciding, *p_values, verdict, data))
    return judgements


def write_claims(claims: dict[str, dict[str, Any]], results: Results, path: str | Path) -> None:
    rows = [
        {**vars(one), **one.entry, **vars(one.deciding)}
        | {"scale": scale_of(one.entry), "comparisons": len(one.comparisons)}
        | {"deciding": one.deciding.name, "leaning": one.deciding.leaning}
        for one in judge(claims, results)
    ]
    write_csv(path, pd.DataFrame(rows, columns=COLUMNS))


def scale_of(entry: dict[str, Any]) -> str:
    """What kind of number the claim's effect is."""
    if entry["test"] == "never-below":
        return "minimum"
    return "ratio" if entry["ratio"] else "slope" if entry["test"] == "rises" else "difference"


def allowed_range(entry: dict[str, Any]) -> tuple[float, float]:
    """The effects for which the claim is true; logarithms, for a ratio."""
    margin = entry.get("margin", 0.0)
    return {
        "greater": (0.0, math.inf),
        "rises": (0.0, math.inf),
        "less": (-math.inf, 0.0),
        "not-less": (-margin, math.inf),
        "equivalent": (-margin, margin),
        "never-below": (entry.get("threshold", 0.0), math.inf),
    }[entry["test"]]


def _standing(standings: set[str]) -> str:
    unreal = " and ".join(sorted(standings - {"real"}))
    return f"partly {unreal}" if unreal and "real" in standings else unreal or "real"


def _evidence(comparisons: list[Comparison]) -> tuple[str, Comparison, float]:
    """The verdict that the comparisons lean to, the one that decides, and a two-sided p-value.

    All must hold, so the weakest decides and needs no adjustment (intersection-union). Any may
    fail, so the plainest failure is adjusted for the number of chances (Bonferroni).
    """
    worst = min(comparisons, key=lambda one: (one.p_fails, one.slack))
    if worst.slack < 0:
        return "contradicted", worst, min(1.0, 2 * len(comparisons) * worst.p_fails)
    weakest = max(comparisons, key=lambda one: (one.p_holds, -one.slack))
    return "supported", weakest, min(1.0, 2 * weakest.p_holds)


def _comparisons(entry: dict[str, Any], scores: pd.DataFrame, names: Names) -> Iterator[Comparison]:
    for where in _each(entry["where"]):
        rows = select(scores, where)
        varied = [column for column in where if isinstance(entry["where"][column], list)]
        place = [_named(column, where[column], names) for column in varied]
        if entry["test"] == "never-below":
            yield _bounded(
                ", ".join(place) or "All splits", measured(rows, entry["measure"]), entry
            )
        elif entry["test"] == "rises":
            [(column, steps)] = entry["along"].items()
            span = f"{names(column, steps[0])} to {_named(column, steps[-1], names)}"
            yield _tested(", ".join([span, *place]), *_slopes(rows, entry), entry)
        else:
            for a, b in product(_each(entry["a"]), _each(entry["b"])):
                pairs = paired(rows, a, b, entry["measure"])
                require_one_method(pairs)
                differences = _scaled(pairs["a"], entry) - _scaled(pairs["b"], entry)
                name = ", ".join([_against(a, b, names), *place])
                yield _tested(name, pairs, differences, entry)


def _each(selection: dict[str, Any]) -> Iterator[dict[str, Any]]:
    for values in product(*map(listed, selection.values())):
        yield dict(zip(selection, values, strict=True))


def _named(column: str, value: Any, names: Names) -> str:
    forms = {"train_size": "{} training rows", "train_per_class": "{} training rows a class"}
    forms["experiment"] = "experiment {}"
    return forms.get(column, "{}").format(names(column, value))


def _against(a: dict[str, Any], b: dict[str, Any], names: Names) -> str:
    def side(own: dict[str, Any], other: dict[str, Any]) -> str:
        differing = [column for column in own if own[column] != other.get(column)]
        differing.sort(key=lambda column: column != "kernel")
        return " on ".join(_named(column, own[column], names) for column in differing)

    return f"{side(a, b)} against {side(b, a)}"


def _scaled(values: Any, entry: dict[str, Any]) -> Any:
    if entry["ratio"] and (values <= 0).any(axis=None):
        raise InputError(f"{entry['measure']} is not always positive, so remove `ratio`.")
    return np.log(values) if entry["ratio"] else values


def _slopes(rows: pd.DataFrame, entry: dict[str, Any]) -> tuple[pd.DataFrame, np.ndarray]:
    """The steps' rows, and each split's least-squares slope against the step's number."""
    [(column, steps)] = entry["along"].items()
    rows = select(rows, entry["along"])
    for _, step in rows.groupby(column):
        require_one_method(step)
    rows = rows.assign(value=measured(rows, entry["measure"]))
    curves = rows.pivot(index=column, columns="split", values="value").reindex(steps)
    if curves.isna().any(axis=None):
        raise InputError(f"Not every split has scores at each {column} of {steps}. Check `along`.")
    return rows, np.polyfit(range(len(steps)), _scaled(curves, entry), 1)[0]


def _tested(name: str, rows: pd.DataFrame, effects: Any, entry: dict[str, Any]) -> Comparison:
    found, (least, most) = estimate(rows, effects), allowed_range(entry)
    sides = math.isfinite(least) + math.isfinite(most)
    effect, low, high = map(math.exp if entry["ratio"] else float, (found.mean, *found.interval()))
    return Comparison(
        name,
        effect,
        low,
        high,
        slack=min(found.mean - least, most - found.mean),
        p_holds=max(found.p_above(least), found.p_below(most)),
        p_fails=min(1.0, sides * min(found.p_below(least), found.p_above(most))),
        agreeing=int(((least < effects) & (effects < most)).sum()),
        splits=found.splits,
    )


def _bounded(name: str, values: pd.Series, entry: dict[str, Any]) -> Comparison:
    """Not a sample but a check: one value below the threshold refutes it."""
    least, most = float(values.min()), float(values.max())
    slack = least - entry["threshold"]
    p_values = float(slack < 0), float(slack >= 0)
    counts = int((values >= entry["threshold"]).sum()), int(values.count())
    return Comparison(name, least, least, most, slack, *p_values, *counts)
