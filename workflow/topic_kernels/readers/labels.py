"""Labels and ids: kept as typed, and checked for the slips that would change a result."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from difflib import get_close_matches

import numpy as np

from topic_kernels.corpus import Corpus
from topic_kernels.errors import InputError, excerpt
from topic_kernels.labels import UNLABELLED, Labels
from topic_kernels.readers import limits
from topic_kernels.readers.reading import Reading
from topic_kernels.readers.table import ListCell

MISSING = frozenset(["na", "n/a", "#n/a", "nan", "null", "none", "-", "?", "inf", "-inf"])
_LIKELY_MISSING = MISSING - {"none", "-", "inf", "-inf"}
_MOST_COMPARED = 200
_LIST = re.compile(r"""\[(['"].*['"]|[\d, ]*)\]""")  # as pandas saves one


def label_array(name: str, labels: Iterable[str]) -> Labels:
    """Labels with their spaces evened out and their accents composed, which no eye can see."""
    typed = [str(label.split("; ")) if type(label) is ListCell else label for label in labels]
    tidy = {label: unicodedata.normalize("NFC", " ".join(label.split())) for label in set(typed)}
    longest = max(tidy.values(), key=len, default="")
    if len(longest) > limits.MAX_LABEL_CHARACTERS:
        raise InputError(
            f"{name}: the label {excerpt(longest)} is over {limits.MAX_LABEL_CHARACTERS} "
            "characters long, the limit. Check --label-column."
        )
    return Labels(np.array([tidy[label] for label in typed], dtype=str))


def _parts(label: str) -> list[str]:
    if _LIST.fullmatch(label):
        return [
            part.strip(" '\"") for part in re.split(r""",|(?<=['"\d]) (?=['"\d])""", label[1:-1])
        ]
    return [part.strip() for part in re.split(r"[,;|]", label)]


def combinations(labels: Collection[str]) -> dict[str, list[str]]:
    """The labels that are lists of labels, with their parts. "Arts, fine" alone is just a name."""
    split = {label: _parts(label) for label in labels}
    several = {label: parts for label, parts in split.items() if len(parts) > 1 and all(parts)}
    uses = Counter(part for parts in split.values() for part in set(parts))
    if any(
        _LIST.fullmatch(label) or all(uses[part] > 1 for part in parts)
        for label, parts in several.items()
    ):
        return several
    spaced = {label: label.split() for label in labels if " " in label}
    made_of_others = sum(all(part in labels for part in parts) for parts in spaced.values())
    return spaced if made_of_others > max(1, len(spaced) / 2) else {}


class Classes:
    """Turns the labels of one batch or many into classes, as the options say."""

    def __init__(self, name: str, reading: Reading) -> None:
        self.name, self.reading = name, reading
        self.known = set(reading.form.classes if reading.form else ())
        self.spellings = {self._meaning(label): label for label in sorted(self.known)}

    def settle(self, labels: Labels) -> Labels:
        counts = Counter(labels.tolist())
        single = self._single(set(counts))
        final = {label: self._spelling(single[label]) for label, _ in counts.most_common()}
        settled = labels.renamed(final)
        if not self.reading.form:
            self._name_likely_slips(settled.sizes())
        return settled

    def _single(self, labels: set[str]) -> dict[str, str]:
        """Each label's one class, if it has one."""
        options = self.reading.options
        choice = options.several_labels
        several = {} if choice == "whole" else combinations(labels)
        if several and choice is None:
            problem = (
                f"rows have several labels, such as {excerpt(min(several))}, but a document can "
                "have only one class. Give --several-labels first to take each row's first label, "
                "skip to leave those rows unlabelled, or whole if these are names of classes."
            )
            if self.reading.need_labels:
                raise InputError(f"{self.name}: {problem}")
            self.reading.warn(f"Some {problem}")
        single = {label: label for label in labels}
        for label in labels:
            parts = several.get(label) or _parts(label)
            if label in several or (choice in ("first", "skip") and parts != [label]):
                single[label] = parts[0] if choice == "first" or len(parts) == 1 else UNLABELLED
            elif choice is None and len(parts) > 1 and not labels.isdisjoint(filter(None, parts)):
                self.reading.warn(
                    "These were read as names of classes: {}. If such rows have several labels, "
                    "give --several-labels first or skip.",
                    label,
                )
        missing = {self._meaning(str(label)) for label in options.missing_label}
        return single | {label: UNLABELLED for label in labels if self._meaning(label) in missing}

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
