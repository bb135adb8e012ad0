"""One reading of a corpus: what was asked for, and notes on what was understood."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

from topic_kernels.readers import names
from topic_kernels.readers.options import ReadOptions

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


class Reading:
    """`preferred` are the columns used in training, and `expected` all names asked for, plain."""

    def __init__(
        self, options: ReadOptions, need_labels: bool = False, preferred: Sequence[str] = ()
    ) -> None:
        self.options, self.need_labels, self.preferred = options, need_labels, preferred
        self.notes = Notes()
        given = [options.label_column, options.id_column, options.context_column]
        asked = (names.plain(name or "") for name in [*options.text_column, *given, *preferred])
        self.expected = {name for name in asked if name and not name.isdigit()}
        self._places: dict[str, list[object]] = {}
        self._times: Counter[str] = Counter()

    def warn(self, sentence: str, place: object = None) -> None:
        """Say `sentence` once. Every `place` that it is given with is listed at its `{}`."""
        places = self._places.setdefault(sentence, [])
        self._times[sentence] += 1
        if place is not None and len(places) < SHOWN:
            places.append(place)

    def as_json(self) -> dict[str, Any]:
        warnings = [
            sentence.replace("{}", listed(places, self._times[sentence]), 1) if places else sentence
            for sentence, places in self._places.items()
        ]
        return asdict(self.notes) | {"warnings": warnings}


def listed(items: Sequence[object], total: int | None = None, shown: int = SHOWN) -> str:
    """The first few of `total` items, for a message."""
    more = (total or len(items)) - len(items[:shown])
    text = ", ".join(
        excerpt(item) if isinstance(item, str) else str(item) for item in items[:shown]
    )
    return f"{text} and {more:,} more" if more else text


def excerpt(text: str) -> str:
    return repr(text if len(text) <= 60 else text[:57] + "...")
