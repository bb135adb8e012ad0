"""The closed forms, against solving the equations again without the rows in question."""

import numpy as np
import pytest
from sklearn.linear_model import Ridge

from topic_kernels import topic_model_kernel
from topic_kernels.classifiers.calibration import fit_logits
from topic_kernels.classifiers.ridge.exact import RidgePath, with_repeats


def refitted(gram, targets, weights, penalty, kept):
    """Every row's values, from the bordered system on the kept rows."""
    n = kept.sum()
    system = np.ones((n + 1, n + 1))
    system[:n, :n] = gram[np.ix_(kept, kept)] + np.diag(penalty / weights[kept])
    system[n, n] = 0
    solution = np.linalg.solve(system, np.vstack([targets[kept], np.zeros(targets.shape[1])]))
    return gram[:, kept] @ solution[:n] + solution[n]


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("alpha", [0.001, 0.3, 10])
def test_left_out_values_are_those_of_refitting(seed, alpha):
    random = np.random.default_rng(seed)
    gram = topic_model_kernel(random.dirichlet(np.ones(4), 25))
    targets, weights = np.eye(3)[random.integers(3, size=25)], random.uniform(0.2, 5, 25)
    groups = random.integers(18, size=25)
    path = RidgePath(gram, targets, weights, groups)
    expected = [
        refitted(gram, targets, weights, alpha * path.variance, groups != group)[row]
        for row, group in enumerate(groups)
    ]
    np.testing.assert_allclose(path.left_out(alpha), expected, atol=1e-7)


def test_a_linear_kernel_gives_weighted_ridge_regression():
    random = np.random.default_rng(0)
    X, targets = random.normal(3, 1, (30, 5)), random.normal(7, 1, (30, 2))
    weights = random.uniform(0.2, 5, 30)
    path = RidgePath(X @ X.T, targets, weights, np.arange(30))
    coefficients, intercepts = path.solution(0.5)
    peer = Ridge(0.5 * path.variance).fit(X, targets, weights)
    np.testing.assert_allclose(X.T @ coefficients, peer.coef_.T, atol=1e-9)
    np.testing.assert_allclose(intercepts, peer.intercept_, atol=1e-9)


def test_repeats_join_the_groups_that_were_given():
    X = np.eye(4)[[0, 1, 0, 2, 3]]
    groups = with_repeats(X @ X.T, np.array([5, 6, 7, 7, 8]))
    assert groups.tolist() == [0, 1, 0, 0, 2]


def test_calibration_recovers_the_scale_and_offsets_that_drew_the_labels():
    random = np.random.default_rng(0)
    values, offsets = random.normal(0, 0.4, (6000, 3)), np.array([0.1, 0, -0.1])
    codes = (5 * (values + offsets) + random.gumbel(size=values.shape)).argmax(axis=1)
    fit = fit_logits(values, codes, np.ones(6000))
    assert fit.sharpness == pytest.approx(5, rel=0.05)
    np.testing.assert_allclose(fit.offsets, offsets, atol=0.02)


def test_the_solutions_without_each_group_are_those_of_refitting():
    random = np.random.default_rng(0)
    rows, targets = random.normal(size=(12, 20)), random.normal(size=(12, 2))
    weights, groups = random.uniform(0.5, 2, 12), np.arange(12) % 3
    path = RidgePath(rows @ rows.T, targets, weights, groups)
    coefficients, intercepts = path.solutions_without_groups(0.3)
    new = random.normal(size=(5, 20))
    ours = (new @ rows.T @ coefficients + intercepts).reshape(5, 4, 2)
    for group in range(4):
        kept = groups != group
        peer = Ridge(0.3 * path.variance).fit(rows[kept], targets[kept], weights[kept])
        np.testing.assert_allclose(ours[:, group], peer.predict(new), atol=1e-10)
