"""Labels and ids: kept as typed, and checked for the slips that would change a result."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from difflib import get_close_matches
from itertools import chain

import numpy as np

from topic_kernels.corpus import Corpus
from topic_kernels.errors import InputError, excerpt
from topic_kernels.labels import JOINER, UNLABELLED, Labels
from topic_kernels.readers import limits
from topic_kernels.readers.reading import Reading
from topic_kernels.readers.several import (
    NO_LABELS,
    as_text,
    combinations,
    is_list,
    members,
    parts_of,
)

MISSING = frozenset(["na", "n/a", "#n/a", "nan", "null", "none", "-", "?", "inf", "-inf"])
_LIKELY_MISSING = MISSING - {"none", "-", "inf", "-inf"}
_MOST_COMPARED = 200


def label_array(name: str, labels: Iterable[str]) -> Labels:
    """Labels with their spaces evened out and their accents composed, which no eye can see."""
    typed = list(map(as_text, labels))
    tidy = {label: unicodedata.normalize("NFC", " ".join(label.split())) for label in set(typed)}
    names = (name for one in tidy.values() for name in (parts_of(one) if is_list(one) else [one]))
    longest = max(names, key=len, default="")
    if len(longest) > limits.MAX_LABEL_CHARACTERS:
        raise InputError(
            f"{name}: the label {excerpt(longest)} is over {limits.MAX_LABEL_CHARACTERS} "
            "characters long, the limit. Check --label-column."
        )
    return Labels(np.array([tidy[label] for label in typed], dtype=str))


class Classes:
    """Turns the labels of one batch or many into classes, as the options say."""

    def __init__(self, name: str, reading: Reading) -> None:
        self.name, self.reading = name, reading
        self.known = set(reading.form.classes if reading.form else ())
        self.spellings = {self._meaning(label): label for label in sorted(self.known)}

    def settle(self, labels: Labels) -> Labels:
        reading, cells = self.reading, set(labels.tolist())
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
        elif choice is None:
            unticked = reading.origin.label_columns and NO_LABELS in cells
            choice = "all" if unticked or combinations(cells) else None
        missing = {self._meaning(str(label)) for label in reading.options.missing_label}
        labels = labels.renamed(
            {cell: UNLABELLED for cell in cells if self._meaning(cell) in missing}
        )
        cells = set(labels.tolist())
        if choice == "all":
            labels = self._sets(labels, cells)
        else:
            labels = labels.renamed(self._single(cells, choice))
        names = Counter(chain(*labels.sets())).most_common()
        settled = labels.renamed(
            {n: UNLABELLED if self._meaning(n) in missing else self._spelling(n) for n, _ in names}
        )
        if not reading.form:
            self._name_likely_slips(settled.sizes())
        return settled

    def _sets(self, labels: Labels, cells: set[str]) -> Labels:
        found = members(cells - {UNLABELLED}, self.known)
        if joined := [name for name in chain(*found.values()) if JOINER in name]:
            raise InputError(
                f"{self.name}: the label {excerpt(min(joined))} holds {JOINER!r}, which stands "
                "between a row's labels in every answer. Rename it."
            )
        if UNLABELLED in cells and len(cells) > 1:
            self.reading.warn(
                "Rows whose labels are blank were taken to be unlabelled, and not to have none of "
                f"the labels. Write {NO_LABELS}, or 0 in every label's column, for a row with none."
            )
        return Labels.of_sets(
            filter(None, found[cell]) if cell else None for cell in labels.tolist()
        )

    def _single(self, labels: set[str], choice: str | None) -> dict[str, str]:
        """Each label's one class, if it has one."""
        several = {} if choice == "whole" else combinations(labels)
        if several.keys() - self.known and choice is None and self.reading.need_labels:
            raise InputError(
                f"{self.name}: rows have several labels, such as {excerpt(min(several))}, but the "
                "training rows had one each. Give --several-labels first to take each row's first "
                "label, skip to leave those rows unlabelled, or whole if these name classes."
            )
        single = {NO_LABELS: UNLABELLED}
        for label in labels - self.known - {NO_LABELS}:
            parts = several.get(label) or parts_of(label)
            if is_list(label) and len(parts) == 1 and choice != "whole" and not label[1].isdigit():
                single[label] = parts[0]
            elif parts and (label in several or (choice in ("first", "skip") and parts != [label])):
                single[label] = parts[0] if choice == "first" or len(parts) == 1 else UNLABELLED
            elif choice is None and len(parts) > 1 and not labels.isdisjoint(filter(None, parts)):
                self.reading.warn(
                    "These were read as names of classes: {}. If such rows have several labels, "
                    "give --several-labels all.",
                    label,
                )
        return single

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
        common = sorted(sizes, key=lambda label: -sizes[label])[:_MOST_COMPARED]
        for label in sorted(sizes, key=sizes.__getitem__)[:_MOST_COMPARED]:
            larger = [one for one in common if sizes[one] >= 5 * sizes[label]]
            if sizes[label] <= 3 and not any(map(str.isdigit, label)):
                for meant in get_close_matches(label, larger, n=1, cutoff=0.8):
                    sentence = (
                        "These rare labels look like slips, and are classes until mended: {}."
                    )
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
