"""Which columns of a table hold the texts or features, the labels and the ids."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from topic_kernels.errors import InputError, listed
from topic_kernels.readers import names
from topic_kernels.readers.label_file import is_label_file
from topic_kernels.readers.labels import MISSING
from topic_kernels.readers.numbers import is_number, to_number
from topic_kernels.readers.reading import Reading
from topic_kernels.readers.several import NO, YES, combinations, holds_sets
from topic_kernels.readers.table import Table

_WORD = re.compile(r"(?<!\S)\W*[^\W\d_]{2}")
_UNSPACED = re.compile("[\u0e00-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff]")
_DATE = re.compile(
    r"""\d{1,4}[-/.]\d\d?[-/.]\d{1,4} | \d\d?:\d\d | \d\d?/\d{4}$ | \d{10,13}$
    | (1[89]|20)\d\d([-/\ ]?[QW]?\d\d?){0,2}$
    | (?=.*\d)([a-z]{3,9},?\ )?(\d{1,4}(st|nd|rd|th)?[-/.\ ]*)?
      (jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}([-/.,\ ]+\d|$)""",
    re.IGNORECASE | re.VERBOSE,
)


@dataclass
class Roles:
    """Positions of columns, from 0. A table has either `texts` or `features`."""

    texts: list[int] = field(default_factory=list)
    features: list[int] = field(default_factory=list)
    label: int | None = None
    ticks: list[int] = field(default_factory=list)  # in place of `label`, a column for each label
    id: int | None = None
    context: int | None = None
    part: int | None = None


class _Column:
    """What a column's name and a sample of its cells suggest."""

    def __init__(self, position: int, name: str, cells: Sequence[str], has_header: bool) -> None:
        self.position, self.name, self.plain = position, name, names.plain(name)
        self.last_word = names.words(name)[-1]
        values = [cell[:300] for cell in cells if cell]
        self.distinct = set(values)
        self.filled, self.nearly_empty = len(values), len(values) < len(cells) / 5
        self.variety = len(self.distinct) / max(1, len(values))
        present = [value for value in self.distinct if value.lower() not in MISSING]
        numbers = [value for value in present if is_number(value)]
        self.numeric = len(numbers) > len(present) / 2
        self.whole = self.numeric and all(re.fullmatch(r"[-+]?\d+([.,]0)?", n) for n in numbers)
        self.fractional = self.numeric and not self.whole
        sizes = [to_number(v, "," if "," in v else ".") for v in values[:20] if self.numeric]
        self.mean = sum(sizes) / max(1, len(sizes))
        self.counts_up = self.whole and values in (
            [str(first + n) for n in range(len(cells))] for first in (0, 1)
        )
        words = (len(_WORD.findall(v)) + len(_UNSPACED.findall(v)) / 2 for v in self.distinct)
        self.words = 0.0 if self.numeric else sum(words) / max(1, len(self.distinct))
        self.dates = bool(present) and all(map(_DATE.match, present))
        self.prose = self.words >= 6 or (
            self.words >= 2.5 and self.variety > 0.5 and not self.dates
        )
        self.repeats = 0 < self.variety <= (0.5 if len(values) > 20 else 0.8)
        self.classes = self.repeats and not (self.prose or self.fractional)
        self.sets = (
            names.rank(name, names.BODIES) is None
            and not (self.dates or self.numeric)
            and holds_sets(cells)
        )
        if self.sets:
            self.prose, self.classes, self.words = False, True, 0.0
        self.ticks = {value.lower() for value in self.distinct} <= YES | NO
        # The row numbers that pandas and R write.
        self.index = bool(re.fullmatch(r"unnamed0|indexlevel\d", self.plain)) or (
            has_header and name == "column 1" and self.whole
        )
        self.label_rank = names.rank(name, names.LABELS)
        of_labels = (names.LABELS[0] | names.LABELS[1]).intersection(names.words(name))
        if self.label_rank is None and self.classes and self.last_word in of_labels:
            self.label_rank = len(names.LABELS)
        self.partitions = names.are_partitions(present)
        self.bookkeeping = (
            self.index
            or self.dates
            or (self.last_word in names.BOOKKEEPING and not of_labels)
            or self.partitions
        )
        self.text_rank = names.rank(name, names.BODIES)
        if self.text_rank is None and self.prose:
            self.text_rank = 1 if self.last_word in names.TEXTS else len(names.BODIES)

    def is_named_like_labels(self) -> bool:
        """Any but the surest names must have cells to match."""
        measured = self.fractional and self.variety >= 0.5
        if self.label_rank == 0:
            return not (measured and self.plain == "y")
        if self.label_rank is None or measured or (self.bookkeeping and self.label_rank > 1):
            return False
        too_few_to_repeat = 0 < self.filled <= 20 and not self.prose
        return self.classes or too_few_to_repeat or 0 < self.variety <= 0.2


