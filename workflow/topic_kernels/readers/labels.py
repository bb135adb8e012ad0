"""Labels and ids: kept as typed, and checked for the slips that would change a result."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

import numpy as np

from topic_kernels.arrays import Array
from topic_kernels.errors import InputError
from topic_kernels.readers import limits
from topic_kernels.readers.notes import Notes, excerpt, listed


def label_array(name: str, labels: Iterable[str]) -> Array:
    """Labels with their spaces evened out and their accents composed, which no eye can see."""
    typed = list(labels)
    tidy = {label: unicodedata.normalize("NFC", " ".join(label.split())) for label in set(typed)}
    longest = max(tidy.values(), key=len, default="")
    if len(longest) > limits.MAX_LABEL_CHARACTERS:
        raise InputError(
            f"{name}: the label {excerpt(longest)} is over {limits.MAX_LABEL_CHARACTERS} "
            "characters long, the limit. Check --label-column."
        )
    return np.array([tidy[label] for label in typed], dtype=str)


class Spellings:
    """Labels that differ only in case, over one batch or many."""

    def __init__(self, label_case: str | None, notes: Notes) -> None:
        self.label_case, self.notes = label_case, notes
        self.spellings: dict[str, list[str]] = defaultdict(list)
        self.look_alikes: dict[str, str] = {}

    def settle(self, labels: Array) -> Array:
        """If asked, merge them into the spelling that was commonest when they were first met."""
        for label, _ in Counter(labels.tolist()).most_common():
            known = self.spellings[label.casefold()]
            if label not in known:
                known.append(label)
                if len(known) == 1:
                    self._check_look(label)
                if len(known) > 1 and self.label_case is None:
                    self.notes.warn(
                        "Labels that differ only in case were kept apart: {}. "
                        "Give --label-case merge or --label-case keep.",
                        f"{known[0]} / {label}",
                    )
        if self.label_case != "merge":
            return labels
        return np.array([self.spellings[label.casefold()][0] for label in labels], dtype=str)

    def _check_look(self, label: str) -> None:
        look = re.sub(r"\.0*$", "", unicodedata.normalize("NFKC", label).casefold())
        if (earlier := self.look_alikes.setdefault(look, label)) != label:
            self.notes.warn(
                "Labels that look alike were kept apart: {}. If they are one class, "
                "spell them the same in the file.",
                f"{earlier} / {label}",
            )


def unique_ids(ids: Sequence[str], notes: Notes) -> list[str]:
    """The ids, with "#2", "#3" and so on after those that repeat an earlier one."""
    taken = set(ids)
    if len(taken) == len(ids):
        return list(ids)
    times: Counter[str] = Counter()
    unique = []
    for typed in ids:
        times[typed] += 1
        name = typed
        if times[typed] > 1:
            while (name := f"{typed}#{times[typed]}") in taken:
                times[typed] += 1
            taken.add(name)
        unique.append(name)
    notes.warn(
        f"Some ids repeat ({listed([typed for typed, count in times.items() if count > 1])}). "
        "Every row was kept, with #2, #3 and so on after its id."
    )
    return unique
