"""The figures that the papers print, matched to our scores."""

import csv
import math
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from topic_kernels.errors import InputError
from topic_kernels.report.measures import MEASURES

PLACE = ("experiment", "dataset", "features", "kernel", "tuning", "train_size", "measure")


class Figure(NamedTuple):
    """Kept as text, so that it is shown with the digits that were printed."""

    value: str = ""
    deviation: str = ""

    def numbers(self) -> dict[str, float]:
        value, deviation = (float(text or math.nan) for text in self)
        return {"published": value, "published_deviation": deviation}


class Published:
    """A CSV file with the columns `PLACE`, `value` and `deviation`. A blank matches any score."""

    def __init__(self, path: str | None) -> None:
        self.rows: list[dict[str, str]] = []
        if path:
            with Path(path).open(encoding="utf-8-sig", newline="") as stream:
                reader = csv.DictReader(stream, restval="")
                self.rows = [_checked(row, f"{path}, line {reader.line_num}") for row in reader]

    def figure(self, score: Mapping[str, Any], measure: str) -> Figure:
        wanted = {**score, "measure": measure}
        for row in self.rows:
            if all(row[column] in ("", str(wanted[column])) for column in PLACE):
                return Figure(row["value"], row["deviation"])
        return Figure()


def _checked(row: dict[str, str], place: str) -> dict[str, str]:
    if missing := [column for column in (*PLACE, *Figure._fields) if column not in row]:
        raise InputError(f"{place}: no column {missing[0]!r}. Add it; its cells may be blank.")
    if row["measure"] not in MEASURES:
        raise InputError(f"{place}: the measure must be one of {', '.join(MEASURES)}.")
    try:
        float(row["value"]), float(row["deviation"] or 0)
    except ValueError:
        raise InputError(f"{place}: give value and deviation as numbers, such as 0.581.") from None
    return row