def position_of(table: Table, wanted: str | int, flag: str) -> int:
    """The column that an option means: by its exact name, its plain name, or its position."""
    columns = list(enumerate(table.columns))
    exact = [n for n, name in columns if name == wanted]
    alike = [n for n, name in columns if names.plain(name) == names.plain(wanted) != ""]
    found = exact or (alike if isinstance(wanted, str) else [])
    if len(found) > 1:
        raise InputError(
            f"{table.name}: columns {listed([n + 1 for n in found])} are all called {wanted!r}. "
            f"Give {flag} the position of one."
        )
    if found := found or [n for n, _ in columns if str(n + 1) == str(wanted).strip()]:
        return found[0]
    raise InputError(
        f"{table.name} has no column {wanted!r}. Give {flag} a position from 1 to "
        f"{len(columns)}, or one of {listed(table.columns, shown=30)}."
    )


def recognise(table: Table, sample: Sequence[Sequence[str]], reading: Reading) -> Roles:
    """Give each role a column: by option, then by name, then by what the sample shows."""
    roles, options = _given(table, reading), reading.options
    columns = [
        _Column(n, table.columns[n], cells, table.has_header)
        for n, cells in enumerate(zip(*sample, strict=True))
    ]

    if any(column.prose and column.variety > 0.5 for column in columns):
        for column in columns:  # beside texts that differ, a few long phrases name classes
            if column.prose and column.words < 16 and 1 < len(column.distinct) <= column.filled / 8:
                column.prose, column.classes = False, True
                column.text_rank = names.rank(column.name, names.BODIES)
    has_labels = options.labels is None and not options.no_labels

    def free(*reserved: _Column) -> list[_Column]:
        taken: set[int | None] = {*roles.texts, *roles.features, *roles.ticks}
        taken |= {roles.label, roles.id, roles.context, roles.part}
        return [c for c in columns if c.position not in taken and c not in reserved]

    may_be_text = options.content in (None, "text")
    if roles.label is None and has_labels:
        roles.label = table.columns.index("label") if is_label_file(table.columns) else table.label
    if may_be_text and not roles.texts and is_label_file(table.columns) and "text" in table.columns:
        roles.texts = [table.columns.index("text")]
    if reading.form and roles.label is None and has_labels and len(columns) > 1:
        wanted = names.plain(reading.form.label_column or "")
        roles.label = next((c.position for c in free() if c.plain == wanted != ""), None)
    if reading.form and roles.label is None and has_labels:
        roles.ticks = [c.position for c in free() if c.name in reading.form.label_columns]
    trained = reading.form.columns if reading.form else ()
    if may_be_text and not roles.texts and reading.form and table.columns == reading.form.table:
        roles.texts = [table.columns.index(name) for name in trained]
    if may_be_text and not roles.texts and table.has_header:
        roles.texts = _as_in_training(free(), trained, reading)
    trained_on = [column.position for column in free() if column.name in trained]
    if not may_be_text and table.has_header and len(trained_on) == len(trained):
        roles.features = trained_on
    if roles.id is None:
        roles.id = _id_by_name(free())
    named = [column for column in free() if column.is_named_like_labels()]
    named = [column for column in named if column.filled] or named
    if may_be_text and not roles.texts:
        roles.texts = _texts(free(*named), reading)
    if roles.id is None and columns[0] in free(*named):
        roles.id = 0 if _holds_ids(columns[0], roles, table.has_header, len(free(*named))) else None
    if roles.label is None and has_labels and roles.texts and table.has_header:
        roles.ticks = roles.ticks or _ticks(free(), named, reading)
    if roles.label is None and has_labels and not roles.ticks:
        roles.label = _label(table, named, _labels_by_content(free(), roles), reading)
    partitions = sorted(
        (c for c in free() if c.partitions), key=lambda c: c.last_word not in names.BOOKKEEPING
    )
    if partitions:
        roles.part = partitions[0].position
    if not (roles.texts or roles.features):
        rivals = [c for c in free() if c in named and (c.classes or not c.numeric)]
        if rivals and reading.need_labels:
            reading.warn(
                f"Left out, since they look like labels too: {_named(rivals)}. "
                "Rename any that is a feature."
            )
        roles.features = _features(table, [c for c in free(*rivals) if not c.index], reading)
    return roles


