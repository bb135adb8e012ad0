"""Ranking methods: on one data set, to recommend one of them, and over several data sets."""

import json
import math
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

from topic_kernels.analysis.convergence import converged
from topic_kernels.analysis.estimates import describe_basis, difference, estimate
from topic_kernels.analysis.measures import MEASURES
from topic_kernels.analysis.selection import (
    CELL,
    Names,
    beside,
    measured,
    require_one_method,
    with_derived,
)
from topic_kernels.analysis.statistics import ALPHA, ROUNDING, Estimate
from topic_kernels.model.recipe import reads_words

COMPETING = ["experiment", "features", "kernel", "tuning", "variant"]
GUESSING = "majority"


def rank_methods(scores: pd.DataFrame, measure: str) -> pd.DataFrame:
    """The methods in these rows of `Results.scores`, best first, and simplest first in a tie.

    Returns:
        A row for each method. It has its columns of scores.csv (`features`, `kernel` and so on);
        `rank`, which equal scores share; the measure's `mean`, `deviation` and 95% interval (`low`,
        `high`); the paired `difference` from the best, with `difference_low` and `difference_high`;
        and `standing`. That is "equal" within one standard error of the best, "worse" where the
        difference's interval excludes zero, and "unclear" between. `recommended` is true for the
        simplest of the equals.
    """
    scores = with_derived(scores)
    scores = scores[measured(scores, measure).notna()]
    require_one_method(scores, free=COMPETING)
    sign = -1 if MEASURES[measure].higher_is_better else 1
    methods = [rows for _, rows in scores.groupby(COMPETING, sort=False, dropna=False)]
    methods.sort(key=_complexity)
    estimates = [estimate(rows, measure) for rows in methods]
    losses = pd.Series([sign * round(own.mean, 9) for own in estimates])
    best = methods[losses.argmin()]
    ranked = pd.DataFrame(
        _record(rows, own, best, measure) for rows, own in zip(methods, estimates, strict=True)
    )
    ranked.insert(0, "rank", losses.rank(method="min").astype(int))
    ranked["recommended"] = ranked.index == ranked["standing"].eq("equal").idxmax()
    ceiling = 1 if MEASURES[measure].unit == "%" and scores[measure].max() <= 1 else None
    ranked = ranked.assign(low=ranked["low"].clip(lower=0), high=ranked["high"].clip(upper=ceiling))
    return ranked.sort_values("rank", kind="stable", ignore_index=True)


def recommended(ranked: pd.DataFrame) -> pd.Series:
    """The row of `rank_methods` for the simplest method that is as good as the best."""
    return ranked[ranked["recommended"]].iloc[0]


def method_titles(ranked: pd.DataFrame, names: Names) -> list[str]:
    """Each ranked method's name, with whatever else tells it from the others."""
    varied = [axis for axis in ("tuning", "variant", "experiment") if ranked[axis].nunique() > 1]
    titles = []
    for one in ranked.to_dict("records"):
        method = names("method", f"{one['features']}/{one['kernel']}")
        titles.append(", ".join(filter(None, [method, *(names(a, one[a]) for a in varied)])))
    return titles


def _record(rows: pd.DataFrame, own: Estimate, best: pd.DataFrame, measure: str) -> dict[str, Any]:
    gap = difference(*beside(rows, best, ["split"], measure), measure)
    (low, high), (gap_low, gap_high) = own.interval(), gap.interval()
    if abs(gap.mean) < ROUNDING or abs(gap.mean) <= gap.error:
        standing = "equal"
    elif gap_low > 0 or gap_high < 0:
        standing = "worse"
    else:
        standing = "unclear"
    return (
        {**rows.iloc[0][CELL], "measure": measure, "mean": own.mean}
        | {"deviation": pd.Series(own.values).std(), "low": low, "high": high, "splits": own.splits}
        | {"difference": gap.mean, "difference_low": gap_low, "difference_high": gap_high}
        | {"standing": standing, "converged": converged(rows), "basis": describe_basis(own, rows)}
    )


def _complexity(rows: pd.DataFrame) -> tuple[bool, bool, int, float, int]:
    """Simple is: no fitted features, then few kernels, few dimensions and few parameters.

    Times would serve too, but then the advice would change with the machine's load.
    """
    first = rows.iloc[0]
    kernel = first["kernel"]
    return (
        kernel == GUESSING,  # it is there to be beaten, and is of no use as a model
        first["features"] != "raw" and not reads_words(kernel),
        kernel.count("+"),
        first.get("dimension", 0),
        len(json.loads(first.get("params") or "{}")),
    )


@dataclass(frozen=True, eq=False)
class Ranking:
    """Mean ranks (1 is best, and first), Friedman's p-value and Nemenyi's critical difference."""

    ranks: pd.Series
    p_value: float
    difference: float

    def cliques(self) -> list[tuple[float, float]]:
        """The first and last rank of each longest run of kernels that cannot be told apart."""
        ranks = self.ranks.to_numpy()
        if self.p_value >= ALPHA:  # Nemenyi's test follows only where Friedman's rejects
            return [(ranks[0], ranks[-1])]
        ends = np.searchsorted(ranks, ranks + self.difference) - 1
        return [
            (ranks[first], ranks[last])
            for first, last in enumerate(ends)
            if last > first and (first == 0 or last > ends[first - 1])
        ]


def rank_kernels(means: pd.DataFrame) -> Ranking:
    """As Demšar (2006) does, from a full table of data sets by kernels. Ties share their ranks."""
    n, k = means.shape
    ranks = means.round(9).rank(axis=1, ascending=False)
    all_tied = (ranks.nunique(axis=1) == 1).all()
    p_value = 1.0 if all_tied else stats.friedmanchisquare(*ranks.T.to_numpy()).pvalue
    q = stats.studentized_range.ppf(1 - ALPHA, k, np.inf) / math.sqrt(2)
    difference = q * math.sqrt(k * (k + 1) / (6 * n))
    return Ranking(ranks.mean().sort_values(kind="stable"), float(p_value), float(difference))
