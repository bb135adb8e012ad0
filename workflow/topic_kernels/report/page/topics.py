"""The page of `tmk topics`. Of a large corpus it holds a sample, which bounds its size."""

import unicodedata
from pathlib import Path

import numpy as np

from topic_kernels.corpus import Corpus
from topic_kernels.errors import shortened
from topic_kernels.model.survey import HANDFUL, SAME_TOPIC, ClassTopics, Map, Survey, Topic
from topic_kernels.report.page.render import NAME_LENGTH, write_page
from topic_kernels.report.tables.sheet import Sheet
from topic_kernels.utils.digests import derive_seed

LONGEST_TEXT = 20_000  # characters
MOST_CHARACTERS = 15_000_000  # of the documents that are held only to be searched
MOST_CLASSES = 50
TOPICS_PER_CLASS = 3


def write_topics_page(path: Path, survey: Survey, chart: Map, name: str, seed: int) -> None:
    """`name` is what the page calls the corpus."""
    classes = survey.classes(MOST_CLASSES)
    typical = [row for topic in survey.topics for row in topic.typical]
    rows = _held_rows(survey, [*chart.rows.tolist(), *typical], seed)
    write_page(
        path,
        "topics.html",
        title=f"The topics of {name}",
        survey=survey,
        topics=sorted(survey.topics, key=_firmness),
        names={topic.number: _name(topic) for topic in survey.topics},
        held=_documents(survey, rows, classes),
        place_of={row: place for place, row in enumerate(rows)},
        same_topic=SAME_TOPIC,
        handful=HANDFUL,
        longest=LONGEST_TEXT,
        classes=[shortened(one.label, NAME_LENGTH) for one in classes],
        by_class=_by_class(survey, classes),
        points=chart.points.tolist(),
        clusters=chart.clusters,
        embeddings=chart.embeddings and Path(chart.embeddings).name,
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


def _documents(
    survey: Survey, rows: list[int], classes: list[ClassTopics]
) -> list[dict[str, object]]:
    """What the page's script knows of each document."""
    held = survey.corpus.take(rows)
    ids, shown, sets = held.typed_ids(), held.labels.shown(), held.labels.sets()
    numbers = {one.label: number for number, one in enumerate(classes, start=1)}
    topics, shares = survey.leading(np.array(rows, dtype=np.intp))
    return [
        {
            "id": shortened(ids[place], NAME_LENGTH),
            "label": shortened(shown[place], NAME_LENGTH),
            "class": [numbers[label] for label in sets[place] if label in numbers],
            "topic": int(topics[place]),
            "share": round(100 * float(shares[place])),
            "text": _text(held, place),
        }
        for place in range(len(rows))
    ]


def _text(corpus: Corpus, row: int) -> str:
    """With each accent joined to its letter, as the search expects."""
    text = unicodedata.normalize("NFC", corpus.text(row))
    return text[:LONGEST_TEXT] + "…" * (len(text) > LONGEST_TEXT)


def _name(topic: Topic, words: int = 3) -> str:
    leading = [*dict.fromkeys([topic.signature, *topic.words])][:words]
    return shortened(", ".join(leading), NAME_LENGTH) or "empty"


def _by_class(survey: Survey, classes: list[ClassTopics]) -> Sheet:
    rows, in_all = [], len(survey.corpus.labels.sizes())
    for label, documents, shares in classes:
        heading = f"{shortened(label, NAME_LENGTH)} ({documents:,} documents)"
        for place in np.argsort(-shares, kind="stable")[:TOPICS_PER_CLASS]:
            topic = survey.topics[place]
            percentages = [f"{100 * share:.1f}" for share in (shares[place], topic.share)]
            rows.append([heading, f"{topic.number}. {_name(topic, 5)}", *percentages])
    columns = ["In the class (%)", "In the corpus (%)"]
    note = f"These are the {len(classes)} largest of {in_all:,} classes."
    return Sheet.of(["Class", "Topic"], columns, rows, note if in_all > MOST_CLASSES else "")
