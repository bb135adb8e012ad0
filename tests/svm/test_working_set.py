"""Past the Gram matrix, the fit on support rows against LibSVM on the whole matrix."""

import tracemalloc
import warnings
from dataclasses import replace

import numpy as np
import pytest
from scipy import sparse

from topic_kernels import InputError, KernelSVC, KernelSVCCV
from topic_kernels.kernels.registry import get_kernel
from topic_kernels.kernels.standard import single_precision_form
from topic_kernels.kernels.training import ApproximationNotice
from topic_kernels.svm import large

BUDGET = 0.05  # GB: the Gram matrix of 1,500 rows


def planted(n, n_classes, separation=4.0, seed=0):
    """Synthetic proportions. At the usual separation, about a tenth are support vectors."""
    random = np.random.default_rng(seed)
    codes = random.integers(n_classes, size=n)
    return random.gamma(0.5 + separation * np.eye(8)[codes]), codes


@pytest.fixture(autouse=True)
def several_rounds(monkeypatch):
    monkeypatch.setattr(large, "_FIRST_ROWS", 10)
    monkeypatch.setattr(large, "_JOINING_ROWS", 50)


@pytest.mark.parametrize(
    ("n_classes", "options"),
    [
        (2, {}),
        (4, {"C": 8}),
        (3, {"multiclass": "ovr"}),
        (3, {"class_weight": {0: 5, 1: 1, 2: 0.2}}),
        (3, {"kernel": "rbf", "C": 8}),
        (3, {"kernel": "tmk+linear"}),
    ],
)
def test_it_finds_libsvms_machine(n_classes, options):
    (X, y), (new, _) = planted(1600, n_classes), planted(300, n_classes, seed=1)
    ours, theirs = KernelSVC(memory_gb=BUDGET, **options).fit(X, y), KernelSVC(**options).fit(X, y)
    assert ours.converged_
    assert not ours.approximate_
    assert ours.n_iter_ == 0 < theirs.n_iter_  # only one of them came from LibSVM
    theirs.set_params(kernel_params={k: v for k, v in ours.params_.items() if k != "C"}).fit(X, y)
    kernel = get_kernel(ours.kernel)
    params = {name: value for name, value in ours.params_.items() if name != "C"}

    def decisions(model):
        pairwise = kernel.pairwise(model.preparation_.transform(new), model.support_rows_)
        return model.machine_.decisions(kernel.function(pairwise, **params))

    np.testing.assert_allclose(decisions(ours), decisions(theirs), atol=0.02)


def test_a_search_ends_in_it_without_a_notice_and_within_the_budget():
    X, y = planted(3000, 3)
    model = KernelSVCCV(param_grid={"C": [1, 4]}, search_rows=300, memory_gb=BUDGET)
    model.fit(sparse.csr_array(X), y)  # compiles
    tracemalloc.start()
    with warnings.catch_warnings(action="error"):
        model.fit(sparse.csr_array(X), y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert not model.approximate_
    assert peak < BUDGET * 2**30


def test_overlapping_classes_fall_back_before_the_allowance_is_spent():
    X, y = planted(4000, 5, separation=0.2)
    computed = []

    def counted(rows, others):
        computed.append(len(rows) * len(rows if others is None else others))
        return get_kernel("tmk").pairwise(rows, others)

    kernel, rows = replace(get_kernel("tmk"), pairwise=counted), X / X.sum(axis=1, keepdims=True)
    task = large.Task(kernel, {"sigma2": 0.2}, rows, y, np.ones(5), memory_bytes=2**30, seed=0)
    assert large.fit_on_support(task, "ovo", max_iter=None, allowance=4e6) is None
    assert 0 < sum(computed) < 1e6
    with pytest.warns(ApproximationNotice) as notices:
        assert KernelSVC(memory_gb=0.01).fit(X, y).approximate_
    assert notices[0].filename == __file__


@pytest.mark.filterwarnings("ignore::topic_kernels.kernels.training.ApproximationNotice")
@pytest.mark.parametrize("options", [{"landmarks": 50}, {"approximate": True}])
def test_an_approximation_that_is_asked_for_is_given(options):
    assert KernelSVC(memory_gb=0.01, **options).fit(*planted(1000, 2)).approximate_


@pytest.mark.filterwarnings("ignore::topic_kernels.kernels.training.ApproximationNotice")
def test_an_overflow_is_named():
    with pytest.raises(InputError, match="too large"):
        KernelSVC("poly", gamma=1e20, memory_gb=BUDGET).fit(*planted(1600, 2))


def test_single_precision_is_used_only_where_it_is_close():
    rows, _ = planted(100, 2)
    alike = rows + 1e3
    tmk = get_kernel("tmk")
    for some, sigma2, dtype in (rows, 0.2, np.float32), (alike, 1e-6, np.float64):
        some = some / some.sum(axis=1, keepdims=True)
        compare = large._quickest_comparison(tmk, some, {"sigma2": sigma2})
        assert compare(some, None).dtype == dtype
    assert single_precision_form(get_kernel("tmk-unscaled")) is None
