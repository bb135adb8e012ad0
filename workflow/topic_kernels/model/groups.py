"""The groups that a column makes of a corpus: its values, or the periods of its dates."""

import re
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime

import dateutil.parser
import pandas as pd

from topic_kernels.corpus import Corpus
from topic_kernels.errors import InputError, excerpt, listed, unknown
from topic_kernels.utils.arrays import Array, Indices
from topic_kernels.utils.spreadsheet import unescape_formula

BLANK = "(blank)"
MOST_GROUPS, MOST_PERIODS = 200, 1000
MOST_MONTHS = 24  # dates that span more are grouped by year
# For each period: its name in pandas, how its start is written, and a pattern for what is written.
PERIODS = {
    "day": ("D", "{0:%Y-%m-%d}", r"\d{4}-\d\d-\d\d"),
    "week": ("W", "{0:%G-W%V}", r"\d{4}-W\d\d"),
    "month": ("M", "{0:%Y-%m}", r"\d{4}-\d\d"),
    "quarter": ("Q", "{0.year}-Q{0.quarter}", r"\d{4}-Q\d"),
    "year": ("Y", "{0.year}", r"\d{4}"),
}


@dataclass(frozen=True)
class Grouping:
    """The groups of one column, in order.

    Attributes:
        codes: each row's place among `names`.
        period, times: for dates, a key of `PERIODS`, and by each period's name how many periods it
            lies after the first.
    """

    column: str
    names: list[str]
    codes: Indices
    period: str | None = None
    times: dict[str, int] = field(default_factory=dict)


def groupings_of(
    corpus: Corpus,
    columns: Sequence[str],
    period: str | None = None,
    date_order: str | None = None,
    keep_case: bool = False,
) -> list[Grouping]:
    """A grouping for each column. The `period` and the `date_order` apply to those of dates."""
    groupings, asks_for_dates = [], bool(period or date_order)
    for column in dict.fromkeys(columns):
        cells = _filled_cells(corpus, column)
        dates = _dates(cells, date_order, expected=asks_for_dates and len(columns) == 1)
        if dates is None:
            grouping = _by_value(cells, len(corpus), keep_case)
        else:
            grouping = _by_period(dates, len(corpus), period)
        most = MOST_PERIODS if grouping.period else MOST_GROUPS
        if len(grouping.names) > most:
            raise InputError(
                f"The column {column!r} makes {len(grouping.names):,} groups, and the limit is "
                f"{most:,}. Give --by a column with fewer values, or for dates a longer --period."
            )
        groupings.append(grouping)
    if asks_for_dates and not any(grouping.period for grouping in groupings):
        raise InputError("--period and --date-order need a column of dates. Name it with --by.")
    return groupings


def rows_within(
    corpus: Corpus, within: str, date_order: str | None = None, keep_case: bool = False
) -> Array:
    """A mask of the group that is written as COLUMN=VALUE. A period is written as in shares.csv."""
    if "=" not in within:
        raise InputError(f"--within {excerpt(within)} names no group. Write it as COLUMN=VALUE.")
    known = [] if corpus.cells is None else corpus.cells.columns
    fitting = [name for name in known if within.startswith(f"{name}=")]  # a name may hold a "="
    column = max(fitting, key=len, default=within.partition("=")[0])
    cells = _filled_cells(corpus, column)
    value = unescape_formula(within[len(column) + 1 :].strip()) or BLANK
    grouping = _by_value(cells, len(corpus), keep_case)
    period = next((name for name, one in PERIODS.items() if re.fullmatch(one[2], value)), None)
    is_value = value in grouping.names
    if (dates := _dates(cells, date_order, expected=bool(period) and not is_value)) is not None:
        by_period = _by_period(dates, len(corpus), period)
        grouping = grouping if is_value and value not in by_period.names else by_period
    meanings = [_meaning(name, keep_case) for name in grouping.names]
    if _meaning(value, keep_case) not in meanings:
        raise InputError(
            f"The column {column!r} has no group {excerpt(value)}. Give --within one of "
            f"{listed(grouping.names, shown=30)}."
        )
    return grouping.codes == meanings.index(_meaning(value, keep_case))


def _filled_cells(corpus: Corpus, column: str) -> pd.Series:
    if corpus.cells is None:
        raise InputError(f"The data is no table, so it has no column {column!r} to make groups of.")
    if column not in corpus.cells:
        raise unknown("column of groups:", column, corpus.cells.columns)
    return corpus.cells[column][corpus.cells[column] != ""]


def _meaning(value: str, keep_case: bool) -> str:
    tidy = " ".join(value.split())
    if keep_case:
        return unicodedata.normalize("NFC", tidy)
    return unicodedata.normalize("NFKC", tidy).casefold()


def _by_value(cells: pd.Series, rows: int, keep_case: bool) -> Grouping:
    """Values that differ only in case are one group, under the commonest spelling."""
    spellings: dict[str, str] = {}
    values = cells.value_counts().index
    usual = {value: spellings.setdefault(_meaning(value, keep_case), value) for value in values}
    names = sorted(spellings.values(), key=_natural_order)
    return Grouping(str(cells.name), *_coded(cells.map(usual), names, rows))


def _natural_order(name: str) -> list[str]:
    """So that "wave 2" comes before "wave 10"."""
    return [re.sub(r"\d+", lambda digits: digits[0].zfill(20), name.casefold()), name]


