import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import sparse
from scipy.spatial.distance import cdist

from topic_kernels import InputError, js_divergence

entries = st.sampled_from([0.0, 5e-324, 1e-50, 1e-30, 1.0, 1e300]) | st.floats(0, 10)
tables = arrays(float, st.tuples(st.integers(1, 6), st.integers(1, 9)), elements=entries)


def counts(n, dimension, shape, density=1.0):
    random = np.random.default_rng(n)
    rows = random.gamma(shape, size=(n, dimension)) * (random.random((n, dimension)) < density)
    rows[:, 0] += 0.01
    return rows


def bound(*matrices):
    """As the docstring states it."""
    return (max(np.count_nonzero(rows, axis=1).max() for rows in matrices) + 20) / 2**24


@pytest.mark.parametrize("shape", [0.02, 1, 1e6])  # peaked, ordinary and nearly equal rows
@pytest.mark.parametrize(("dimension", "density"), [(2, 1), (50, 1), (700, 1), (900, 0.01)])
def test_within_the_stated_bound_of_scipy(dimension, density, shape):
    X, Y = counts(37, dimension, shape, density), counts(301, dimension, shape, density)
    ours = js_divergence(X, Y, dtype="float32")
    assert ours.dtype == np.float32
    assert np.abs(ours - np.nan_to_num(cdist(X, Y, "jensenshannon")) ** 2).max() <= bound(X, Y)


@given(tables.filter(lambda rows: rows.any(axis=1).all()))
def test_extreme_rows_keep_the_bound_the_range_and_the_zero_diagonal(X):
    ours = js_divergence(X, dtype=np.float32)
    assert np.abs(ours - js_divergence(X)).max() <= bound(X)
    assert 0 <= ours.min() <= ours.max() <= np.float32(math.log(2))
    assert not ours.diagonal().any()


def test_equal_entries_whose_rounding_errors_add_up_keep_the_bound():
    X = np.ones((3, 5000))
    X[1, ::2], X[2, :7] = 3, 0
    assert np.abs(js_divergence(X, dtype="float32") - js_divergence(X)).max() <= bound(X)


def test_a_pair_has_the_same_bits_in_any_batch_order_or_storage():
    X = counts(1100, 30, 0.3, density=0.3)
    whole = js_divergence(X, dtype="float32")
    np.testing.assert_array_equal(js_divergence(X, X, dtype="float32"), whole)
    part = js_divergence(sparse.csr_array(X), X[3:5], dtype="float32")
    np.testing.assert_array_equal(part, whole[:, 3:5])


def test_rows_in_float32_do_not_opt_in():
    assert js_divergence(np.float32([[1, 2]])).dtype == np.float64


@pytest.mark.parametrize(
    "options", [{"dtype": "float16"}, {"dtype": "float32", "normalize": False}]
)
def test_what_has_no_bound_is_refused(options):
    with pytest.raises(InputError, match="dtype"):
        js_divergence([[1, 2]], **options)
