"""Which columns of a table hold the texts or features, the labels and the ids."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from topic_kernels.errors import InputError
from topic_kernels.readers import names
from topic_kernels.readers.notes import Notes, listed
from topic_kernels.readers.numbers import is_number, to_number
from topic_kernels.readers.options import ReadOptions
from topic_kernels.readers.table import Table

_MISSING = frozenset(["na", "n/a", "#n/a", "nan", "null", "none", "-", "?", "inf", "-inf"])
_PANDAS_INDEX = "__index_level_"
_WORD = re.compile(r"(?<!\S)\W*[^\W\d_]{2}")
_UNSPACED = re.compile("[\u0e00-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff]")
_DATE = re.compile(r"\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}\b")


@dataclass
class Roles:
    """Positions of columns, from 0. A table has either `texts` or `features`."""

    texts: list[int] = field(default_factory=list)
    features: list[int] = field(default_factory=list)
    label: int | None = None
    id: int | None = None
    context: int | None = None

    def taken(self) -> set[int | None]:
        return {*self.texts, *self.features, self.label, self.id, self.context}


class _Column:
    """What a sample of a column's cells looks like."""

    def __init__(self, position: int, name: str, cells: Sequence[str]) -> None:
        self.position, self.name = position, name
        values = [cell[:300] for cell in cells if cell]
        distinct = set(values)
        self.filled = len(values)
        self.variety = len(distinct) / max(1, len(values))
        present = [value for value in distinct if value.lower() not in _MISSING]
        numbers = [value for value in present if is_number(value)]
        self.numeric = len(numbers) > len(present) / 2
        self.whole = self.numeric and all(re.fullmatch(r"[-+]?\d+([.,]0)?", n) for n in numbers)
        sizes = [to_number(v, "," if "," in v else ".") for v in values[:20] if self.numeric]
        self.mean = sum(sizes) / max(1, len(sizes))
        self.counts_up = self.whole and any(
            values == [str(first + n) for n in range(len(cells))] for first in (0, 1)
        )
        self.dates = bool(values) and all(map(_DATE.match, values))
        words = (len(_WORD.findall(v)) + len(_UNSPACED.findall(v)) / 2 for v in distinct)
        self.words = 0.0 if self.numeric else sum(words) / max(1, len(distinct))
        self.prose = self.words >= 6 or (self.words >= 2.5 and self.variety > 0.5)
        self.classes = (
            len(distinct) < len(values)
            and self.variety <= (0.5 if len(values) > 20 else 0.8)
            and not (self.prose or self.dates or (self.numeric and not self.whole))
        )
        self.constant = len(distinct) == 1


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


def recognise(
    table: Table,
    sample: Sequence[Sequence[str]],
    options: ReadOptions,
    notes: Notes,
    *,
    need_labels: bool,
    preferred: Sequence[str] = (),
) -> Roles:
    """Give each role a column: by option, then by name, then by what the sample shows."""
    roles = _given(table, options)
    cells = list(zip(*sample, strict=True))
    columns = [_Column(n, name, cells[n]) for n, name in enumerate(table.columns)]

    def free() -> list[_Column]:
        taken = roles.taken()
        return [column for column in columns if column.position not in taken]

    may_be_text = options.content in (None, "text")
    if may_be_text and not roles.texts and table.has_header:
        roles.texts = _as_in_training(free(), preferred, notes)
    trained_on = [column for column in free() if column.name in preferred]
    if not may_be_text and table.has_header and len(trained_on) == len(preferred):
        roles.features = [column.position for column in trained_on]
    if roles.id is None:
        # A repetitive "id" may be the class's, unless the labels are elsewhere or not wanted.
        settled = preferred or options.labels or roles.label is not None or _labels_by_name(free())
        roles.id = _id_by_name(free(), may_repeat=bool(settled))
    named_labels = _labels_by_name(free())
    if may_be_text and not roles.texts:
        candidates = [column for column in free() if column not in named_labels]
        roles.texts = _texts(table.name, candidates, options.content == "text", notes)
    if roles.id is None:
        roles.id = _id_by_content([c for c in free() if c not in named_labels], table, roles)
    if roles.label is None and options.labels is None:
        named, likely = [c for c in named_labels if c in free()], _labels_by_content(free(), roles)
        roles.label = _one_label(table, named or likely, likely, need_labels, notes)
    if not (roles.texts or roles.features):
        rivals = [c for c in free() if c in named_labels and (c.classes or not c.numeric)]
        if rivals and need_labels:
            notes.warn(
                f"Left out, since they look like labels too: {listed([c.name for c in rivals])}. "
                "Rename any that is a feature."
            )
        roles.features = _features(table, [c for c in free() if c not in rivals], notes)
    return roles


