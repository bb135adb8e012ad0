"""One reading of a file: what was asked for, what was understood, and the form to follow."""

import warnings
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
from scipy import sparse

from topic_kernels.corpus import Corpus, Origin
from topic_kernels.errors import SHOWN, InputError, listed
from topic_kernels.readers.names import plain
from topic_kernels.readers.options import ReadOptions
from topic_kernels.utils.arrays import Matrix
from topic_kernels.utils.digests import is_masked, masked

# These formats write no zeros, so a file lacks the columns that none of its rows uses.
OPEN_ENDED = ("ldac", "libsvm", "mallet")


@dataclass(frozen=True)
class Form:
    """What the training file looked like, and so how to read a file of test or new rows.

    Attributes:
        content: "text", "counts" or "features".
        columns: the columns that held the texts, or else the names of the numbers.
        tags: the context's vocabulary, if it is to be kept.
        classes: their spellings are the ones that the other file's labels get.
        table: all of the training table's columns, if they are known.
        label_columns, several_labels: as in `Origin`, but "all" wherever rows had sets of labels.
    """

    content: str
    columns: Sequence[str] = ()
    label_column: str | None = None
    first_index: int | None = None
    tags: list[str] = field(default_factory=list)
    classes: Sequence[str] = ()
    table: Sequence[str] = ()
    label_columns: Sequence[str] = ()
    several_labels: str | None = None

    @classmethod
    def of(cls, corpus: Corpus) -> Self:
        origin, numbers = corpus.origin, "counts" if corpus.kind == "counts" else "features"
        return cls(
            content=numbers if corpus.texts is None else "text",
            columns=corpus.vocabulary if corpus.texts is None else origin.text_columns,
            label_column=origin.label_column,
            first_index=origin.first_index,
            tags=corpus.context_vocabulary,
            classes=list(corpus.labels.sizes()),
            table=origin.columns,
            label_columns=origin.label_columns,
            several_labels="all" if corpus.labels.several else origin.several_labels,
        )

    def aligned(self, rows: Corpus) -> Corpus:
        """The rows, with their numbers and tags in the training file's columns."""
        if (rows.texts is not None) != (self.content == "text"):
            trained, found = ("texts", "numbers") if rows.texts is None else ("numbers", "texts")
            raise InputError(
                f"The model is trained on {trained}, but these rows read as {found}. "
                "Check the file, or say what it holds with --content."
            )
        context = None
        if self.tags:
            untagged = sparse.csr_array((len(rows), 0), dtype=np.int32)
            context = untagged if rows.context is None else rows.context
            context = _in_columns(context, rows.context_vocabulary, self.tags)
        rows = replace(rows, context=context, context_vocabulary=self.tags)
        if rows.texts is not None:
            return rows
        values = _in_columns(rows.counted(), self._names_for(rows), self.columns)
        if self.content == "features" and not sparse.issparse(rows.values):
            values = values.toarray()
        return replace(rows, values=values, vocabulary=list(self.columns))

    def _names_for(self, rows: Corpus) -> Sequence[str]:
        """The training file's name for each of the rows' columns."""
        names, wanted = rows.vocabulary, self.columns
        open_ended = rows.origin.format in OPEN_ENDED
        if is_numbering(names) or is_numbering(wanted):
            if len(names) != len(wanted) and not (open_ended and is_numbering(names)):
                raise InputError(
                    f"The model is trained on {len(wanted)} columns, but these rows have "
                    f"{len(names)}. Give the same columns, and the same --vocabulary if any."
                )
            if is_numbering(names) != is_numbering(wanted):
                warnings.warn("One file names no columns: matched by order.", stacklevel=2)
            return wanted[: len(names)]
        known, given = set(wanted), set(names)
        missing = {
            plain(name): name for name in wanted if name not in given and not is_masked(name)
        }
        if self.content == "features":  # but words that are spelled differently do differ
            names = [name if name in known else missing.pop(plain(name), name) for name in names]
        only_zeros_missing = self.content == "counts" and not known.isdisjoint(names)
        if missing and not (open_ended or only_zeros_missing):
            others = listed([name for name in names if name not in known])
            raise InputError(
                f"Columns of the training rows are missing: {listed([*missing.values()])}. "
                + (f"These are unknown: {others}. " if others else "")
                + "Name the columns as they were named in training."
            )
        return names


def is_numbering(names: Sequence[str]) -> bool:
    """Whether the columns are only numbered. Formats differ in where they start to count."""
    return any(all(name == str(n) for n, name in enumerate(names, first)) for first in (0, 1))


def _in_columns(values: Matrix, names: Sequence[str], wanted: Sequence[str]) -> Matrix:
    """The `wanted` columns, with zeros for those that are not among `names`."""
    if names == wanted and values.shape[1] == len(wanted):
        return sparse.csr_array(values)
    place = {name: column for column, name in enumerate(names)}
    if any(map(is_masked, wanted)):
        place |= {masked(name): column for column, name in enumerate(names)}
    blank = sparse.csr_array((values.shape[0], 1), dtype=values.dtype)
    padded = sparse.hstack([sparse.csr_array(values), blank], format="csr")
    return padded[:, [place.get(name, values.shape[1]) for name in wanted]]


@dataclass
class Reading:
    """`form` is the training file's, if this file follows one.

    With `keep_cells`, a table's corpus keeps all of its columns.

    `expected` are all the names of columns that it or the options ask for, in their plain spelling.
    """

    options: ReadOptions
    need_labels: bool = False
    form: Form | None = None
    keep_cells: bool = False

    def __post_init__(self) -> None:
        options, form, self.origin = self.options, self.form, Origin()
        given = [*options.label_columns, options.id_column, options.context_column]
        given += [*options.text_column, *([*form.columns, form.label_column] if form else [])]
        asked = (plain(name or "") for name in given)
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

    def filled(self, lines: Iterable[str]) -> Iterator[tuple[int, str]]:
        """Each line that is not blank, with its number. The others are counted."""
        for number, line in enumerate(lines, 1):
            if line := line.rstrip():
                yield number, line
            else:
                self.origin.blank_rows += 1

    def note_encoding(self, encoding: str) -> None:
        """The files of a folder may each have their own."""
        known = set(filter(None, (self.origin.encoding or "").split(", ")))
        self.origin.encoding = ", ".join(sorted(known | {encoding}))
