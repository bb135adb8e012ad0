"""Reading the sheet, which is the file of rows to label that `tmk suggest` keeps.

A sheet says which document each label belongs to, and what each random row was drawn from. Both
must be found again in data that has since been sorted or has grown.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from decimal import Decimal
from difflib import SequenceMatcher
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from topic_kernels.corpus import Corpus
from topic_kernels.errors import InputError, excerpt, listed
from topic_kernels.labels import UNLABELLED
from topic_kernels.readers.reading import Reading
from topic_kernels.readers.sources import Source, parsing
from topic_kernels.readers.table import Row, Table
from topic_kernels.utils.arrays import Array
from topic_kernels.utils.digests import digests

RANDOM, VARIED, UNCERTAIN = "random", "varied", "uncertain"
GIVEN = "given"  # for a row whose `chosen` is blank: it had its label already, or was added by hand
DRAWN_FROM = "drawn_from"
_NUMBER = r"[0-9]{1,99}(?:[.,][0-9]+)?(?:[eE]\+?[0-9]{1,2})?"  # as a spreadsheet may write one
_SWALLOWED_ROW = re.compile(rf"(?m)([,;|\t])(?:{RANDOM}|{VARIED}|{UNCERTAIN})\1\d+(?:\1|\r?$)")


def is_label_file(columns: Sequence[str]) -> bool:
    return {"id", "label", "chosen"} <= set(columns)


def usual_columns(columns: Sequence[str]) -> list[str]:
    """A sheet's header in its usual case, if someone changed that. Any other stays as it is."""
    lowered = [name.lower() for name in columns]
    if not (is_label_file(lowered) and "round" in lowered):
        return list(columns)
    changed = {"id", "text", "label", "chosen", "round", DRAWN_FROM} - set(columns)
    return [
        low if low in changed and lowered.index(low) == place else columns[place]
        for place, low in enumerate(lowered)
    ]


def choices(table: Table, rows: Sequence[Row]) -> list[str]:
    """How each row was chosen. Rows that a slip of the hand has damaged are refused."""
    place = table.columns.index("chosen")
    for number, cells in rows:
        if table.unit == "line":
            _refuse_stray_quote(table, number, cells)
        if cells[place].lower() not in (RANDOM, VARIED, UNCERTAIN, ""):
            raise InputError(
                f"{table.name}, {table.unit} {number}: chosen is {excerpt(cells[place])}. It must "
                f"be {RANDOM}, {VARIED}, {UNCERTAIN} or blank. Labels go in the column `label`."
            )
    return [cells[place].lower() or GIVEN for _, cells in rows]


def _refuse_stray_quote(table: Table, line: int, cells: list[str]) -> None:
    """Such a quote takes in all rows down to the next one. If there is none, it stays as text."""
    for column, cell in zip(table.columns, cells, strict=True):
        swallows = column != "text" and "\n" in cell and _SWALLOWED_ROW.search(cell)
        if swallows or (column == "label" and cell[:1] == '"' and _lacks_meant_quotes(table.name)):
            raise unclosed_quote(table.name, line)
        line += cell.count("\n")


def _lacks_meant_quotes(name: str) -> bool:
    """In valid CSV, a cell whose text starts with a quote starts with three."""
    return Path(name).is_file() and '"""' not in Source.at(name).decoded(None).text()


def unclosed_quote(name: str, line: int) -> InputError:
    return InputError(
        f'{name}, line {line}: a quote (") opens a cell and does not close it, so later rows would '
        "be read as part of that cell. Delete the quote in a text editor."
    )