def _given(table: Table, options: ReadOptions) -> Roles:
    texts = [position_of(table, name, "--text-column") for name in options.text_column]
    roles = Roles(texts=list(dict.fromkeys(texts)))
    for role in ("label", "id", "context"):
        if (wanted := getattr(options, f"{role}_column")) is not None:
            setattr(roles, role, position_of(table, wanted, f"--{role}-column"))
    if roles.label is not None and roles.label in (*roles.texts, roles.context):
        raise InputError(
            f"{table.name}: {table.columns[roles.label]!r} is given as the labels and also as "
            "text or context, which would give the answer away. Check --label-column."
        )
    return roles


def _as_in_training(columns: list[_Column], preferred: Sequence[str], notes: Notes) -> list[int]:
    positions = {names.plain(column.name): column.position for column in reversed(columns)}
    wanted = [name for name in preferred if not re.fullmatch(r"column \d+", name)]
    missing = [name for name in wanted if names.plain(name) not in positions]
    if missing and len(missing) < len(wanted):
        notes.warn(
            f"Training also used {listed(missing)}, which this table lacks. "
            "If it has another name here, give every --text-column."
        )
    return [positions[names.plain(name)] for name in wanted if name not in missing]


def _id_by_name(columns: list[_Column], may_repeat: bool) -> int | None:
    for group, least_variety in zip(names.IDS, (0 if may_repeat else 0.5, 1), strict=True):
        for column in filter(lambda column: column.filled, columns):
            if names.plain(column.name) in group and column.variety >= least_variety:
                return column.position
    return None


def _id_by_content(columns: list[_Column], table: Table, roles: Roles) -> int | None:
    """A first column of codes, all different."""
    if not columns or columns[0].position != 0:
        return None
    first = columns[0]
    if first.variety < 1 or first.prose or first.dates or (first.numeric and not first.whole):
        return None
    if names.last_word(first.name) in names.IDS[0] or (first.counts_up and first.filled > 2):
        return 0
    unnamed = first.name == "column 1"
    if roles.texts:
        return 0 if unnamed and (table.has_header or len(columns) > 1) else None
    if first.numeric:
        return 0 if unnamed and table.has_header else None
    return 0 if first.filled > 3 else None


def _label_rank(column: _Column) -> int | None:
    if (rank := names.rank(column.name, names.LABELS)) is not None:
        return rank
    compound = names.last_word(column.name) in names.LABELS[0] | names.LABELS[1]
    return len(names.LABELS) if compound and column.classes else None


def _labels_by_name(columns: list[_Column]) -> list[_Column]:
    """Columns named like labels. Any but the surest names must have cells to match."""
    found = []
    for column in columns:
        rank = _label_rank(column)
        measured = column.numeric and not column.whole and column.variety >= 0.5
        if rank == 0:
            if not (measured and names.plain(column.name) == "y"):
                found.append(column)
        elif rank is not None and not measured:
            too_few_to_repeat = 0 < column.filled <= 20 and not column.prose
            if column.classes or too_few_to_repeat or 0 < column.variety <= 0.2:
                found.append(column)
    return [column for column in found if column.filled] or found


def _labels_by_content(columns: list[_Column], roles: Roles) -> list[_Column]:
    columns = [column for column in columns if column.filled]
    found = [column for column in columns if column.classes]
    if not roles.texts:  # features repeat too, so a label must be unlike them, and at an edge
        numbers = [column for column in columns if column.numeric]
        edges = [] if all(c.whole for c in numbers) else [numbers[0], numbers[-1]]
        found = [c for c in found if not c.numeric or (c in edges and not c.constant)]
    if not found and roles.texts and len(columns) == 1 and columns[0].filled <= 20:
        return [c for c in columns if not (c.prose or c.dates or (c.numeric and not c.whole))]
    found = [column for column in found if not column.constant] or found
    return [column for column in found if not column.numeric] or found


