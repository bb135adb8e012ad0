"""Every kernel on plain rows: its formula against a reference, and the contract that all share."""

import logging
from itertools import product

import numpy as np
import pytest
from scipy import sparse, special, stats
from scipy.spatial.distance import cdist, pdist
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.metrics import pairwise as metrics
from sklearn.preprocessing import MaxAbsScaler, MinMaxScaler

from topic_kernels import InputError, storage
from topic_kernels.kernels.registry import get_kernel, kernel_names
from topic_kernels.kernels.standard import KL_SMOOTHING, median_distance

PLAIN = [name for name in kernel_names() if get_kernel(name).needs != "fisher"]
WITH_SUMS = [*PLAIN, "tmk+tfidf", "rbf+linear+chi2"]


def counts(n=40, dimension=12, rate=1.5, seed=0):
    rows = np.random.default_rng(seed).poisson(rate, (n, dimension)).astype(float)
    rows[np.arange(n), np.arange(n) % dimension] += 1
    return rows


def gram(name, training, new=None, scale=True, **params):
    """Between new rows and the training rows, with defaults for parameters that are not given."""
    kernel = get_kernel(name)
    preparation = kernel.preparation(scale).fit(training)
    rows = preparation.transform(training)
    pairwise = kernel.pairwise(rows, None)
    params = kernel.defaults(pairwise, rows.shape[1]) | params
    if new is not None:
        pairwise = kernel.pairwise(preparation.transform(new), rows)
    return kernel.function(pairwise, **params)


def unit(rows):
    return rows / rows.sum(axis=1, keepdims=True)


def jeffreys(p, q):
    p, q = ((1 - KL_SMOOTHING) * row + KL_SMOOTHING / len(row) for row in (p, q))
    return stats.entropy(p, q) + stats.entropy(q, p)


def spline(x, y):
    low = np.minimum(x, y)
    return np.prod(1 + x * y + x * y * low - (x + y) / 2 * low**2 + low**3 / 3)


def unscaled_js(p, q):
    return (special.rel_entr(p, (p + q) / 2) + special.rel_entr(q, (p + q) / 2)).sum() / 2


def standardised_products(X, Y):
    return X @ Y.T / Y.var(axis=0).sum()


# At sigma2 = 3, where there is one.
FORMULAS = {
    "tmk": lambda X, Y: np.exp(-(cdist(X, Y, "jensenshannon") ** 2) / 3),
    "tmk-sqrt": lambda X, Y: np.exp(-cdist(X, Y, "jensenshannon") / 3),
    "tmk-unscaled": lambda X, Y: np.exp(-cdist(X, Y, unscaled_js) / 3),
    "tmk-sqrt-unscaled": lambda X, Y: np.exp(-np.sqrt(cdist(X, Y, unscaled_js)) / 3),
    "rbf": metrics.rbf_kernel,
    "linear": metrics.linear_kernel,
    "poly": lambda X, Y: metrics.polynomial_kernel(X, Y, coef0=0),
    "sigmoid": lambda X, Y: metrics.sigmoid_kernel(X, Y, coef0=0),
    "inverse-multiquadric": lambda X, Y: np.sqrt(3 / (cdist(X, Y) ** 2 + 3)),
    "power": lambda X, Y: -cdist(X, Y) / np.sqrt(3),
    "spline": lambda X, Y: cdist(
        X, Y, lambda x, y: spline(x, y) / np.sqrt(spline(x, x) * spline(y, y))
    ),
    "cauchy": lambda X, Y: 1 / (1 + cdist(X, Y) ** 2 / 3),
    "laplacian": lambda X, Y: metrics.laplacian_kernel(X, Y, gamma=1 / 3),
    "exponential": lambda X, Y: np.exp(-cdist(X, Y) / 3),
    "symmetric-kl": lambda X, Y: np.exp(-cdist(unit(X), unit(Y), jeffreys) / 3),
    "hellinger": lambda X, Y: np.exp((np.sqrt(unit(X)) @ np.sqrt(unit(Y)).T - 1) / 3),
    "rbf-proportions": lambda X, Y: metrics.rbf_kernel(unit(X), unit(Y), gamma=1 / 3),
    "rbf-fourth-roots": lambda X, Y: metrics.rbf_kernel(unit(X) ** 0.25, unit(Y) ** 0.25, 1 / 3),
    "linear-proportions": lambda X, Y: standardised_products(unit(X), unit(Y)),
    "linear-roots": lambda X, Y: standardised_products(unit(X) ** 0.5, unit(Y) ** 0.5),
    "linear-fourth-roots": lambda X, Y: standardised_products(unit(X) ** 0.25, unit(Y) ** 0.25),
    "chi2": lambda X, Y: metrics.chi2_kernel(unit(X), unit(Y), gamma=1 / 6),
    "intersection": lambda X, Y: np.minimum(unit(X)[:, None], unit(Y)).sum(axis=2),
    "cosine": metrics.cosine_similarity,
    "tfidf": lambda X, Y: metrics.cosine_similarity(
        *map(TfidfTransformer(sublinear_tf=True).fit(Y).transform, (X, Y))
    ),
}


