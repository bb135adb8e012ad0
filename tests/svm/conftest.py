import numpy as np
import pytest
from scipy.io import loadmat


@pytest.fixture(scope="session")
def livejournal(mirror):
    """The authors' own split: training rows and labels, then test rows and labels."""
    data = loadmat(mirror / "livejournal" / "LiveJournalData.mat")
    return data["xxTrain"], data["yyTrain"].ravel(), data["xxTest"], data["yyTest"].ravel()


@pytest.fixture(scope="session")
def proportions():
    """Makes shuffled synthetic topic proportions, in overlapping classes of the given sizes."""

    def make(*sizes, seed=0):
        rng = np.random.default_rng(seed)
        y = rng.permutation(np.repeat(np.arange(len(sizes)), sizes))
        rows = rng.gamma(0.7 + 1.5 * np.eye(8)[y])
        return rows / rows.sum(axis=1, keepdims=True), y

    return make