def _given(table: Table, reading: Reading) -> Roles:
    texts = [position_of(table, name, "--text-column") for name in reading.options.text_column]
    roles = Roles(texts=list(dict.fromkeys(texts)))
    for role in ("label", "id", "context"):
        if (wanted := getattr(reading.options, f"{role}_column")) is not None:
            setattr(roles, role, position_of(table, wanted, f"--{role}-column"))
    if roles.label is not None and roles.label in (*roles.texts, roles.context):
        raise InputError(
            f"{table.name}: {table.columns[roles.label]!r} is given as the labels and also as "
            "text or context, which would give the answer away. Check --label-column."
        )
    return roles


def _as_in_training(columns: list[_Column], trained: Sequence[str], reading: Reading) -> list[int]:
    positions = {column.plain: column.position for column in reversed(columns)}
    wanted = [name for name in trained if not re.fullmatch(r"column \d+", name)]
    missing = [name for name in wanted if names.plain(name) not in positions]
    if missing and len(missing) < len(wanted):
        reading.warn(
            f"Training also used {listed(missing)}, which this table lacks. "
            "If it has another name here, give every --text-column."
        )
    return [positions[names.plain(name)] for name in wanted if name not in missing]


def _id_by_name(columns: list[_Column]) -> int | None:
    found = [column for column in columns if column.plain in names.IDS[0] and column.filled]
    found += [column for column in columns if column.plain in names.IDS[1] and column.variety == 1]
    return found[0].position if found else None


def _holds_ids(first: _Column, roles: Roles, has_header: bool, columns_left: int) -> bool:
    """Whether the first column is one of row numbers, or of codes that all differ."""
    if first.index:
        return True
    if first.variety < 1 or first.prose or first.fractional or (first.dates and not first.whole):
        return False
    if first.last_word in names.IDS[0] or (first.counts_up and first.filled > 2):
        return True
    if roles.texts:
        return first.name == "column 1" and (has_header or columns_left > 1 or first.filled > 20)
    return not first.numeric and first.filled > 3


def _ticks(columns: list[_Column], named: list[_Column], reading: Reading) -> list[int]:
    """A block of columns of 0 and 1, unless another column is likelier to hold the labels."""
    block = [c for c in columns if c.ticks and c.filled and not c.bookkeeping]
    rivals = [c for c in columns if c.classes and not (c.ticks or c.numeric or c.bookkeeping)]
    surely_named = [c for c in named if not c.ticks or c.label_rank == 0]
    if surely_named or len(block) < 2 + 2 * len(rivals):
        return []
    if rivals:
        reading.warn(
            f"The labels were taken from the columns of 0 and 1, not {_named(rivals)}. "
            "Choose with --label-column."
        )
    return [column.position for column in block]


def _labels_by_content(columns: list[_Column], roles: Roles) -> list[_Column]:
    """Columns of short values that repeat. Partitions, dates and ids are still among them."""
    columns = [column for column in columns if column.filled]
    if not roles.texts:  # features repeat too, so a label must be unlike them, and at an edge
        numbers = [column for column in columns if column.numeric]
        edges = [] if all(c.whole for c in numbers) else [numbers[0], numbers[-1]]
        edges = [column for column in edges if len(column.distinct) > 1]
        return [c for c in columns if c.classes and (not c.numeric or c in edges)]
    found = [c for c in columns if c.classes or (c.fractional and combinations(c.distinct))]
    if not found and len(columns) == 1 and columns[0].filled <= 20:  # too few rows to repeat
        codes = columns[0].filled > 2 and all(re.search(r"\d", v) for v in columns[0].distinct)
        return [c for c in columns if not (c.prose or c.fractional or (codes and c.variety == 1))]
    return found


