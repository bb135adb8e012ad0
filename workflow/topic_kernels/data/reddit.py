"""Reddit posts of 100 communities in 10 categories: a stand-in for the LiveJournal text."""

import csv
import html
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

from topic_kernels.corpus import Corpus
from topic_kernels.data.checks import expect, named, reading
from topic_kernels.labels import Labels


def load(
    files: Sequence[Path], communities: Path, per_community: int = 88, min_words: int = 50
) -> Corpus:
    """The top-voted posts of at least `min_words` words, labelled by their community's category."""
    with Path(communities).open(encoding="utf-8-sig", newline="") as stream:
        categories = {row["subreddit"]: row["category"] for row in csv.DictReader(stream)}
    ids, labels, texts = [], [], []
    for community, category in categories.items():
        path = named(files, f"{community}.csv")
        with reading(path, "a community's posts"):
            posts = list(islice(_long_posts(path, min_words), per_community))
        expect(path, f"posts of {min_words} words or more", len(posts), per_community)
        ids += [f"{community}/{post}" for post, _ in posts]
        texts += [text for _, text in posts]
        labels += [category] * len(posts)
    return Corpus(ids=ids, labels=Labels(labels), texts=texts)


def _long_posts(path: Path, min_words: int) -> Iterator[tuple[str, str]]:
    with path.open(encoding="utf-8", newline="") as stream:
        for row in csv.DictReader(stream):
            if len(row["selftext"].split()) >= min_words:
                yield row["id"], html.unescape(f"{row['title']}\n{row['selftext']}")
