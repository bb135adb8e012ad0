"""One reading of a file: what was asked for, and the record of what was understood."""

from collections import Counter
from dataclasses import replace

from topic_kernels.corpus import Origin
from topic_kernels.errors import SHOWN, listed
from topic_kernels.readers import names
from topic_kernels.readers.form import Form
from topic_kernels.readers.options import ReadOptions


class Reading:
    """`form` is the training file's, if this file follows one.

    With `keep_cells`, a table's corpus keeps all of its columns.

    `expected` are all the names of columns that it or the options ask for, in their plain spelling.
    """

    def __init__(
        self,
        options: ReadOptions,
        need_labels: bool = False,
        form: Form | None = None,
        keep_cells: bool = False,
    ) -> None:
        self.options, self.need_labels, self.form = options, need_labels, form
        self.keep_cells, self.origin = keep_cells, Origin()
        given = [options.label_column, options.id_column, options.context_column]
        given += [*options.text_column, *([*form.columns, form.label_column] if form else [])]
        asked = (names.plain(name or "") for name in given)
        self.expected = {name for name in asked if name and not name.isdigit()}
        self._places: dict[str, list[object]] = {}
        self._times: Counter[str] = Counter()

    def warn(self, sentence: str, place: object = None) -> None:
        """Say `sentence` once. Every `place` that it is given with is listed at its `{}`."""
        places = self._places.setdefault(sentence, [])
        self._times[sentence] += 1
        if place is not None and len(places) < SHOWN:
            places.append(place)

    def record(self) -> Origin:
        """All that has been understood so far."""
        warnings = [
            sentence.replace("{}", listed(places, self._times[sentence]), 1) if places else sentence
            for sentence, places in self._places.items()
        ]
        return replace(self.origin, warnings=warnings)
