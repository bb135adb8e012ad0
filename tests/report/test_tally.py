from collections import Counter

import numpy as np
import pytest
from scipy import stats
from sklearn import metrics
from sklearn.calibration import calibration_curve

from topic_kernels.corpus import Corpus
from topic_kernels.errors import InputError
from topic_kernels.report.assessment import scores
from topic_kernels.report.assessment.tally import Answers, Tally

ROWS = 500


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
    answers = Answers(predicted, random.uniform(0.3, 1, ROWS), np.arange(ROWS) == 20, seen)
    return Corpus(ids, labels, texts=ids), answers


def tallied(corpus, answers, batch, calibrated=True):
    tally = Tally("0123", calibrated=calibrated)
    for rows in np.array_split(np.arange(ROWS), ROWS // batch):
        tally.add(corpus.take(rows), Answers(*(column[rows] for column in answers)))
    return tally


@pytest.mark.parametrize("batch", [5, ROWS])
def test_the_scores_are_scikit_learns_in_any_batches(rows, batch):
    corpus, answers = rows
    tally = tallied(corpus, answers, batch)
    found = tally.summary()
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
    surest = np.sort(confidence[~right])[::-1][:25]
    assert [mistake.confidence for mistake in tally.mistakes] == surest.tolist()


def test_every_odd_row_is_counted(rows):
    corpus, answers = rows
    found = tallied(corpus, answers, 50).summary()
    assert (found["documents"], found["scored"], found["unlabelled"]) == (500, 495, 5)
    assert (found["unknown_classes"], found["no_known_words"]) == ({"new": 7}, 1)
    new = ~answers.trained_on & (corpus.labels != "")
    assert found["in_training"] == 49
    assert found["accuracy_on_new_rows"] == (corpus.labels == answers.labels)[new].mean()


@pytest.mark.parametrize("calibrated", [True, False])
def test_a_threshold_keeps_the_rows_that_it_is_said_to(rows, calibrated):
    corpus, answers = rows
    for band in tallied(corpus, answers, 50, calibrated).kept():
        kept = (answers.confidence >= band.least) & (corpus.labels != "")
        assert band.rows == kept.sum()
        assert band.accuracy == pytest.approx((corpus.labels == answers.labels)[kept].mean())


@pytest.mark.parametrize(
    ("size", "shares", "accuracy"),
    [(30, [0.5, 0.5], 0.9), (200, [0.8, 0.15, 0.05], 0.7), (100, [0.1] * 10, 0.6)],
)
def test_the_interval_of_macro_f1_covers_the_truth(monkeypatch, size, shares, accuracy):
    monkeypatch.setattr(scores, "RESAMPLES", 100)
    truth = accuracy + (1 - accuracy) * np.mean(shares)
    random = np.random.default_rng(0)
    samples = (answers_of(random, size, shares, accuracy) for _ in range(100))
    ends = np.array([scores.macro_f1(Counter(zip(*one, strict=True)))[1] for one in samples])
    assert np.mean((ends[:, 0] <= truth) & (truth <= ends[:, 1])) >= 0.92
    assert np.ptp(ends, axis=1).mean() < 0.25


def test_a_perfect_score_on_few_rows_is_not_certain():
    assert scores.macro_f1({("a", "a"): 15, ("b", "b"): 15})[1] == pytest.approx((0.884, 1), 1e-3)


def test_a_column_of_ids_is_not_tallied_as_labels():
    ids = [str(row) for row in range(1100)]
    answers = Answers(np.full(1100, "a"), np.ones(1100), np.zeros(1100, dtype=bool), None)
    with pytest.raises(InputError, match="Check --label-column"):
        Tally("a", calibrated=True).add(Corpus(ids, np.array(ids), texts=ids), answers)
