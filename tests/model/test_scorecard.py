import re
from typing import NamedTuple

import numpy as np
import pytest
from scipy import stats
from sklearn import metrics
from sklearn.calibration import calibration_curve

from topic_kernels.corpus import Corpus
from topic_kernels.errors import InputError
from topic_kernels.model.method import Predictions
from topic_kernels.model.scorecard import Scorecard
from topic_kernels.report.page.evaluation import write_evaluation_page

ROWS = 500


class BatchAnswers(NamedTuple):
    labels: np.ndarray
    confidence: np.ndarray
    guessed: np.ndarray
    trained_on: np.ndarray


def answers_of(random, rows, shares, accuracy):
    labels = random.choice(len(shares), rows, p=shares)
    guesses = random.choice(len(shares), rows, p=shares)
    return labels.astype(str), np.where(random.random(rows) < accuracy, labels, guesses).astype(str)


@pytest.fixture
def rows():
    random = np.random.default_rng(0)
    labels, predicted = answers_of(random, ROWS, [0.6, 0.3, 0.1], 0.7)
    labels[:5], labels[5:12], predicted[12] = "", "new", "3"
    ids = [f"row {row}" for row in range(ROWS)]
    seen = np.arange(ROWS) % 10 == 0
    answers = BatchAnswers(predicted, random.uniform(0.3, 1, ROWS), np.arange(ROWS) == 20, seen)
    return Corpus(ids, labels, texts=ids), answers


def scorecard(corpus, answers, batch, calibrated=True):
    card = Scorecard("0123", calibrated=calibrated)
    for rows in np.array_split(np.arange(ROWS), ROWS // batch):
        labels, confidence, guessed, trained_on = (column[rows] for column in answers)
        margins, chances = (
            (confidence + 1, confidence[:, None]) if calibrated else (confidence, None)
        )
        card.add(corpus.take(rows), Predictions(labels, margins, guessed, chances), trained_on)
    return card


@pytest.mark.parametrize("batch", [5, ROWS])
def test_the_scores_are_scikit_learns_in_any_batches(rows, batch):
    corpus, answers = rows
    card = scorecard(corpus, answers, batch)
    found = card.summary()
    labels, predicted, confidence = corpus.labels[5:], answers.labels[5:], answers.confidence[5:]
    right = labels == predicted
    assert found["accuracy"] == pytest.approx(right.mean())
    exact = stats.binomtest(right.sum(), len(right)).proportion_ci()
    assert found["accuracy_interval"] == pytest.approx(tuple(exact))
    assert found["macro_f1"] == pytest.approx(metrics.f1_score(labels, predicted, average="macro"))
    expected = metrics.precision_recall_fscore_support(labels, predicted, zero_division=np.nan)
    for key, values in zip(("precision", "recall", "f1", "rows"), expected, strict=True):
        ours = np.array([score[key] for score in found["classes"].values()], dtype=float)
        np.testing.assert_allclose(ours, values)
    assert (found["majority_class"], found["majority_accuracy"]) == ("0", (labels == "0").mean())

    accuracies, means = calibration_curve(right, confidence, n_bins=10)
    sizes = np.histogram(confidence, 7, (0.3, 1))[0]
    error = np.average(np.abs(accuracies - means), weights=sizes)
    assert found["calibration_error"] == pytest.approx(error)
    for label in set(labels[~right]):
        surest = np.sort(confidence[~right & (labels == label)])[::-1][:5]
        assert [mistake.confidence for mistake in card.mistakes_of[label]] == surest.tolist()


def test_every_odd_row_is_counted(rows):
    corpus, answers = rows
    found = scorecard(corpus, answers, 50).summary()
    assert (found["documents"], found["scored"], found["unlabelled"]) == (500, 495, 5)
    assert (found["unknown_classes"], found["no_known_words"]) == ({"new": 7}, 1)
    new = ~answers.trained_on & (corpus.labels != "")
    assert found["in_training"] == 49
    assert found["accuracy_on_new_rows"] == (corpus.labels == answers.labels)[new].mean()


@pytest.mark.parametrize("calibrated", [True, False])
def test_a_threshold_keeps_the_rows_that_it_is_said_to(rows, calibrated):
    corpus, answers = rows
    for band in scorecard(corpus, answers, 50, calibrated).kept():
        kept = (answers.confidence >= band.least) & (corpus.labels != "")
        assert band.rows == kept.sum()
        assert band.accuracy == pytest.approx((corpus.labels == answers.labels)[kept].mean())


def test_a_column_of_ids_is_not_tallied_as_labels():
    ids = [str(row) for row in range(1100)]
    answers = Predictions(np.full(1100, "a"), np.ones(1100), np.zeros(1100, dtype=bool), None)
    with pytest.raises(InputError, match="Check --label-column"):
        Scorecard("a", calibrated=True).add(Corpus(ids, np.array(ids), texts=ids), answers, None)


def test_the_page_names_the_weakest_class_and_each_threshold_reaches_its_accuracy(rows, tmp_path):
    corpus, answers = rows
    right = corpus.labels == answers.labels
    confidence = np.round(np.where(right, answers.confidence, 0.75 * answers.confidence), 2) + 1e-9
    card = scorecard(corpus, answers._replace(confidence=np.minimum(confidence, 1)), 50)
    write_evaluation_page(tmp_path / "page.html", card, card.summary(), "model", "data")
    page = (tmp_path / "page.html").read_text(encoding="utf-8")
    assert "<dt>Weakest class</dt><dd>&#39;new&#39;" in page
    found = re.findall(r'"row" class="">(\d+)%</th>\s*<td class="number">([\d.]+)<', page)
    assert [wanted for wanted, _ in found] == ["90", "95", "99"]
    for wanted, least in found:
        kept, more = (corpus.labels.labelled & (confidence >= float(least) - x) for x in (0, 0.01))
        assert right[more].mean() < int(wanted) / 100 <= right[kept].mean()