def _one_label(
    table: Table, found: list[_Column], likely: list[_Column], needed: bool, notes: Notes
) -> int | None:
    """The best named of `found`. Those `likely` by their content rival only a weak name."""
    if not found:
        return None
    ranks = {column: _label_rank(column) or 0 for column in found}
    best = [column for column in found if ranks[column] == min(ranks.values())]
    if len(best) > 1:
        doubt = f"labels could be in {_named(best)}. Choose with --label-column."
        if needed:
            raise InputError(f"{table.name}: the {doubt}")
        notes.warn(f"The {doubt}")
        return None
    rank = ranks[best[0]]
    others = [column for column in found if rank > 0 or ranks[column] <= 1] + likely * (rank > 1)
    if rivals := [column for column in dict.fromkeys(others) if column not in best]:
        notes.warn(
            f"The labels were taken from {_named(best)}, not {_named(rivals)}. "
            "Choose with --label-column."
        )
    return best[0].position


def _texts(name: str, columns: list[_Column], insisted: bool, notes: Notes) -> list[int]:
    """A title, if there is one, and a body. Nothing, if the table is one of numbers."""
    has_numbers = sum(column.numeric for column in columns) > 1 and not insisted
    worded = [
        c for c in columns if c.prose or not (c.numeric or (has_numbers and _body_rank(c) != 0))
    ]
    titles = [
        column
        for column in worded
        if names.last_word(column.name) in names.TITLES and column.filled and not column.classes
    ][:1]
    others = [column for column in worded if column not in titles]
    ranks = {column: rank for column in others if (rank := _body_rank(column)) is not None}
    if any(column.filled for column in ranks):
        ranks = {column: rank for column, rank in ranks.items() if column.filled}
    if any(column.prose for column in ranks):
        ranks = {column: rank for column, rank in ranks.items() if column.prose or rank == 0}
    bodies = [column for column, rank in ranks.items() if rank == min(ranks.values())]
    if not bodies and not titles and others:  # texts of a word or two
        wordiest = max(others, key=lambda column: (column.words, column.variety))
        bodies = [wordiest] if wordiest.words else []
    if len(bodies) > 1:
        both = " ".join(f"--text-column {column.position + 1}" for column in titles + bodies)
        raise InputError(
            f"{name}: the text could be in {_named(bodies)}. Choose with --text-column, "
            f"or join them with {both}"
        )
    chosen = titles + bodies
    if rivals := [column for column in others if column.prose and column not in chosen]:
        notes.warn(
            f"The text was taken from {_named(chosen)}, not {_named(rivals)}. "
            "Choose with --text-column, which may be repeated."
        )
    if chosen and sum(column.numeric and not column.whole for column in columns) > 4:
        notes.warn("The text was read, not the columns of numbers. For those: --content features.")
    return [column.position for column in chosen]


def _body_rank(column: _Column) -> int | None:
    if (rank := names.rank(column.name, names.BODIES)) is not None:
        return rank
    if not column.prose:
        return None
    return 1 if names.last_word(column.name) in names.TEXTS else len(names.BODIES)


def _features(table: Table, columns: list[_Column], notes: Notes) -> list[int]:
    columns = [column for column in columns if not column.name.startswith(_PANDAS_INDEX)]
    features = [column for column in columns if column.numeric]
    shares = [column for column in features if not (column.whole and column.mean > 1)]
    if 1 < len(shares) < len(features) and abs(sum(c.mean for c in shares) - 1) < 0.01:
        others = [column for column in features if column not in shares]
        notes.warn(f"Whole numbers beside the proportions were left out: {_named(others)}.")
        features = shares
    if len(features) < 2:
        raise InputError(
            f"{table.name} has neither a column of text nor several of numbers; its columns are "
            f"{listed(table.columns, shown=30)}. Give --text-column, or check --delimiter."
        )
    if rest := [column for column in columns if column.filled and not column.numeric]:
        notes.warn(f"Columns that do not hold numbers were left out: {_named(rest)}.")
    return [column.position for column in features]


def _named(columns: list[_Column]) -> str:
    return listed([column.name for column in columns])
