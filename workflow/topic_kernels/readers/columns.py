"""Which columns of a table hold the texts or features, the labels and the ids; and its corpus.

A column gets a role by an option, by its name, or because no other reading is possible. Where
that leaves a choice, the reader asks.
"""

import re
import shlex
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain, islice

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.feature_extraction import DictVectorizer

from topic_kernels.corpus import Corpus, Origin
from topic_kernels.errors import InputError, excerpt, listed, shortened
from topic_kernels.labels import UNLABELLED
from topic_kernels.readers import names
from topic_kernels.readers.label_file import choices, is_label_file
from topic_kernels.readers.labels import MISSING, holds_sets, is_span, label_array, with_ids
from topic_kernels.readers.matrices import matrix_corpus
from topic_kernels.readers.reading import Reading
from topic_kernels.readers.table import (
    SAMPLE_ROWS,
    ListCell,
    Row,
    Table,
    decimal_mark,
    has_date,
    is_number,
    position_of,
    to_number,
)
from topic_kernels.utils.arrays import Floats
from topic_kernels.utils.spreadsheet import distinct_names

_WORD = re.compile(r"(?<!\S)\W*[^\W\d_]{2}")
_UNSPACED = re.compile("[\u0e00-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff]")
_YES = frozenset(["1", "1.0", "1,0", "true", "yes", "y", "x"])
_NO = frozenset(["0", "0.0", "0,0", "false", "no", "n"])
_ERRORS = {"#REF!", "#N/A", "#VALUE!", "#DIV/0!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!", "#CALC!"}


@dataclass
class Roles:
    """Positions of columns, from 0. A table has either `texts` or `features`."""

    texts: list[int] = field(default_factory=list)
    features: list[int] = field(default_factory=list)
    labels: list[int] = field(default_factory=list)  # one column, or one of 0 and 1 for each label
    id: int | None = None
    context: int | None = None
    part: int | None = None


class _Column:
    """A column's name, and what kind of cells a sample of it has."""

    def __init__(self, position: int, name: str, cells: Sequence[str], has_header: bool) -> None:
        self.position, self.name, self.plain = position, name, names.plain(name)
        self.name_words, self.unnamed = names.words(name), name == f"column {position + 1}"
        values = [cell[:300] for cell in cells if cell]
        self.distinct, self.filled = list(dict.fromkeys(values)), len(values)
        self.variety = len(self.distinct) / max(1, len(values))
        present = [value for value in self.distinct if value.lower() not in MISSING]
        numbers = [value for value in present if is_number(value)]
        self.numeric = len(numbers) > len(present) / 2
        self.whole = self.numeric and all(re.fullmatch(r"[-+]?\d+([.,]0)?", n) for n in numbers)
        sizes = [to_number(v, "," if "," in v else ".") for v in values[:20] if self.numeric]
        self.mean = sum(sizes) / max(1, len(sizes))
        self.counts_up = values in ([str(first + n) for n in range(len(cells))] for first in (0, 1))
        self.ticks = bool(values) and {value.lower() for value in self.distinct} <= _YES | _NO
        self.partitions = names.are_partitions(present)
        dates = bool(present) and all(map(has_date, present))
        may_list = not dates and (not self.numeric or "," in "".join(numbers))  # as "3,17" does
        sets = may_list and names.rank(name, names.BODIES) is None and holds_sets(cells)
        words = (len(_WORD.findall(v)) + len(_UNSPACED.findall(v)) / 2 for v in self.distinct)
        self.words = 0.0 if self.numeric or sets else sum(words) / max(1, len(self.distinct))
        self.prose = self.words >= 6 or (self.words >= 2.5 and self.variety > 0.5 and not dates)
        self.measured = self.numeric and not (self.whole or sets)
        self.repeats = sets or 0 < self.variety <= (0.5 if len(values) > 20 else 0.8)
        # The row numbers that pandas and R write.
        self.index = bool(re.fullmatch(r"unnamed0|indexlevel\d", self.plain)) or (
            has_header and name == "column 1" and self.whole
        )
        # Cells that a stray delimiter pushed beyond the header's names.
        self.spilled = has_header and self.unnamed and len(values) < len(cells) / 5
        of_labels = (names.LABELS[0] | names.LABELS[1]).intersection(self.name_words)
        is_when = dates or (self.name_words[-1] in names.BOOKKEEPING and not of_labels)
        self.bookkeeping = self.index or self.partitions or is_when

    def may_be_labels(self) -> bool:
        too_few_to_repeat = 0 < self.filled <= 20 and not (self.prose or self.numeric)
        return (self.repeats or too_few_to_repeat) and self.words < 16 and not self.measured

    def label_rank(self) -> int | None:
        """How surely its name says labels. Any but the surest must have cells to match."""
        rank = names.rank(self.name, names.LABELS)
        if rank == 0:
            return None if self.plain == "y" and self.measured and not self.repeats else 0
        if rank is None and self.name_words[-1] in names.LABELS[0] | names.LABELS[1]:
            rank = 2  # such as "ticket_category"
        fits = self.may_be_labels() or (self.repeats and self.numeric) or self.variety <= 0.2
        return rank if fits and self.filled and not (rank == 2 and self.bookkeeping) else None


