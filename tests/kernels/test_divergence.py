import math
import os
import subprocess
import sys
import tracemalloc

import mpmath
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import sparse
from scipy.spatial.distance import cdist
from sklearn.svm import SVC

from topic_kernels import InputError, js_divergence, topic_model_kernel
from topic_kernels.kernels import additive
from topic_kernels.kernels.additive import log

entries = st.sampled_from([0.0, 5e-324, 1e-310, 1e-30, 1.0]) | st.floats(0, 10)
tables = arrays(float, st.tuples(st.integers(1, 6), st.integers(1, 9)), elements=entries)
non_empty_tables = tables.filter(lambda rows: rows.any(axis=1).all())


def proportions(n, dimension, density=1.0, seed=0):
    random = np.random.default_rng(seed)
    rows = random.gamma(0.3, size=(n, dimension)) * (random.random((n, dimension)) < density)
    rows[:, 0] += 0.01
    return rows / rows.sum(axis=1, keepdims=True)


def precise(X, normalize=True):
    """The definition, in 60 digits."""
    with mpmath.workdps(60):
        rows = [[mpmath.mpf(float(value)) for value in row] for row in X]
        if normalize:
            rows = [[value / sum(row) for value in row] for row in rows]

        def to_mean(p, q):
            return sum(a * mpmath.log(2 * a / (a + b)) for a, b in zip(p, q, strict=True) if a)

        halves = [[abs(to_mean(p, q) + to_mean(q, p)) / 2 for q in rows] for p in rows]
        return np.array(halves, dtype=float)


def assert_precise(X, normalize=True):
    ours, reference = js_divergence(X, normalize=normalize), precise(X, normalize)
    np.testing.assert_allclose(ours, reference, rtol=0, atol=1e-12)
    np.testing.assert_allclose(np.sqrt(ours), np.sqrt(reference), rtol=0, atol=1e-9)


def test_the_logarithm_agrees_with_the_c_library():
    values = np.concatenate([np.geomspace(1e-307, 1e307, 2000), np.linspace(0.5, 2, 2001)])
    np.testing.assert_allclose([log(value) for value in values], np.log(values), rtol=1e-15)


@given(non_empty_tables)
def test_agrees_with_the_definition_in_high_precision(X):
    assert_precise(X)


@given(tables)
def test_unscaled_rows_agree_with_the_definition(X):
    assert_precise(X, normalize=False)


@pytest.mark.parametrize("normalize", [True, False])
def test_nearly_equal_rows_keep_their_digits(normalize):
    row = 100 * proportions(1, 60, density=0.8)
    noise = np.random.default_rng(1).normal(size=(8, 60))
    rows = row * (1 + noise * 10.0 ** -np.arange(1, 17, 2)[:, None])
    rows[-1, row[0] == 0] = 1e-14
    assert_precise(rows, normalize)


def test_the_single_precision_pair_on_which_scipy_gives_nan():
    assert_precise(np.float32([[0.027501475, 0.055202297], [0.027537677, 0.055334348]]))


def test_rows_whose_sum_overflows_are_rescaled():
    assert_precise(np.array([[1e308, 1e308, 0], [1, 1, 1], [5e-324, 0, 5e-324]]))


@pytest.mark.parametrize(("dimension", "density"), [(6, 1), (40, 0.5), (700, 1), (300, 0.03)])
def test_agrees_with_scipy_across_tiles(dimension, density):
    X, Y = proportions(37, dimension, density), proportions(301, dimension, density, seed=1)
    np.testing.assert_allclose(js_divergence(X, Y), cdist(X, Y, "jensenshannon") ** 2, atol=1e-13)


@given(non_empty_tables)
def test_the_root_is_a_bounded_metric(X):
    divergences = js_divergence(np.vstack([X, X]))
    assert (divergences == divergences.T).all()
    assert not divergences.diagonal().any()
    assert not divergences.diagonal(len(X)).any()
    assert 0 <= divergences.min() <= divergences.max() <= math.log(2)
    root = np.sqrt(divergences)
    assert (root[:, None, :] <= root[:, :, None] + root[None, :, :] + 1e-9).all()


@given(non_empty_tables, st.floats(0.01, 100))
def test_the_kernel_is_positive_semidefinite(X, sigma2):
    assert np.linalg.eigvalsh(topic_model_kernel(X, sigma2=sigma2)).min() > -1e-12


@pytest.mark.parametrize("density", [0.02, 0.5, 1])
def test_a_pair_has_the_same_bits_in_any_batch_order_or_storage(density):
    X = 7 * proportions(530, 45, density)
    whole = js_divergence(X)
    np.testing.assert_array_equal(js_divergence(X, X), whole)
    np.testing.assert_array_equal(js_divergence(np.asfortranarray(X)), whole)
    np.testing.assert_array_equal(js_divergence(pd.DataFrame(X)), whole)
    np.testing.assert_array_equal(js_divergence(sparse.coo_matrix(X), X[3:20]), whole[:, 3:20])
    for i, j in (0, 529), (300, 2), (77, 78):
        assert js_divergence(X[[i]], X[[j]])[0, 0] == whole[i, j]


