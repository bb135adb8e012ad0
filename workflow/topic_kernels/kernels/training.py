"""What a fit starts from: checked input, prepared rows, and the pairwise part that fits memory."""

import math
import warnings
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from numbers import Integral, Real
from typing import Any, Self

import numpy as np
from sklearn.utils import check_consistent_length, check_random_state

from topic_kernels.errors import InputError, unknown
from topic_kernels.kernels.base import Kernel, Pairwise, Params, Preparation, Rows
from topic_kernels.kernels.resolve import as_kernel, checked_rows
from topic_kernels.label_sets import LabelSets
from topic_kernels.labels import encode_labels
from topic_kernels.utils.arrays import Array, Floats, Indices
from topic_kernels.utils.folds import stratified_sample

GIGABYTE = 2**30
BLOCK_CELLS = 2**16  # a kernel's function runs on this many values at a time
PROBE_ROWS = 16  # enough to learn a kernel's parts and the names of its parameters
SYMMETRY_ROWS, ROUNDING = 64, 1e-4  # the second is a share of the largest value
DEFAULTS_ROWS = 2000  # enough for a median, when all rows are too many
WORKING_MATRICES = 2  # beside the pairwise parts: the Gram matrix, and a temporary or the cache


class ApproximationNotice(UserWarning):
    """An exact fit would not stay within the memory budget, so the kernel is approximated."""


