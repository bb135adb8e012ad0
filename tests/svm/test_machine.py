import numpy as np
import pytest
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.multiclass import OneVsRestClassifier
from sklearn.svm import SVC

from topic_kernels.svm.machine import Machine, elect, fit_machine


@pytest.fixture
def grams(proportions):
    def make(*sizes):
        X, y = proportions(*sizes)
        new, _ = proportions(*[200] * len(sizes), seed=1)
        return rbf_kernel(X, gamma=9), y, rbf_kernel(new, X, gamma=9)

    return make


@pytest.mark.parametrize("sizes", [(30, 12), (30, 12, 20, 25, 9)])
def test_one_vs_one_is_libsvm(grams, sizes):
    gram, y, new = grams(*sizes)
    weights = np.linspace(0.5, 3, len(sizes))
    machine = fit_machine(gram, y, C=5, class_weights=weights)
    peer = SVC(
        kernel="precomputed",
        C=5,
        class_weight=dict(enumerate(weights)),
        decision_function_shape="ovo",
    ).fit(gram, y)
    against = new[:, machine.support]
    np.testing.assert_allclose(
        machine.decisions(against).squeeze(), peer.decision_function(new), atol=1e-9
    )
    np.testing.assert_array_equal(machine.predict(against), peer.predict(new))


def test_one_vs_rest_is_a_machine_for_each_class(grams):
    gram, y, new = grams(30, 12, 20)
    machine = fit_machine(gram, y, C=5, multiclass="ovr")
    peer = OneVsRestClassifier(SVC(kernel="precomputed", C=5)).fit(gram, y)
    scores = machine.decision_function(new[:, machine.support])
    np.testing.assert_allclose(scores, peer.decision_function(new), atol=1e-9)


def test_tied_votes_go_to_the_first_class_whatever_the_margins():
    cycle = np.array([0.1, -9.0, 0.1])  # 0 beats 1, 2 beats 0 by far, 1 beats 2
    machine = Machine(np.arange(1), np.zeros((1, 3)), cycle, "ovo", 3, True)
    assert (
        machine.predict(np.ones((1, 1))) == machine.decision_function(np.ones((1, 1))).argmax() == 0
    )


def test_zero_votes_for_the_second_class():
    assert elect(np.zeros((3, 1)), "ovo", 3) == 2
    assert elect(np.zeros((1, 1)), "ovo", 2) == 1


@pytest.mark.parametrize("multiclass", ["ovo", "ovr"])
def test_the_cap_is_recorded(grams, multiclass):
    gram, y, _ = grams(30, 12, 20)
    assert fit_machine(gram, y, C=5, multiclass=multiclass).converged
    assert not fit_machine(gram, y, C=5, multiclass=multiclass, max_iter=3).converged
