"""Reuters-21578. Its SGML is not valid XML, but is regular enough for a few patterns."""

import html
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from topic_kernels.corpus import Corpus
from topic_kernels.data.checks import expect, members, reading
from topic_kernels.labels import UNLABELLED, Labels

DOCUMENTS = 21_578
MODAPTE = 90, 7770, 3019  # classes, training stories and test stories
_STORY = re.compile(r'<REUTERS ([^>]*)NEWID="(\d+)">(.*?)</REUTERS>', re.DOTALL)
_SIGN_OFF = re.compile(r"\s+reuter\s*$", re.IGNORECASE)


class Story(NamedTuple):
    number: int
    topics: list[str]
    places: list[str]
    text: str
    modapte: str = ""  # "train" or "test", if it is in that split


def load(files: Sequence[Path], classes: int = 10) -> Corpus:
    """The stories that have exactly one topic, in the largest classes."""
    single = [story for story in read_stories(files) if len(story.topics) == 1]
    largest = dict(Counter(story.topics[0] for story in single).most_common(classes))
    kept = [story for story in single if story.topics[0] in largest]
    return _corpus(kept, [story.topics[0] for story in kept], {})


def load_first(
    files: Sequence[Path], documents: int = 8000, tasks: Sequence[str] = ("earn", "grain", "usa")
) -> Corpus:
    """The first stories, with a task for each named topic or place: it against the rest."""
    kept = read_stories(files)[:documents]
    labellings = {
        task: np.array([task if task in s.topics + s.places else f"not {task}" for s in kept])
        for task in tasks
    }
    return _corpus(kept, [s.topics[0] if s.topics else UNLABELLED for s in kept], labellings)


def load_modapte(files: Sequence[Path]) -> Corpus:
    """The ModApte split: the topics that occur on both of its sides, and the stories with one."""
    stories = [story for story in read_stories(files) if story.modapte]
    train, test = (
        {topic for s in stories if s.modapte == part for topic in s.topics}
        for part in ("train", "test")
    )
    classes = train & test
    kept = [story for story in stories if classes.intersection(story.topics)]
    parts = [story.modapte for story in kept]
    found = len(classes), parts.count("train"), parts.count("test")
    expect(files[0].parent, "classes, training and test stories", found, MODAPTE)
    labels = Labels.of_sets(classes.intersection(story.topics) for story in kept)
    return _corpus(kept, labels, {"part": np.array(parts)})


def read_stories(files: Sequence[Path]) -> list[Story]:
    stories = []
    for path in files:
        with reading(path, "part of Reuters-21578"):
            for sgml in _sgml(path):
                if not sgml.rstrip().endswith("</REUTERS>"):
                    raise ValueError("it does not end with a whole story")
                stories += parse(sgml)
    expect(files[0].parent, "stories", len(stories), DOCUMENTS)
    return sorted(stories)


def parse(sgml: str) -> list[Story]:
    return [
        Story(
            int(number),
            _codes(story, "TOPICS"),
            _codes(story, "PLACES"),
            _text(story),
            _modapte(attributes),
        )
        for attributes, number, story in _STORY.findall(sgml)
    ]


def _modapte(attributes: str) -> str:
    part = re.search(r'LEWISSPLIT="(TRAIN|TEST)"', attributes)
    return part[1].lower() if part and 'TOPICS="YES"' in attributes else ""


def _sgml(path: Path) -> Iterator[str]:
    if path.suffix == ".sgm":
        yield path.read_text(encoding="latin-1")
    elif path.suffix != ".txt":
        for _, content in members(path, lambda name: name.endswith(".sgm")):
            yield content.decode("latin-1")


def _element(story: str, tag: str) -> str:
    match = re.search(rf"<{tag}(?: [^>]*)?>(.*?)</{tag}>", story, re.DOTALL)
    return match[1] if match else ""


def _codes(story: str, tag: str) -> list[str]:
    return list(dict.fromkeys(re.findall(r"<D>(.*?)</D>", _element(story, tag))))


def _text(story: str) -> str:
    # A headline's TEXT is padded with filler, so the whole is used only if it has no parts.
    parts = f"{_element(story, 'TITLE')}\n{_element(story, 'BODY')}"
    text = parts if parts.strip() else _element(story, "TEXT")
    return _SIGN_OFF.sub("", html.unescape(text)).strip()


def _corpus(
    stories: list[Story], labels: list[str] | Labels, tasks: dict[str, np.ndarray]
) -> Corpus:
    return Corpus(
        ids=[str(story.number) for story in stories],
        labels=Labels(labels),
        texts=[story.text for story in stories],
        tasks=tasks,
    )
