import logging
import tracemalloc

import numpy as np
import pytest
from scipy.io import loadmat

from topic_kernels import InputError, storage
from topic_kernels.kernels.registry import get_kernel
from topic_kernels.svm import large
from topic_kernels.svm.large import choose_landmarks, fit_approximate
from topic_kernels.svm.machine import fit_machine


def planted(n, n_classes=3):
    """Synthetic proportions whose classes overlap."""
    random = np.random.default_rng(0)
    codes = random.integers(n_classes, size=n)
    return random.gamma(0.5 + 1.5 * np.eye(8)[codes]), codes


class Problem:
    """Training rows, and the rest held out."""

    def __init__(self, X, codes, n, name="tmk", **params):
        self.kernel = get_kernel(name)
        rows = self.kernel.preparation(True).fit(X[:n]).transform(X)
        self.rows, self.new, self.codes, self.new_codes = rows[:n], rows[n:], codes[:n], codes[n:]
        pairwise = self.kernel.pairwise(self.rows[:300], None)
        self.params = self.kernel.defaults(pairwise, X.shape[1]) | params

    def gram(self, first, second=None):
        return self.kernel.function(self.kernel.pairwise(first, second), **self.params)

    def approximate(self, C=1, class_weights=1, landmarks=None, memory_bytes=2**30, seed=0):
        penalties = C * np.ones(self.codes.max() + 1) * class_weights
        task = large.Task(
            self.kernel, self.params, self.rows, self.codes, penalties, memory_bytes, seed
        )
        return fit_approximate(task, landmarks)

    def exact(self, **options):
        return fit_machine(self.gram(self.rows), self.codes, multiclass="ovr", **options)

    def decisions(self, machine):
        return machine.decisions(self.gram(self.new, self.rows[machine.support]))

    def predict(self, machine):
        return machine.predict(self.gram(self.new, self.rows[machine.support]))


@pytest.mark.parametrize("n_classes", [2, 3])
@pytest.mark.parametrize(
    ("name", "params", "C"),
    [
        ("tmk", {}, 0.25),
        ("tmk", {}, 8),
        ("tmk", {"sigma2": 50}, 500),
        ("rbf", {}, 1),
        ("linear", {}, 1),
        ("power", {}, 1),
        ("tmk+rbf", {}, 1),
    ],
)
def test_decision_values_are_near_libsvms_at_the_same_c(name, params, C, n_classes):
    problem = Problem(*planted(500, n_classes), 300, name, **params)
    options = {"C": C, "class_weights": np.array([2.0, 1.0, 0.5])[:n_classes]}
    machine = problem.approximate(**options)
    ours, theirs = problem.decisions(machine), problem.decisions(problem.exact(**options))
    assert machine.converged
    assert np.linalg.norm(ours - theirs) < 0.15 * np.linalg.norm(theirs)


def test_few_landmarks_predict_as_the_exact_machine_does(tmp_path):
    problem = Problem(*planted(2000), 1500)
    storage.save(tmp_path / "model", "model", problem.approximate(landmarks=100))
    machine = storage.load(tmp_path / "model", "model")
    assert machine.coefficients.shape == (100, 3)
    assert np.mean(problem.predict(machine) == problem.predict(problem.exact(C=1))) > 0.95


@pytest.mark.slow
def test_the_budget_is_kept_by_spilling_and_changes_nothing(caplog):
    problem = Problem(*planted(20_100), 20_000)
    roomy = problem.approximate(landmarks=200)
    budget = 8 * 2**20  # the features take twice this
    tracemalloc.start()
    with caplog.at_level(logging.INFO):
        tight = problem.approximate(landmarks=200, memory_bytes=budget)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert "temporary file" in caplog.text
    assert peak < 1.1 * budget
    np.testing.assert_allclose(problem.decisions(tight), problem.decisions(roomy), atol=0.02)


def test_the_seed_decides_the_landmarks():
    problem = Problem(*planted(200), 200)
    first, again, other = (problem.approximate(landmarks=20, seed=seed) for seed in (1, 1, 2))
    np.testing.assert_array_equal(first.coefficients, again.coefficients)
    assert set(first.support) != set(other.support)


def test_landmarks_fit_the_budget_and_do_not_grow_with_the_rows():
    sizes = [10**4, 10**5, 10**6]
    counts = [choose_landmarks(n, 50, 2**31) for n in sizes]
    assert counts == sorted(counts, reverse=True)
    assert all(4 * n * count < 2**31 for n, count in zip(sizes, counts, strict=True))
    assert choose_landmarks(30, 50, 2**31) == 30


def test_identical_rows_give_the_larger_class():
    problem = Problem(np.ones((12, 3)), np.array([0] * 3 + [1] * 9), 10)
    assert problem.predict(problem.approximate()).tolist() == [1, 1]


def test_stopping_early_is_recorded(monkeypatch):
    monkeypatch.setattr(large, "MAX_STEPS", 2)
    assert not Problem(*planted(200), 200).approximate().converged


@pytest.mark.parametrize(
    ("name", "params", "options", "message"),
    [
        ("sigmoid", {}, {}, "indefinite"),
        ("poly", {"gamma": 1e20}, {}, "too large"),
        ("tmk", {}, {"landmarks": 200, "memory_bytes": 2**16}, "raise memory_gb"),
    ],
)
def test_what_cannot_be_done_is_refused(name, params, options, message):
    with pytest.raises(InputError, match=message):
        Problem(*planted(200), 200, name, **params).approximate(**options)


def test_within_a_point_of_exact_on_the_authors_features(mirror):
    data = loadmat(mirror / "livejournal" / "LiveJournalData.mat")
    codes = np.concatenate([data["yyTrain"].ravel(), data["yyTest"].ravel()]).astype(int) - 1
    problem = Problem(np.vstack([data["xxTrain"], data["xxTest"]]), codes, 1000)
    ours, exact = (
        np.mean(problem.predict(machine) == problem.new_codes)
        for machine in (problem.approximate(landmarks=500), problem.exact(C=1))
    )
    assert ours > exact - 0.01