def _by_period(dates: pd.Series, rows: int, period: str | None) -> Grouping:
    months = 12 * dates.dt.year + dates.dt.month
    period = period or ("month" if months.max() - months.min() < MOST_MONTHS else "year")
    finest = dates.attrs.get("finest", "day")
    if list(PERIODS).index(period) < list(PERIODS).index(finest):
        raise InputError(f"The column {dates.name!r} names no {period}s. Give --period {finest}.")
    frequency, form, _ = PERIODS[period]
    periods = dates.dt.to_period(frequency)
    names = {one: form.format(one.start_time) for one in sorted(periods.unique())}
    coded = _coded(periods.map(names), list(names.values()), rows)
    times = {name: one.ordinal - min(names).ordinal for one, name in names.items()}
    return Grouping(str(dates.name), *coded, period, times)


def _coded(groups: pd.Series, names: list[str], rows: int) -> tuple[list[str], Indices]:
    """The names with `BLANK` last if some cells are blank, and each row's place among them."""
    names = [*names, BLANK] if len(groups) < rows and BLANK not in names else names
    return names, pd.Index(names).get_indexer(groups.reindex(range(rows), fill_value=BLANK))


# Dates. A time of day and its zone are dropped, so a date is the one that is written.

_TIME = (
    r"(?i)[T ,]+(at )?\d\d?:\d\d(:\d\d([.,]\d+)?)?( ?[AP]M)?( ?(Z|UTC|GMT))?( ?[-+]\d\d(:?\d\d)?)?"
)
_IN_DIGITS = r"^(\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.](?:\d{4}|\d\d))(?:$|[T ,])"
_ORDERS = {"dmy": ["%d-%m-%Y", "%d-%m-%y"], "mdy": ["%m-%d-%Y", "%m-%d-%y"]}
_SINCE_1970 = {"s": 1, "ms": 1e3, "us": 1e6, "ns": 1e9}


def _dates(cells: pd.Series, order: str | None, *, expected: bool) -> pd.Series | None:
    """Each cell's date, if most cells hold one or dates are `expected`."""
    if cells.empty:
        return None
    days = cells.str.replace(_TIME, " ", regex=True).str.strip()
    in_digits = days.str.extract(_IN_DIGITS)[0].str.replace("[/.]", "-", regex=True)
    numbers = pd.to_numeric(cells, errors="coerce")
    if in_digits.notna().mean() > 0.5:
        dates, expected = _in_digits(in_digits, order), True
    elif numbers.notna().mean() > 0.5:
        dates = _of_numbers(numbers, expected)
    else:
        dates = _in_words(days)
    if not expected and dates.notna().mean() <= 0.5:
        return None
    if dates.isna().any():
        wrong = dates.isna().idxmax()
        raise InputError(
            f"The column {cells.name!r}, row {wrong + 1}: {excerpt(cells[wrong])} is not a date "
            "like the others. Write dates as 2024-03-31, or leave the cell blank."
        )
    dates.name = cells.name
    return dates


def _in_digits(days: pd.Series, order: str | None) -> pd.Series:
    """The one reading that fits the whole column."""
    year_first = pd.to_datetime(days, format="%Y-%m-%d", errors="coerce")
    readings = [
        year_first.fillna(pd.to_datetime(days, format=form, errors="coerce"))
        for name, forms in _ORDERS.items()
        for form in forms
        if order in (None, name)
    ]
    whole = [dates for dates in readings if dates.notna().all()]
    if any((dates != whole[0]).any() for dates in whole):
        raise InputError(
            f"In dates such as {excerpt(days[year_first.isna()].iloc[0])}, the day or the month "
            "may come first. Give --date-order dmy or mdy."
        )
    return max(readings, key=pd.Series.count)


def _of_numbers(numbers: pd.Series, expected: bool) -> pd.Series:
    """Times since 1970, or days as 20240331; if dates are `expected`, years and Excel's days."""
    middle, whole = numbers.median(), numbers.map("{:.0f}".format)
    if expected and 1000 <= middle <= 9999:
        return _known_to(pd.to_datetime(whole, format="%Y", errors="coerce"), "year")
    if expected and 10_000 <= middle <= 99_999:
        return pd.to_datetime(numbers, unit="D", origin="1899-12-30", errors="coerce")
    for unit, in_a_second in _SINCE_1970.items():
        seconds = numbers / in_a_second
        # A few long numbers that recur are the codes of accounts, unless they are round hours.
        varied = numbers.nunique() > min(MOST_GROUPS, len(numbers) / 2)
        if 1e8 < seconds.median() < 4e9 and (expected or varied or (seconds % 900 == 0).all()):
            return pd.to_datetime(numbers.where(seconds.between(0, 4e9)), unit=unit)
    plausible = whole.where(numbers.between(19_000_101, 21_001_231))
    days = pd.to_datetime(plausible, format="%Y%m%d", errors="coerce")
    return days if expected or days.count() == numbers.count() else days.where(days.isna())


def _in_words(days: pd.Series) -> pd.Series:
    """Whatever dateutil reads, such as "5 Jan 2024" or "2024-01", if it has a year and a month."""
    dates, finest = {}, "day"
    for text in days.unique():
        if len(text) > 60 or not re.search(r"\d\d", text):
            continue
        with suppress(ValueError, OverflowError):
            # Whatever the text leaves out is taken from the default, and so differs.
            first, second = (
                dateutil.parser.parse(text, default=default, ignoretz=True)
                for default in (datetime(2000, 1, 1), datetime(2004, 3, 15))
            )
            if (first.year, first.month) == (second.year, second.month) and first.year > 1700:
                dates[text], finest = first, finest if first.day == second.day else "month"
    return _known_to(pd.to_datetime(days.map(dates), errors="coerce"), finest)


def _known_to(dates: pd.Series, finest: str) -> pd.Series:
    dates.attrs["finest"] = finest
    return dates