@dataclass
class Training:
    """The training set of one `fit`, shared by the search and the final fit."""

    kernel: Kernel
    preparation: Preparation
    rows: Rows
    classes: Array
    codes: Indices
    seed: int
    memory_bytes: int
    working_matrices: int
    sets: LabelSets | None  # with several labels a row; `codes` then number the strata
    exact: bool = True  # whether the whole Gram matrix is computed
    over_budget: str = ""  # why not, if only the budget prevents it

    @classmethod
    def of(cls, estimator: Any, X: Any, y: Any) -> Self:
        """Check an SVM's options and input, and decide whether the fit can be exact."""
        if estimator.multiclass not in ("ovo", "ovr"):
            raise unknown("multiclass scheme", estimator.multiclass, ["ovo", "ovr"])
        self = cls.prepared(estimator, X, y, WORKING_MATRICES)
        if self.sets:
            raise InputError(
                'KernelSVC takes one label a row. KernelRidgeClassifierCV(loss="hinge") fits '
                "one-vs-rest SVMs to several."
            )
        n_classes = len(self.classes)
        n_problems = math.comb(n_classes, 2) if estimator.multiclass == "ovo" else n_classes
        self.exact = self.may_be_exact(estimator.approximate, n_problems)
        if estimator.diagnostics and (n_classes != 2 or not self.exact):
            raise InputError("diagnostics=True needs two classes and an exact fit. Turn it off.")
        return self

    @classmethod
    def prepared(cls, estimator: Any, X: Any, y: Any, working_matrices: int) -> Self:
        """The checked input of any kernel classifier, whose fit holds so many n x n matrices."""
        _check_options(estimator)
        kernel = as_kernel(estimator.kernel)
        X = checked_rows(estimator, kernel, X, reset=True)
        sets = LabelSets.of(y)
        classes, codes = _encode(X, y, sets)
        preparation = kernel.preparation(estimator.scale).fit(X)
        seed = estimator.random_state
        if not isinstance(seed, Integral):
            seed = check_random_state(seed).randint(2**31)
        budget = int(estimator.memory_gb * GIGABYTE)
        rows = preparation.transform(X)
        _check_symmetry(kernel, rows)
        return cls(
            kernel, preparation, rows, classes, codes, int(seed), budget, working_matrices, sets
        )

    @cached_property
    def targets(self) -> Array:
        """A mask, rows x classes, of each row's labels."""
        return self.sets.mask if self.sets else np.eye(len(self.classes), dtype=bool)[self.codes]

    @property
    def dimension(self) -> int:
        return self.rows.shape[1]

    @property
    def rows_in_budget(self) -> int:
        """The most rows whose pairwise and Gram matrices fit the budget."""
        return math.isqrt(self.memory_bytes // self._bytes_per_pair)

    @cached_property
    def pairwise(self) -> Pairwise:
        """Among all rows if the fit is exact; otherwise among a sample, to take defaults from."""
        if self.exact:
            return self.kernel.pairwise(self.rows, None)
        size = max(PROBE_ROWS, min(DEFAULTS_ROWS, self.rows_in_budget))
        return self.kernel.pairwise(self.rows[stratified_sample(self.codes, size, self.seed)], None)

    @cached_property
    def defaults(self) -> Params:
        return self.kernel.defaults(self.pairwise, self.dimension)

    def pairwise_among(self, sample: Indices) -> Pairwise:
        """The pairwise part among these rows. If they are all the rows, they must be in order."""
        if not self.exact:
            return self.kernel.pairwise(self.rows[sample], None)
        whole = len(sample) == len(self.codes)
        return self.pairwise if whole else cut(self.pairwise, sample, sample)

    def grams_among(self, sample: Indices, points: list[Params]) -> Iterator[Floats]:
        """The Gram matrix of these rows at each point, in one array that is reused.

        Half of it is computed, in blocks that stay in the processor's cache, and then mirrored.
        """
        n, size = len(sample), max(1, BLOCK_CELLS // len(sample))
        if self.exact:
            pairwise, places = self.pairwise, sample
        else:
            pairwise, places = self.pairwise_among(sample), np.arange(n)

        def block(top: int) -> Pairwise:
            return cut(pairwise, places[top : top + size], places[top:])

        held = len(self.codes) if self.exact else n
        if held**2 * self._bytes_per_pair + 4 * n**2 * _count_parts(pairwise) <= self.memory_bytes:
            block = cache(block)  # there is room to gather the half only once
        gram = np.empty((n, n))
        for point in points:
            params = self.parameters(point)
            for top in range(0, n, size):
                values = self.gram(block(top), params)
                gram[top:, top : top + size], gram[top : top + size, top:] = values.T, values
            yield gram

    def value(self, name: str, given: Any) -> float:
        """The number that a user's value for C or a kernel parameter stands for."""
        if name != "C" and name not in self._parameter_names:
            has = ", ".join(self._parameter_names) or "none"
            raise InputError(
                f"Kernel {self.kernel.name!r} has no parameter {name!r} (it has: {has}). "
                "Leave it out, or choose another kernel."
            )
        if name == "sigma2" and isinstance(given, str):
            if given not in ("median", "dimension"):
                raise unknown("sigma2", given, ["median", "dimension"])
            return self.defaults[name] if given == "median" else float(self.dimension)
        return _number(name, given, positive=name in ("C", "sigma2", "gamma", "degree"))

    def parameters(self, given: Params) -> Params:
        """All of the kernel's parameters: those given, and defaults for the rest."""
        return given if set(given) == set(self._parameter_names) else self.defaults | given

    def class_weights(self, class_weight: Any, codes: Indices) -> Floats:
        """What each class multiplies C by, among the rows with these codes."""
        if class_weight is None:
            return np.ones(len(self.classes))
        if class_weight == "balanced":
            return len(codes) / (len(self.classes) * np.bincount(codes))
        if not isinstance(class_weight, Mapping):
            raise InputError('class_weight must be None, "balanced", or {label: weight}.')
        labels = self.classes.tolist()
        # A weight for a class that this fold happens to lack is harmless; a misspelt one is not.
        if (strays := set(class_weight) - set(labels)) and set(labels) - set(class_weight):
            raise unknown("class in class_weight", min(strays, key=str), map(str, labels))
        return np.array([_number("class_weight", class_weight.get(label, 1)) for label in labels])

    def gram(self, pairwise: Pairwise, params: Params) -> Floats:
        gram = np.ascontiguousarray(self.kernel.function(pairwise, **params), dtype=np.float64)
        # The solvers keep kernel values in single precision.
        if not max(gram.max(), -gram.min()) < float(np.finfo(np.float32).max):
            raise InputError(
                f"Kernel {self.kernel.name!r} overflows or is undefined at {params}. "
                "Scale the features, or choose milder parameters."
            )
        return gram

    @cached_property
    def _probe(self) -> Pairwise:
        return self.kernel.pairwise(self.rows[np.arange(min(PROBE_ROWS, len(self.codes)))], None)

    @cached_property
    def _parameter_names(self) -> list[str]:
        return list(self.kernel.defaults(self._probe, self.dimension))

    @property
    def _bytes_per_pair(self) -> int:
        return 8 * (_count_parts(self._probe) + self.working_matrices)

    def may_be_exact(self, approximate: bool | str, n_problems: int) -> bool:
        """Whether to fit on the whole Gram matrix."""
        if approximate != "auto" and approximate:
            return False
        n = len(self.codes)
        n_bytes = n * n * self._bytes_per_pair + 8 * n * n_problems  # the last, coefficients
        if n_bytes <= self.memory_bytes:
            return True
        need = (
            f"An exact fit of {n:,} rows needs about {n_bytes / GIGABYTE:.3g} GB, "
            f"over memory_gb={self.memory_bytes / GIGABYTE:.3g}."
        )
        if not approximate:
            raise InputError(f'{need} Raise memory_gb, or set approximate="auto".')
        self.over_budget = need
        return False

    def warn_of_approximation(self, stacklevel: int) -> None:
        """Tell the caller of `fit`, unless they asked for an approximation."""
        if self.over_budget:
            remedy = "The kernel is approximated instead; raise memory_gb for an exact fit."
            warnings.warn(f"{self.over_budget} {remedy}", ApproximationNotice, stacklevel + 1)


def _encode(X: Rows, y: Any, sets: LabelSets | None) -> tuple[Array, Indices]:
    classes, codes = encode_labels(sets.named().strata() if sets else y)
    classes = sets.classes if sets else classes
    try:
        check_consistent_length(X, codes)
    except ValueError as error:
        raise InputError(str(error)) from error
    if len(classes) < 2:
        raise InputError("The labels name only one class. A classifier needs two or more.")
    return classes, codes


def _check_symmetry(kernel: Kernel, rows: Rows) -> None:
    """The solvers read half of a Gram matrix, so they would silently fit some other kernel."""
    n = rows.shape[0]
    sample = np.arange(0, n, -(-n // SYMMETRY_ROWS))
    pairwise = kernel.pairwise(rows[sample], None)
    with np.errstate(all="ignore"):  # an overflow is reported later, at the parameters in use
        gram = np.asarray(kernel.function(pairwise, **kernel.defaults(pairwise, rows.shape[1])))
        gaps = np.abs(np.subtract(gram, gram.T, dtype=float))
    if gaps.max() > ROUNDING * np.abs(gram).max():
        i, j = np.unravel_index(gaps.argmax(), gaps.shape)
        raise InputError(
            f"The kernel {kernel.name!r} is not symmetric: for the training rows {sample[i]} and "
            f"{sample[j]} (counting from 0) it gives {gram[i, j]:g} one way and {gram[j, i]:g} the "
            "other. Use the mean of k(x, y) and k(y, x)."
        )


def _check_options(estimator: Any) -> None:
    if estimator.approximate not in ("auto", True, False):
        raise InputError(
            f'approximate must be "auto", True or False, not {estimator.approximate!r}.'
        )
    if estimator.scale not in (True, "0-to-1", False):
        raise InputError(f'scale must be True, "0-to-1" or False, not {estimator.scale!r}.')
    _number("memory_gb", estimator.memory_gb)
    for name in ("max_iter", "landmarks", "search_rows"):
        count = getattr(estimator, name, None)
        if count is not None and not (isinstance(count, Integral) and 0 < int(count) < 2**31):
            raise InputError(f"{name} must be a positive whole number or None, not {count!r}.")


def _number(name: str, given: Any, *, positive: bool = True) -> float:
    if not isinstance(given, Real) or not math.isfinite(given) or (positive and given <= 0):
        raise InputError(
            f"{name} must be a {'positive' if positive else 'finite'} number, not {given!r}."
        )
    return int(float(given)) if name == "degree" and given % 1 == 0 else float(given)


def _count_parts(pairwise: Pairwise) -> int:
    return sum(map(_count_parts, pairwise)) if isinstance(pairwise, tuple) else 1


def cut(pairwise: Pairwise, rows: Indices | slice, columns: Indices | None = None) -> Pairwise:
    """These rows and columns of every pairwise part."""
    if isinstance(pairwise, tuple):
        return tuple(cut(part, rows, columns) for part in pairwise)
    return pairwise[rows] if columns is None else pairwise[rows].take(columns, axis=1)
