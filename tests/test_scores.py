import numpy as np
import pytest
from sklearn import metrics

from topic_kernels import scores
from topic_kernels.scores import ClassCounts, f1_interval


def answers_of(random, rows, shares, accuracy):
    labels, guesses = random.choice(len(shares), (2, rows), p=shares)
    return labels, np.where(random.random(rows) < accuracy, labels, guesses)


@pytest.mark.filterwarnings("ignore:y_pred contains classes")
@pytest.mark.parametrize("seed", range(10))
def test_the_measures_are_scikit_learns_even_with_absent_classes(seed):
    random = np.random.default_rng(seed)
    truth, given = answers_of(random, 12, [1 / 8] * 8, 0.5)
    times = random.integers(1, 5, 12)
    counts = ClassCounts.of(truth, given, 8, times)
    truth, given = truth.repeat(times), given.repeat(times)
    np.testing.assert_array_equal(counts, ClassCounts.of(truth, given, 8))
    expected = metrics.precision_recall_fscore_support(
        truth, given, labels=range(8), zero_division=np.nan
    )
    ours = counts.precision(), counts.recall(), counts.f1(), counts.labelled
    np.testing.assert_allclose(ours, expected)
    assert counts.accuracy() == pytest.approx(metrics.accuracy_score(truth, given))
    assert counts.macro_f1() == pytest.approx(metrics.f1_score(truth, given, average="macro"))
    balanced = metrics.balanced_accuracy_score(truth, given)
    assert counts.balanced_accuracy() == pytest.approx(balanced)


@pytest.mark.parametrize(
    ("size", "shares", "accuracy"),
    [(30, [0.5, 0.5], 0.9), (200, [0.8, 0.15, 0.05], 0.7), (100, [0.1] * 10, 0.6)],
)
@pytest.mark.slow
def test_the_interval_of_macro_f1_covers_the_truth(monkeypatch, size, shares, accuracy):
    monkeypatch.setattr(scores, "RESAMPLES", 100)
    truth = accuracy + (1 - accuracy) * np.mean(shares)
    random = np.random.default_rng(0)
    samples = (answers_of(random, size, shares, accuracy) for _ in range(100))
    ends = np.array(
        [
            f1_interval(*np.eye(len(shares))[np.array(one)], np.ones(size), micro=False)
            for one in samples
        ]
    )
    assert np.mean((ends[:, 0] <= truth) & (truth <= ends[:, 1])) >= 0.92
    assert np.ptp(ends, axis=1).mean() < 0.25


def test_a_perfect_score_on_few_rows_is_not_certain():
    assert f1_interval(np.eye(2), np.eye(2), np.array([15, 15]), micro=False) == pytest.approx(
        (0.884, 1), 1e-3
    )