@pytest.mark.parametrize("name", PLAIN)
@pytest.mark.parametrize("container", [np.array, sparse.csr_matrix])
@pytest.mark.parametrize("rate", [1.5, 0.005])
def test_formula(name, container, rate):
    training, new = counts(30, 30, rate), counts(7, 30, rate, seed=1) * 2
    width = {"sigma2": 3.0} if "sigma2" in get_kernel(name).defaults(np.eye(2), 2) else {}
    ours = gram(name, container(training), container(new), scale=False, **width)
    np.testing.assert_allclose(ours, FORMULAS[name](new, training), rtol=1e-9, atol=1e-13)


@pytest.mark.parametrize("name", ["rbf", "tmk-unscaled"])
@pytest.mark.parametrize("container", [np.array, sparse.csr_matrix])
def test_columns_can_be_scaled_from_0_to_1(name, container):
    training, new = counts() + (np.arange(12) % 2), 3 * counts(seed=1)
    scaler = MinMaxScaler().fit(training)
    width = {"sigma2": 3.0} if name != "rbf" else {}
    np.testing.assert_allclose(
        gram(name, container(training), container(new), scale="0-to-1", **width),
        FORMULAS[name](np.maximum(scaler.transform(new), 0), scaler.transform(training)),
    )


@pytest.mark.parametrize("name", ["rbf", "linear", "poly", "sigmoid", "laplacian"])
def test_vectors_are_scaled_on_the_training_rows(name):
    training, new = counts() - 2, 3 * counts(seed=1)
    scaler = MinMaxScaler((-1, 1)).fit(training)
    expected = FORMULAS[name](scaler.transform(new), scaler.transform(training))
    width = {"sigma2": 3.0} if name == "laplacian" else {}
    np.testing.assert_allclose(gram(name, training, new, **width), expected, atol=1e-11)


@pytest.mark.parametrize("name", WITH_SUMS)
def test_values_do_not_depend_on_the_batch_or_the_storage(name):
    rows = counts()
    rows[5] = rows[4]
    whole = gram(name, rows)
    np.testing.assert_allclose(whole, whole.T, atol=1e-12)
    np.testing.assert_allclose(gram(name, rows, rows[4:5]), whole[4:5], atol=1e-12)
    np.testing.assert_allclose(gram(name, sparse.csr_array(rows), rows), whole, atol=1e-12)


@pytest.mark.parametrize("name", WITH_SUMS)
def test_every_grid_point_is_modest_definite_and_leaves_the_pairwise_part_alone(name):
    kernel, rows = get_kernel(name), counts()
    pairwise = kernel.pairwise(kernel.preparation(True).fit(rows).transform(rows), None)
    before = np.array(pairwise)
    grid = kernel.grid(pairwise, 12)
    assert set(grid) == set(kernel.defaults(pairwise, 12))
    points = [dict(zip(grid, values, strict=True)) for values in product(*grid.values())]
    assert len(points) in (1, 7, 8, 9)
    centring = np.eye(40) - 1 / 40
    for point in points:
        values = kernel.function(pairwise, **point)
        assert np.abs(values).max() < 200
        if kernel.definite:
            assert np.linalg.eigvalsh(centring @ values @ centring).min() > -1e-10
        values[:] = np.nan
    np.testing.assert_array_equal(pairwise, before)


@pytest.mark.parametrize("name", ["tmk-unscaled", "rbf", "poly", "sigmoid", "power", "laplacian"])
def test_grids_follow_the_scale_of_the_data(name):
    kernel, grams = get_kernel(name), []
    for rows in counts(), 1000 * counts():
        pairwise = kernel.pairwise(rows, None)
        last = {key: values[-1] for key, values in kernel.grid(pairwise, 12).items()}
        grams.append(kernel.function(pairwise, **last))
    np.testing.assert_allclose(*grams, atol=1e-9)


@pytest.mark.parametrize("name", WITH_SUMS)
@pytest.mark.parametrize("n", [1, 5])
def test_identical_training_rows_give_finite_values(name, n):
    assert np.isfinite(gram(name, np.ones((n, 12)), counts())).all()


