"""Numbers as people write them: either decimal mark, grouped thousands, percentages."""

import re
from collections.abc import Iterable

from topic_kernels.errors import InputError

_NUMBER = re.compile(
    r"[-+−]?(?:\d+|\d{1,3}(?:[., '’\xa0\u202f]\d{3})+|(?=[.,]\d))(?:[.,]\d*)?"
    r"(?:[eE][-+]?\d+)?\s?%?"
)
_GROUPED = {
    mark: re.compile(rf"[-+−]?[1-9]\d{{0,2}}(?:\{mark}\d{{3}})+(?:[{other}]\d*)?\s?%?")
    for mark, other in (".,", ",.")
}
_SPACING = str.maketrans("−", "-", " '’\xa0\u202f%")
_OTHER = {".": ",", ",": "."}


def is_number(cell: str) -> bool:
    return len(cell) < 64 and _NUMBER.fullmatch(cell) is not None


def decimal_mark(cells: Iterable[str], name: str, delimiter: str | None) -> str:
    """The mark that the numbers show. 0,5 settles it, but 1,500 might be either."""
    doubtful = None
    for cell in cells:
        for mark in ".,":
            if mark in cell and is_number(cell):
                if not _GROUPED[mark].fullmatch(cell):
                    if _OTHER[mark] not in cell:
                        return mark
                elif _OTHER[mark] in cell or cell.count(mark) > 1:
                    return _OTHER[mark]
                elif mark == "," or delimiter == ";":
                    doubtful = cell
    if doubtful:
        raise InputError(
            f"{name}: {doubtful} may have a decimal mark or a thousands mark. "
            "Give the decimal mark with --decimal . or --decimal ,"
        )
    return "."


def to_number(cell: str, mark: str) -> float:
    """The cell's value, or NaN if it is not a number with this decimal mark."""
    grouping = _OTHER[mark]
    if not is_number(cell) or (grouping in cell and not _GROUPED[grouping].fullmatch(cell)):
        return float("nan")
    digits = cell.translate(_SPACING).replace(grouping, "").replace(mark, ".")
    if digits.count(".") > 1:
        return float("nan")
    return float(digits) / (100 if cell.endswith("%") else 1)
