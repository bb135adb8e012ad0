"""The groups that a column of a user's table stands for: its values, or months or years."""

import pandas as pd

from topic_kernels.errors import InputError, excerpt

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
