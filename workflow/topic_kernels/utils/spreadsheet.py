"""CSV files that are safe to open in a spreadsheet."""

import re
from collections.abc import Iterable, Sequence
from itertools import chain, count
from pathlib import Path
from typing import Any

import pandas as pd

from topic_kernels.utils.files import write_text

_FORMULA = re.compile(
    r"'*\s*[-=+@]"
)  # a text's own apostrophe is guarded too, to tell it from ours
_SIGNED_NUMBER = re.compile(r"[+-]\d*\.?\d+")


def write_csv(path: str | Path, table: pd.DataFrame) -> None:
    """Numbers stay numbers. Text that a spreadsheet would run gets a leading apostrophe."""
    safe = table.rename(columns=escape_formula)
    for place, kind in enumerate(table.dtypes):  # by place, since names may repeat
        if not pd.api.types.is_numeric_dtype(kind):
            safe.isetitem(place, table.iloc[:, place].map(escape_formula))
    write_text(path, safe.to_csv(index=False, float_format="%.6g", lineterminator="\n"))


def distinct_names(names: Iterable[str], taken: Iterable[str] = ()) -> list[str]:
    """The names, with a number after each that repeats or is taken.

    >>> distinct_names(["a", "b", "a"], taken=["b"])
    ['a', 'b (2)', 'a (2)']
    """
    used, found = set(taken), []
    for name in names:
        numbered = chain([name], (f"{name} ({number})" for number in count(2)))
        found.append(next(one for one in numbered if one not in used))
        used.add(found[-1])
    return found


def beside(own: pd.DataFrame | None, ours: pd.DataFrame, typed: Sequence[str] = ()) -> pd.DataFrame:
    """A user's columns and then ours, of which any whose name is taken gets a number.

    Their column `id` stands for ours. `typed` are their names in the file, where some may repeat.
    """
    if own is None:
        return ours
    if "id" in own:
        ours = ours.drop(columns="id")
    names = list(typed) if len(typed) == own.shape[1] else list(own.columns)
    both = pd.concat([own, ours], axis=1)
    return both.set_axis([*names, *distinct_names(ours.columns, names)], axis=1)


def escape_formula(value: Any) -> Any:
    """A label such as -1 is no formula, and stays as it is."""
    runs = isinstance(value, str) and _FORMULA.match(value)
    return f"'{value}" if runs and not _SIGNED_NUMBER.fullmatch(value) else value


def unescape_formula(cell: str) -> str:
    """The text that `escape_formula` was given."""
    return cell[1:] if cell[:1] == "'" and escape_formula(cell[1:]) == cell else cell
