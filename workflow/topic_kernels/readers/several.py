"""Cells that hold several labels, and blocks of columns that hold a label each."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import chain

from topic_kernels.readers.table import ListCell

NO_LABELS = "[]"
YES = frozenset(["1", "1.0", "1,0", "true", "yes", "y", "x"])
NO = frozenset(["0", "0.0", "0,0", "false", "no", "n"])
_LIST = re.compile(r"""\[ ?(['"].*['"]|[\d, ]*) ?\]""")  # as pandas saves one
_ITEM = re.compile(r"""'((?:[^'\\]|\\.)*)'|"((?:[^"\\]|\\.)*)"|(\d+)""")
_SEPARATORS = "|;,"  # the likeliest to be meant as one comes first


def as_text(cell: str) -> str:
    """A list as pandas would save it, unless it holds just one label."""
    if not isinstance(cell, ListCell):
        return cell
    values = [" ".join(value.split()) for value in cell.values if value]
    return values[0] if len(values) == 1 and parts_of(values[0]) == values else str(values)


def parts_of(label: str) -> list[str]:
    if _LIST.fullmatch(label):
        return [re.sub(r"\\(.)", r"\1", "".join(item)).strip() for item in _ITEM.findall(label)]
    return [part.strip() for part in re.split(f"[{_SEPARATORS}]", label)]


def is_list(label: str) -> bool:
    return _LIST.fullmatch(label) is not None


def combinations(labels: Collection[str]) -> dict[str, list[str]]:
    """The labels that are lists of labels, with their parts. "Arts, fine" alone is just a name."""
    split = {label: parts_of(label) for label in labels}
    several = {label: parts for label, parts in split.items() if len(parts) > 1 and all(parts)}
    uses = Counter(part for parts in split.values() for part in set(parts))
    if any(
        is_list(label) or all(uses[part] > 1 for part in parts) for label, parts in several.items()
    ):
        return several
    spaced = {label: label.split() for label in labels if " " in label}
    made_of_others = sum(all(part in labels for part in parts) for parts in spaced.values())
    return spaced if made_of_others > max(1, len(spaced) / 2) else {}


def holds_sets(cells: Sequence[str]) -> bool:
    """Whether these cells are short lists of names that recur, however rarely a whole list does."""
    texts = [as_text(cell) for cell in cells if cell]
    parts = [part for text in texts for part in parts_of(text)]
    short = len(parts) <= 8 * len(texts) and sum(len(p.split()) for p in parts) <= 3 * len(parts)
    return (
        short
        and len(set(parts)) <= len(parts) / 2
        and len(parts) > len(texts)
        and bool(combinations(set(texts)))
    )


def members(cells: Collection[str], known: Collection[str]) -> dict[str, list[str]]:
    """The labels in each of some cells, which are all written alike.

    One mark separates them. Another does so only between labels that also occur apart, so that
    "Arts, fine|Sport" is two labels. A name that is `known` is never cut.
    """
    typed = [cell for cell in cells if not is_list(cell) and cell not in known]
    mark = next((mark for mark in _SEPARATORS if any(mark in cell for cell in typed)), None)
    cut = {cell: [part.strip() for part in cell.split(mark or "|")] for cell in typed}
    names = {*known, *chain(*cut.values())}
    has_lists = any(map(is_list, cells))

    def finer(part: str) -> list[str]:
        pieces = parts_of(part) if mark or has_lists else part.split()
        return pieces if part not in known and names.issuperset(pieces) else [part]

    found = {cell: parts_of(cell) if is_list(cell) else [cell] for cell in cells}
    return found | {cell: list(chain(*map(finer, parts))) for cell, parts in cut.items()}
