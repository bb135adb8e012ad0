"""The solver against LibSVM."""

import numpy as np
import pytest
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.svm import SVC

from topic_kernels.svm.smo import EPSILON, solve_path

CS = np.array([1e-6, 0.01, 0.3, 1, 10, 1e3, 1e5])


def random_problem(seed):
    """Unbalanced and weighted, with repeated rows, some of them under the opposite label."""
    rng = np.random.default_rng(seed)
    n = rng.integers(4, 150)
    y = np.where(np.arange(n) < max(1, n * rng.uniform(0.03, 0.5)), 1.0, -1.0)
    X = rng.normal(size=(n, 6)) + y[:, None] * rng.uniform(0, 1)
    X[rng.integers(n, size=n // 10)] = X[rng.integers(n, size=n // 10)]
    return X, y, np.where(y > 0, rng.choice([0.3, 1, 7]), 1.0)


def libsvm(gram, y, weights, C):
    peer = SVC(kernel="precomputed", C=C).fit(gram, y < 0, weights)
    beta = np.zeros(len(y))
    beta[peer.support_] = -peer.dual_coef_[0]
    return beta, -peer.intercept_[0]


def assert_optimal(gram, y, weights, Cs, warm=True):
    gram = gram.astype(np.float32).astype(float)  # the problem that both solvers see
    path = solve_path(gram, np.arange(len(y)), y, weights, Cs, 10**7, warm=warm)
    assert path.converged.all()
    for C, beta, intercept in zip(Cs, path.betas, path.intercepts, strict=True):
        theirs, their_intercept = libsvm(gram, y, weights, C)
        alpha = y * beta
        assert (alpha >= 0).all()
        assert (alpha <= C * weights).all()
        assert abs(beta.sum()) < 1e-9 * alpha.sum()
        assert y @ beta - beta @ gram @ beta / 2 == pytest.approx(
            y @ theirs - theirs @ gram @ theirs / 2, rel=5e-4
        )
        margins = y * (gram @ beta + intercept)
        assert (margins[alpha < C * weights] > 1 - 1.01 * EPSILON).all()
        assert (margins[alpha > 0] < 1 + 1.01 * EPSILON).all()
        np.testing.assert_allclose(margins, y * (gram @ theirs + their_intercept), atol=0.05)


@pytest.mark.parametrize("warm", [True, False])
@pytest.mark.parametrize("seed", range(20))
@pytest.mark.slow
def test_gaussian_optimum_from_tiny_to_huge_c(seed, warm):
    X, y, weights = random_problem(seed)
    assert_optimal(rbf_kernel(X, gamma=[0.05, 0.2, 1][seed % 3]), y, weights, CS, warm)


@pytest.mark.parametrize("seed", range(10))
def test_low_rank_optimum(seed):
    X, y, weights = random_problem(seed)
    assert_optimal(X @ X.T, y, weights, CS[:5])


@pytest.mark.parametrize("seed", range(10))
def test_cold_starts_find_libsvms_local_optimum_of_an_indefinite_kernel(seed):
    X, y, weights = random_problem(seed)
    gram = np.tanh(X @ X.T / 4 - 0.5)
    assert np.linalg.eigvalsh(gram)[0] < -0.1
    path = solve_path(gram, np.arange(len(y)), y, weights, CS[2:5], 10**6, warm=False)
    for C, beta in zip(CS[2:5], path.betas, strict=True):
        np.testing.assert_allclose(gram @ beta, gram @ libsvm(gram, y, weights, C)[0], atol=0.02)


def test_members_pick_the_rows():
    X, y, weights = random_problem(0)
    gram, members = rbf_kernel(X), np.arange(len(y))[::-2]
    rest = (y[members], weights[members], CS, 10**6)
    alone = solve_path(gram[np.ix_(members, members)], np.arange(len(members)), *rest)
    np.testing.assert_array_equal(solve_path(gram, members, *rest).betas, alone.betas)


@pytest.mark.parametrize("warm", [True, False])
def test_the_cap_is_recorded(warm):
    X, y, weights = random_problem(0)
    path = solve_path(rbf_kernel(X), np.arange(len(y)), y, weights, CS[3:4], 5, warm=warm)
    assert not path.converged[0]
    assert 0 < np.count_nonzero(path.betas) <= 10


@pytest.mark.filterwarnings("ignore:overflow encountered in cast")
@pytest.mark.parametrize("warm", [True, False])
@pytest.mark.parametrize("value", [0, 1, -1, 1e38, 1e300, np.inf, np.nan, "noise"])
def test_it_terminates_on_any_matrix(value, warm):
    noise = np.random.default_rng(0).normal(size=(41, 41))
    gram = noise if value == "noise" else np.full((41, 41), float(value))
    y = np.resize([1.0, -1.0], 41)
    path = solve_path(gram, np.arange(41), y, np.ones(41), CS, 2000, warm=warm)
    assert not (np.abs(path.betas) > CS[:, None]).any()
