from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from topic_kernels import Corpus, InputError
from topic_kernels.labels import Labels
from topic_kernels.model.groups import groupings_of, rows_within

CASES = Path(__file__).parents[1] / "cases"


def corpus_of(cells):
    ids = list(map(str, range(len(cells))))
    return Corpus(ids, Labels.none(len(ids)), cells=pd.DataFrame({"c": cells}, dtype=object))


def groups(cells, **options):
    [grouping] = groupings_of(corpus_of(cells), ["c"], **options)
    return [grouping.names[code] for code in grouping.codes]


@pytest.mark.parametrize(
    ("file", "column"),
    [
        *(("other_dates.csv", name) for name in ("epoch", "epoch_ms", "tracker", "written")),
        ("tweets.csv", "created_at"),
    ],
)
def test_exported_dates_make_six_months_in_order(file, column):
    cells = pd.read_csv(CASES / file, dtype=str)[column].tolist()
    [grouping] = groupings_of(corpus_of(cells[::-1]), ["c"])
    assert grouping.names == [f"2024-0{month}" for month in range(1, 7)]
    assert list(grouping.times.values()) == list(range(6))


@pytest.mark.parametrize(
    "cell",
    [
        *("2024-03-31", "2024/3/31", "31.03.2024", "3/31/24 11:59 PM", "20240331", "2024-03"),
        *("2024-03-31T23:59:59.123-08:00", "2024-03-31 23:30:00 UTC", "31-MAR-2024 15:01:01.79"),
        *("Sun, 31 Mar 2024 23:00:00 -0500", "March 31st, 2024 at 9:05 pm", "Mar 2024"),
        *("1711843200.0", "1711843200000000", "2024/03/31 9:30:00 AM GMT+1"),
    ],
)
def test_a_date_is_the_one_that_is_written(cell):
    assert groups([cell, ""]) == ["2024-03", "(blank)"]


@pytest.mark.parametrize(
    ("period", "expected", "gap"),
    [
        ("day", ["2024-12-30", "2024-09-29"], 92),
        ("week", ["2025-W01", "2024-W39"], 14),
        ("month", ["2024-12", "2024-09"], 3),
        ("quarter", ["2024-Q4", "2024-Q3"], 1),
        ("year", ["2024", "2024"], 0),
    ],
)
def test_periods_are_named_as_within_takes_them(period, expected, gap):
    cells = ["30 Dec 2024", "29 Sep 2024"]
    assert groups(cells, period=period) == expected
    assert groupings_of(corpus_of(cells), ["c"], period)[0].times[expected[0]] == gap
    assert rows_within(corpus_of(cells), f"c={expected[0]}").tolist() == [True, not gap]


@pytest.mark.parametrize(
    "cells",
    [
        ["May", "June"],
        ["10115", "45296"],
        ["1234567891", "1234567892"] * 5,
        ["v1.10", "12 Main St"],
        ["18-24", "25-34"],
        ["2023", "2024"],
    ],
)
def test_other_values_are_not_dates(cells):
    assert groups(cells) == cells


def test_numbers_are_days_or_years_where_a_period_says_so():
    assert groups(["45382", "45383.5"], period="month") == ["2024-03", "2024-04"]
    assert groupings_of(corpus_of(["2021", "2024"]), ["c"], "year")[0].times["2024"] == 3


@pytest.mark.parametrize(
    ("cells", "options", "message"),
    [
        (["03/04/2024", "05/06/2024"], {}, "--date-order"),
        (["2024-01-05", "2024-01-06", "soon"], {}, "row 3: 'soon' is not a date"),
        (["5 Jan 2024", "6 Jan 2024", "31 Feb 2024"], {}, "row 3"),
        (["13/01/2024", "14/01/2024", "01/13/2024"], {}, "row 3"),
        (["Jan 2024"], {"period": "week"}, "names no weeks"),
        ([f"n{number}" for number in range(201)], {}, "201 groups"),
    ],
)
def test_what_cannot_be_grouped_is_refused(cells, options, message):
    with pytest.raises(InputError, match=message):
        groups(cells, **options)


def test_groups_merge_letter_case_as_labels_do():
    cells = ["wave 10", "Wave 2", "WAVE 2", "Wave 2", ""]
    assert groupings_of(corpus_of(cells), ["c"])[0].names == ["Wave 2", "wave 10", "(blank)"]
    assert groups(cells[:3], keep_case=True) == cells[:3]
    assert np.flatnonzero(rows_within(corpus_of(cells), "c=wave 2")).tolist() == [1, 2, 3]
    assert np.flatnonzero(rows_within(corpus_of(cells), "c=(blank)")).tolist() == [4]
