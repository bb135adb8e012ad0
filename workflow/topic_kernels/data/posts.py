"""The authors' LDA features of LiveJournal posts, and Reddit posts as a stand-in corpus."""

import csv
import html
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

import numpy as np
from scipy.io import loadmat

from topic_kernels.corpus import Corpus
from topic_kernels.data.checks import expect, named, numbered, reading
from topic_kernels.labels import Labels


def load_livejournal(files: Sequence[Path]) -> Corpus:
    [path] = files
    with reading(path, "the authors' LiveJournal features"):
        stored = loadmat(path)
        values = np.vstack([stored["xxTrain"], stored["xxTest"]])
        labels = np.vstack([stored["yyTrain"], stored["yyTest"]]).ravel()
    expect(path, "rows and topics", values.shape, (2000, 50))
    expect(path, "rows by class", np.bincount(labels)[1:].tolist(), [200] * 10)
    return Corpus(
        ids=numbered("train-", 1000) + numbered("test-", 1000),
        labels=Labels([f"{label:02d}" for label in labels]),
        values=values,
        kind="proportions",
        vocabulary=numbered("topic ", 50),
        tasks={"part": np.repeat(["train", "test"], 1000)},
    )


def load_reddit(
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