def labels_and_choices(
    table: Table, corpus: Corpus, reading: Reading
) -> tuple[list[str], dict[str, Array]]:
    """The label of each row of the corpus, and the tasks that hold the record of the rounds."""
    rows = list(table.rows)
    wanted = str(reading.options.label_column or "label")
    if wanted not in table.columns:
        raise InputError(f"{table.name} has no column {wanted!r}. Leave out --label-column.")
    kinds = choices(table, rows)
    entries = [dict(zip(table.columns[::-1], cells[::-1], strict=True)) for _, cells in rows]
    finder = RowFinder(corpus, entries)
    labels, chosen, rounds, pools = (np.full(len(corpus), "", object) for _ in range(4))
    for (number, _), row, kind, place in zip(rows, entries, kinds, finder.places, strict=True):
        where = f"{table.name}, {table.unit} {number}"
        if place is None:
            if row[wanted]:
                raise finder.refusal(where, row)
            reading.warn(f"Rows of {table.name} without a label match no document: {{}}.", number)
            continue
        if labels[place] and row[wanted] not in (labels[place], UNLABELLED):
            raise InputError(
                f"{where}: {row['id']!r} has another label in an earlier row. Keep one, or write "
                "both in one cell, as a|b."
            )
        labels[place], rounds[place] = labels[place] or row[wanted], row.get("round", "")
        if chosen[place] != RANDOM:
            chosen[place], pools[place] = kind, row.get(DRAWN_FROM, "") if kind == RANDOM else ""
    if finder.moved:
        reading.warn(
            f"{len(finder.moved):,} rows of {table.name} have moved in the data, or have other "
            "ids. They were found by their texts."
        )
    if finder.edited:
        reading.warn(
            f"{table.name} has slightly other texts than the data for the ids "
            f"{listed(finder.edited)}. Check that their labels still fit."
        )
    tasks = {"chosen": chosen, "round": rounds, DRAWN_FROM: pools}
    tasks |= _pools(corpus, tasks, Path(table.name), reading)
    return labels.tolist(), {name: task.astype(str) for name, task in tasks.items()}


# Finding each row's document.

Entry = Mapping[str, str]  # a row of the sheet, by the names of its columns
_COMPARED = 10_000  # characters, since a spreadsheet cuts a long text
_FEWEST_LETTERS = 12  # that tell a text by its plain letters alone
_EXCEL_DIGITS = 15


class RowFinder:
    """Matches a sheet's rows with a corpus's documents, by their ids and texts.

    A document with the very text of a row is that row's, whatever its id. A text that no document
    has was garbled or edited. It is then matched by its id, but only if no other row has moved.

    Attributes:
        places: the place in the corpus of each row's document, or None where that is not certain.
        moved, edited: the ids of the rows that were found elsewhere, and with an edited text.
    """

    def __init__(self, corpus: Corpus, rows: Sequence[Entry]) -> None:
        self.corpus, self.rows, self.texts = corpus, rows, corpus.texts or []
        self.by_id = {name: place for place, name in enumerate(corpus.ids)}
        self.moved: list[str] = []
        self.edited: list[str] = []
        self.places = list(map(self._in_place, rows))
        self._settle(self._by_text)
        if not self.moved:
            self._settle(self._by_changed_text)

    def refusal(self, where: str, row: Entry) -> InputError:
        if copies := self._copies(row):
            return InputError(
                f"{where}: the row has moved in the data, and could be any of the documents "
                f"{listed([self.corpus.ids[place] for place in copies])}, which have its text. "
                "Type the right one's id into that row, or put the data back in its old order."
            )
        lost = listed(
            [one["id"] for one, at in zip(self.rows, self.places, strict=True) if at is None]
        )
        if self.texts and row.get("text") and self._with_id(row):
            return InputError(
                f"{where}: the sheet has other texts than the data for the ids {lost}. Give the "
                "data that it was made from. If a document was removed, delete its row. If it was "
                "rewritten, and its id and label are still right, clear the row's text."
            )
        return InputError(
            f"{where}: the sheet has ids that match no document, or more than one: {lost}. Give "
            "the data that it was made from. If a document was removed, delete its row."
        )

    def _settle(self, find: Callable[[Entry, set[int | None]], int | None]) -> None:
        taken = set(self.places)
        for number, row in enumerate(self.rows):
            if self.places[number] is None:
                self.places[number] = find(row, taken)
                taken.add(self.places[number])

    def _in_place(self, row: Entry) -> int | None:
        place = self.by_id.get(row["id"])
        if not (self.texts and row.get("text")):
            found = self._with_id(row) if place is None else [place]
            return found[0] if len(found) == 1 else None
        return place if place is not None and _key(self.texts[place]) == _key(row["text"]) else None

    def _by_text(self, row: Entry, taken: set[int | None]) -> int | None:
        if not (copies := self._copies(row)):
            return None
        if not (staying := sorted(set(copies) & set(self._with_id(row)))):
            self.moved.append(row["id"])
        copies = self._best_copies(row, staying or copies)
        return next(
            (place for place in copies if place not in taken), copies[0] if copies else None
        )

    def _best_copies(self, row: Entry, copies: list[int]) -> list[int]:
        """The copies of a text that the row may stand for, or none if the choice would matter."""
        if len(copies) == 1:
            return copies
        if (cells := self.corpus.cells) is not None:
            shared = [name for name in cells if name in row and name not in ("id", "text", "label")]
            others = cells.loc[copies, shared]
            agreeing = (others == [row[name] for name in shared]).sum(axis=1)
            best = others[agreeing == agreeing.max()]
            if len(best) == 1 or (best.nunique() > 1).any():
                return best.index.tolist() if len(best) == 1 else []
            copies = best.index.tolist()
        return copies if len(self._labels_by_text[_key(row["text"])]) < 2 else []

    def _by_changed_text(self, row: Entry, taken: set[int | None]) -> int | None:
        if not (self.texts and row.get("text")) or self._copies(row):
            return None
        shown, places = row["text"], [one for one in self._with_id(row) if one not in taken]
        if garbled := [place for place in places if _is_garbled(shown, self.texts[place])]:
            return garbled[0] if len(garbled) == 1 else None
        # If many texts differ, this is other data, however like the old it may be.
        if len(places) == 1 and len(self.edited) < len(self.rows) / 5:
            texts = shown[:1000], self.texts[places[0]][:1000]
            if SequenceMatcher(None, *texts, autojunk=False).ratio() >= 0.8:
                self.edited.append(row["id"])
                return places[0]
        return None

    def _copies(self, row: Entry) -> list[int]:
        return self._places_by_text.get(_key(row["text"]), []) if row.get("text") else []

    def _with_id(self, row: Entry) -> list[int]:
        """The documents whose id a spreadsheet may have made the row's: 007 as 7, or rounded."""
        typed = [self.by_id[row["id"]]] if row["id"] in self.by_id else []
        if not re.fullmatch(_NUMBER, row["id"]):
            return typed
        number = Decimal(row["id"].replace(",", "."))
        lost_digits = max(int(number.as_tuple().exponent), number.adjusted() + 1 - _EXCEL_DIGITS)
        slack = 1.5 * 10.0**lost_digits if lost_digits > 0 else 0
        near = np.flatnonzero(np.abs(self._numbers - float(number)) <= slack)
        return sorted({*typed, *near.tolist()})

    @cached_property
    def _numbers(self) -> Array:
        return _as_numbers(self.corpus.typed_ids())

    @cached_property
    def _places_by_text(self) -> dict[str, list[int]]:
        places = defaultdict(list)
        for place, text in enumerate(self.texts):
            places[_key(text)].append(place)
        return places

    @cached_property
    def _labels_by_text(self) -> dict[str, set[str]]:
        labels: dict[str, set[str]] = defaultdict(set)
        for row in self.rows:
            labels[_key(row.get("text", ""))] |= {row["label"].casefold()} - {UNLABELLED}
        return labels


