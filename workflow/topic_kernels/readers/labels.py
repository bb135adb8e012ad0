"""Labels and ids: kept as typed, and checked for the slips that would change a result."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from difflib import get_close_matches
from itertools import chain

import numpy as np

from topic_kernels.corpus import Corpus
from topic_kernels.errors import InputError, excerpt, listed
from topic_kernels.labels import JOINER, NO_LABELS, UNLABELLED, Labels
from topic_kernels.readers import names, sources
from topic_kernels.readers.label_file import is_label_file
from topic_kernels.readers.reading import Reading
from topic_kernels.readers.table import ListCell, Table, position_of

MISSING = frozenset(["na", "n/a", "#n/a", "nan", "null", "none", "-", "?", "inf", "-inf"])
_LIKELY_MISSING = MISSING - {"none", "-", "inf", "-inf"}
_MOST_COMPARED = 200

# Cells that hold several labels.

# As Python, JSON, NumPy, PostgreSQL and Label Studio write a list.
_LIST = re.compile(r"""\{"choices": ?\[(.*)\]\}|\[(.*)\]|\{([^:]*)\}|\((['"].*['"],?)\)""")
_ITEM = re.compile(r"""'((?:[^'\\]|\\.)*)'|"((?:[^"\\]|\\.)*)"|([\d.]+(?= +\d)|[^,\s][^,]*)""")
_SPAN = re.compile(r"""\[\s*([\[(]\s*\d+,\s*\d+,|['"]\d+; \d+; |.*\bstart(_offset)?\\?['"]:)""")
# What stands between labels, the likeliest first. The "#" that ends a name, as in C#, does not.
_MARKS = (r"\|", ";", ",", r"(?<=.)#(?=[^#\s])")


def _as_text(cell: str) -> str:
    """A list as pandas would save it."""
    if not isinstance(cell, ListCell):
        return cell
    return str([" ".join(value.split()) for value in cell.values if value])


def is_span(cell: str) -> bool:
    """Whether a cell lists parts of a text, each with its start and its end."""
    return _SPAN.match(_as_text(cell)) is not None


def _lists_among(cells: Collection[str], known: Collection[str] = ()) -> dict[str, list[str]]:
    """The cells that are written as lists, with their items. "[deleted]" alone is just a name."""
    found = {}
    for cell in cells:
        if cell not in known and (match := _LIST.fullmatch(cell)):
            items = map("".join, _ITEM.findall("".join(match.groups(""))))
            found[cell] = [re.sub(r"\\(.)", r"\1", item).strip() for item in items]
    plain = (cell for cell, items in found.items() if items == [cell[1:-1]])
    names_only = [cell for cell in plain if not (cell[1:-1].isdigit() or cell[1:-1] in known)]
    return found if len(names_only) < len(found) or len(found) == len(cells) > 1 else {}


def _parts_of(
    cells: Collection[str], known: Collection[str] = (), *, surely: bool = False
) -> dict[str, list[str]]:
    """The labels in each of some cells, which are all written alike.

    A mark separates labels if they are `surely` lists, or if the parts of some cell also occur
    elsewhere. A further mark, or a space, does so only between labels that also occur apart, so
    that "Arts, fine|Sport" is two labels. A name that is `known` is never cut.
    """
    lists = _lists_among(cells, known)
    found = {cell: [cell] for cell in cells if cell not in lists}
    is_first = True
    for mark in (*_MARKS, " "):
        whole = {*known, *chain(*lists.values(), *found.values())}
        pieces = {*chain(*found.values())}.difference(known)
        cut = {name: [part.strip() for part in re.split(mark, name)] for name in pieces}
        cut = {name: parts for name, parts in cut.items() if len(parts) > 1}
        uses = Counter(chain(whole, *map(set, cut.values())))
        recur = any(all(uses[part] > 1 for part in parts) for parts in cut.values())
        if not (is_first and mark != " " and (surely or recur)):
            apart = {name: parts for name, parts in cut.items() if whole.issuperset(parts)}
            cut = apart if mark != " " or len(apart) > max(not surely, len(cut) / 2) else {}
        is_first &= not cut
        for cell, parts in found.items():
            found[cell] = [part for name in parts for part in cut.get(name, [name]) if part]
    return found | lists


def holds_sets(cells: Sequence[str]) -> bool:
    """Whether these cells are short lists of names that recur, however rarely a whole list does."""
    texts = [_as_text(cell) for cell in cells if cell]
    if max(map(len, texts), default=0) > sources.MAX_LABEL_CHARACTERS:
        return False
    found = _parts_of(set(texts))
    parts = [part for text in texts for part in found[text]]
    short = len(parts) <= 8 * len(texts) and sum(len(p.split()) for p in parts) <= 3 * len(parts)
    return short and len(set(parts)) <= len(parts) / 2 and len(parts) > len(texts)


def _are_indicators(lists: Collection[list[str]]) -> bool:
    """Whether every list has a 0 or a 1 in each of the same places."""
    only_ticks = all(re.fullmatch(r"[01](\.0?)?|True|False", item) for item in chain(*lists))
    return only_ticks and len(set(map(len, lists))) == 1 and len(next(iter(lists))) > 1


def label_array(name: str, labels: Iterable[str]) -> Labels:
    """Labels with their spaces evened out and their accents composed, which no eye can see."""
    typed = list(map(_as_text, labels))
    tidy = {label: unicodedata.normalize("NFC", " ".join(label.split())) for label in set(typed)}
    longest = max((one for one in tidy.values() if not _LIST.fullmatch(one)), key=len, default="")
    if len(longest) > sources.MAX_LABEL_CHARACTERS:
        raise InputError(
            f"{name}: the label {excerpt(longest)} is over {sources.MAX_LABEL_CHARACTERS} "
            "characters long, the limit. Check --label-column."
        )
    return Labels(np.array([tidy[label] for label in typed], dtype=str))


class Classes:
    """Turns the labels of one batch or many into classes, as the options say."""

    def __init__(self, name: str, reading: Reading) -> None:
        self.name, self.reading = name, reading
        self.known = set(reading.form.classes if reading.form else ())
        self.spellings = {self._meaning(label): label for label in sorted(self.known)}
        self.has_indicators: bool | None = None  # the first batch with labels settles it

    def settle(self, labels: Labels) -> Labels:
        reading = self.reading
        choice = reading.origin.several_labels = reading.options.several_labels
        if reading.form:
            trained = reading.form.several_labels
            if choice and reading.need_labels and (choice == "all") != (trained == "all"):
                each = "several labels" if trained == "all" else "one label"
                raise InputError(
                    f"{self.name}: the training rows had {each} each. "
                    f"Leave out --several-labels {choice}."
                )
            choice = choice or trained
        missing = {self._meaning(str(label)) for label in reading.options.missing_label}
        cells = set(labels.tolist())
        labels = labels.renamed({one: UNLABELLED for one in cells if self._meaning(one) in missing})
        found = self._labels_in(set(labels.tolist()) - {UNLABELLED}, choice)
        if choice is None and not reading.form and any(len(one) != 1 for one in found.values()):
            choice = "all"
        are_sets = choice == "all"
        labels = self._sets(labels, found) if are_sets else self._single(labels, found, choice)
        sizes = Counter(chain(*labels.sets())).most_common()
        settled = labels.renamed(
            {n: UNLABELLED if self._meaning(n) in missing else self._spelling(n) for n, _ in sizes}
        )
        if not reading.form:
            self._name_likely_slips(settled.sizes())
        return settled

    def _labels_in(self, cells: set[str], choice: str | None) -> dict[str, list[str]]:
        found = _parts_of(cells, self.known, surely=choice in ("all", "first", "skip"))
        if found and self.has_indicators is None:
            self.has_indicators = _are_indicators(found.values()) and "" not in found
        if self.has_indicators:
            self.reading.warn("Each place in the lists of 0 and 1 is a label, numbered from 0.")
            return {
                cell: [str(n) for n, tick in enumerate(ticks) if tick[0] in "1T"]
                for cell, ticks in found.items()
            }
        if choice is None:
            self._ask_about_marks(found)
        return found

    def _ask_about_marks(self, found: dict[str, list[str]]) -> None:
        remedy = "If such rows have several labels, give --several-labels all."
        hashed = [cell for cell in found if re.search(_MARKS[-1], cell) and len(found[cell]) > 1]
        if hashed and (named := [name for name in chain(*found.values()) if "#" in name]):
            raise InputError(
                f"{self.name}: '#' may be part of a name, as in {excerpt(min(named))}, or stand "
                f"between labels, as in {excerpt(min(hashed))}. {remedy} If each cell is one "
                "name, give --several-labels whole."
            )
        for cell in sorted(found.keys() - self.known):
            parts = {part.strip() for part in re.split("|".join(_MARKS), cell)}
            if found[cell] == [cell] and not found.keys().isdisjoint(parts - {cell}):
                self.reading.warn(f"These were read as names of classes: {{}}. {remedy}", cell)

    def _sets(self, labels: Labels, found: dict[str, list[str]]) -> Labels:
        if joined := [name for name in chain(*found.values()) if JOINER in name]:
            raise InputError(
                f"{self.name}: the label {excerpt(min(joined))} holds {JOINER!r}, which stands "
                "between a row's labels in every answer. Rename it."
            )
        if found and not labels.labelled.all() and not self.reading.options.labels:
            self.reading.warn(
                "Rows whose labels are blank were taken to be unlabelled, and not to have none of "
                f"the labels. Write {NO_LABELS}, or 0 in every label's column, for a row with none."
            )
        return Labels.of_sets(
            filter(None, found[cell]) if cell else None for cell in labels.tolist()
        )

    def _single(self, labels: Labels, found: dict[str, list[str]], choice: str | None) -> Labels:
        """Each row's one class. The rows with none of the labels make a class of their own."""
        several = [cell for cell, parts in found.items() if len(parts) > 1]
        if several and choice is None and self.reading.need_labels:
            raise InputError(
                f"{self.name}: rows have several labels, such as {excerpt(min(several))}, but the "
                "training rows had one each. Give --several-labels first to take each row's first "
                "label, skip to leave those rows unlabelled, or whole if these name classes."
            )
        single = {cell: parts[0] if parts else NO_LABELS for cell, parts in found.items()}
        if choice != "first":
            single |= {cell: cell if choice == "whole" else UNLABELLED for cell in several}
        return labels.renamed(single)

    def _meaning(self, label: str) -> str:
        """What the spellings of one class share. A whole number may be written as 1, +1 or 1.0."""
        if number := re.fullmatch(r"\+?(-?\d+)(?:[.,]0{1,2}|\.0*)?", label):
            return number[1]
        keeps_case = self.reading.options.label_case == "keep"
        return label if keeps_case else unicodedata.normalize("NFKC", label).casefold()

    def _spelling(self, label: str) -> str:
        """The training file's spelling, or else the one that was commonest when first met."""
        reading = self.reading
        if label in self.known:
            return label
        spelling = self.spellings.setdefault(self._meaning(label), label)
        if spelling != label and not reading.form:
            reading.warn("These were read as one class each: {}.", f"{spelling} / {label}")
        undeclared = spelling not in self.known and "" not in reading.options.missing_label
        if undeclared and label.lower() in _LIKELY_MISSING:
            doubt = (
                f"{label!r} may be a class, or may mean no label. If it means none, give "
                f"--missing-label '{label}'. If it is a class, give --missing-label ''."
            )
            if reading.need_labels:
                raise InputError(f"{self.name}: {doubt}")
            reading.warn(doubt)
        return spelling

    def _name_likely_slips(self, sizes: dict[str, int]) -> None:
        if {"-1", "0", "1", "2"} <= sizes.keys() and "-2" not in sizes:
            self.reading.warn("-1 was read as a class. If it means none, give --missing-label -1.")
        sentence = "These rare labels look like slips, and are classes until mended: {}."
        common = sorted(sizes, key=lambda label: -sizes[label])[:_MOST_COMPARED]
        for label in sorted(sizes, key=sizes.__getitem__)[:_MOST_COMPARED]:
            larger = [one for one in common if sizes[one] >= 5 * sizes[label] or f"{one}." == label]
            if sizes[label] <= 3 and not any(map(str.isdigit, label)):
                for meant in get_close_matches(label, larger, n=1, cutoff=0.8):
                    self.reading.warn(sentence, f"{label} for {meant}")


def with_ids(corpus: Corpus, ids: Sequence[str]) -> Corpus:
    """An id that repeats gets "#2", "#3" and so on, and the corpus remembers how it was typed."""
    taken, unique, typed = set(ids), list(ids), {}
    times: Counter[str] = Counter()
    for row, name in enumerate(ids if len(taken) < len(ids) else ()):
        times[name] += 1
        if times[name] > 1:
            while (numbered := f"{name}#{times[name]}") in taken:
                times[name] += 1
            taken.add(numbered)
            unique[row], typed[numbered] = numbered, name
    return replace(corpus, ids=unique, repeated_ids=typed)


# A file of labels that comes with a corpus.


def is_our_own(columns: list[str]) -> bool:
    """Whether a table starts as those do that `tmk` writes."""
    ours = columns[0] == "id" and columns[1:2] in (["label"], ["predicted"], ["topic_1"])
    return ours or is_label_file(columns)


def in_order(lines: list[str], documents: int, header: str | int | None) -> list[str]:
    """A blank line is a document without a label, unless the count shows that it is just blank."""
    lines = [s[1:-1].replace('""', '"') if s[:1] == s[1:][-1:] == '"' else s for s in lines]
    if lines[:1] == [header]:
        lines = lines[1:]
    elif lines and lines.count(lines[0]) == 1 and names.rank(lines[0], names.LABELS) is not None:
        # A lone "y" or "group" may be a label. A lone "label" is a header, even with a row missing.
        surely = names.plain(lines[0]) in ("label", "class", "category")
        if surely or documents > 10 or len(list(filter(None, lines))) != documents:
            lines = lines[1:]
    while len(lines) > documents and not lines[-1]:
        lines.pop()
    filled = list(filter(None, lines))
    return filled if len(filled) == documents else lines


def by_id(table: Table, corpus: Corpus, reading: Reading) -> list[str] | None:
    """Each id's label. None if the file turns out to be a list of labels with commas in them."""
    rows, ids = [cells for _, cells in table.rows], corpus.typed_ids()
    columns, firsts = list(enumerate(table.columns)), [row[0] for row in rows]
    keys = [n for group in names.IDS for n, name in columns if names.plain(name) in group]
    named = [n for group in names.LABELS for n, name in columns if names.plain(name) in group]
    if wanted := reading.options.label_columns:
        named = [position_of(table.name, table.columns, wanted[0], "--label-column")]
    row_numbers = named and table.columns[0] == "column 1" and firsts[:1] == ["0"]
    numbered = not named and len(rows) > 1 and all(map(str.isdigit, firsts))
    if not (keys or row_numbers) and named[:1] != [0] and (numbered or set(ids) & set(firsts)):
        keys = [0]
    if not keys:
        return [row[named[0]] for row in rows] if named else None
    if not named and len(columns) > 2:
        raise InputError(f"{table.name} has several columns. Name the labels with --label-column.")
    key, label = keys[0], named[0] if named else 1 - keys[0]
    labels: dict[str, str] = {}
    for row in rows:
        if labels.setdefault(row[key], row[label]) != row[label]:
            raise InputError(
                f"{table.name} gives {row[key]!r} two labels, in different rows. Keep one, or "
                "write both in one cell, as a|b."
            )
    if is_our_own(table.columns) and (
        labels.keys() & corpus.repeated_ids.keys() or len(labels) < len(set(ids))
    ):
        ids = corpus.ids  # as we write them, with a number after each that repeats
    strangers = sorted(labels.keys() - set(ids))
    if 0 < len(strangers) == len(labels) or ("0" in strangers and ids[0] == "1"):
        raise InputError(
            f"{table.name} has the ids {listed(strangers)}, but the documents are {listed(ids)}. "
            "Use their ids, or give --labels one label a line."
        )
    if strangers:
        reading.warn(f"The labels file has ids that match no document: {listed(strangers)}.")
    if missing := [name for name in ids if name not in labels]:
        reading.warn(
            f"The labels file lacks some documents, which have no label: {listed(missing)}."
        )
    return [labels.get(name, UNLABELLED) for name in ids]
