"""Small classification tasks of many shapes, cut from the Reddit posts and the Reuters stories.

They need the two data sets in the folder that TMK_MIRROR names.
"""

import csv
import html
import os
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from topic_kernels.data import reuters

COMMUNITIES = Path(__file__).parents[2] / "config" / "reddit-communities.csv"
TEST_ROWS = 1500
UNLABELLED_ROWS = 5000
FEW = 10  # labels per class


@dataclass(frozen=True)
class Task:
    texts: list[str]
    labels: list[str]
    unlabelled: list[str]
    test_texts: list[str]
    test_labels: list[str]


def files(dataset):
    return sorted((Path(os.environ["TMK_MIRROR"]) / dataset).iterdir())


@cache
def categories():
    with COMMUNITIES.open(encoding="utf-8-sig", newline="") as stream:
        return {row["subreddit"]: row["category"] for row in csv.DictReader(stream)}


@cache
def posts(community):
    """The title and the body of every post."""
    [path] = [path for path in files("reddit") if path.stem == community]
    with path.open(encoding="utf-8", newline="") as stream:
        rows = list(csv.DictReader(stream))
    return [(html.unescape(row["title"]), html.unescape(row["selftext"])) for row in rows]


def reddit(part, communities=slice(None), *, by_category=False, skew=1.0):
    """Pairs of text and label. Each community gives `skew` times as many as the one before."""
    pairs = []
    for place, community in enumerate(list(categories())[communities]):
        if part == "titles":
            texts = [title for title, _ in posts(community)]
        else:
            texts = [f"{title}\n{body}" for title, body in posts(community) if len(body) > 200]
        if part == "openings":
            texts = [" ".join(text.split()[:40]) for text in texts]
        label = categories()[community] if by_category else community
        pairs += [(text, label) for text in texts[: round(len(texts) * skew**place)]]
    return pairs


def stories(part):
    corpus = reuters.load(files("reuters"))
    texts = [text.split("\n")[0] if part == "titles" else text for text in corpus.texts]
    return list(zip(texts, corpus.labels.tolist(), strict=True))


def one_against_rest(pairs):
    return [(text, str(label == pairs[0][1])) for text, label in pairs]


def shuffled(pairs):
    distinct = list(dict(pairs).items())
    order = np.random.default_rng(0).permutation(len(distinct))
    return [[distinct[row][part] for row in order] for part in (0, 1)]


def labelled(pairs, size):
    texts, labels = shuffled(pairs)
    test = slice(size, size + TEST_ROWS)
    return Task(texts[:size], labels[:size], [], texts[test], labels[test])


def few_labels(pairs):
    texts, labels = shuffled(pairs)
    pool = np.array(labels[:UNLABELLED_ROWS])
    rows = [row for label in np.unique(pool) for row in np.flatnonzero(pool == label)[:FEW]]
    rest = sorted(set(range(len(pool))) - set(rows))
    test = slice(UNLABELLED_ROWS, UNLABELLED_ROWS + TEST_ROWS)
    return Task(
        [texts[row] for row in rows],
        [labels[row] for row in rows],
        [texts[row] for row in rest],
        texts[test],
        labels[test],
    )


TWENTY = slice(2, None, 5)
LABELLED = {
    "Posts, 10 categories": lambda: labelled(reddit("posts", by_category=True), 1000),
    "Posts, 20 communities": lambda: labelled(reddit("posts", TWENTY), 1200),
    "Posts, 2 related communities": lambda: labelled(reddit("posts", slice(40, 42)), 700),
    "Posts, 8 unbalanced": lambda: labelled(reddit("posts", slice(60, 68), skew=0.7), 1000),
    "Openings, 10 related": lambda: labelled(reddit("openings", slice(50, 60)), 1500),
    "Titles, 10 categories": lambda: labelled(reddit("titles", by_category=True), 2000),
    "Titles, 20 communities": lambda: labelled(reddit("titles", TWENTY), 2000),
    "Titles, 2 related communities": lambda: labelled(reddit("titles", slice(20, 22)), 800),
    "Titles, 1 against 7": lambda: labelled(
        one_against_rest(reddit("titles", slice(3, 83, 10))), 1500
    ),
    "Reuters stories": lambda: labelled(stories("stories"), 1000),
    "Reuters headlines": lambda: labelled(stories("titles"), 1500),
}
FEW_LABELS = {
    "Posts, 10 categories": lambda: few_labels(reddit("posts", by_category=True)),
    "Posts, 20 communities": lambda: few_labels(reddit("posts", TWENTY)),
    "Openings, 4 categories": lambda: few_labels(
        reddit("openings", slice(20, 60), by_category=True)
    ),
    "Reuters stories": lambda: few_labels(stories("stories")),
}