def _key(text: str) -> str:
    """A text without what saving may change: its spacing, case and guard against formulas."""
    visible = re.sub(r"[\s\0-\x1f\ufeff]+", "", text[: 3 * _COMPARED]).lstrip("'")
    return unicodedata.normalize("NFC", visible).casefold()[:_COMPARED]


def _is_garbled(shown: str, text: str) -> bool:
    """Whether `shown` is the text, cut short or opened or saved in the wrong encoding."""
    plain = [re.sub("[^A-Za-z0-9]", "", one[:1000]) for one in (shown, text)]
    shorter, longer = sorted(plain, key=len)
    mostly_plain = 2 * len(plain[1]) > len(_key(text[:1000]))
    if mostly_plain and len(shorter) >= _FEWEST_LETTERS and longer.startswith(shorter):
        return True
    # In other scripts, each character has become a question mark, or each byte a character.
    forms = [text.encode(errors="replace").decode("latin-1")]
    if shown.count("?") > text.count("?"):
        forms.append(text)
    shapes = [one.encode("ascii", "replace").rstrip(b"? ").split() for one in (shown, *forms)]
    return shapes[0] in shapes[1:] and (bool(shapes[0]) or shown.isascii())


# The record of the rounds. A pool is the set of documents that some random rows were drawn from.
#
# Each random row names its pool in the sheet, by its size and a checksum. That is enough to find a
# pool whose documents still lie together, as they do after rows were appended. For any other, a
# file beside the sheet lists the documents' keys.

RECORD_ENDING = ".rounds.npz"
_POOL = re.compile(r"(\d+) rows in round (\d+) \(([0-9a-f]{12})\)")
_CHECKSUM_MASK = 2**48 - 1
_BEYOND_CHANCE = 0.002


class Draw(NamedTuple):
    """Some `rows` that a round drew at random from a `pool`. Both are masks of the corpus."""

    round: int
    pool: Array
    rows: Array


def population(corpus: Corpus) -> Array:
    """A mask of the rows that may be drawn: not the empty ones, nor a given test set."""
    return ~(corpus.empty() | corpus.given_test())


