"""Each class's share of a corpus, by prediction-powered inference (Angelopoulos et al. 2023).

With p each document's probability of the class, and y whether a randomly drawn one has it,

    share = the mean of p over all N documents + the mean of y - p over the n drawn ones,
    variance = (1 - n / N) max(var(y - p), the mean of p (1 - p)) / n.

The second term corrects the classifier's mistakes. Without the max, a rare class of which the
sample happens to hold no mistake would get an interval that is far too narrow.
"""

import math

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from topic_kernels.arrays import Array, Floats

FEWEST_DRAWN = 5  # in a group, for an interval


def shares_of(probabilities: Floats, truth: Array, labelled: Array, drawn: Array) -> pd.DataFrame:
    """A row for each class, with `share`, `low` and `high`. The ends are NaN without a sample.

    Args:
        probabilities: documents x classes, each from a fit that left the document out.
        truth: a mask of the same shape, which counts only where `labelled`.
        labelled, drawn: masks of the documents. The drawn ones are labelled, and a random sample.
    """
    total, n = len(drawn), int(drawn.sum())
    if labelled.all():
        share = truth.mean(axis=0)
        return pd.DataFrame({"share": share, "low": share, "high": share})
    if n < FEWEST_DRAWN:
        share = np.where(labelled[:, None], truth, probabilities).mean(axis=0)
        return pd.DataFrame({"share": share, "low": np.nan, "high": np.nan})
    errors = truth[drawn] - probabilities[drawn]
    share = probabilities.mean(axis=0) + errors.mean(axis=0)
    spread = np.maximum(
        errors.var(axis=0, ddof=1), (probabilities * (1 - probabilities)).mean(axis=0)
    )
    half = stdtrit(n - 1, 0.975) * np.sqrt((1 - n / total) * spread / n)
    # The documents that a person has labelled bound the share, whatever the classifier says.
    least = truth[labelled].sum(axis=0) / total
    most = least + np.mean(~labelled)
    centre = share.clip(least, most)
    return pd.DataFrame(
        {
            "share": centre,
            "low": (centre - half).clip(least),
            "high": np.minimum(centre + half, most),
        }
    )


def more_to_halve(drawn: int, total: int) -> int:
    """How many more random labels would halve an interval, at today's rate of mistakes.

    >>> more_to_halve(100, 10**9), more_to_halve(100, 1000)
    (300, 208)
    """
    return math.ceil(4 / (1 / drawn + 3 / total)) - drawn
