"""Which labels to look at again, by what a classifier says of each row without its label."""

from dataclasses import replace
from itertools import combinations
from typing import NamedTuple

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score

from topic_kernels.corpus import Corpus
from topic_kernels.errors import InputError
from topic_kernels.labels import Labels
from topic_kernels.model.rounds import Answers, Learner, counted_corpus
from topic_kernels.readers.label_file import population
from topic_kernels.utils.arrays import Array, Floats, Indices

LABEL, UNLIKE = "label", "unlike-any-class"
MOST_UNLIKE = 100
UNUSUAL = 0.05  # a document is unlike every class if only this share of labelled ones fit worse
FEWEST_COMPARED = 5  # rows of each of two classes
INSEPARABLE = 0.7  # the area under the ROC curve, which is 0.5 by chance


class Review(NamedTuple):
    """What `review_labels` found.

    Attributes:
        rows: id, text, label, suggested and reason. The doubted labels come first, and then the
            documents that are unlike every class, each with the most doubtful first.
        twins: pairs of classes that look like one class under two names.
    """

    rows: pd.DataFrame
    twins: list[tuple[str, str]]


def review_labels(
    corpus: Corpus, *, embeddings: str | None = None, seed: int = 0, n_jobs: int | None = None
) -> Review:
    """Check a corpus's labels against the default classifier, as `tmk review` does."""
    # Whoever asks for a review means the labels that were found, whatever their column's name.
    corpus = counted_corpus(replace(corpus, origin=replace(corpus.origin, labels_guessed=False)))
    if len(Labels(corpus.labels[population(corpus)]).sizes()) < 2:
        raise InputError(
            "The labels name fewer than two classes, so there is nothing to check them against. "
            "Label some rows of each, and give that file to --labels."
        )
    answers = Learner.of(corpus, seed, n_jobs, embeddings).answers(corpus.labels)
    assert answers is not None
    judged = population(corpus) & answers.trusted
    doubted = doubted_rows(corpus.labels, answers, judged)
    rows = np.concatenate([doubted, unlike_rows(corpus.labels, answers, judged)])
    some, is_doubted = corpus.take(rows), np.arange(len(rows)) < len(doubted)
    table = {
        "id": some.typed_ids(),
        "text": [some.text(row) for row in range(len(some))],
        "label": some.labels.written(),
        "suggested": np.where(is_doubted, Labels(answers.predictions.labels[rows]).written(), ""),
        "reason": np.where(is_doubted, LABEL, UNLIKE),
    }
    return Review(pd.DataFrame(table), twin_classes(corpus.labels, answers, judged))


def doubted_rows(labels: Labels, answers: Answers, judged: Array) -> Indices:
    """The labelled rows that would be given other labels, the most firmly contradicted first."""
    rows = np.flatnonzero(judged & labels.labelled & (labels != answers.predictions.labels))
    has, chances = _members(labels, answers, rows), answers.probabilities[rows]
    doubt = np.abs(has - chances).max(axis=1)  # with one label a row, 1 less its probability
    return rows[np.argsort(-doubt, kind="stable")]


def unlike_rows(labels: Labels, answers: Answers, judged: Array) -> Indices:
    """The unlabelled rows whose likeliest class is least likely."""
    fit = answers.probabilities.max(axis=1)
    usual = np.quantile(fit[judged & labels.labelled], UNUSUAL)
    rows = np.flatnonzero(judged & ~labels.labelled & (fit < usual))
    return rows[np.argsort(fit[rows], kind="stable")[:MOST_UNLIKE]]


def twin_classes(labels: Labels, answers: Answers, judged: Array) -> list[tuple[str, str]]:
    """Pairs of classes that are told from all the others, but not from each other."""
    rows = np.flatnonzero(judged & labels.labelled)
    has, chances = _members(labels, answers, rows), answers.probabilities[rows]
    large = np.flatnonzero(has.sum(axis=0) >= FEWEST_COMPARED)
    given = has.T.astype(int) @ (chances == chances.max(axis=1, keepdims=True))
    return [
        (str(answers.classes[a]), str(answers.classes[b]))
        for a, b in combinations(large, 2)
        if all(given[one, [a, b]].sum() > given[one].sum() / 2 for one in (a, b))
        and _separation(has[:, [a, b]], chances[:, [a, b]]) < INSEPARABLE
    ]


def _members(labels: Labels, answers: Answers, rows: Indices) -> Array:
    return Labels(labels[rows]).indicator(answers.classes.tolist()).toarray() > 0


def _separation(has: Array, chances: Floats) -> float:
    """How well the odds between two classes sort the rows that have just one of them."""
    one = has.sum(axis=1) == 1
    if has[one].sum(axis=0).min() < FEWEST_COMPARED:  # labels that go together are not one
        return 1.0
    first = chances[one, 0] / np.maximum(chances[one].sum(axis=1), 1e-300)
    return float(roc_auc_score(has[one, 0], first))
