import tracemalloc

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.spatial.distance import pdist
from sklearn.exceptions import ConvergenceWarning
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler
from sklearn.svm import SVC
from sklearn.utils.estimator_checks import check_estimator

from topic_kernels import storage
from topic_kernels.errors import InputError
from topic_kernels.kernels.sums import Views
from topic_kernels.kernels.training import ApproximationNotice
from topic_kernels.svm.estimators import KernelSVC, KernelSVCCV

EMPTY_ROWS = "its data has all-zero rows, which are not distributions"
NOT_DISTRIBUTIONS = {
    "check_estimators_dtypes": EMPTY_ROWS,
    "check_estimator_sparse_tag": EMPTY_ROWS,
    "check_estimator_sparse_array": EMPTY_ROWS,
    "check_estimator_sparse_matrix": EMPTY_ROWS,
    "check_fit2d_1feature": EMPTY_ROWS,
    "check_class_weight_classifiers": "its data is negative, despite the positive_only tag",
}


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("estimator", [KernelSVC, KernelSVCCV])
@pytest.mark.parametrize(("kernel", "exempt"), [("rbf", {}), ("tmk", NOT_DISTRIBUTIONS)])
@pytest.mark.slow
def test_scikit_learn_conventions(estimator, kernel, exempt):
    results = check_estimator(estimator(kernel), expected_failed_checks=exempt)
    assert {r["check_name"] for r in results if r["status"] == "xfail"} == set(exempt)


@pytest.mark.parametrize(
    ("kernel", "sigma2", "ovo", "ovr"),
    [
        ("tmk", 50, 54.7, 64.1),
        ("tmk-sqrt", "dimension", 58.2, 65.7),
        ("tmk", 0.5, 67.8, 69.2),
        ("rbf", None, 60.7, 65.9),
        ("linear", None, 65.8, 66.6),
        ("poly", None, 61.6, 66.5),
        ("sigmoid", None, 53.5, 65.5),
    ],
)
def test_accuracy_on_the_authors_split(livejournal, kernel, sigma2, ovo, ovr):
    X, y, X_test, y_test = livejournal
    for multiclass, expected in {"ovo": ovo, "ovr": ovr}.items():
        model = KernelSVC(kernel, sigma2=sigma2, multiclass=multiclass).fit(X, y)
        assert 100 * model.score(X_test, y_test) == pytest.approx(expected, abs=0.3001)


@pytest.mark.parametrize("kernel", ["rbf", "linear", "poly", "sigmoid"])
def test_libsvms_kernels_have_libsvms_defaults(proportions, kernel):
    (X, y), (new, _) = proportions(60, 20), proportions(50, 50, seed=1)
    ours = KernelSVC(kernel, class_weight="balanced").fit(X, y)
    peer = make_pipeline(
        MinMaxScaler((-1, 1)), SVC(kernel=kernel, gamma="auto", class_weight="balanced")
    ).fit(X, y)
    np.testing.assert_allclose(ours.decision_function(new), peer.decision_function(new), atol=5e-3)


def test_named_widths(proportions):
    X, y = proportions(20, 20)
    median = pytest.approx(np.median(pdist(X, "jensenshannon") ** 2))
    for sigma2, expected in [(None, median), ("median", median), ("dimension", 8)]:
        assert KernelSVC(sigma2=sigma2).fit(X, y).params_ == {"C": 1, "sigma2": expected}


@pytest.mark.parametrize("estimator", [KernelSVC, KernelSVCCV])
def test_frames_sparse_rows_and_text_labels_survive_storage(proportions, estimator, tmp_path):
    X, y = proportions(20, 20, 20)
    labels = pd.Series(np.array(["01", "NA", "é"])[y])
    expected = labels.sort_values().unique()[estimator().fit(X, y).predict(X)].tolist()
    for rows in (pd.DataFrame(X, columns=list("abcdefgh")), sparse.coo_matrix(X)):
        storage.save(tmp_path / "model", "model", estimator().fit(rows, labels))
        assert storage.load(tmp_path / "model", "model").predict(rows).tolist() == expected


def test_views_pass_through_and_their_weight_is_searched(proportions, tmp_path):
    X, y = proportions(60, 60)
    views = Views([X, np.random.default_rng(0).normal(size=(120, 5))])
    search = KernelSVCCV("tmk+rbf", param_grid={"weight": [0, 1]}, search_rows=90).fit(views, y)
    assert search.best_estimator_.kernel_params == {"weight": 1}
    storage.save(tmp_path / "model", "model", search)
    assert storage.load(tmp_path / "model", "model").score(views, y) > 0.8


@pytest.mark.parametrize("multiclass", ["ovo", "ovr"])
def test_a_row_gets_one_answer_alone_or_in_any_batch(proportions, multiclass):
    (X, y), (new, _) = proportions(30, 30, 30, 30), proportions(20, 20, 20, seed=1)
    model = KernelSVC(multiclass=multiclass).fit(X, y)
    assert len(model.support_rows_) == len(model.machine_.support) < len(X)
    together = model.decision_function(new)
    alone = np.vstack([model.decision_function(row[None]) for row in new])
    np.testing.assert_allclose(alone, together, atol=1e-12)
    model.set_params(memory_gb=5e-5)  # a few rows a chunk
    np.testing.assert_allclose(model.decision_function(new), together, atol=1e-12)
    np.testing.assert_array_equal(model.predict(new), together.argmax(axis=1))


