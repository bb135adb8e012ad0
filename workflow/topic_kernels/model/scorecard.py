"""Scoring a model on a labelled file, a batch at a time, in memory that does not grow with it."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple, NotRequired, TypedDict

import numpy as np

from topic_kernels.corpus import Corpus, Origin
from topic_kernels.errors import InputError, listed
from topic_kernels.labels import Labels
from topic_kernels.model.input_schema import naming_rows
from topic_kernels.model.method import Method, Predictions
from topic_kernels.readers.options import ReadOptions
from topic_kernels.readers.read import stream_corpus
from topic_kernels.readers.table import is_number
from topic_kernels.scores import ClassCounts, f1_interval, indicators, share_interval
from topic_kernels.utils.arrays import Array, Floats, Indices

BATCH_ROWS = 2000
STEPS = 1000  # confidence is counted in so many equal steps
CALIBRATION_BINS = 10
MISTAKES_OF_A_LABEL = 5
MOST_CLASSES = 1000


class Mistake(NamedTuple):
    confidence: float
    id: str
    label: str
    predicted: str
    text: str


class Band(NamedTuple):
    """The rows whose confidence is from `least` up to the next band's, or to the top."""

    least: float
    rows: int
    accuracy: float
    mean_confidence: float

    @property
    def interval(self) -> tuple[float, float]:
        return share_interval(self.accuracy, self.rows)


class ClassScore(TypedDict):
    """Precision is None for a class that is never predicted, and recall for one with no rows."""

    rows: int
    predicted: int
    precision: float | None
    recall: float | None
    f1: float | None


class Summary(TypedDict):
    """The scores and counts, as JSON values. docs/commands.md explains each."""

    documents: int
    scored: int
    accuracy: float
    accuracy_interval: tuple[float, float]
    macro_f1: float
    macro_f1_interval: tuple[float, float]
    majority_class: str
    majority_accuracy: NotRequired[float]
    micro_f1: NotRequired[float]
    micro_f1_interval: NotRequired[tuple[float, float]]
    calibration_error: float | None
    unlabelled: int
    unknown_classes: dict[str, int]
    no_known_words: int
    in_training: int | None
    accuracy_on_new_rows: float | None
    classes: dict[str, ClassScore]


def evaluate(model: Method, path: str | Path, options: ReadOptions | None = None) -> "Scorecard":
    """Score a model on the labelled rows at `path`: on its test set, if it marks one."""
    options, known = options or ReadOptions(), list(map(str, model.classes_))
    card = Scorecard(known, calibrated=bool(model.calibration), several=model.schema.several)
    form = replace(model.schema.form, classes=known)
    for batch in stream_corpus(path, options, batch_size=BATCH_ROWS, form=form, need_labels=True):
        done, card.origin = card.rows_read, batch.origin
        card.rows_read += len(batch)
        if "part" in batch.tasks:
            batch = batch.take(np.flatnonzero(batch.given_test()))
        if len(batch):
            with naming_rows(path, done + 1):
                features, hashes = model.features_of(batch), model.training_hashes
                trained_on = None if hashes is None else np.isin(features.corpus.hashes(), hashes)
                card.add(batch, model.predictions_of(features), trained_on)
    if card.rows_read and not card.documents:  # its partition marks no row as test
        return evaluate(model, path, replace(options, split="all"))
    if not card.scored:
        raise InputError(
            f"{path} has no labelled rows to score. Name the labels with --label-column or "
            "--labels. To label the rows instead, use tmk predict."
        )
    if card.found.isdisjoint(known):
        labels = sorted(card.found)
        numbered = all(map(is_number, labels)) != all(map(is_number, known))
        cause = "One file numbers the classes that the other names. Write them alike in both."
        raise InputError(
            f"{path} has the labels {listed(labels)}, but the model knows {listed(sorted(known))}. "
            + (cause if numbered else "Another column may hold the labels: give --label-column.")
        )
    return card


