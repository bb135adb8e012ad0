import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from topic_kernels.analysis.statistics import Documents, corrected_estimate, crossed_estimate, holm

VALUES = np.array([0.012, -0.004, 0.021, 0.008, 0.015, 0.003])


def test_without_overlap_it_is_students_t():
    test = stats.ttest_1samp(VALUES, 0.002, alternative="greater")
    assert corrected_estimate(VALUES, 0).p_above(0.002) == pytest.approx(test.pvalue)
    assert corrected_estimate(VALUES, 0).p_below(0.002) == pytest.approx(1 - test.pvalue)
    expected = stats.ttest_1samp(VALUES, 0).confidence_interval(0.9)
    assert corrected_estimate(VALUES, 0).interval(0.9) == pytest.approx(tuple(expected))


def test_overlap_widens_the_interval_by_the_published_factor():
    widths = [np.ptp(corrected_estimate(VALUES, share).interval()) for share in (0.5, 0)]
    assert widths[0] / widths[1] == pytest.approx(np.sqrt(1 + len(VALUES) * 0.5))


def test_splits_that_all_agree():
    assert corrected_estimate([0.1] * 3, 1).interval() == pytest.approx((0.1, 0.1))
    lead, tie = corrected_estimate([0.1] * 3, 1), corrected_estimate([0.1 + 0.2 - 0.3] * 3, 1)
    assert (lead.p_above(), lead.p_below()) == (0, 1)
    assert (tie.p_above(), tie.p_below()) == (1, 1)


def test_one_split_is_no_evidence():
    assert np.isnan(corrected_estimate([0.9], 0.2).interval()).all()
    assert corrected_estimate([0.9], 0.2).p_above() == 1


@given(st.lists(st.floats(0, 1), max_size=8), st.sampled_from([0.0137, 0.0519, 0.493]))
def test_holm_rejects_what_the_step_down_procedure_does(p_values, alpha):
    rejected = set()
    for step, index in enumerate(np.argsort(p_values)):
        if p_values[index] * (len(p_values) - step) >= alpha:
            break
        rejected.add(index)
    assert set(np.flatnonzero(holm(p_values) < alpha)) == rejected


def documents_of(values, classes=None, weights=(1.0,), copies=None):
    count = values.shape[1]
    classes = np.zeros(count, int) if classes is None else classes
    copies = np.arange(count) if copies is None else copies
    return Documents(values, classes, np.array(weights), copies)


def test_the_crossed_variance_is_the_sum_of_that_over_splits_and_over_documents():
    random, classes, weights = np.random.default_rng(0), np.repeat([0, 1], [40, 160]), [0.5, 0.5]
    values = random.integers(-1, 2, (6, 200)).astype(float)
    values[random.random(values.shape) < 0.2] = np.nan
    by_class = pd.DataFrame(values.T).mean(axis=1).groupby(classes)
    terms = np.array([VALUES.var(ddof=1) / 6, *(0.25 * by_class.var() / by_class.size())])
    found = crossed_estimate(VALUES, documents_of(values, classes, weights))
    assert found.error**2 == pytest.approx(terms.sum())
    assert found.freedom == pytest.approx(terms.sum() ** 2 / (terms**2 / [5, 39, 159]).sum())


def test_copies_of_a_document_add_no_evidence():
    values = np.random.default_rng(0).integers(0, 2, (6, 50)).astype(float)
    once = crossed_estimate(VALUES, documents_of(values))
    thrice = documents_of(np.tile(values, 3), copies=np.tile(np.arange(50), 3))
    assert crossed_estimate(VALUES, thrice).interval() == pytest.approx(once.interval())


def test_a_perfect_score_gets_the_exact_binomial_bound():
    low, _ = crossed_estimate([1.0] * 5, documents_of(np.ones((5, 30)))).interval()
    assert low == pytest.approx(stats.binomtest(30, 30).proportion_ci().low)


def test_splits_that_share_a_chain_count_as_one():
    chains = np.arange(6) % 3
    shared = corrected_estimate(VALUES, 0, [chains, np.arange(6)])
    means = VALUES.reshape(2, 3).mean(axis=0)
    assert shared.interval() == pytest.approx(corrected_estimate(means, 0).interval())
    assert corrected_estimate(VALUES, 0, [chains, chains]).error == shared.error
    assert shared.chains == 3


def test_chains_that_cross_add_up_and_a_single_chain_is_taken_as_given():
    two, three = np.arange(6) % 2, np.arange(6) % 3
    errors = [corrected_estimate(VALUES, 0, one).error for one in ([two], [three], [two, three])]
    assert errors[2] == pytest.approx(np.hypot(*errors[:2]))
    single = corrected_estimate(VALUES, 0, [np.zeros(6, int)])
    assert (single.error, single.chains) == (corrected_estimate(VALUES, 0).error, 1)


def test_the_forecast_for_more_splits_comes_true():
    random = np.random.default_rng(0)
    values = random.normal(0, 0.5, 3000) + random.normal(size=(400, 3000))
    values += random.normal(0, 0.05, (400, 1))
    few, many = (
        crossed_estimate(values[:count].mean(axis=1), documents_of(values[:count]))
        for count in (40, 400)
    )
    assert few.with_more_splits(10).error == pytest.approx(many.error, rel=0.05)
    assert many.error < 0.8 * few.error
