"""The error that users are meant to read, and the wording that messages share."""

from collections.abc import Iterable, Sequence
from difflib import get_close_matches

SHOWN = 5


class InputError(ValueError):
    """Bad input. The message names the file, the place and the remedy, and needs no traceback."""


def unknown(what: str, name: object, known: Iterable[str]) -> InputError:
    """The error for a name that is not among the known ones, with the likeliest correction."""
    choices = sorted(known)
    close = get_close_matches(str(name), choices, n=1)
    hint = f" Did you mean {close[0]!r}?" if close else ""
    return InputError(f"Unknown {what} {name!r}.{hint} Choose from: {', '.join(choices)}.")


def listed(items: Sequence[object], total: int | None = None, shown: int = SHOWN) -> str:
    """The first few of `total` items, for a message."""
    more = (total or len(items)) - len(items[:shown])
    text = ", ".join(
        excerpt(item) if isinstance(item, str) else str(item) for item in items[:shown]
    )
    return f"{text} and {more:,} more" if more else text


def excerpt(text: str) -> str:
    return repr(text if len(text) <= 60 else text[:57] + "...")


def shortened(text: str, length: int) -> str:
    """The text on one line, ending in an ellipsis if it is longer than `length`."""
    line = " ".join(text.split())
    return line if len(line) <= length else line[: length - 1] + "…"
