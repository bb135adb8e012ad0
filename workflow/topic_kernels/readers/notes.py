"""The record of what a reader understood, which becomes `Corpus.notes`."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

SHOWN = 5


@dataclass
class Notes:
    format: str | None = None
    encoding: str | None = None
    delimiter: str | None = None
    sheet: str | None = None
    columns: list[str] = field(default_factory=list)
    text_columns: list[str] = field(default_factory=list)
    label_column: str | None = None
    id_column: str | None = None
    context_column: str | None = None
    first_index: int | None = None
    blank_rows: int = 0
    skipped_files: int = 0
    hidden: list[str] = field(default_factory=list)
    _places: dict[str, list[object]] = field(default_factory=dict)
    _times: Counter[str] = field(default_factory=Counter)

    def warn(self, sentence: str, place: object = None) -> None:
        """Say `sentence` once. Every `place` that it is given with is listed at its `{}`."""
        places = self._places.setdefault(sentence, [])
        if place is not None:
            self._times[sentence] += 1
            if len(places) < SHOWN:
                places.append(place)

    def as_json(self) -> dict[str, Any]:
        warnings = [
            sentence.replace("{}", listed(places, self._times[sentence]), 1) if places else sentence
            for sentence, places in self._places.items()
        ]
        facts = {name: value for name, value in vars(self).items() if not name.startswith("_")}
        return facts | {"warnings": warnings}


def listed(items: Sequence[object], total: int | None = None, shown: int = SHOWN) -> str:
    """The first few of `total` items, for a message."""
    more = (total or len(items)) - len(items[:shown])
    text = ", ".join(
        excerpt(str(item)) if isinstance(item, str) else str(item) for item in items[:shown]
    )
    return f"{text} and {more:,} more" if more else text


def excerpt(text: str) -> str:
    return repr(text if len(text) <= 60 else text[:57] + "...")