def document_keys(corpus: Corpus) -> Array:
    """A number for each document that depends on neither its id nor its place."""
    hashes = pd.Series(corpus.hashes())
    copy_numbers = hashes.groupby(hashes).cumcount()
    return digests(f"{one} {copy}" for one, copy in zip(hashes, copy_numbers, strict=True))


def pool_name(keys: Array, number: int) -> str:
    """What the sheet calls the pool of the documents with these keys."""
    return f"{len(keys)} rows in round {number} ({int(keys.sum()) & _CHECKSUM_MASK:012x})"


def round_numbers(corpus: Corpus) -> Array:
    """The round in which each row was added to the sheet, or NaN."""
    return _as_numbers(corpus.tasks.get("round", np.full(len(corpus), "")))


def _as_numbers(cells: Array | list[str]) -> Array:
    typed = pd.Series(cells, dtype=object).str.normalize("NFKC").str.replace(",", ".")
    return typed.where(typed.str.fullmatch(_NUMBER)).to_numpy(float)


def draws_of(corpus: Corpus) -> list[Draw]:
    """The draws whose pools were found, from the first round to the last."""
    if DRAWN_FROM not in corpus.tasks:  # the data is itself a sheet, or there is none
        drawn = corpus.chosen() == RANDOM
        return [Draw(0, population(corpus), drawn)] if drawn.any() else []
    draws = [
        Draw(int(named[2]), corpus.tasks[name] != "", corpus.tasks[DRAWN_FROM] == name)
        for name in corpus.tasks
        if (named := _POOL.fullmatch(name))
    ]
    return sorted(draws, key=lambda draw: draw.round)


def recorded_pools(path: Path) -> dict[str, Array]:
    """The keys of each pool's documents, by the pool's name."""
    if not path.exists():
        return {}
    with parsing(str(path)), np.load(path) as pools:
        return dict(pools)


def _pools(
    corpus: Corpus, tasks: dict[str, Array], sheet: Path, reading: Reading
) -> dict[str, Array]:
    """A task for each pool, which marks its documents. Random rows that name none are given one."""
    counted, keys, names = population(corpus), document_keys(corpus), tasks[DRAWN_FROM]
    unnamed, pools = (tasks["chosen"] == RANDOM) & (names == "") & counted, {}
    rounds = np.nan_to_num(_as_numbers(tasks["round"]))
    for number in np.unique(rounds[unnamed]):
        of_round = (rounds == number) & (tasks["chosen"] != "")
        pool = _likely_pool(counted, of_round, int(np.sum(unnamed & of_round)))
        name = pool_name(keys[pool], int(number))
        names[unnamed & of_round], pools[name] = name, pool
    recorded: dict[str, Array] = {}
    for file in sorted(sheet.resolve().parent.glob(f"*{RECORD_ENDING}")):  # it may be renamed
        recorded |= recorded_pools(file)
    for name in sorted(set(names) - {"", *pools}):
        if name in recorded:
            pools[name] = counted & np.isin(keys, recorded[name])
        elif (found := _run_named(name, keys, counted)) is not None:
            pools[name] = found
        else:
            reading.warn(
                f"The documents that some random rows of {sheet} were drawn from cannot be found "
                "({}), so those rows do not count as random. Put the file that ends in "
                f"{RECORD_ENDING} back beside the sheet.",
                name,
            )
    return {name: np.where(pool | (names == name), "in", "") for name, pool in pools.items()}


def _run_named(name: str, keys: Array, counted: Array) -> Array | None:
    """A mask of the documents in a row that have this pool's size and checksum."""
    if not (named := _POOL.fullmatch(name)) or not (size := int(named[1])):
        return None
    places = np.flatnonzero(counted)
    sums = np.cumulative_sum(keys[places], include_initial=True)
    starts = np.flatnonzero((sums[size:] - sums[:-size]) & _CHECKSUM_MASK == int(named[3], 16))
    return np.isin(np.arange(len(keys)), places[starts[0] :][:size]) if len(starts) else None


def _likely_pool(counted: Array, rows: Array, n_random: int) -> Array:
    """The pool of a round with no record: all documents, but for an end that it cannot have seen.

    n random rows all miss the last tenth of their pool with a chance of 0.9 ** n. Where that chance
    is too small, the end was added later.
    """
    places = np.cumsum(counted) - 1
    first, last, total = places[rows].min(), places[rows].max(), counted.sum()
    if ((last + 1) / total) ** n_random < _BEYOND_CHANCE:
        counted = counted & (places <= last)
    if (1 - first / total) ** n_random < _BEYOND_CHANCE:
        counted = counted & (places >= first)
    return counted
