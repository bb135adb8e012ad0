"""KernelRidgeClassifierCV, as its users call it."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest
from sklearn.utils.estimator_checks import check_estimator

from topic_kernels import InputError, KernelRidgeClassifierCV, Views, storage, topic_model_kernel
from topic_kernels.kernels.registry import get_kernel
from topic_kernels.kernels.training import ApproximationNotice

QUICK = {"alphas": [0.1, 1], "param_grid": {"sigma2": ["median"]}}


def documents(n, seed=0, priors=(1 / 3, 1 / 3, 1 / 3)):
    """Proportions and word counts of three overlapping classes."""
    random = np.random.default_rng(seed)
    labels = random.choice(3, n, p=priors)
    proportions = random.gamma(1 + 2 * np.eye(3, 6)[labels])
    counts = random.poisson(0.5 + 0.5 * np.eye(3)[labels].repeat(10, axis=1))
    return proportions, counts, labels


@pytest.mark.slow
def test_it_passes_the_checks_of_scikit_learn():
    check_estimator(KernelRidgeClassifierCV("rbf", alphas=[0.1], param_grid={"gamma": [0.5]}))


def test_probabilities_are_calibrated_on_new_rows():
    (X, _, y), (new, _, truth) = documents(400), documents(3000, seed=1)
    model = KernelRidgeClassifierCV(**QUICK).fit(X, y)
    confidence, right = model.predict_proba(new).max(axis=1), model.predict(new) == truth
    for half in (confidence < np.median(confidence), confidence >= np.median(confidence)):
        assert confidence[half].mean() == pytest.approx(right[half].mean(), abs=0.06)
    assert model.best_score_ == pytest.approx(right.mean(), abs=0.06)


@pytest.mark.parametrize("approximate", [False, True])
def test_repeats_do_not_vouch_for_each_other(approximate):
    random = np.random.default_rng(0)
    X, noise = random.dirichlet(np.ones(30), 150), random.integers(2, size=150)
    model = KernelRidgeClassifierCV(approximate=approximate, alphas=[0.01])
    model.fit(X.repeat(3, axis=0), noise.repeat(3))
    assert model.best_score_ < 0.7
    assert model.predict_proba(random.dirichlet(np.ones(30), 200)).max(axis=1).mean() < 0.65


def test_a_sum_leans_on_the_view_that_knows_the_labels():
    (X, counts, y), (other, other_counts, _) = documents(200), documents(200, seed=1)
    model = KernelRidgeClassifierCV("tmk+tfidf", alphas=[1])
    assert model.fit(Views([X, other_counts]), y).shares_[0] >= 0.75
    assert model.fit(Views([other, counts]), y).shares_[0] <= 0.25


def test_class_weights_favour_the_small_class():
    (X, _, y), (new, _, truth) = documents(300, priors=(0.8, 0.1, 0.1)), documents(600, seed=1)
    plain = KernelRidgeClassifierCV(**QUICK).fit(X, y)
    balanced = KernelRidgeClassifierCV(class_weight="balanced", **QUICK).fit(X, y)
    small = truth == 2
    assert balanced.score(new[small], truth[small]) > plain.score(new[small], truth[small]) + 0.1


@pytest.mark.parametrize("approximate", [False, True])
def test_a_stored_sum_gives_the_values_of_its_gram_matrix(approximate, tmp_path):
    X, counts, y = documents(150)
    rows = Views([X, counts])
    options = {"alphas": [0.3], "param_grid": {"weight": [0.25]}, "class_weight": "balanced"}
    model = KernelRidgeClassifierCV("tmk+tfidf", approximate=approximate, **options).fit(rows, y)
    storage.save(tmp_path / "model", "model", model)
    model = storage.load(tmp_path / "model", "model")

    kernel = get_kernel("tmk+tfidf")
    prepared = kernel.preparation(True).fit(rows).transform(rows)
    gram = kernel.function(kernel.pairwise(prepared, None), weight=0.25)
    peer = KernelRidgeClassifierCV("precomputed", alphas=[0.3], class_weight="balanced")
    peer.fit(gram, y)
    ours = model.decision_function(rows) / model.sharpness_
    theirs = peer.decision_function(gram) / peer.sharpness_
    np.testing.assert_allclose(ours - ours.mean(axis=0), theirs - theirs.mean(axis=0), atol=0.01)


def test_a_function_is_a_kernel_and_labels_come_back_as_given():
    X, _, y = documents(60)
    labels = pd.Series(y + 10, dtype="Int64")
    named = KernelRidgeClassifierCV(param_grid={"sigma2": [0.5]}).fit(X, labels)
    given = KernelRidgeClassifierCV(topic_model_kernel).fit(X, labels)
    np.testing.assert_allclose(given.predict_proba(X), named.predict_proba(X), atol=1e-5)
    assert set(given.predict(X).tolist()) == {10, 11, 12}


def test_past_the_budget_it_approximates_within_it():
    (X, _, y), (new, _, truth) = documents(4000), documents(1000, seed=1)
    exact = KernelRidgeClassifierCV(**QUICK).fit(X[:300], y[:300])
    tracemalloc.start()
    with pytest.warns(ApproximationNotice):
        model = KernelRidgeClassifierCV(memory_gb=0.01, **QUICK).fit(X, y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert model.approximate_
    assert peak < 0.011 * 2**30
    assert model.score(new, truth) >= exact.score(new, truth) - 0.01


@pytest.mark.parametrize("labels", [["a", "b"], ["a", "a", "b", "b"]])
def test_one_or_two_labels_per_class_are_enough(labels):
    X = np.array([[9, 1], [8, 2], [2, 8], [1, 9]])[[0, 3] if len(labels) == 2 else slice(None)]
    assert KernelRidgeClassifierCV().fit(X, labels).predict(X).tolist() == labels


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"alphas": [0]}, "alphas is"),
        ({"alphas": 1.0}, "alphas is"),
        ({"param_grid": {"C": [1]}}, "penalties go in"),
        ({"param_grid": {"gamma": [1]}}, "no parameter 'gamma'"),
        ({"kernel": "sigmoid", "approximate": True}, "indefinite"),
    ],
)
def test_bad_options_are_refused(options, message):
    X, _, y = documents(20)
    with pytest.raises(InputError, match=message):
        KernelRidgeClassifierCV(**options).fit(X, y)