def _label(
    table: Table, named: list[_Column], repeating: list[_Column], reading: Reading
) -> int | None:
    """The best named column, or else the likeliest. One likely by content rivals a weak name."""
    likely = [column for column in repeating if not column.bookkeeping]
    likely = [column for column in likely if len(column.distinct) > 1] or likely
    likely = [column for column in likely if not column.nearly_empty] or likely
    likely = [column for column in likely if not column.numeric] or likely
    likely = [column for column in likely if not column.sets] or likely
    passed_over = [c for c in repeating if c.bookkeeping and not (c.index or c.partitions)]
    if passed_over and not (named or reading.form):
        reading.warn(
            f"The labels were not taken from {_named(passed_over)}, which may be a date or an "
            "id. If they are there, give --label-column."
        )
    ranks = {column: column.label_rank or 0 for column in named or likely}
    best = [column for column, rank in ranks.items() if rank == min(ranks.values())]
    if len(best) > 1:
        doubt = f"labels could be in {_named(best)}. Choose with --label-column."
        if reading.need_labels:
            raise InputError(f"{table.name}: the {doubt}")
        reading.warn(f"The {doubt}")
    if len(best) != 1:
        return None
    [chosen] = best
    reading.origin.labels_guessed = chosen.label_rank not in (0, 1)
    rivals = [column for column, rank in ranks.items() if ranks[chosen] > 0 or rank <= 1]
    rivals += [column for column in likely if ranks[chosen] > 1 and column not in rivals]
    rivals.remove(chosen)
    many_codes = not named and len(chosen.distinct) > max(10, chosen.filled / 5)
    if chosen.bookkeeping or many_codes:
        reading.warn(
            f"The labels were taken from {_named(best)}, although it may be a partition, a date "
            "or an id. Choose with --label-column."
        )
    elif rivals:
        reading.warn(
            f"The labels were taken from {_named(best)}, not {_named(rivals)}. "
            "Choose with --label-column."
        )
    return chosen.position


def _texts(columns: list[_Column], reading: Reading) -> list[int]:
    """A title, if there is one, and the best bodies. Nothing, if the table is one of numbers."""
    of_numbers = sum(c.numeric for c in columns) > 1 and reading.options.content != "text"
    worded = [c for c in columns if c.prose or not (c.numeric or (of_numbers and c.text_rank != 0))]
    titles = [c for c in worded if c.last_word in names.TITLES and c.filled and not c.classes][:1]
    others = [column for column in worded if column not in titles]
    bodies = [column for column in others if column.text_rank is not None]
    bodies = [column for column in bodies if column.filled] or bodies
    if any(column.prose for column in bodies):
        bodies = [column for column in bodies if column.prose or column.text_rank == 0]
    best = min((column.text_rank or 0 for column in bodies), default=0)
    bodies = [column for column in bodies if column.text_rank == best]
    bodies = [column for column in bodies if not column.nearly_empty] or bodies
    if not bodies and not titles and others:  # texts of a word or two
        wordiest = max(others, key=lambda column: (column.words, column.variety))
        bodies = [wordiest] if wordiest.words else []
    chosen = titles + bodies
    if len(bodies) > 1:
        reading.warn(f"The text was joined from {_named(chosen)}. Choose with --text-column.")
    if rivals := [column for column in others if column.prose and column not in chosen]:
        reading.warn(
            f"The text was taken from {_named(chosen)}, not {_named(rivals)}. "
            "Choose with --text-column, which may be repeated."
        )
    if chosen and sum(column.fractional for column in columns) > 4:
        reading.warn(
            "The text was read, not the columns of numbers. For those: --content features."
        )
    return [column.position for column in chosen]


def _features(table: Table, columns: list[_Column], reading: Reading) -> list[int]:
    features = [column for column in columns if column.numeric]
    shares = [column for column in features if not (column.whole and column.mean > 1)]
    if 1 < len(shares) < len(features) and abs(sum(c.mean for c in shares) - 1) < 0.01:
        others = [column for column in features if column not in shares]
        reading.warn(f"Whole numbers beside the proportions were left out: {_named(others)}.")
        features = shares
    if len(features) < 2:
        raise InputError(
            f"{table.name} has neither a column of text nor several of numbers; its columns are "
            f"{listed(table.columns, shown=30)}. Give --text-column, or check --delimiter."
        )
    if rest := [column for column in columns if column.filled and not column.numeric]:
        reading.warn(f"Columns that do not hold numbers were left out: {_named(rest)}.")
    return [column.position for column in features]


def _named(columns: list[_Column]) -> str:
    return listed([column.name for column in columns])
