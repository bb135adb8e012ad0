import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from topic_kernels.report.statistics import corrected_estimate, corrected_interval, holm

VALUES = np.array([0.012, -0.004, 0.021, 0.008, 0.015, 0.003])


def test_without_overlap_it_is_students_t():
    test = stats.ttest_1samp(VALUES, 0.002, alternative="greater")
    assert corrected_estimate(VALUES, 0).p_above(0.002) == pytest.approx(test.pvalue)
    assert corrected_estimate(VALUES, 0).p_below(0.002) == pytest.approx(1 - test.pvalue)
    expected = stats.ttest_1samp(VALUES, 0).confidence_interval(0.9)
    assert corrected_interval(VALUES, 0, level=0.9) == pytest.approx(tuple(expected))


def test_overlap_widens_the_interval_by_the_published_factor():
    widths = [np.ptp(corrected_interval(VALUES, share)) for share in (0.5, 0)]
    assert widths[0] / widths[1] == pytest.approx(np.sqrt(1 + len(VALUES) * 0.5))


def test_splits_that_all_agree():
    assert corrected_interval([0.1] * 3, 1) == pytest.approx((0.1, 0.1))
    lead, tie = corrected_estimate([0.1] * 3, 1), corrected_estimate([0.1 + 0.2 - 0.3] * 3, 1)
    assert (lead.p_above(), lead.p_below()) == (0, 1)
    assert (tie.p_above(), tie.p_below()) == (1, 1)


def test_one_split_is_no_evidence():
    assert np.isnan(corrected_interval([0.9], 0.2)).all()
    assert corrected_estimate([0.9], 0.2).p_above() == 1


@given(st.lists(st.floats(0, 1), max_size=8), st.sampled_from([0.0137, 0.0519, 0.493]))
def test_holm_rejects_what_the_step_down_procedure_does(p_values, alpha):
    rejected = set()
    for step, index in enumerate(np.argsort(p_values)):
        if p_values[index] * (len(p_values) - step) >= alpha:
            break
        rejected.add(index)
    assert set(np.flatnonzero(holm(p_values) < alpha)) == rejected


def resampled_differences(random, advantage):
    """Two nearest-mean classifiers, each on its own feature, on ten splits of one small sample.

    The features are equally good unless the first is given an advantage.
    """
    signs = np.resize([-1, 1], 300)
    features = signs[:, None] * np.array([0.5 + advantage, 0.5]) + random.normal(size=(300, 2))
    differences = []
    for _ in range(10):
        train, test = np.split(random.permutation(300), [200])
        middle = sum(features[train][signs[train] == sign].mean(axis=0) for sign in (-1, 1)) / 2
        first, second = (np.sign(features[test] - middle) == signs[test, None]).mean(axis=0)
        differences.append(first - second)
    return differences


def share_called_different(advantage, test_share):
    random = np.random.default_rng(0)
    samples = (resampled_differences(random, advantage) for _ in range(300))
    return np.mean([np.prod(corrected_interval(sample, test_share)) > 0 for sample in samples])


def test_equal_methods_are_rarely_called_different_though_the_plain_test_often_does():
    assert share_called_different(0, test_share=0.5) < 0.08
    assert share_called_different(0, test_share=0) > 0.25


def test_a_planted_difference_is_found():
    assert share_called_different(0.7, test_share=0.5) > 0.95
