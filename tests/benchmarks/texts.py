"""Labelled texts for the benchmarks, from the Reddit posts and the Reuters stories.

They need the two data sets in the folder that TMK_MIRROR names.
"""

import csv
import html
import os
from functools import cache
from pathlib import Path

import numpy as np

from topic_kernels.data import reuters

COMMUNITIES = Path(__file__).parents[2] / "config" / "reddit-communities.csv"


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


def reddit(communities, skew):
    """Pairs of text and label. Each community gives `skew` times as many as the one before."""
    pairs = []
    for place, community in enumerate(list(categories())[communities]):
        texts = [f"{title}\n{body}" for title, body in posts(community) if len(body) > 200]
        pairs += [(text, community) for text in texts[: round(len(texts) * skew**place)]]
    return pairs


def stories():
    corpus = reuters.load(files("reuters"))
    return list(zip(corpus.texts, corpus.labels.tolist(), strict=True))


def shuffled(pairs):
    distinct = list(dict(pairs).items())
    order = np.random.default_rng(0).permutation(len(distinct))
    return [[distinct[row][part] for row in order] for part in (0, 1)]
