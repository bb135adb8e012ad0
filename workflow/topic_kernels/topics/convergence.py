"""Whether independently seeded chains agree."""

import math

import numpy as np
from numpy.typing import ArrayLike

from topic_kernels.errors import InputError
from topic_kernels.utils.arrays import Floats

FEWEST_DRAWS = 4  # two in each half of a chain


def r_hat(chains: ArrayLike) -> float:
    """The split R-hat of Gelman et al. (Bayesian Data Analysis, 3rd edition, section 11.4).

    Each chain is cut in two, and the spread of all draws is divided by the spread within halves.
    The result is near 1 when the chains have settled on one distribution. Above about 1.1, they
    disagree or are still drifting. Halves that never vary give 1 if they agree, and else infinity.

    Args:
        chains: chains x draws of one quantity, without the draws of the warm-up.

    Examples:
        >>> draws = np.random.default_rng(0).normal(size=(3, 1000))
        >>> round(r_hat(draws), 1), round(r_hat(draws + [[0], [0], [5]]), 1)
        (1.0, 2.8)
    """
    remedy = f"Give chains x draws of finite numbers, with at least {FEWEST_DRAWS} draws in each."
    try:
        draws = np.array(chains, dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise InputError(f"The chains are not a table of numbers. {remedy}") from error
    too_few = draws.ndim != 2 or len(draws) == 0 or draws.shape[1] < FEWEST_DRAWS
    if too_few or not np.isfinite(draws).all():
        raise InputError(f"R-hat cannot use these chains, of shape {draws.shape}. {remedy}")
    n = draws.shape[1] // 2
    halves = np.concatenate([draws[:, :n], draws[:, -n:]])
    if not np.ptp(halves, axis=1).any():
        return math.inf if np.ptp(halves) else 1.0
    within, between = halves.var(axis=1, ddof=1).mean(), halves.mean(axis=1).var(ddof=1)
    return math.sqrt((n - 1) / n + between / within)


def settled_clusters(history: ArrayLike) -> Floats:
    """The numbers of clusters in the last third of an MC2's `history_`, to give to `r_hat`.

    The first third of a fit has no clusters, and the second is their warm-up.
    """
    clusters = np.asarray(history, dtype=np.float64)[:, 1]
    return clusters[2 * len(clusters) // 3 :]
