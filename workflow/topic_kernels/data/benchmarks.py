"""Standard benchmarks of text classification, each with its official split.

To add one, write a function that gives its documents, and list it in `BENCHMARKS`.
"""

import csv
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path, PurePosixPath
from typing import NamedTuple

import numpy as np

from topic_kernels.corpus import Corpus
from topic_kernels.data.checks import expect, members, named, reading
from topic_kernels.labels import Labels

Documents = Iterator[tuple[str | list[str], str]]  # each one's label or labels, and its text


class Benchmark(NamedTuple):
    """`documents(files, part)` reads "train" or "test". The numbers are the published ones."""

    documents: Callable[[Sequence[Path], str], Documents]
    train: int
    test: int
    classes: int
    several_labels: bool = False


def _lines(files: Sequence[Path], name: str, encoding: str = "latin-1") -> list[str]:
    """Cut at line feeds alone, since some texts hold other line breaks."""
    text = named(files, name).read_bytes().decode(encoding)
    return [line.removesuffix("\r") for line in text.removesuffix("\n").split("\n")]


def _in_folders(archive: Path, folder: str) -> Documents:
    """The files of an archive that lie in `folder`, in a folder for each class."""
    found = members(archive, lambda name: str(PurePosixPath(name).parent.parent).endswith(folder))
    for name, content in sorted(found):
        yield PurePosixPath(name).parent.name, content.decode("latin-1")


def _newsgroups(files: Sequence[Path], part: str) -> Documents:
    return _in_folders(files[0], f"20news-bydate-{part}")


def _ohsumed(files: Sequence[Path], part: str) -> Documents:
    return _in_folders(files[0], f"ohsumed_single_23/{'training' if part == 'train' else part}")


def _r8(files: Sequence[Path], part: str) -> Documents:
    for line in _lines(files, f"{part}.txt"):
        label, text = line.split("\t")
        yield label, text


def _mr(files: Sequence[Path], part: str) -> Documents:
    return zip(_lines(files, f"label_{part}.txt"), _lines(files, f"text_{part}.txt"), strict=True)


def _trec(files: Sequence[Path], part: str) -> Documents:
    for label, text in (line.split(" ", 1) for line in _lines(files, f"TREC.{part}")):
        yield label.partition(":")[0], text


def _banking77(files: Sequence[Path], part: str) -> Documents:
    with named(files, f"{part}.csv").open(encoding="utf-8", newline="") as stream:
        yield from ((row["category"], row["text"]) for row in csv.DictReader(stream))


def _goemotions(files: Sequence[Path], part: str) -> Documents:
    emotions = _lines(files, "labels.txt")
    for text, numbers, _ in (line.split("\t") for line in _lines(files, f"{part}.tsv", "utf-8")):
        yield [emotions[int(number)] for number in numbers.split(",")], text


BENCHMARKS = {
    "20newsgroups": Benchmark(_newsgroups, 11_314, 7532, 20),
    "r8": Benchmark(_r8, 5485, 2189, 8),
    "ohsumed": Benchmark(_ohsumed, 3357, 4043, 23),
    "mr": Benchmark(_mr, 7108, 3554, 2),
    "trec": Benchmark(_trec, 5452, 500, 6),
    "banking77": Benchmark(_banking77, 10_003, 3080, 77),
    "goemotions": Benchmark(_goemotions, 43_410, 5427, 28, several_labels=True),
}


def load(name: str, files: Sequence[Path]) -> Corpus:
    benchmark, folder = BENCHMARKS[name], files[0].parent
    with reading(folder, f"the data set {name}"):
        train, test = (list(benchmark.documents(files, part)) for part in ("train", "test"))
    given = [label for label, _ in train + test]
    labels = Labels.of_sets(given) if benchmark.several_labels else Labels(given)
    found = len(train), len(test), len(labels.sizes())
    expect(folder, "training rows, test rows and classes", found, benchmark[1:4])
    parts = np.repeat(["train", "test"], found[:2])
    ids = [f"{part}-{row}" for row, part in enumerate(parts, 1)]
    return Corpus(ids, labels, texts=[text for _, text in train + test], tasks={"part": parts})
