"""Ranking the methods that were tried on one data set."""

import pandas as pd

from topic_kernels.report.measures import MEASURES
from topic_kernels.report.selection import (
    CELL,
    beside,
    estimate,
    measured,
    require_one_method,
    with_derived,
)

COMPETING = ["experiment", "features", "kernel", "tuning", "variant"]


def rank_methods(scores: pd.DataFrame, measure: str) -> pd.DataFrame:
    """The methods tried on one data set, best first. A tie goes to the one that was run first.

    Returns:
        A row for each method: its columns of scores.csv (`features`, `kernel`, `tuning` and so
        on); `rank`; the measure's `mean`, `deviation` and 95% interval (`low`, `high`); and the
        paired `difference` from the winner, with `difference_low` and `difference_high`.
    """
    scores = with_derived(scores)
    scores = scores[measured(scores, measure).notna()]
    require_one_method(scores, free=COMPETING)
    sign = -1 if MEASURES[measure].higher_is_better else 1
    methods = [rows for _, rows in scores.groupby(COMPETING, sort=False, dropna=False)]
    methods.sort(key=lambda rows: sign * round(rows[measure].mean(), 9))
    records = []
    for rank, rows in enumerate(methods, start=1):
        own, pairs = estimate(rows, rows[measure]), beside(rows, methods[0], ["split"], measure)
        gap = estimate(pairs, pairs["a"] - pairs["b"])
        low, high = own.interval()
        records.append(
            {"rank": rank, **rows.iloc[0][CELL], "measure": measure, "mean": own.mean}
            | {"deviation": rows[measure].std(), "low": low, "high": high, "splits": own.splits}
            | {"difference": gap.mean}
            | dict(zip(("difference_low", "difference_high"), gap.interval(), strict=True))
        )
    ranked = pd.DataFrame(records)
    ceiling = 1 if MEASURES[measure].unit == "%" and scores[measure].max() <= 1 else None
    return ranked.assign(low=ranked["low"].clip(lower=0), high=ranked["high"].clip(upper=ceiling))
