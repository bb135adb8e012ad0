"""The kernels on plain rows: LibSVM's four, functions of a distance, and TF-IDF."""

from collections.abc import Callable
from functools import partial
from typing import Any, Literal

import numpy as np
from scipy import sparse

from topic_kernels.errors import InputError
from topic_kernels.kernels import additive, preparations
from topic_kernels.kernels.additive import additive_distances
from topic_kernels.kernels.base import Grid, Kernel, Params
from topic_kernels.kernels.checks import check_same_columns, dense, entries, row_sums
from topic_kernels.kernels.divergence import single_divergences
from topic_kernels.registry import look
from topic_kernels.utils.arrays import Array, Floats, Matrix, Sparse
from topic_kernels.utils.compiled import jit

KL_SMOOTHING = 1e-3

_DENSE_ENOUGH = 0.1  # from this share of non-zeros, BLAS is faster and the copy is small
_ROUNDING = 1e-14


def dot_products(X: Matrix, Y: Matrix | None = None) -> Floats:
    check_same_columns(X, Y)
    first = _for_products(X)
    second = (first if Y is None else _for_products(Y)).T
    if not (sparse.issparse(first) and sparse.issparse(second)):
        return np.ascontiguousarray(first @ second)
    if Y is None:
        # The few common words are most of the work, and BLAS is far quicker at them.
        common = first.count_nonzero(axis=0) >= _DENSE_ENOUGH * first.shape[0]
        block, first = dense(first[:, common]), first[:, ~common]
        products, second = block @ block.T, first.T
    else:
        products = np.zeros((first.shape[0], second.shape[1]))
    _add_product(_unsigned(first), _unsigned(second), products)
    return products


def _unsigned(matrix: Sparse) -> tuple[Array, ...]:
    """Row starts, columns and values, in types for which Numba checks for no negative index."""
    rows = matrix.tocsr()
    return rows.indptr.astype(np.uintp), rows.indices.astype(np.uintp), rows.data.astype(float)


@jit
def _add_product(first: tuple[Array, ...], second: tuple[Array, ...], products: Floats) -> None:
    """SciPy would build this nearly full product as a sparse matrix, in two passes."""
    starts, columns, values = first
    other_starts, other_columns, other_values = second
    for i, row in enumerate(products):
        for entry in range(starts[i], starts[i + 1]):
            k, value = columns[entry], values[entry]
            for other in range(other_starts[k], other_starts[np.intp(k) + 1]):
                row[other_columns[other]] += value * other_values[other]


def squared_euclidean(X: Matrix, Y: Matrix | None = None) -> Floats:
    x_own = row_sums(X * X)
    y_own = x_own if Y is None else row_sums(Y * Y)
    products = dot_products(X, Y)
    products *= 2
    return _subtract_from_own(products, x_own, y_own)


def squared_hellinger(X: Matrix, Y: Matrix | None = None) -> Floats:
    """1 - sum sqrt(p q), for rows that sum to 1."""
    return squared_euclidean((X / 2) ** 0.5, None if Y is None else (Y / 2) ** 0.5)


def symmetric_kl(X: Matrix, Y: Matrix | None = None) -> Floats:
    """KL(p || q) + KL(q || p), each row being mixed with a little of the uniform distribution."""
    x_logs = _smoothed_logs(X)
    x_own = y_own = row_sums(X * x_logs)
    if Y is None:
        cross = dot_products(X, x_logs)
        cross = cross + cross.T
    else:
        y_logs = _smoothed_logs(Y)
        y_own = row_sums(Y * y_logs)
        cross = dot_products(X, y_logs)
        cross += dot_products(x_logs, Y)
    return _subtract_from_own(cross, x_own, y_own)


def _smoothed_logs(rows: Matrix) -> Matrix:
    """Logarithms less that of a smoothed zero, which cancels, so that sparse rows stay sparse."""
    kept = 1 - KL_SMOOTHING
    logs = rows.copy()
    entries(logs)[...] = kept * np.log1p(entries(rows) * (kept * rows.shape[1] / KL_SMOOTHING))
    return logs


