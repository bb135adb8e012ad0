from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import balanced_accuracy_score, f1_score

from tests.analysis.simulated import Scenario, simulate, simulate_several_labels
from tests.report.invented import answered
from topic_kernels.analysis.estimates import contrast, difference, estimate

RANDOM = np.random.default_rng(0)
LABELS = np.repeat([0, 1, 2], [60, 140, 400])
PREDICTED = np.where(RANDOM.random(600) < 0.7, LABELS, RANDOM.integers(0, 3, 600))


def test_macro_f1_is_that_of_all_folds_together_and_its_error_is_the_bootstraps():
    found = estimate(answered(PREDICTED, LABELS, "folds"), "macro_f1")
    assert found.mean == pytest.approx(f1_score(LABELS, PREDICTED, average="macro"))

    tested = answered(PREDICTED, LABELS, "given", count=1)  # on the even rows
    random = np.random.default_rng(1)
    samples = 2 * random.integers(0, 300, (400, 300))
    scores = [f1_score(LABELS[rows], PREDICTED[rows], average="macro") for rows in samples]
    assert estimate(tested, "macro_f1").error == pytest.approx(np.std(scores), rel=0.1)


def test_the_majority_class_has_the_interval_of_a_share():
    rows = answered(np.full(600, 2), LABELS, "given", count=1)
    assert estimate(rows, "accuracy").error == pytest.approx(np.sqrt(2 / 9 / 300), rel=0.01)


def test_an_estimate_says_which_documents_it_scored():
    rows = answered(PREDICTED, LABELS, "given", count=1)
    assert estimate(rows.assign(test_size=300), "accuracy").scored == "each split's test documents"
    assert estimate(rows.assign(test_size=30), "accuracy").scored.startswith("all held-out")


def test_each_measure_of_correctness_uses_the_held_out_documents():
    rows = answered(PREDICTED, LABELS, "given", count=1)
    accuracy, error = estimate(rows, "accuracy"), estimate(rows, "error")
    assert (error.mean, error.error) == pytest.approx((1 - accuracy.mean, accuracy.error))
    balanced = balanced_accuracy_score(LABELS[::2], PREDICTED[::2])
    assert estimate(rows, "balanced_accuracy").mean == pytest.approx(balanced)
    logarithm = contrast([rows], [1.0], "error", logarithms=True)
    assert logarithm.error == pytest.approx(error.error / error.mean)


def test_one_random_split_gives_no_interval():
    assert np.isnan(estimate(answered(PREDICTED, LABELS, count=1), "accuracy").interval()).all()


def test_a_measure_of_the_training_rows_is_bounded_by_the_most_used_class():
    rows = answered(PREDICTED, LABELS, train=20, vc_estimate=[1.0, 2, 3, 4, 5])
    assert estimate(rows, "vc_estimate").error ** 2 == pytest.approx(2.5 * (1 / 5 + 20 / 40))


def test_methods_are_compared_on_the_documents_that_both_held_out():
    everywhere, on_test_rows = (answered(PREDICTED, LABELS, test_only=only) for only in (0, 1))
    found = difference(everywhere, on_test_rows, "accuracy")
    assert found.parts == pytest.approx([everywhere["accuracy"].mean()] * 2)
    assert on_test_rows["held_out_size"].tolist() == [6] * 5


def test_different_pools_leave_only_the_test_rows():
    found = difference(answered(LABELS, LABELS), answered(LABELS[1:], LABELS[1:]), "accuracy")
    assert found.basis == "test rows"


@pytest.mark.parametrize(
    "scenario",
    [
        Scenario((100,) * 4),
        Scenario((80, 80, 120, 320), rival_noise=0.45),
        Scenario((100,) * 4, chains=(5, 5), rival_noise=0.45),
        Scenario((10, 20, 40, 80), "folds", None, 5, measure="macro_f1"),
    ],
    ids=["equal classes and methods", "unequal classes", "shared chains", "folds"],
)
@pytest.mark.slow
def test_the_interval_holds_the_truth(scenario):
    """A quick form of tests/benchmarks/coverage.py."""
    assert simulate(scenario, corpora=100)["new"]["coverage"] >= 0.93


def test_it_finds_a_lead_far_more_often_than_the_old_test():
    found = simulate(replace(Scenario((400,) * 4), rival_noise=0.45), corpora=30)
    assert found["new"]["power"] > 0.6 > 0.2 > found["old"]["power"]


def test_the_interval_of_a_difference_in_micro_f1_covers_and_is_of_use():
    found = simulate_several_labels(rival_noise=1.0, documents=200, corpora=60)
    assert found["coverage"] >= 0.9
    assert found["power"] > 0.5


def test_seeds_on_a_given_split_add_their_spread_to_that_of_the_documents():
    worse = np.where(np.arange(len(LABELS)) % 8 == 0, (LABELS + 1) % 3, PREDICTED)
    first, second = (answered(one, LABELS, "given", count=1) for one in (PREDICTED, worse))
    alone, alike, unlike = (
        estimate(pd.concat(seeds), "accuracy") for seeds in ([first], [first] * 2, [first, second])
    )
    assert alike.error == pytest.approx(alone.error)
    assert unlike.mean == pytest.approx((first["accuracy"][0] + second["accuracy"][0]) / 2)
    assert unlike.error > max(alone.error, np.std(unlike.values, ddof=1) / np.sqrt(2))
