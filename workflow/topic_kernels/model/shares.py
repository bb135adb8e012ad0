"""Each class's share of a corpus, by prediction-powered inference (Angelopoulos et al. 2023).

With p each document's probability of the class, and y whether a randomly drawn one has it,

    share = the mean of p over all N documents + the mean of y - p over the n drawn ones,
    variance = (1 - n / N) max(var(y - p), the mean of p (1 - p)) / n.

The second term corrects the classifier's mistakes. Without the max, a rare class of which the
sample happens to hold no mistake would get an interval that is far too narrow.
"""

import math

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from topic_kernels.errors import InputError, excerpt
from topic_kernels.utils.arrays import Array, Floats

FEWEST_DRAWN = 5  # in a group, for an interval


def shares_of(probabilities: Floats, truth: Array, labelled: Array, drawn: Array) -> pd.DataFrame:
    """A row for each class, with `share`, `low` and `high`. The ends are NaN without a sample.

    Args:
        probabilities: documents x classes, each from a fit that left the document out.
        truth: a mask of the same shape, which counts only where `labelled`.
        labelled, drawn: masks of the documents. The drawn ones are labelled, and a random sample.
    """
    total, n = len(drawn), int(drawn.sum())
    if labelled.all():
        share = truth.mean(axis=0)
        return pd.DataFrame({"share": share, "low": share, "high": share})
    if n < FEWEST_DRAWN:
        share = np.where(labelled[:, None], truth, probabilities).mean(axis=0)
        return pd.DataFrame({"share": share, "low": np.nan, "high": np.nan})
    errors = truth[drawn] - probabilities[drawn]
    share = probabilities.mean(axis=0) + errors.mean(axis=0)
    spread = np.maximum(
        errors.var(axis=0, ddof=1), (probabilities * (1 - probabilities)).mean(axis=0)
    )
    half = stdtrit(n - 1, 0.975) * np.sqrt((1 - n / total) * spread / n)
    # The documents that a person has labelled bound the share, whatever the classifier says.
    least = truth[labelled].sum(axis=0) / total
    most = least + np.mean(~labelled)
    centre = share.clip(least, most)
    return pd.DataFrame(
        {
            "share": centre,
            "low": (centre - half).clip(least),
            "high": np.minimum(centre + half, most),
        }
    )


def more_to_halve(drawn: int, total: int) -> int:
    """How many more random labels would halve an interval, at today's rate of mistakes.

    >>> more_to_halve(100, 10**9), more_to_halve(100, 1000)
    (300, 208)
    """
    return math.ceil(4 / (1 / drawn + 3 / total)) - drawn


BLANK = "(blank)"
MOST_GROUPS = 200
MOST_MONTHS = 24  # dates that span more are grouped by year
_DAY = r"^(\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.](?:\d{4}|\d\d))(?:$|[T ,])"
_ORDERS = {"ymd": ["%Y-%m-%d"], "dmy": ["%d-%m-%Y", "%d-%m-%y"], "mdy": ["%m-%d-%Y", "%m-%d-%y"]}


def groups_of(cells: pd.Series, place: str, period: str | None, order: str | None) -> pd.Series:
    """Each row's group. `place` names the column in messages, and `order` is a key of `_ORDERS`."""
    filled = cells[cells != ""].astype(str)
    days = filled.str.extract(_DAY)[0].str.replace("[/.]", "-", regex=True)
    if period or order or days.notna().mean() > 0.5:
        filled = _periods(_dates(days, filled, place, order), period)
    groups = filled.reindex(cells.index, fill_value=BLANK)
    if groups.nunique() > MOST_GROUPS:
        raise InputError(
            f"{place} makes {groups.nunique():,} groups, and the limit is {MOST_GROUPS}. Give --by "
            "a column with fewer values, or for dates give --period year."
        )
    return groups


def _dates(days: pd.Series, cells: pd.Series, place: str, order: str | None) -> pd.Series:
    readings = {
        (name, form): pd.to_datetime(days, format=form, errors="coerce")
        for name, forms in _ORDERS.items()
        for form in forms
        if order in (None, name)
    }
    whole = [dates for dates in readings.values() if dates.notna().all()]
    if not whole:
        wrong = max(readings.values(), key=pd.Series.count).isna().idxmax()
        raise InputError(
            f"{place}, row {wrong + 1}: {excerpt(cells[wrong])} is not a date like the others. "
            "Write dates as 2024-03-31, or leave the cell blank."
        )
    if any((dates != whole[0]).any() for dates in whole):
        raise InputError(
            f"{place}: in dates such as {excerpt(cells.iloc[0])}, the day or the month may come "
            "first. Give --date-order dmy or mdy."
        )
    return whole[0]


def _periods(dates: pd.Series, period: str | None) -> pd.Series:
    months = 12 * dates.dt.year + dates.dt.month
    by_month = period == "month" or (not period and months.max() - months.min() < MOST_MONTHS)
    return dates.dt.strftime("%Y-%m" if by_month else "%Y")