def _recognise(table: Table, rows: list[Row], reading: Reading) -> Roles:
    if len(rows) > SAMPLE_ROWS:
        # Runs of neighbours from all over, since classes are often sorted or take turns.
        starts = np.linspace(0, len(rows) - 20, SAMPLE_ROWS // 20).astype(int)
        rows = [row for start in starts for row in rows[start : start + 20]]
    roles, options = _given(table, reading), reading.options
    columns = [
        _Column(n, name, _column(rows, n), table.has_header) for n, name in enumerate(table.columns)
    ]

    def free() -> list[_Column]:
        taken = {*roles.texts, *roles.features, *roles.labels, roles.id, roles.context, roles.part}
        return [column for column in columns if column.position not in taken]

    has_labels = options.labels is None and not options.no_labels
    may_be_text = options.content in (None, "text")
    if has_labels and not roles.labels:
        roles.labels = _stated_labels(table, free(), reading)
    if may_be_text and not roles.texts:
        roles.texts = _stated_texts(table, free(), reading)
    if reading.form and not may_be_text and table.has_header:
        trained = [column.position for column in free() if column.name in reading.form.columns]
        roles.features = trained if len(trained) == len(reading.form.columns) else []
    named = [column for column in free() if column.label_rank() is not None]
    if may_be_text and not roles.texts:
        roles.texts = _texts(table, [c for c in free() if c not in named], reading)
    if roles.id is None:
        roles.id = _id(table, [c for c in free() if c not in named], bool(roles.texts))
    if not (roles.texts or roles.features):
        roles.features = _features(table, free(), named, reading)
    if has_labels and not roles.labels:
        roles.labels = _labels(table, columns, free(), roles, reading)
    partitions = [column for column in free() if column.partitions]
    partitions.sort(key=lambda column: column.name_words[-1] not in names.BOOKKEEPING)
    roles.part = partitions[0].position if partitions else None
    if roles.features and (rest := [c for c in free() if c.filled and not c.index]):
        reading.warn(f"These columns are not features, and were left out: {_named(rest)}.")
    _note(roles, table.columns, reading.origin)
    return roles


def _note(roles: Roles, columns: list[str], origin: Origin) -> None:
    origin.columns, origin.text_columns = columns, [columns[n] for n in roles.texts]
    origin.id_column = None if roles.id is None else columns[roles.id]
    origin.context_column = None if roles.context is None else columns[roles.context]
    origin.partition = None if roles.part is None else repr(columns[roles.part])
    if len(labels := [columns[n] for n in roles.labels]) == 1:
        origin.label_column = labels[0]
    else:
        origin.label_columns = labels


def _given(table: Table, reading: Reading) -> Roles:
    options, find = reading.options, partial(position_of, table.name, table.columns)
    texts = [find(name, "--text-column") for name in options.text_column]
    labels = [find(name, "--label-column") for name in options.label_columns]
    roles = Roles(texts=list(dict.fromkeys(texts)), labels=list(dict.fromkeys(labels)))
    if options.id_column is not None:
        roles.id = find(options.id_column, "--id-column")
    if options.context_column is not None:
        roles.context = find(options.context_column, "--context-column")
    if both := set(labels) & {*texts, roles.context}:
        raise InputError(
            f"{table.name}: {table.columns[min(both)]!r} is given as the labels and also as "
            "text or context, which would give the answer away. Check --label-column."
        )
    return roles


def _stated_labels(table: Table, columns: list[_Column], reading: Reading) -> list[int]:
    """The columns that the file itself declares, or else those of the training file."""
    if is_label_file(table.columns):
        return [table.columns.index("label")]
    if table.label is not None:
        return [table.label]
    if not (form := reading.form) or len(table.columns) == 1:
        return []
    found = [c for c in columns if c.plain == names.plain(form.label_column or "") != ""][:1]
    return [c.position for c in found or [c for c in columns if c.name in form.label_columns]]


def _stated_texts(table: Table, columns: list[_Column], reading: Reading) -> list[int]:
    """The text of a sheet of `tmk suggest`, or the columns of the training file."""
    if is_label_file(table.columns) and "text" in table.columns:
        return [table.columns.index("text")]
    if not (form := reading.form):
        return []
    if table.columns == form.table or [c.name for c in columns if c.prose] == [*form.columns]:
        return [table.columns.index(name) for name in form.columns]
    positions = {column.plain: column.position for column in reversed(columns)}
    wanted = [name for name in form.columns if not re.fullmatch(r"column \d+", name)]
    missing = [name for name in wanted if names.plain(name) not in positions]
    if missing and len(missing) < len(wanted):
        reading.warn(
            f"Training also used {listed(missing)}, which this table lacks. "
            "If it has another name here, give every --text-column."
        )
    return [positions[names.plain(name)] for name in wanted if name not in missing]


def _texts(table: Table, columns: list[_Column], reading: Reading) -> list[int]:
    """A title and a body by their names, or the only text. Nothing, in a table of numbers."""
    prose = [column for column in columns if column.prose]
    if any(column.variety > 0.5 for column in prose):  # a few long phrases beside it name classes
        prose = [
            c for c in prose if not (c.may_be_labels() and 1 < len(c.distinct) <= c.filled / 8)
        ]
    of_numbers = sum(c.numeric for c in columns) > 1 and reading.options.content != "text"
    worded = prose or [c for c in columns if c.filled and not (c.numeric or of_numbers)]
    titles = _titles(columns, worded)
    others = [column for column in worded if column not in titles and not column.spilled]
    surest = [c for c in columns if c.plain in names.BODIES[0] and not (c.numeric and of_numbers)]
    bodies = (
        [column for column in surest if column.filled]
        or [column for column in others if column.plain in names.BODIES[1]]
        or [column for column in others if titles and column.plain == "description"]
        or (others if prose else [c for c in others if c.plain in names.TEXTS])
    )
    if not (bodies or titles):  # texts of a word or two, or none at all
        wordy = [column for column in others if column.words and not column.bookkeeping]
        bodies = surest or [column for column in wordy if not column.repeats] or wordy
    chosen = titles + bodies
    words = {word for column in bodies for word in column.name_words}
    are_named = words & names.UNDER_TITLES and words.isdisjoint({"reply", "response"})
    if len(titles) > 1 or len(bodies) > 1 or (len(chosen) > 1 and not are_named):
        raise InputError(
            f"{table.name} has several columns that could be the text. Add the option of one, or "
            f"of each that should be joined:\n{_offers(table, chosen, '--text-column')}"
        )
    if rivals := [column for column in prose if column not in chosen]:
        reading.warn(
            f"The text was taken from {_named(chosen)}, not {_named(rivals)}. "
            "Choose with --text-column, which may be repeated."
        )
    if chosen and sum(column.measured for column in columns) > 4:
        reading.warn(
            "The text was read, not the columns of numbers. For those: --content features."
        )
    return [column.position for column in chosen]


def _titles(columns: list[_Column], worded: list[_Column]) -> list[_Column]:
    """Columns such as "title" or "review_title", but not "job_title" or a subject that repeats."""
    found = []
    for column in columns:
        *of, last = column.name_words
        others = {word for other in worded if other is not column for word in other.name_words}
        # An issue tracker calls its titles summaries.
        is_title = last in names.TITLES or (last == "summary" and "description" in others)
        varies = column.prose or (column.filled and not (column.repeats or column.numeric))
        if is_title and varies and set(of) <= names.TEXTS | others:
            found.append(column)
    return found


def _id(table: Table, columns: list[_Column], has_texts: bool) -> int | None:
    """A column named like ids, or a first column of row numbers or of codes that all differ."""
    found = [column for column in columns if column.plain in names.IDS[0] and column.filled]
    found += [column for column in columns if column.plain in names.IDS[1] and column.variety == 1]
    if found or not columns or (first := columns[0]).position:
        return found[0].position if found else None
    if first.name_words[-1] in names.IDS[0] or (first.counts_up and first.filled > 2):
        are_codes = True
    elif has_texts:
        are_codes = first.unnamed and (table.has_header or len(columns) > 1 or first.filled > 20)
    else:
        are_codes = not (first.numeric or first.bookkeeping) and first.filled > 3
    differ = first.variety == 1 and not (first.prose or first.measured)
    return 0 if first.index or (are_codes and differ) else None


def _features(
    table: Table, columns: list[_Column], named: list[_Column], reading: Reading
) -> list[int]:
    """The columns of numbers, but for labels, and for whole numbers beside proportions."""
    labels = [column for column in named if column.label_rank() == 0 or not column.measured]
    features = [c for c in columns if c.numeric and not c.index and c not in labels]
    shares = [column for column in features if not (column.whole and column.mean > 0)]
    if len(shares) > 1 and abs(sum(column.mean for column in shares) - 1) < 0.01:
        features = shares
    if len(features) < 2:
        raise InputError(
            f"{table.name} has neither a column of text nor several of numbers; its columns are "
            f"{listed(table.columns, shown=30)}. Give --text-column, or check --delimiter."
        )
    return [column.position for column in features]


def _labels(
    table: Table, columns: list[_Column], free: list[_Column], roles: Roles, reading: Reading
) -> list[int]:
    """The column that is named like labels, or the only ones that have no other role."""
    candidates = [c for c in free if c.may_be_labels() and not (c.bookkeeping or c.spilled)]
    ranks = {column: rank for column in free if (rank := column.label_rank()) is not None}
    best = [column for column, rank in ranks.items() if rank == min(ranks.values())]
    rivals = [c for c in candidates if c not in best and c.words and not c.ticks]
    rest = [c for c in free if c.filled and not (c.index or c.partitions or c.spilled)]
    if not table.has_header:  # no name can tell, but dates and codes that all differ are no classes
        rest = [column for column in rest if column.repeats and column in candidates] or rest
    # A table that names its ids names its other columns with care, and "region" means a region.
    ids = columns[roles.id or 0]
    is_bare = (
        roles.id is None or ids.unnamed or ids.index or ids.plain == "index" or not roles.texts
    )
    if len(best) == 1 and (ranks[best[0]] < 2 or not rivals):
        reading.origin.labels_guessed = ranks[best[0]] == 2
        return [best[0].position]
    is_block = len(rest) > 1 and table.has_header and all(column.ticks for column in rest)
    if set(rest) <= set(candidates) and (
        is_block or (len(rest) == 1 and is_bare and rest[0].distinct[1:])
    ):
        reading.origin.labels_guessed = not is_block
        return [column.position for column in rest]
    candidates += [columns[n] for n in roles.features if columns[n].whole and columns[n].repeats]
    if reading.need_labels and (offered := list(dict.fromkeys(best + candidates))):
        block = sum(column.ticks for column in offered) > 1
        raise InputError(
            f"{table.name} has no labels, unless one of these columns holds them. If so, add its "
            f"option:\n{_offers(table, offered, '--label-column')}\n"
            + ("For a column of 0 and 1 for each label, add the option of each. " if block else "")
            + "Or give a file of labels with --labels."
        )
    if len(best) > 1:
        reading.warn(f"The labels could be in {_named(best)}. Choose with --label-column.")
    return []


def _offers(table: Table, columns: list[_Column], flag: str, most: int = 30) -> str:
    """A line for each column: the option to paste, and a few of its values."""
    lines = []
    for column in columns[:most]:
        name, values = column.name, [shortened(value, 40) for value in column.distinct]
        by_name = re.fullmatch(r"\w[\w .]{0,39}", name) and table.columns.count(name) == 1
        option = shlex.quote(name) if by_name and not column.unnamed else column.position + 1
        title = "" if by_name else f"{excerpt(name)}: "
        lines.append(f"  {f'{flag} {option}':<28}  # {title}{listed(values[:3])}")
    more = [f"  and {len(columns) - most:,} more"] if len(columns) > most else []
    return "\n".join(lines + more)


def _named(columns: list[_Column]) -> str:
    return listed([column.name for column in columns])


# From a table and its roles to corpora: the whole of it, or a batch at a time.


def table_corpora(
    table: Table, reading: Reading, batch_size: int | None, roles: Roles | None = None
) -> Iterator[Corpus]:
    """One corpus of all the rows if `batch_size` is None."""
    ahead = list(islice(table.rows, batch_size and (1 if roles else SAMPLE_ROWS)))
    if not ahead:
        raise InputError(
            f"{table.name} has a header but no documents. If its one row is a document, "
            "give --no-header."
        )
    roles = roles or _recognise(table, ahead, reading)
    numbers = (cells[position] for _, cells in ahead for position in roles.features)
    mark = reading.options.decimal or decimal_mark(numbers, table.name, reading.origin.delimiter)
    remaining, done = chain(ahead, table.rows), 0
    while rows := list(islice(remaining, batch_size)):
        chosen = choices(table, rows) if is_label_file(table.columns) else []
        counted = [str(done + number) for number in range(1, len(rows) + 1)]
        labels = label_array(table.name, _label_cells(table, rows, roles.labels, reading))
        if roles.texts:
            parts = zip(*(_column(rows, position) for position in roles.texts), strict=True)
            texts = ["\n".join(map(str, filter(None, own))) for own in parts]
            corpus = Corpus(counted, labels, texts=texts)
        else:
            values = _numbers(table, rows, roles, mark)
            corpus = matrix_corpus(table.name, values, reading.options.content)
            named = [table.columns[n] for n in roles.features if table.has_header]
            words = named or corpus.vocabulary
            corpus = replace(corpus, ids=counted, labels=labels, vocabulary=words)
        if roles.context is not None:
            corpus = _with_tags(corpus, _column(rows, roles.context))
        if roles.part is not None and not reading.options.split:
            is_test = list(map(names.marks_test, _column(rows, roles.part)))
            corpus.tasks["part"] = np.where(is_test, "test", "train")
        if chosen:
            corpus.tasks["chosen"] = np.array(chosen, dtype=str)
        if reading.keep_cells:
            cells = [list(map(str, cells)) for _, cells in rows]
            frame = pd.DataFrame(cells, columns=distinct_names(table.columns), dtype=object)
            corpus = replace(corpus, cells=frame)
        if roles.id is not None:
            ids = zip(_column(rows, roles.id), counted, strict=True)
            corpus = with_ids(corpus, [name or f"row {number}" for name, number in ids])
        done += len(rows)
        yield corpus


def _column(rows: list[Row], position: int) -> list[str]:
    return [cells[position] for _, cells in rows]


def _ticked(table: Table, row: Row, positions: list[int]) -> str:
    """The names of the columns that say yes. A row that is blank in all of them is unlabelled."""
    number, cells = row
    marks = {table.columns[position]: cells[position].lower() for position in positions}
    for name, mark in marks.items():
        if mark and mark not in _YES and mark not in _NO:
            raise InputError(
                f"{table.name}, {table.unit} {number}, {name!r}: {excerpt(mark)} is neither 0 nor "
                "1. Correct the cell, or name one column of labels with --label-column."
            )
    if not any(marks.values()):
        return UNLABELLED
    return ListCell.of([name for name, mark in marks.items() if mark in _YES])


def _label_cells(
    table: Table, rows: list[Row], positions: list[int], reading: Reading
) -> list[str]:
    if len(positions) != 1:
        return [_ticked(table, row, positions) for row in rows]
    for number, cells in rows:
        cell, place = cells[positions[0]], f"{table.name}, {table.unit} {number}"
        if cell in _ERRORS and reading.need_labels and cell not in reading.options.missing_label:
            raise InputError(
                f"{place}: the label is a spreadsheet's error, {cell}. "
                f"Mend the formula, or give --missing-label '{cell}'."
            )
        if (reading.need_labels or not reading.form) and is_span(cell):
            raise InputError(
                f"{place}: these labels mark spans of the text, and not whole documents. Export "
                "a label for each document, or give --no-labels to read the texts alone."
            )
    return _column(rows, positions[0])


def _numbers(table: Table, rows: list[Row], roles: Roles, mark: str) -> Floats:
    values = np.empty((len(rows), len(roles.features)))
    for row, (number, cells) in zip(values, rows, strict=True):
        typed = [cells[position] for position in roles.features]
        try:
            row[:] = [float(cell) if mark == "." else to_number(cell, mark) for cell in typed]
        except ValueError:
            row[:] = [to_number(cell, mark) for cell in typed]
        if not np.isfinite(row).all():
            position = roles.features[np.flatnonzero(~np.isfinite(row))[0]]
            raise InputError(
                f"{table.name}, {table.unit} {number}, {table.columns[position]!r}: "
                f"{excerpt(cells[position])} is not a number with the decimal mark {mark!r}. "
                "Correct the cell, or give --decimal."
            )
    return values


def _with_tags(corpus: Corpus, cells: list[str]) -> Corpus:
    # Brackets and quotes are what is left of a list that was saved as text.
    split = (re.split(r"[,;|\s]", cell.lower()) for cell in cells)
    rows = (Counter(tag for part in parts if (tag := part.strip("[]'\""))) for parts in split)
    counter = DictVectorizer(dtype=np.int32)
    counts = sparse.csr_array(counter.fit_transform(rows))
    return replace(corpus, context=counts, context_vocabulary=counter.feature_names_)
