"""R-hat across chains."""

import math

import numpy as np
import pytest
from scipy import stats

from topic_kernels.errors import InputError
from topic_kernels.topics.convergence import r_hat, settled_clusters


@pytest.mark.parametrize("seed", range(4))
def test_r_hat_follows_from_the_analysis_of_variance_of_the_halves(seed):
    rng = np.random.default_rng(seed)
    chains = rng.normal(rng.normal(size=(1 + seed, 1)), size=(1 + seed, 21))
    f = stats.f_oneway(*chains[:, :10], *chains[:, 11:]).statistic
    assert r_hat(chains) == pytest.approx(math.sqrt((9 + f) / 10))


def test_chains_that_disagree_or_drift_together_are_flagged():
    settled = np.random.default_rng(0).normal(size=(3, 400))
    assert r_hat(settled) < 1.01
    assert r_hat(settled + np.array([[0], [0], [2]])) > 1.3
    assert r_hat(settled + np.linspace(0, 4, 400)) > 1.3


def test_chains_that_never_move_agree_only_if_equal():
    assert r_hat([[0.1] * 6] * 3) == 1
    assert r_hat([[10] * 6, [11] * 6]) == math.inf


@pytest.mark.parametrize(
    "chains", [[], [1, 2, 3, 4], [[1, 2, 3]], [[1, 2, 3, 4], [1, 2]], [[1, 2, 3, np.nan]]]
)
def test_unusable_chains_are_refused(chains):
    with pytest.raises(InputError, match="at least 4 draws"):
        r_hat(chains)


def test_only_the_last_third_of_a_fit_counts_as_settled():
    history = [(sweep, 10 * sweep, 3) for sweep in range(1, 10)]
    assert settled_clusters(history).tolist() == [70, 80, 90]