@pytest.mark.parametrize("name", WITH_SUMS)
def test_a_preparation_is_stored_and_refuses_bad_rows(name, tmp_path):
    kernel, rows = get_kernel(name), counts()
    preparation = kernel.preparation(True).fit(rows)
    prepared = preparation.transform(rows)
    np.testing.assert_array_equal(rows, counts())
    storage.save(tmp_path / "model", "model", (preparation, prepared))
    loaded, loaded_rows = storage.load(tmp_path / "model", "model")
    np.testing.assert_allclose(
        kernel.pairwise(loaded.transform(rows), loaded_rows),
        kernel.pairwise(prepared, None),
        atol=1e-12,
    )
    with pytest.raises(InputError, match="11 columns, but the training rows had 12"):
        loaded.transform(rows[:, 1:])
    rows[3, 0] = np.nan
    with pytest.raises(InputError, match=r"NaN.* row 3\b"):
        loaded.transform(rows)


def test_the_default_width_is_the_median_divergence():
    divergences = cdist(counts(), counts(), "jensenshannon") ** 2
    expected = np.median(pdist(counts(), "jensenshannon") ** 2)
    assert get_kernel("tmk").defaults(divergences, 12) == {"sigma2": pytest.approx(expected)}


def test_the_median_distance_is_positive_when_most_rows_repeat():
    rows = np.array([[0.0]] * 9 + [[2.0]])
    assert median_distance(cdist(rows, rows)) == 2


def test_wide_sparse_rows_are_scaled_without_being_filled_in(caplog):
    rows = sparse.random_array((20, 5000), density=0.01, rng=0, format="csr")
    rows.data -= 0.5
    with caplog.at_level(logging.INFO):
        scaled = get_kernel("rbf").preparation(True).fit(rows).transform(rows)
    assert "stays sparse" in caplog.text
    assert abs(scaled - MaxAbsScaler().fit_transform(rows)).max() < 1e-15
    assert sparse.issparse(get_kernel("spline").preparation(True).fit(rows).transform(rows))


def test_the_spline_kernel_tells_rows_apart_in_many_dimensions():
    assert 0.1 < np.median(gram("spline", counts(dimension=800), -1 + counts(dimension=800))) < 0.9


def test_tfidf_ignores_unseen_words_and_takes_empty_documents():
    training = sparse.csr_array(([2.0, 1.0], [0, 999_999], [0, 1, 2]), shape=(2, 10**6))
    new = sparse.csr_array(([1.0, 9.0, 4.0], [0, 5, 7], [0, 2, 3, 3]), shape=(3, 10**6))
    np.testing.assert_allclose(gram("tfidf", training, new), [[1, 0], [0, 0], [0, 0]])


@pytest.mark.parametrize(("name", "degree"), [("poly", 2.5), ("power", 3)])
def test_a_degree_that_makes_no_kernel_is_refused(name, degree):
    with pytest.raises(InputError, match="degree"):
        gram(name, counts(), degree=degree)


@pytest.mark.parametrize("name", ["tmkk", "rbf+tmkk"])
def test_an_unknown_name_gets_a_suggestion(name):
    with pytest.raises(InputError, match="Did you mean 'tmk'"):
        get_kernel(name)


@pytest.mark.parametrize("layout", ["csr", "csc", "coo"])
def test_products_of_very_sparse_rows_equal_the_dense_ones(layout):
    X, Y = (sparse.random_array((n, 300), density=0.03, format=layout, rng=n) for n in (40, 7))
    products = get_kernel("linear").pairwise
    np.testing.assert_allclose(products(X, Y), X.toarray() @ Y.toarray().T, atol=1e-14)
    np.testing.assert_allclose(products(X, None), X.toarray() @ X.toarray().T, atol=1e-14)
    with pytest.raises(InputError, match="300 columns and Y has 299"):
        products(X, Y.tocsr()[:, 1:])


@pytest.mark.parametrize("common", [0, 3])
def test_sparse_products_add_up_common_and_rare_columns(common):
    rows = sparse.random_array((60, 400), density=0.01, rng=0).toarray()
    rows[:, :common] = np.random.default_rng(0).random((60, common))
    products = get_kernel("linear").pairwise(sparse.csr_array(rows), None)
    np.testing.assert_allclose(products, rows @ rows.T, atol=1e-14)
    np.testing.assert_array_equal(products, products.T)


def test_the_divergence_lies_between_ln_2_and_1_times_the_distance_of_square_roots():
    rows = unit(counts(60, 8, rate=0.7))
    divergences, roots = (get_kernel(name).pairwise(rows, None) for name in ("tmk", "hellinger"))
    ratios = divergences[roots > 0] / roots[roots > 0]
    assert np.log(2) - 1e-12 < ratios.min() < 0.7 < 0.95 < ratios.max() <= 1
