"""GoEmotions (Demszky et al. 2020): Reddit comments, to which raters gave one emotion or more."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from topic_kernels.corpus import Corpus
from topic_kernels.data.checks import expect, named, reading
from topic_kernels.labels import Labels

SIZES = {"train": 43_410, "test": 5427}


def load(files: Sequence[Path]) -> Corpus:
    """The official training and test sets. A line has a text, its emotions' numbers and an id."""
    emotions = named(files, "labels.txt").read_text(encoding="utf-8").split()
    ids, texts, sets = [], [], []
    for part, size in SIZES.items():
        path = named(files, f"{part}.tsv")
        with reading(path, "part of GoEmotions"):
            lines = path.read_text(encoding="utf-8").removesuffix("\n").split("\n")
            expect(path, "comments", len(lines), size)
            for text, numbers, name in (line.split("\t") for line in lines):
                ids.append(name)
                texts.append(text)
                sets.append([emotions[int(number)] for number in numbers.split(",")])
    parts = np.repeat(list(SIZES), list(SIZES.values()))
    return Corpus(ids, Labels.of_sets(sets), texts=texts, tasks={"part": parts})