@jit
def _subtract_from_own(cross: Floats, x_own: Floats, y_own: Floats) -> Floats:
    """x_own + y_own - cross, in place. Mere rounding becomes 0, or a root would magnify it."""
    for i, row in enumerate(cross):
        for j in range(len(row)):
            own = x_own[i] + y_own[j]
            distance = own - row[j]
            row[j] = 0.0 if distance < own * _ROUNDING else distance
    return cross


def _for_products(rows: Matrix) -> Matrix:
    is_full = entries(rows).size >= _DENSE_ENOUGH * rows.shape[0] * rows.shape[1]
    return dense(rows) if is_full else rows


# Multiples of the median distance. The steps lengthen where the kernel nears its linear limit.
WIDTHS = (1 / 8, 1 / 4, 1 / 2, 1, 2, 8, 32)
# A metric varies less about its median than its square does, and wants a wider kernel.
METRIC_WIDTHS = (1 / 4, 1 / 2, 1, 2, 4, 16, 64)
MEDIAN_ROWS = 2048

_Needs = Literal["distributions", "vectors", "counts"]
_Pairwise = Callable[[Matrix, Matrix | None], Floats]


def median_distance(pairwise: Floats) -> float:
    """The median over distinct pairs of training rows, evenly thinned if many; always positive."""
    step = -(-len(pairwise) // MEDIAN_ROWS)
    sample = pairwise[::step, ::step]
    pairs = np.concatenate([row[place + 1 :] for place, row in enumerate(sample)])
    if not pairs.any():
        return 1.0
    return float(np.median(pairs, overwrite_input=True) or np.median(pairs[pairs > 0]))


def _widths(pairwise: Floats, multiples: tuple[float, ...] = WIDTHS) -> list[float]:
    median = median_distance(pairwise)
    return [median * multiple for multiple in multiples]


def _mean_squared_length(products: Floats) -> float:
    return float(products.diagonal().mean()) or 1.0


def _decay(distance: Floats, sigma2: float) -> Floats:
    gram = distance / -sigma2
    return np.exp(gram, out=gram)


def _gaussian(squared: Floats, gamma: float) -> Floats:
    gram = squared * -gamma
    return np.exp(gram, out=gram)


def _cauchy(squared: Floats, sigma2: float) -> Floats:
    gram = squared + sigma2
    return np.divide(sigma2, gram, out=gram)


def _inverse_multiquadric(squared: Floats, sigma2: float) -> Floats:
    gram = _cauchy(squared, sigma2)
    return np.sqrt(gram, out=gram)


def _power(squared: Floats, sigma2: float, degree: float) -> Floats:
    if not 0 < degree <= 2:
        raise InputError(
            f"The power kernel's degree must be above 0 and at most 2, not {degree!r}."
        )
    gram = squared / sigma2
    gram **= degree / 2
    return np.negative(gram, out=gram)


def _polynomial(products: Floats, gamma: float, degree: float, coef0: float) -> Floats:
    if degree < 1 or degree != int(degree):
        raise InputError(f"The polynomial's degree must be 1, 2, 3 and so on, not {degree!r}.")
    base = products * gamma
    base += coef0
    gram = base.copy()
    for _ in range(int(degree) - 1):  # several times faster than a general power
        gram *= base
    return gram


def _sigmoid(products: Floats, gamma: float, coef0: float) -> Floats:
    gram = products * gamma
    gram += coef0
    return np.tanh(gram, out=gram)


def _polynomial_grid(products: Floats, _dimension: int) -> Grid:
    """A typical row's base is 1, so no degree takes the kernel far from 1."""
    gamma = 0.75 / _mean_squared_length(products)
    return {"gamma": [gamma], "degree": [1, 2, 3, 4, 6, 9, 13], "coef0": [0.25]}


def _sigmoid_grid(products: Floats, _dimension: int) -> Grid:
    """Negative offsets bring the products back from where tanh is flat."""
    unit = 1 / _mean_squared_length(products)
    return {"gamma": [unit / 8, unit / 2, 2 * unit, 4 * unit], "coef0": [-2.0, 0.0]}


def _root(pairwise: _Pairwise) -> _Pairwise:
    def rooted(X: Matrix, Y: Matrix | None = None) -> Floats:
        squared = pairwise(X, Y)
        return np.sqrt(squared, out=squared)

    return rooted


def _of_powers(pairwise: _Pairwise, exponent: float) -> _Pairwise:
    return lambda X, Y: pairwise(X**exponent, None if Y is None else Y**exponent)


def _unit_spread(products: Floats, _dimension: int) -> Params:
    """The factor that gives the rows a total variance of 1, so that one grid of C suits all."""
    return {"gamma": 1 / (max(float(products.diagonal().mean() - products.mean()), 0.0) or 1.0)}


def _linear_of_powers(name: str, exponent: float, **looks: Any) -> Kernel:
    return Kernel(
        name,
        "distributions",
        pairwise=_of_powers(dot_products, exponent),
        function=lambda products, gamma: gamma * products,
        defaults=_unit_spread,
        grid=lambda *training: {"gamma": [_unit_spread(*training)["gamma"]]},
        **looks,
    )


def kernel_of_distance(
    name: str,
    needs: _Needs,
    pairwise: _Pairwise,
    function: Callable[..., Floats] = _decay,
    *,
    multiples: tuple[float, ...] = WIDTHS,
    **others: Any,
) -> Kernel:
    """The kernel `exp(-distance / sigma2)`, with the median distance as its default width.

    Args:
        name, needs: as for `Kernel`.
        pairwise: `pairwise(X, Y)` gives the distances (len(X), len(Y)); Y is None if it is X.
        function: another function of the distances and `sigma2`, in place of the exponential.
        multiples: the widths to search, as multiples of the median.
        others: further arguments of `Kernel`, such as its title.
    """
    return Kernel(
        name,
        needs,
        pairwise=pairwise,
        function=function,
        defaults=lambda training, _: {"sigma2": median_distance(training)},
        grid=lambda training, _: {"sigma2": _widths(training, multiples)},
        **others,
    )


_jensen_shannon = partial(additive_distances, additive.JENSEN_SHANNON)
_chi_squared = partial(additive_distances, additive.CHI_SQUARED)
_manhattan = partial(additive_distances, additive.MANHATTAN)


def single_precision_form(kernel: Kernel) -> _Pairwise | None:
    """The kernel's pairwise part in float32, if it is the divergence between distributions."""
    rescales = kernel.preparation is preparations.for_distributions
    return single_divergences if kernel.pairwise is _jensen_shannon and rescales else None


def _decaying(name: str, distance: _Pairwise, **others: Any) -> Kernel:
    return kernel_of_distance(name, "distributions", distance, **others)


_tmk = partial(_decaying, distance=_jensen_shannon, follows_default_width=True)
_rooted_tmk = partial(_tmk, distance=_root(_jensen_shannon), multiples=METRIC_WIDTHS)
_of_metric = partial(kernel_of_distance, needs="vectors", multiples=METRIC_WIDTHS)

KERNELS = (
    _tmk("tmk", **look("TMK", "#D55E00", "o")),
    _rooted_tmk("tmk-sqrt", **look("TMK (square root)", "#993404", "h")),
    _tmk(
        "tmk-unscaled",
        preparation=preparations.for_measures,
        **look("TMK (unscaled rows)", "#EE8866", "p"),
    ),
    _rooted_tmk(
        "tmk-sqrt-unscaled",
        preparation=preparations.for_measures,
        **look("TMK (square root, unscaled rows)", "#662506", "8"),
    ),
    Kernel(
        "rbf",
        pairwise=squared_euclidean,
        function=_gaussian,
        defaults=lambda _, dimension: {"gamma": 1 / dimension},
        grid=lambda training, _: {"gamma": [1 / width for width in reversed(_widths(training))]},
        **look("RBF", "#0072B2", "s"),
    ),
    Kernel("linear", pairwise=dot_products, **look("Linear", "#009E73", "^")),
    Kernel(
        "poly",
        pairwise=dot_products,
        function=_polynomial,
        defaults=lambda _, dimension: {"gamma": 1 / dimension, "degree": 3, "coef0": 0.0},
        grid=_polynomial_grid,
        **look("Polynomial", "#E69F00", "D"),
    ),
    Kernel(
        "sigmoid",
        pairwise=dot_products,
        function=_sigmoid,
        defaults=lambda _, dimension: {"gamma": 1 / dimension, "coef0": 0.0},
        grid=_sigmoid_grid,
        definite=False,
        c_factor=16,  # its best settings are nearly linear, with values that differ little
        **look("Sigmoid", "#CC79A7", "v"),
    ),
    kernel_of_distance(
        "inverse-multiquadric",
        "vectors",
        squared_euclidean,
        _inverse_multiquadric,
        **look("Inverse multiquadric", "#004488", "d"),
    ),
    Kernel(
        "power",
        pairwise=squared_euclidean,
        function=_power,
        defaults=lambda training, _: {"sigma2": median_distance(training), "degree": 1.0},
        grid=lambda training, _: {
            "sigma2": [median_distance(training)],
            "degree": [0.125, 0.25, 0.5, 0.75, 1.0, 1.5, 2.0],
        },
        **look("Power", "#997700", "X"),
    ),
    Kernel(
        "spline",
        preparation=lambda scale: (
            preparations.SplineScaling() if scale else preparations.UnscaledMeasures()
        ),
        pairwise=partial(additive_distances, additive.LOG_SPLINE),
        function=lambda distance: _decay(distance, 1.0),
        **look("Spline", "#994455", "P"),
    ),
    kernel_of_distance(
        "cauchy", "vectors", squared_euclidean, _cauchy, **look("Cauchy", "#33BBEE", "h")
    ),
    _of_metric("laplacian", pairwise=_manhattan, **look("Laplacian", "#225522", "<")),
    _of_metric(
        "exponential", pairwise=_root(squared_euclidean), **look("Exponential", "#EE3377", ">")
    ),
    _decaying("symmetric-kl", symmetric_kl, definite=False, **look("Symmetric KL", "#CC6677", "<")),
    _decaying("hellinger", squared_hellinger, **look("RBF on square roots", "#44AA99", ">")),
    # With Hellinger's kernel, these differ in nothing but the power of the proportions.
    _decaying("rbf-proportions", squared_euclidean, **look("RBF on proportions", "#2255AA", "s")),
    _decaying(
        "rbf-fourth-roots",
        _of_powers(squared_euclidean, 0.25),
        **look("RBF on fourth roots", "#88CCEE", "<"),
    ),
    _linear_of_powers("linear-proportions", 1, **look("Linear on proportions", "#555555", "^")),
    _linear_of_powers("linear-roots", 0.5, **look("Linear on square roots", "#AA7744", "v")),
    _linear_of_powers(
        "linear-fourth-roots", 0.25, **look("Linear on fourth roots", "#DDAA33", "d")
    ),
    _decaying("chi2", _chi_squared, **look("Chi-squared", "#117733", "p")),
    Kernel(
        "intersection",
        "distributions",
        pairwise=_manhattan,
        function=lambda distance: 1 - distance / 2,
        **look("Intersection", "#6699CC", "H"),
    ),
    Kernel(
        "cosine",
        "vectors",
        lambda _: preparations.UnitLength(),
        dot_products,
        worth_sharing=False,  # ridge predicts from one weight for each feature, which is quicker
        **look("Cosine", "#8C6D31", "d"),
    ),
    Kernel(
        "tfidf",
        "counts",
        lambda _: preparations.TfidfWeighting(),
        dot_products,
        **look("TF-IDF", "#999933", "*"),
    ),
)
