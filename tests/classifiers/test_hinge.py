import numpy as np
import pytest
from scipy import sparse
from sklearn.metrics import log_loss
from sklearn.svm import LinearSVC

from topic_kernels import KernelRidgeClassifierCV, storage
from topic_kernels.classifiers.ridge import hinge
from topic_kernels.kernels.sums import Views


def keyword_texts(classes, per_class, seed):
    """Each class is known by a pair of keywords, each of which other classes use too."""
    generator = np.random.default_rng(seed)
    labels = np.repeat(np.arange(classes), per_class)
    rows = generator.poisson(0.1, (len(labels), 12)).astype(float)
    pairs = np.column_stack(np.triu_indices(12, 1))[:classes]
    rows[np.arange(len(labels))[:, None], pairs[labels]] += 2
    return rows, labels


@pytest.mark.parametrize("classes", [3, 19])
def test_the_solution_is_that_of_liblinear(classes, monkeypatch):
    monkeypatch.setattr(hinge, "TOLERANCE", 1e-4)
    generator = np.random.default_rng(classes)
    dense, other = generator.normal(size=(2, 90, 7)).astype(np.float32)
    blocks, factors = [dense, sparse.csr_array(other * (other > 0))], np.array([0.4, 2.0])
    labels, weights = np.arange(90) % classes, generator.choice([0, 0.5, 2], 90)
    weights[:classes] = 1  # so that every class keeps a row
    solver = hinge.Hinge(blocks, np.eye(classes)[labels])
    solver.solve(np.ones(90), 1.0, np.ones(2))  # an earlier solution must leave no trace
    solution, intercepts, converged = solver.solve(weights, 3.0, factors)

    rows = np.hstack([dense, blocks[1].toarray()]).astype(float)
    scaled = rows * np.repeat(np.sqrt(factors), 7)
    scaled[:, :7] -= scaled[:, :7].mean(axis=0)
    variance = scaled.var(axis=0).sum()
    scaled = np.column_stack([scaled, np.full(90, np.sqrt(variance / 10))])
    for output in range(classes):
        signs = np.where(labels == output, 1, -1)
        ours = rows @ solution[:, output] + intercepts[output]
        peer = LinearSVC(C=1 / (6 * variance), fit_intercept=False, dual=False, tol=1e-9)
        expected = peer.fit(scaled, signs, weights).decision_function(scaled)
        assert converged
        assert 2 * ours - 1 == pytest.approx(expected, abs=5e-3)


@pytest.mark.slow
def test_with_many_classes_the_hinge_is_chosen_and_gives_better_probabilities():
    (rows, labels), (new, truth) = keyword_texts(40, 15, 0), keyword_texts(40, 25, 1)
    squared, chosen = (
        KernelRidgeClassifierCV("cosine", loss=loss, alphas=[0.1, 1]).fit(rows, labels)
        for loss in ("squared", "auto")
    )
    assert chosen.loss_ == "hinge"
    assert log_loss(truth, chosen.predict_proba(new)) < log_loss(truth, squared.predict_proba(new))
    assert chosen.predict_proba(new).max(axis=1).mean() == pytest.approx(
        chosen.score(new, truth), abs=0.1
    )


def test_a_sum_under_the_hinge_leans_on_the_view_that_knows_and_is_stored_whole(tmp_path):
    rows, labels = keyword_texts(5, 30, 0)
    views = Views([rows + 0.01, sparse.random_array((150, 40), density=0.3, rng=0)])
    model = KernelRidgeClassifierCV("tmk+cosine", loss="hinge").fit(views, labels)
    assert model.shares_[0] >= 0.5
    assert model.best_score_ > 0.9
    storage.save(tmp_path / "ridge.tmk", "estimator", model)
    opened = storage.load(tmp_path / "ridge.tmk", "estimator")
    assert np.array_equal(opened.predict_proba(views), model.predict_proba(views))


@pytest.mark.parametrize("loss", ["squared", "hinge"])
def test_with_three_labels_a_class_the_estimate_and_the_probabilities_are_honest(loss):
    generator = np.random.default_rng(0)
    centres = generator.normal(size=(4, 300))

    def drawn(per_class):
        labels = np.repeat(np.arange(4), per_class)
        return centres[labels] + generator.normal(scale=4, size=(len(labels), 300)), labels

    (new, truth), found = drawn(100), []
    for _ in range(25):
        model = KernelRidgeClassifierCV("cosine", loss=loss, alphas=[0.3, 1]).fit(*drawn(3))
        sureness = model.predict_proba(new).max(axis=1).mean()
        found.append((model.score(new, truth), model.best_score_, sureness))
    accuracy, estimate, sureness = np.mean(found, axis=0)
    assert 0.5 < accuracy < 0.9
    assert estimate == pytest.approx(accuracy, abs=0.12)
    assert sureness == pytest.approx(accuracy, abs=0.2)