def test_threads_and_task_sizes_change_nothing(monkeypatch):
    X = proportions(600, 20)
    alone = js_divergence(X)
    monkeypatch.setattr(additive, "thread_count", lambda: 3)
    monkeypatch.setattr(additive, "_TASK_ROWS", 100)
    np.testing.assert_array_equal(js_divergence(X), alone)
    np.testing.assert_array_equal(js_divergence(X, X), alone)


def test_a_sparse_matrix_of_any_width_stays_sparse():
    narrow = sparse.csr_array(proportions(50, 30, density=0.3))
    spread = narrow.indices.astype(np.int64) * 2**35
    wide = sparse.csr_array((narrow.data, spread, narrow.indptr), shape=(50, 2**40))
    np.testing.assert_array_equal(js_divergence(wide, wide[:9]), js_divergence(narrow)[:, :9])


def test_extra_memory_is_a_small_part_of_the_result():
    X = proportions(2000, 50)
    js_divergence(X[:2])
    tracemalloc.start()
    result = js_divergence(X)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1.15 * result.nbytes


@pytest.mark.parametrize("normalize", [True, False])
def test_untidy_sparse_input_is_read_correctly_and_left_alone(normalize):
    data, columns = np.array([1.0, 0.0, 2.0, 1.0, 4.0]), np.array([2, 1, 0, 2, 1])
    untidy = sparse.csr_array((data.copy(), columns.copy(), [0, 4, 5]), shape=(2, 3))
    expected = js_divergence([[2, 0, 2], [0, 4, 0]], normalize=normalize)
    np.testing.assert_array_equal(js_divergence(untidy, normalize=normalize), expected)
    np.testing.assert_array_equal(untidy.data, data)
    np.testing.assert_array_equal(untidy.indices, columns)


def test_no_rows_give_an_empty_matrix():
    assert js_divergence(np.ones((0, 3)), np.ones((2, 3))).shape == (0, 2)
    assert js_divergence(np.ones((2, 3)), np.ones((0, 3))).shape == (2, 0)


@pytest.mark.parametrize("container", [np.array, sparse.csr_array])
@pytest.mark.parametrize(
    ("row", "problem"),
    [([1, -1], "Negative"), ([np.nan, 1], "NaN"), ([1, np.inf], "infinity"), ([0, 0], "zeros")],
)
def test_a_bad_row_is_refused_by_number(container, row, problem):
    rows = container(np.array([[1, 0], [0, 1], row, [1, 1]]))
    with pytest.raises(InputError, match=rf"{problem}.* in X, row 2\b"):
        js_divergence(rows)
    with pytest.raises(InputError, match=rf"{problem}.* in Y, row 2\b"):
        topic_model_kernel([[1, 1]], rows)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: js_divergence([1, 2]), "a row a document"),
        (lambda: js_divergence([["a", "b"]]), "real numbers"),
        (lambda: js_divergence([[1j, 1]]), "real numbers"),
        (lambda: js_divergence([[1, 2], [1]]), "real numbers"),
        (lambda: js_divergence([[1, 2]], [[1, 2, 3]]), "2 columns and Y has 3"),
        (lambda: js_divergence([[1, 1], [1e308, 1]], normalize=False), "row 1"),
        (lambda: topic_model_kernel([[1, 2]], sigma2=0), "sigma2"),
        (lambda: topic_model_kernel([[1, 2]], sigma2=math.nan), "sigma2"),
    ],
)
def test_other_bad_input(call, message):
    with pytest.raises(InputError, match=message):
        call()


def test_serves_as_a_scikit_learn_kernel():
    X = proportions(80, 4)
    labels = X[:, 0] > X[:, 1]
    assert SVC(kernel=topic_model_kernel, C=100).fit(X, labels).score(X, labels) > 0.95


@pytest.mark.slow
def test_a_new_process_loads_compiled_code_follows_numba_threads_and_skips_scikit_learn():
    js_divergence([[1, 2]])
    script = """
import sys, numba
from topic_kernels import js_divergence
from topic_kernels.kernels import additive
js_divergence([[1, 2]])
before = additive.thread_count()
numba.set_num_threads(2)
print(before, additive.thread_count(), len(additive._fill_block.stats.cache_misses))
print("sklearn" in sys.modules)
"""
    environment = {**os.environ, "NUMBA_NUM_THREADS": "3", "PYTHONPATH": os.pathsep.join(sys.path)}
    printed = subprocess.check_output([sys.executable, "-c", script], env=environment, text=True)
    assert printed.split() == ["3", "2", "0", "False"]