class Scorecard:
    """Counts of a model's answers. Every labelled row is scored, whatever else is true of it.

    Args:
        known: the model's classes.
        calibrated: whether confidence is the predicted label's probability, and not its margin.
        several: whether a row can have several labels. Confidence is then counted for each label.
    """

    def __init__(self, known: Iterable[str], *, calibrated: bool, several: bool = False) -> None:
        self.known = list(known)
        self.calibrated, self.several = calibrated, several
        self.found: set[str] = set()  # the classes of the rows so far
        self.rows_read = self.documents = self.guessed = 0  # `documents` leaves out training rows
        self.origin = Origin()
        self.confusion: Counter[tuple[str, str]] = Counter()
        self.trained_on: Counter[bool] | None = None  # by whether the answer was right
        self.mistakes_of: dict[str, list[Mistake]] = {}  # the surest, by the label concerned
        self._steps = np.zeros((3, STEPS))  # rows, right answers, and summed confidence

    @property
    def scored(self) -> int:
        return self.confusion.total()

    def add(self, batch: Corpus, answers: Predictions, trained_on: Array | None) -> None:
        """`trained_on` marks the rows that are in the training data, if the model can tell."""
        self.documents += len(batch)
        rows = np.flatnonzero(batch.labels.labelled)
        labels, predicted = batch.labels[rows], answers.labels[rows].astype(str)
        right, confidence = labels == predicted, answers.margins[rows]
        if (chances := answers.probabilities) is not None:
            confidence = chances[rows] if self.several else chances[rows].max(axis=1)
        self.confusion.update(zip(labels.tolist(), predicted.tolist(), strict=True))
        self.found |= batch.labels.sizes().keys()
        if len(self.found.difference(self.known)) > MOST_CLASSES:
            raise InputError(
                f"Over {MOST_CLASSES:,} different labels are unknown to the model. "
                "Check --label-column."
            )
        self.guessed += int(answers.unknown[rows].sum())
        if trained_on is not None:
            self.trained_on = self.trained_on or Counter()
            self.trained_on.update(right[trained_on[rows]].tolist())

        if self.several:
            self._add_each_label(batch, rows, Labels(predicted), confidence)
        else:
            self._count(confidence, right)
            for label in np.unique(labels[~right]).tolist():
                wrong = ~right & (labels == label)
                self._keep(label, batch, rows[wrong], confidence[wrong], Labels(predicted[wrong]))

    def _add_each_label(
        self, batch: Corpus, rows: Indices, predicted: Labels, chances: Floats
    ) -> None:
        """A mistake's confidence is here the label's probability, or the rest if it was missed."""
        classes = [*self.known, *self.found.difference(self.known)]
        truth, given = (
            one.indicator(classes).toarray() > 0 for one in (Labels(batch.labels[rows]), predicted)
        )
        self._count(chances.ravel(), truth[:, : len(self.known)].ravel())
        for place, label in enumerate(self.known):
            wrong = truth[:, place] != given[:, place]
            sureness = np.abs(truth[wrong, place] - chances[wrong, place])
            self._keep(label, batch, rows[wrong], sureness, Labels(predicted[wrong]))

    def _keep(
        self, label: str, batch: Corpus, rows: Indices, confidence: Floats, given: Labels
    ) -> None:
        """Of the label's mistakes so far and these mistaken rows, keep the surest."""
        places = np.argsort(-confidence, kind="stable")[:MISTAKES_OF_A_LABEL]
        worst, answers = batch.take(rows[places]), Labels(given[places]).shown().tolist()
        ids, labels = worst.typed_ids(), worst.labels.shown().tolist()
        found = self.mistakes_of.get(label, []) + [
            Mistake(sure, ids[row], labels[row], answers[row], worst.text(row))
            for row, sure in enumerate(confidence[places].tolist())
        ]
        found.sort(key=lambda one: -one.confidence)
        self.mistakes_of[label] = found[:MISTAKES_OF_A_LABEL]

    def _count(self, confidence: Floats, right: Array) -> None:
        margins = np.maximum(confidence, 0)
        unit = confidence if self.calibrated else margins / (1 + margins)
        steps = np.minimum(unit * STEPS, STEPS - 1).astype(np.intp)
        self._steps += [np.bincount(steps, weights, STEPS) for weights in (None, right, confidence)]

    def reliability(self) -> list[Band]:
        """Those of ten equal bins of probability that hold any row."""
        bins = self._steps.reshape(3, CALIBRATION_BINS, -1).sum(axis=2)
        return [
            Band(number / CALIBRATION_BINS, int(rows), right / rows, confidence / rows)
            for number, (rows, right, confidence) in enumerate(bins.T.tolist())
            if rows
        ]

    def kept(self) -> list[Band]:
        """The rows that each threshold of confidence would keep, from the strictest down."""
        totals = self._steps[:, ::-1].cumsum(axis=1)[:, ::-1]
        bands = []
        for step in np.flatnonzero(self._steps[0])[::-1].tolist():
            rows, right, confidence = totals[:, step].tolist()
            least = step / STEPS if self.calibrated else step / (STEPS - step)
            bands.append(Band(least, int(rows), right / rows, confidence / rows))
        return bands

    def summary(self) -> Summary:
        pairs = sorted(self.confusion)
        names, truth, given = indicators(*np.array(pairs, dtype=object).T)
        times = np.array([self.confusion[pair] for pair in pairs])
        counts = ClassCounts.of_sets(truth, given, times)
        rows = {name: int(count) for name, count in zip(names, counts.labelled, strict=True)}
        right = sum(count for pair, count in self.confusion.items() if pair[0] == pair[1])
        accuracy, majority = right / self.scored, names[counts.labelled.argmax()]
        seen = None if self.trained_on is None else self.trained_on.total()
        on_new_rows = None
        if self.trained_on is not None and self.scored > self.trained_on.total():
            on_new_rows = (right - self.trained_on[True]) / (self.scored - self.trained_on.total())
        gaps = [
            band.rows * abs(band.accuracy - band.mean_confidence) for band in self.reliability()
        ]
        summary: Summary = {
            "documents": self.documents,
            "scored": self.scored,
            "accuracy": accuracy,
            "accuracy_interval": share_interval(accuracy, self.scored),
            "macro_f1": counts.macro_f1(),
            "macro_f1_interval": f1_interval(truth, given, times, micro=False),
            "majority_class": majority,
            "calibration_error": sum(gaps) / self._steps[0].sum() if self.calibrated else None,
            "unlabelled": self.documents - self.scored,
            "unknown_classes": {name: rows[name] for name in rows if name not in self.known},
            "no_known_words": self.guessed,
            "in_training": seen,
            "accuracy_on_new_rows": on_new_rows,
            "classes": dict(zip(rows, _class_scores(counts), strict=True)),
        }
        if self.several:
            summary["micro_f1"] = counts.micro_f1()
            summary["micro_f1_interval"] = f1_interval(truth, given, times, micro=True)
        else:
            summary["majority_accuracy"] = rows[majority] / self.scored
        return summary


def _class_scores(counts: ClassCounts) -> list[ClassScore]:
    shares = np.column_stack([counts.precision(), counts.recall(), counts.f1()])
    known = [[None if np.isnan(share) else share for share in row] for row in shares.tolist()]
    return [
        ClassScore(rows=int(rows), predicted=int(given), precision=precision, recall=recall, f1=f1)
        for rows, given, (precision, recall, f1) in zip(
            counts.labelled, counts.predicted, known, strict=True
        )
    ]