@pytest.mark.parametrize("model", [KernelSVC(), KernelSVCCV(param_grid={"C": [1]})], ids=repr)
def test_an_exact_fit_and_its_predictions_keep_to_the_budget(proportions, model):
    (X, y), (new, _) = proportions(400, 400), proportions(5000, 5000)
    model.set_params(memory_gb=0.015, approximate=False).fit(X[:50], y[:50])  # compiles
    tracemalloc.start()
    try:
        model.fit(X, y).predict(new)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 0.015 * 2**30


@pytest.mark.parametrize("estimator", [KernelSVC, KernelSVCCV])
@pytest.mark.slow
def test_over_the_budget_it_approximates_or_refuses(proportions, estimator):
    (X, y), test = proportions(400, 400, 400), proportions(300, 300, 300, seed=1)
    with pytest.raises(InputError, match=r"1,200 rows needs about .* memory_gb=0\.004"):
        estimator(memory_gb=0.004, approximate=False).fit(X, y)
    with pytest.warns(ApproximationNotice, match="memory_gb") as notices:
        model = estimator(memory_gb=0.004).fit(X, y)
    exact = KernelSVC().fit(X, y)
    assert (len(notices), model.approximate_, exact.approximate_) == (1, True, False)
    assert model.score(*test) > exact.score(*test) - 0.03


def test_the_budget_counts_the_coefficients_of_many_classes():
    X, y = np.random.default_rng(0).random((200, 3)), np.arange(200) // 2
    model = KernelSVC(memory_gb=0.004, approximate=False)
    with pytest.raises(InputError, match="memory_gb"):
        model.fit(X, y)
    assert not model.set_params(multiclass="ovr").fit(X, y).approximate_


def test_non_convergence_is_recorded_and_announced(proportions):
    with pytest.warns(ConvergenceWarning, match="max_iter"):
        model = KernelSVC(max_iter=2).fit(*proportions(20, 20))
    assert not model.converged_


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"gamma": 1}, "'tmk' has no parameter 'gamma'"),
        ({"kernel": "linear", "sigma2": "median"}, "'linear' has no parameter 'sigma2'"),
        ({"kernel_params": {"weight": 1}}, "no parameter 'weight'"),
        ({"sigma2": 1, "kernel_params": {"sigma2": 2}}, "sigma2 is an argument already"),
        ({"kernel": "tkm"}, "Unknown kernel"),
        ({"sigma2": "medain"}, "Did you mean 'median'"),
        ({"sigma2": 0}, "sigma2 must be a positive"),
        ({"C": float("inf")}, "C must be a positive"),
        ({"multiclass": "all"}, "ovo, ovr"),
        ({"approximate": "yes"}, "approximate must be"),
        ({"max_iter": 0}, "max_iter must be"),
        ({"memory_gb": -1}, "memory_gb must be"),
        ({"class_weight": "even"}, "balanced"),
        ({"class_weight": {7: 2}}, "class in class_weight 7"),
        ({"class_weight": {1: 0}}, "class_weight must be a positive"),
        ({"kernel": "poly", "gamma": 1e20}, "overflows"),
    ],
)
def test_bad_options_are_refused_by_name(proportions, options, message):
    with pytest.raises(InputError, match=message):
        KernelSVC(**options).fit(*proportions(10, 10))


@pytest.mark.filterwarnings("ignore:invalid value encountered in cast")
@pytest.mark.parametrize(
    ("labels", "message"),
    [
        (["a"] * 4, "only one class"),
        (["a", "b"], "inconsistent numbers"),
        (["a", "b", None, "a"], "missing"),
        ([0, 1, np.nan, 0], "NaN"),
    ],
)
def test_bad_labels_are_refused(labels, message):
    with pytest.raises(InputError, match=message):
        KernelSVC().fit(np.eye(4), labels)


def test_a_bad_row_is_named_by_its_place_in_the_whole_input(proportions):
    X, y = proportions(30, 30)
    model = KernelSVC().fit(X, y).set_params(memory_gb=1e-5)
    X[47, 0] = np.nan
    with pytest.raises(InputError, match="row 47"):
        model.predict(X)


@pytest.mark.parametrize("multiclass", ["ovo", "ovr"])
@pytest.mark.parametrize("sizes", [(20, 20), (15, 15, 15, 15)])
def test_the_margin_is_the_winners_least_lead(proportions, multiclass, sizes):
    X, y = proportions(*sizes)
    model = KernelSVC("rbf", gamma=1.0, scale=False, multiclass=multiclass).fit(X, y)
    _, winners, margins = model.scores(X)
    labels = model.classes_[winners]
    assert labels.tolist() == model.predict(X).tolist()
    if multiclass == "ovr" and len(sizes) > 2:
        ranked = np.sort(model.decision_function(X), axis=1)
        assert margins == pytest.approx(ranked[:, -1] - ranked[:, -2])
        return
    for row, label, margin in list(zip(X, labels, margins, strict=True))[::7]:
        leads = []
        for rival in set(y) - {label}:
            pair = np.isin(y, [label, rival])
            leads.append(SVC(gamma=1.0).fit(X[pair], y[pair] == label).decision_function([row])[0])
        assert margin == pytest.approx(min(leads), abs=0.01)


@pytest.mark.parametrize("multiclass", ["ovo", "ovr"])
@pytest.mark.parametrize("sizes", [(20, 20), (15, 15, 15, 15)])
def test_class_scores_agree_with_the_margin(proportions, multiclass, sizes):
    X, y = proportions(*sizes)
    model = KernelSVC(multiclass=multiclass).fit(X, y)
    scores, codes, margins = model.scores(X)
    second, first = np.sort(scores, axis=1)[:, -2:].T
    assert codes.tolist() == model.predict(X).tolist()
    leads = first if multiclass == "ovo" and len(sizes) > 2 else first - second
    assert leads[margins > 0] == pytest.approx(margins[margins > 0])
