"""What is kept of a model's answers as batches go by. Its size does not grow with the rows."""

from collections import Counter
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from topic_kernels.corpus import Corpus
from topic_kernels.errors import InputError
from topic_kernels.labels import Labels
from topic_kernels.scores import ClassCounts, f1_interval, indicators, share_interval
from topic_kernels.utils.arrays import Array, Floats, Indices

STEPS = 1000  # confidence is counted in so many equal steps
CALIBRATION_BINS = 10
MISTAKES_OF_A_LABEL = 5
MOST_CLASSES = 1000


class BatchAnswers(NamedTuple):
    """A model's answers for a batch, each of shape (rows,).

    Attributes:
        confidence: the predicted label's probability, or its margin if the model has none. With
            several labels a row, it has a column for the probability of each.
        guessed: the row has nothing that the model knows.
        trained_on: the row is also in the training data. None if the model cannot tell.
    """

    labels: Array
    confidence: Floats
    guessed: Array
    trained_on: Array | None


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


class Scorecard:
    """Counts of a model's answers. Every labelled row is scored, whatever else is true of it.

    Args:
        known: the model's classes.
        calibrated: whether confidences are probabilities.
        several: whether a row can have several labels. Confidence is then counted for each label.
    """

    def __init__(self, known: Iterable[str], *, calibrated: bool, several: bool = False) -> None:
        self.known = list(known)
        self.calibrated, self.several = calibrated, several
        self.found: set[str] = set()  # the classes of the rows so far
        self.documents = self.guessed = 0
        self.confusion: Counter[tuple[str, str]] = Counter()
        self.trained_on: Counter[bool] | None = None  # by whether the answer was right
        self.mistakes_of: dict[str, list[Mistake]] = {}  # the surest, by the label concerned
        self._steps = np.zeros((3, STEPS))  # rows, right answers, and summed confidence

    @property
    def scored(self) -> int:
        return self.confusion.total()

    def add(self, batch: Corpus, answers: BatchAnswers) -> None:
        self.documents += len(batch)
        rows = np.flatnonzero(batch.labels.labelled)
        labels, predicted = batch.labels[rows], answers.labels[rows].astype(str)
        right, confidence = labels == predicted, answers.confidence[rows]
        self.confusion.update(zip(labels.tolist(), predicted.tolist(), strict=True))
        self.found |= batch.labels.sizes().keys()
        if len(self.found.difference(self.known)) > MOST_CLASSES:
            raise InputError(
                f"Over {MOST_CLASSES:,} different labels are unknown to the model. "
                "Check --label-column."
            )
        self.guessed += int(answers.guessed[rows].sum())
        if answers.trained_on is not None:
            self.trained_on = self.trained_on or Counter()
            self.trained_on.update(right[answers.trained_on[rows]].tolist())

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
        found = self.mistakes_of.get(label, []) + _worst(batch, rows, confidence, given)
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

    def summary(self) -> dict[str, Any]:
        """The scores and counts as JSON values. docs/commands.md explains each."""
        pairs = sorted(self.confusion)
        names, truth, given = indicators(*np.array(pairs, dtype=object).T)
        times = np.array([self.confusion[pair] for pair in pairs])
        counts = ClassCounts.of_sets(truth, given, times)
        rows = {name: int(count) for name, count in zip(names, counts.labelled, strict=True)}
        right = sum(count for pair, count in self.confusion.items() if pair[0] == pair[1])
        accuracy, majority = right / self.scored, names[counts.labelled.argmax()]
        own: dict[str, Any] = {"majority_accuracy": rows[majority] / self.scored}
        if self.several:
            own = {
                "micro_f1": counts.micro_f1(),
                "micro_f1_interval": f1_interval(truth, given, times, micro=True),
            }
        seen = None if self.trained_on is None else self.trained_on.total()
        on_new_rows = None
        if self.trained_on is not None and self.scored > self.trained_on.total():
            on_new_rows = (right - self.trained_on[True]) / (self.scored - self.trained_on.total())
        gaps = [
            band.rows * abs(band.accuracy - band.mean_confidence) for band in self.reliability()
        ]
        return {
            "documents": self.documents,
            "scored": self.scored,
            "accuracy": accuracy,
            "accuracy_interval": share_interval(accuracy, self.scored),
            "macro_f1": counts.macro_f1(),
            "macro_f1_interval": f1_interval(truth, given, times, micro=False),
            "majority_class": majority,
            **own,
            "calibration_error": sum(gaps) / self._steps[0].sum() if self.calibrated else None,
            "unlabelled": self.documents - self.scored,
            "unknown_classes": {name: rows[name] for name in rows if name not in self.known},
            "no_known_words": self.guessed,
            "in_training": seen,
            "accuracy_on_new_rows": on_new_rows,
            "classes": dict(zip(rows, _class_scores(counts), strict=True)),
        }


def _worst(batch: Corpus, rows: Indices, confidence: Floats, given: Labels) -> list[Mistake]:
    """The surest of these mistaken rows."""
    places = np.argsort(-confidence, kind="stable")[:MISTAKES_OF_A_LABEL]
    chosen, answers = batch.take(rows[places]), Labels(given[places]).shown().tolist()
    about = zip(
        confidence[places].tolist(),
        chosen.typed_ids(),
        chosen.labels.shown().tolist(),
        answers,
        strict=True,
    )
    return [
        Mistake(sure, name, label, answer, chosen.excerpt(row))
        for row, (sure, name, label, answer) in enumerate(about)
    ]


def _class_scores(counts: ClassCounts) -> list[dict[str, Any]]:
    """Precision is None for a class that is never predicted, and recall for one with no rows."""
    shares = {"precision": counts.precision(), "recall": counts.recall(), "f1": counts.f1()}
    return [
        {"rows": int(rows), "predicted": int(counts.predicted[code])}
        | {key: None if np.isnan(of[code]) else float(of[code]) for key, of in shares.items()}
        for code, rows in enumerate(counts.labelled)
    ]
