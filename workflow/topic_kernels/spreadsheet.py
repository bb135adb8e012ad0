"""CSV files that are safe to open in a spreadsheet."""

import re
from pathlib import Path
from typing import Any

import pandas as pd

from topic_kernels.files import write_text

_FORMULA = re.compile(
    r"'*\s*[-=+@]"
)  # a text's own apostrophe is guarded too, to tell it from ours
_SIGNED_NUMBER = re.compile(r"[+-]\d*\.?\d+")


def write_csv(path: str | Path, table: pd.DataFrame) -> None:
    """Numbers stay numbers. Text that a spreadsheet would run gets a leading apostrophe."""
    texts = table.select_dtypes(exclude=["number", "bool"])
    safe = table.assign(**{str(name): texts[name].map(escape_formula) for name in texts})
    write_text(path, safe.to_csv(index=False, float_format="%.6g", lineterminator="\n"))


def escape_formula(value: Any) -> Any:
    """A label such as -1 is no formula, and stays as it is."""
    runs = isinstance(value, str) and _FORMULA.match(value)
    return f"'{value}" if runs and not _SIGNED_NUMBER.fullmatch(value) else value


def unescape_formula(cell: str) -> str:
    """The text that `escape_formula` was given."""
    return cell[1:] if cell[:1] == "'" and escape_formula(cell[1:]) == cell else cell
