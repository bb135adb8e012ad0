"""Reading the entries of a config's tables, figures and claims."""

from collections.abc import Iterator
from itertools import product
from typing import Any

Entries = dict[str, dict[str, Any]]


def listed(value: Any) -> list[Any]:
    """A config may give one value where it means a list of one."""
    return value if isinstance(value, list) else [value]


def combinations(selection: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """A selection for each way of taking one value from each of its lists."""
    for values in product(*map(listed, selection.values())):
        yield dict(zip(selection, values, strict=True))


def experiments_of(entry: dict[str, Any]) -> list[str]:
    """The experiments that a table, a figure or a claim reads."""
    return listed(
        entry["where"]["experiment"] if "statement" in entry else entry.get("experiments", [])
    )
