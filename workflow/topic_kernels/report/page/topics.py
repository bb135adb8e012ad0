"""The page of `tmk topics`. Of a large corpus it holds a sample, which bounds its size."""

from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np

from topic_kernels.corpus import UNLABELLED, Corpus
from topic_kernels.errors import shortened
from topic_kernels.model.survey import (
    FEWEST_MAPPED,
    HANDFUL,
    SAME_TOPIC,
    Survey,
    Topic,
    lay_out,
    sample_of,
)
from topic_kernels.report.page.render import NAME_LENGTH, write_page
from topic_kernels.report.tables.sheet import Column, Sheet
from topic_kernels.utils.arrays import Floats, Indices
from topic_kernels.utils.digests import derive_seed
from topic_kernels.utils.progress import progress

MOST_MAPPED = 1500
LONGEST_TEXT = 20_000  # characters
MOST_CHARACTERS = 15_000_000  # of the documents that are held only to be searched
MOST_CLASSES = 50
TOPICS_PER_CLASS = 3


def write_topics_page(path: Path, survey: Survey, name: str, seed: int) -> None:
    """`name` is what the page calls the corpus."""
    corpus = survey.corpus
    sizes = Counter(corpus.labels[survey.worded].tolist())
    sizes.pop(UNLABELLED, None)
    classes = [label for label, _ in sizes.most_common(MOST_CLASSES)]
    mapped = sample_of(survey.distinct, MOST_MAPPED, derive_seed(seed, "mapped"))
    places = np.empty((0, 2))
    if len(mapped) < FEWEST_MAPPED:
        mapped = mapped[:0]
    else:
        with progress("Drawing the map"):
            places = lay_out(survey.positions[mapped], derive_seed(seed, "map"))
    leading = survey.proportions[mapped].argmax(axis=1) + 1
    typical = [row for topic in survey.topics for row in topic.typical]
    rows = _held_rows(survey, [*mapped.tolist(), *typical], seed)
    write_page(
        path,
        "topics.html",
        title=f"The topics of {name}",
        survey=survey,
        documents=len(corpus),
        topics=sorted(survey.topics, key=_firmness),
        names={topic.number: _name(topic) for topic in survey.topics},
        held=_documents(survey, rows, classes),
        place_of={row: place for place, row in enumerate(rows)},
        excerpts={row: corpus.excerpt(row) for row in typical},
        same_topic=SAME_TOPIC,
        handful=HANDFUL,
        longest=LONGEST_TEXT,
        classes=[shortened(label, NAME_LENGTH) for label in classes],
        by_class=_by_class(survey, classes, len(sizes)),
        points=places.tolist(),
        signposts=_signposts(survey.topics, places, leading),
    )


def _firmness(topic: Topic) -> tuple[bool, bool, int, float]:
    return not topic.words, topic.is_from_a_handful, -topic.chains, -(topic.coherence or 0)


def _held_rows(survey: Survey, shown: list[int], seed: int) -> list[int]:
    """The shown rows first, and then as many others as there is room for."""
    rows, room = list(shown), MOST_CHARACTERS
    for row in np.random.default_rng(derive_seed(seed, "held")).permutation(survey.distinct):
        room -= len(_text(survey.corpus, row)) + NAME_LENGTH
        if room < 0:
            break
        rows.append(int(row))
    return list(dict.fromkeys(rows))


def _documents(survey: Survey, rows: list[int], classes: list[str]) -> list[dict[str, Any]]:
    corpus, ids = survey.corpus, survey.corpus.typed_ids()
    numbers = {label: number for number, label in enumerate(classes, start=1)}
    return [
        {
            "id": shortened(ids[row], NAME_LENGTH),
            "label": shortened(corpus.labels[row], NAME_LENGTH),
            "class": numbers.get(corpus.labels[row], 0),
            "topic": int(survey.proportions[row].argmax()) + 1,
            "share": round(100 * float(survey.proportions[row].max())),
            "text": _text(corpus, row),
        }
        for row in rows
    ]


def _text(corpus: Corpus, row: int) -> str:
    text = corpus.excerpt(row) if corpus.texts is None else corpus.texts[row].strip()
    return text[:LONGEST_TEXT] + "…" * (len(text) > LONGEST_TEXT)


def _name(topic: Topic, words: int = 3) -> str:
    leading = [*dict.fromkeys([topic.signature, *topic.words])][:words]
    return shortened(", ".join(leading), NAME_LENGTH) or "empty"


def _by_class(survey: Survey, classes: list[str], in_all: int) -> Sheet:
    rows = []
    for label in classes:
        members = survey.worded[survey.corpus.labels[survey.worded] == label]
        shares = survey.proportions[members].mean(axis=0)
        heading = f"{shortened(label, NAME_LENGTH)} ({len(members):,} documents)"
        for place in np.argsort(-shares, kind="stable")[:TOPICS_PER_CLASS]:
            topic = survey.topics[place]
            percentages = [f"{100 * share:.1f}" for share in (shares[place], topic.share)]
            rows.append([heading, f"{topic.number}. {_name(topic, 5)}", *percentages])
    columns = [Column("In the class (%)"), Column("In the corpus (%)")]
    note = f"These are the {len(classes)} largest of {in_all:,} classes."
    return Sheet.of(["Class", "Topic"], columns, rows, note if in_all > len(classes) else "")


def _signposts(topics: list[Topic], places: Floats, leading: Indices) -> list[dict[str, Any]]:
    """Each topic's signature, at the most central document that it leads. Most documents first."""
    signposts = []
    for number, count in Counter(leading.tolist()).most_common():
        own = places[leading == number]
        if count >= 3 and topics[number - 1].words:
            x, y = own[np.linalg.norm(own[:, None] - own, axis=2).sum(axis=1).argmin()]
            signposts.append({"x": x, "y": y, "word": shortened(topics[number - 1].signature, 20)})
    return signposts
