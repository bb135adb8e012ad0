"""CSV files that are safe to open in a spreadsheet."""

import re
from pathlib import Path
from typing import Any

import pandas as pd

from topic_kernels.files import write_text

_SIGNED_NUMBER = re.compile(r"[+-]\d*\.?\d+")


def write_csv(path: str | Path, table: pd.DataFrame) -> None:
    """Numbers stay numbers. Text that a spreadsheet would run gets a leading apostrophe."""
    texts = table.select_dtypes(exclude=["number", "bool"])
    safe = table.assign(**{str(name): texts[name].map(escape_formula) for name in texts})
    write_text(path, safe.to_csv(index=False, float_format="%.6g", lineterminator="\n"))


def escape_formula(value: Any) -> Any:
    """A label such as -1 is no formula, and stays as it is."""
    runs = isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{value}" if runs and not _SIGNED_NUMBER.fullmatch(value) else value
