import numpy as np
import pytest
from scipy.optimize import minimize
from sklearn.model_selection import LeaveOneOut, cross_val_score
from sklearn.svm import SVC

from topic_kernels.errors import InputError
from topic_kernels.svm.diagnostics import diagnose, measure_training
from topic_kernels.svm.estimators import KernelSVC, KernelSVCCV


def test_a_case_worked_by_hand():
    x = np.array([-3.0, -2, 2, 3, 7])  # w = 1/2 rests on -2 and 2; the ball has radius 5
    measures = measure_training(np.outer(x, x), np.sign(x), C=100)
    assert measures.pop("train_cpu_seconds") >= 0
    assert measures.pop("kernel_evaluations") in (15, 20, 25, 30)
    assert measures == pytest.approx(
        {
            "support_vectors": 2,
            "radius2": 25,
            "w_norm2": 0.25,
            "vc_estimate": 7.25,
            "radius_margin_bound": 6.25 / 5,
            "loo_bound": 2 / 5,
        },
        rel=1e-3,
    )


def test_soft_margin_measures_agree_with_libsvm(proportions):
    X, y = proportions(70, 30)
    signs = 2 * y - 1
    measures = measure_training(X @ X.T, signs, 10, np.array([1, 3]))
    peer = SVC(kernel="linear", C=10, class_weight={-1: 1, 1: 3}).fit(X, signs)
    w_norm2 = (peer.coef_**2).sum()
    slack = np.maximum(0, 1 - signs * peer.decision_function(X)).sum()
    assert measures["w_norm2"] == pytest.approx(w_norm2, rel=1e-2)
    assert measures["support_vectors"] == pytest.approx(len(peer.support_), abs=1)
    expected = (measures["radius2"] * w_norm2 + slack) / 100
    assert measures["radius_margin_bound"] == pytest.approx(expected, rel=1e-2)
    assert 1 - cross_val_score(peer, X, signs, cv=LeaveOneOut()).mean() <= measures["loo_bound"]


@pytest.mark.parametrize("scale", [1e-3, 1, 1e3])
def test_the_radius_is_that_of_the_smallest_ball(scale):
    X = np.random.default_rng(0).exponential(size=(60, 4))
    inside = {"type": "ineq", "fun": lambda ball: ball[0] - ((X - ball[1:]) ** 2).sum(axis=1)}
    smallest = minimize(lambda ball: ball[0], [99, 0, 0, 0, 0], constraints=inside).fun
    measures = measure_training(scale * X @ X.T, np.resize([1, -1], 60), 1e-3)
    assert measures["radius2"] == pytest.approx(scale * smallest, rel=1e-3)


def test_an_easy_problem_asks_for_few_rows():
    signs = np.resize([1, -1], 200)
    noise = np.random.default_rng(0).normal(size=(200, 2))
    easy, hard = (measure_training(X @ X.T, signs, 1) for X in (noise + 5 * signs[:, None], noise))
    for measures in (easy, hard):
        assert 200 * measures["support_vectors"] < measures["kernel_evaluations"] <= 200 * 201
    assert easy["kernel_evaluations"] < hard["kernel_evaluations"] / 10


@pytest.mark.parametrize("estimator", [KernelSVC, KernelSVCCV])
def test_estimators_measure_their_final_fit(proportions, estimator):
    X, y = proportions(50, 20)
    model = estimator(diagnostics=True, class_weight="balanced").fit(X, y)
    support = getattr(model, "best_estimator_", model).machine_.support
    assert model.diagnostics_["support_vectors"] == len(support)
    assert diagnose(model, X, y)["vc_estimate"] == model.diagnostics_["vc_estimate"]


def test_an_indefinite_kernel_has_no_geometry(proportions):
    measures = KernelSVC("sigmoid", diagnostics=True).fit(*proportions(20, 20)).diagnostics_
    assert np.isnan(measures["vc_estimate"])
    assert measures["support_vectors"] > 0


def test_it_needs_two_classes(proportions):
    with pytest.raises(InputError, match="two classes"):
        KernelSVC(diagnostics=True).fit(*proportions(9, 9, 9))
    with pytest.raises(InputError, match=r"both -1 and \+1"):
        measure_training(np.eye(2), np.array([0, 1]), 1)
