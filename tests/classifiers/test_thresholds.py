import numpy as np
import pytest
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score

from topic_kernels.classifiers.calibration import LabelRule, label_logits


def drawn(shares, rows, seed):
    generator = np.random.default_rng(seed)
    truth = generator.random((rows, len(shares))) < shares
    return 0.5 * truth + generator.normal(scale=0.15, size=truth.shape), truth


def test_common_labels_get_their_own_logistic_regression():
    values, truth = drawn([0.5, 0.1], 20_000, 0)
    slopes, offsets = label_logits(values, truth)
    for label in range(2):
        peer = LogisticRegression(C=1e6).fit(values[:, [label]], truth[:, label])
        expected = peer.predict_proba(values[:, [label]])[:, 1]
        ours = expit(slopes[label] * values[:, label] + offsets[label])
        assert ours == pytest.approx(expected, abs=0.02)


def test_thresholds_hold_up_for_hundreds_of_rare_labels():
    shares = [0.3] * 3 + [0.001] * 500
    rule = LabelRule.fit(*drawn(shares, 1000, 0))
    values, truth = drawn(shares, 1000, 1)
    best_common = max(f1_score(truth, values > cut, average="micro") for cut in (0.4, 0.5, 0.6))
    assert f1_score(truth, rule.scores(values).winners, average="micro") > best_common


def test_a_row_may_get_no_label_only_if_training_rows_had_none():
    values, truth = drawn([0.4, 0.4], 300, 0)
    nothing, some = np.array([[-0.3, -0.2]]), truth.any(axis=1)
    assert not LabelRule.fit(values, truth).scores(nothing).winners.any()
    assert LabelRule.fit(values[some], truth[some]).scores(nothing).winners.sum() == 1
