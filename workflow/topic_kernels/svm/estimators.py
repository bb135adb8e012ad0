"""Support vector classifiers over any kernel, at given or at searched parameters."""

import warnings
from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from typing import Any, Literal, Self, TypeVar

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import Tags, check_consistent_length
from sklearn.utils.validation import check_is_fitted

from topic_kernels.errors import InputError, unknown
from topic_kernels.kernels.base import GivenGrid, Params
from topic_kernels.kernels.preparations import Scale
from topic_kernels.kernels.resolve import (
    KernelLike,
    as_kernel,
    checked_rows,
    rows_to_keep,
    with_kernel_tags,
)
from topic_kernels.kernels.sums import no_columns
from topic_kernels.kernels.training import GIGABYTE, Training, cut
from topic_kernels.labels import as_labels
from topic_kernels.scores import SCORINGS, Scores
from topic_kernels.storage import fitted, storable
from topic_kernels.svm.diagnostics import measure_fit
from topic_kernels.svm.large import fit_large
from topic_kernels.svm.machine import Machine, Multiclass, fit_machine, step_limit
from topic_kernels.svm.search import Results, Search, choose, edges, explore, resolve
from topic_kernels.utils.arrays import Array, Floats, Indices
from topic_kernels.utils.folds import Folds, make_folds, side_by_side
from topic_kernels.utils.progress import progress

CHUNK_BYTES = 2**25  # of one matrix between new rows and support rows
BLOCK_BYTES = 2**21  # of a piece of it, which stays in the processor's cache
AUTOMATIC_SEARCH_ROWS = 5000
NAMED_PARAMETERS = ("sigma2", "gamma", "degree", "coef0")

_FIT_FIELDS = fitted("classes", "params", "converged", "approximate", "n_iter", "diagnostics")
_Answer = TypeVar("_Answer")


@dataclass(eq=False, repr=False)
class _KernelClassifier(ClassifierMixin, BaseEstimator):
    kernel: KernelLike = "tmk"
    _: KW_ONLY
    kernel_params: Params | None = None
    multiclass: Multiclass = "ovo"
    class_weight: str | dict[Any, float] | None = None
    scale: Scale = True
    max_iter: int | None = None
    approximate: bool | Literal["auto"] = "auto"
    landmarks: int | None = None
    memory_gb: float = 2.0
    diagnostics: bool = False
    random_state: int | None = 0

    def __sklearn_tags__(self) -> Tags:
        return with_kernel_tags(super().__sklearn_tags__(), self.kernel)

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The share of the rows of `X` that are predicted as their label in `y`."""
        predicted, labels = self.predict(X), as_labels(y)
        check_consistent_length(predicted, labels, sample_weight)
        return float(np.average(predicted == labels, weights=sample_weight))


@storable(**_FIT_FIELDS, **fitted("preparation", "support_rows", "machine"))
@dataclass(eq=False, repr=False, kw_only=True)
class KernelSVC(_KernelClassifier):
    """A support vector classifier, `sign(sum_i y_i alpha_i K(x_i, x) + b)`, fitted by LibSVM.

    The default kernel is `exp(-JS(p, q) / sigma2)`, from Nguyen, Phung and Venkatesh (2015).

    Args:
        kernel: a registered name, a `Kernel`, a function `f(X, Y)` that returns the matrix of
            shape (len(X), len(Y)), or "precomputed".
        C: the penalty on errors.
        sigma2, gamma, degree, coef0: None is the kernel's default. `sigma2` may be "median" (of
            the training divergences) or "dimension" (the paper's default).
        kernel_params: the kernel's other parameters, by name.
        multiclass: "ovo" (one-vs-one) or "ovr" (one-vs-rest).
        class_weight: "balanced", or what each label multiplies C by.
        scale: whether kernels on plain vectors scale each feature to [-1, 1]; or "0-to-1".
        max_iter: steps for each binary problem; None is 100 a row, and at least 100,000.
        approximate: True, False, or "auto" for only when the Gram matrix would exceed `memory_gb`
            and too many rows are support vectors to fit exactly without it.
        landmarks: how many rows an approximation rests on; None lets the budget decide.
        diagnostics: whether to fill `diagnostics_` with costs and bounds (two classes only).
        random_state: seeds an approximation. An exact fit draws nothing.

    Attributes:
        classes_: the labels, sorted.
        params_: C and the kernel's parameters, as used.
        machine_: the coefficients, over the prepared rows `support_rows_`.
        converged_: False if a problem stopped at `max_iter`; `n_iter_` is the most steps taken.
        approximate_: whether the kernel was approximated.

    >>> X = [[0.9, 0.1], [0.8, 0.2], [0.2, 0.8], [0.1, 0.9]]
    >>> KernelSVC().fit(X, ["arts", "arts", "sport", "sport"]).predict([[0.3, 0.7]]).tolist()
    ['sport']
    """

    C: float = 1.0
    sigma2: float | str | None = None
    gamma: float | None = None
    degree: float | None = None
    coef0: float | None = None

    def fit(self, X: Any, y: Any) -> Self:
        """Fit to labelled rows, and return the estimator.

        Args:
            X: an array, data frame or sparse matrix of shape (n, d), or (n, n) if the kernel is
                "precomputed". A sum also takes `Views`, and a Fisher kernel takes `FisherRows`.
            y: n labels of any type, from two classes or more. Predictions have the same type.
        """
        return self._fit(Training.of(self, X, y))

    def predict(self, X: Any) -> Array:
        """The labels, (m,), of rows `X`: (m, d), or (m, n) against the n training rows."""
        codes = np.concatenate(self._in_chunks(Machine.predict, X))
        return self.classes_[codes]

    def decision_function(self, X: Any) -> Floats:
        """Values: (m,) and positive for `classes_[1]` with two classes, otherwise (m, classes)."""
        return np.concatenate(self._in_chunks(Machine.decision_function, X))

    def scores(self, X: Any) -> Scores:
        """The predicted classes and their margins, with a value for each class that has no votes.

        Under one-vs-one, a class's value is its least lead over any other class.
        """
        return Scores.joined(self._in_chunks(Machine.scores, X))

    def forget_term(self, place: int) -> None:
        """Keep nothing for the term of a sum at this place, whose share is 0."""
        self.preparation_.forget(place)  # type: ignore[attr-defined]
        self.support_rows_.views[place] = no_columns(len(self.support_rows_))

    def _fit(self, training: Training) -> Self:
        C, codes = training.value("C", self.C), training.codes
        given = {name: training.value(name, value) for name, value in self._given().items()}
        weights = training.class_weights(self.class_weight, codes)
        params = training.parameters(given)
        approximate = False
        if training.exact:
            gram = training.gram(training.pairwise, params)
            limit = step_limit(self.max_iter, len(codes))
            machine = fit_machine(
                gram, codes, C=C, multiclass=self.multiclass, class_weights=weights, max_iter=limit
            )
            if self.diagnostics:
                self.diagnostics_ = measure_fit(training.kernel, gram, codes, C, weights, limit)
        else:
            machine, approximate = fit_large(
                training, params, C * weights, self.multiclass, self.max_iter, self.landmarks
            )
        self.classes_, self.params_ = training.classes, {"C": C, **params}
        self.preparation_ = training.preparation
        self.support_rows_ = rows_to_keep(training.kernel, training.rows, machine.support)
        self.machine_, self.converged_ = machine, machine.converged
        self.approximate_, self.n_iter_ = approximate, machine.steps
        if not self.converged_:
            message = f"The solver stopped early at {self.params_}. Raise max_iter, or lower C."
            warnings.warn(message, ConvergenceWarning, stacklevel=3)
        return self

    def _given(self) -> dict[str, Any]:
        named = {name: getattr(self, name) for name in NAMED_PARAMETERS}
        given = {name: value for name, value in named.items() if value is not None}
        if twice := {"C", *given} & set(self.kernel_params or {}):
            raise InputError(f"{min(twice)} is an argument already. Take it out of kernel_params.")
        return given | (self.kernel_params or {})

    def _in_chunks(self, answer: Callable[[Machine, Floats], _Answer], X: Any) -> list[_Answer]:
        check_is_fitted(self, "machine_")
        kernel = as_kernel(self.kernel)
        rows = self.preparation_.transform(checked_rows(self, kernel, X, reset=False))
        params = {name: value for name, value in self.params_.items() if name != "C"}
        chunk_bytes = min(CHUNK_BYTES, int(self.memory_gb * GIGABYTE) // 8)
        width = max(self.machine_.coefficients.shape)
        n, size = rows.shape[0], max(1, chunk_bytes // (8 * width))
        block, answers = max(1, BLOCK_BYTES // (8 * width)), []
        with progress("Predicting", n) as advance:
            for start in range(0, n, size):
                chunk = rows[np.arange(start, min(start + size, n))]
                pairwise = kernel.pairwise(chunk, self.support_rows_)
                for top in range(0, chunk.shape[0], block):
                    part = cut(pairwise, slice(top, top + block))
                    answers.append(answer(self.machine_, kernel.function(part, **params)))
                advance(chunk.shape[0])
        return answers or [answer(self.machine_, np.empty((0, len(self.machine_.support))))]


@storable(
    **_FIT_FIELDS,
    **fitted("param_grid", "cv_results", "edges"),
    **fitted("best_index", "best_params", "best_score", "best_estimator"),
)
@dataclass(eq=False, repr=False, kw_only=True)
class KernelSVCCV(_KernelClassifier):
    """`KernelSVC` at the C and kernel parameters that score best in cross-validation.

    The pairwise part is computed once. Each fold is solved along C from the last solution, by the
    method of Fan, Chen and Lin (2005); the final fit is LibSVM's. Ties go to the simpler model.

    Args:
        param_grid: values by name, each replacing that one axis of the default grid.
        cv: a number of shuffled, stratified folds, a splitter, or (train, test) index pairs.
        scoring: "accuracy", "balanced_accuracy" or "f1_macro".
        solver: "smo" or "libsvm", for the search.
        search_rows: search on a stratified sample of at most this many rows, with ten of each
            class where there is room. The final fit uses every row.
        kernel_params: kernel parameters to hold fixed. The other arguments are `KernelSVC`'s.

    Attributes:
        best_params_, best_score_, best_index_, best_estimator_: as in `GridSearchCV`.
        cv_results_: as in `GridSearchCV`, without times and with `converged`.
        param_grid_: the grid as searched.
        edges_: the parameters whose best value may lie beyond the grid.

    >>> X = [[9, 1], [8, 2], [7, 3], [3, 7], [2, 8], [1, 9]]
    >>> search = KernelSVCCV(param_grid={"C": [1, 10], "sigma2": [0.5]})
    >>> search.fit(X, [0, 0, 0, 1, 1, 1]).best_params_
    {'C': 1.0, 'sigma2': 0.5}
    """

    param_grid: GivenGrid | None = None
    cv: Any = 3
    scoring: str = "accuracy"
    solver: Literal["smo", "libsvm"] = "smo"
    search_rows: int | None = None

    def fit(self, X: Any, y: Any, groups: Any = None) -> Self:
        """Search, fit the best setting to all rows, and return the estimator.

        Args:
            X, y: as in `KernelSVC.fit`.
            groups: n names, or None. Rows with the same name stay in the same fold.
        """
        if self.scoring not in SCORINGS:
            raise unknown("scoring", self.scoring, SCORINGS)
        if self.solver not in ("smo", "libsvm"):
            raise unknown("solver", self.solver, ["smo", "libsvm"])
        training = Training.of(self, X, y)
        size = self.search_rows or (
            len(training.codes) if training.exact else AUTOMATIC_SEARCH_ROWS
        )
        size = min(size, training.rows_in_budget)
        sample, folds = make_folds(
            self.cv, training.classes, training.codes, groups, training.seed, size
        )
        self.param_grid_ = resolve(training, self.param_grid, self.kernel_params)
        self.cv_results_ = self._search(training, sample, folds)
        self.best_index_ = choose(self.cv_results_)
        self.best_params_ = dict(self.cv_results_["params"][self.best_index_])
        self.best_score_ = float(self.cv_results_["mean_test_score"][self.best_index_])
        self.edges_ = edges(self.param_grid_, self.cv_results_)
        self.best_estimator_ = best = self._unfitted_best()._fit(training)
        for name in {"n_features_in_", "feature_names_in_"} & set(vars(self)):
            setattr(best, name, getattr(self, name))
        self.classes_, self.params_, self.n_iter_ = best.classes_, best.params_, best.n_iter_
        self.converged_, self.approximate_ = best.converged_, best.approximate_
        if self.diagnostics:
            self.diagnostics_ = best.diagnostics_
        return self

    def predict(self, X: Any) -> Array:
        """`KernelSVC.predict` at the best setting."""
        check_is_fitted(self, "best_estimator_")
        return self.best_estimator_.predict(X)

    def decision_function(self, X: Any) -> Floats:
        """`KernelSVC.decision_function` at the best setting."""
        check_is_fitted(self, "best_estimator_")
        return self.best_estimator_.decision_function(X)

    def scores(self, X: Any) -> Scores:
        """`KernelSVC.scores` at the best setting."""
        check_is_fitted(self, "best_estimator_")
        return self.best_estimator_.scores(X)

    def _search(self, training: Training, sample: Indices, folds: Folds) -> Results:
        sample, folds = side_by_side(training.codes, sample, folds)
        codes = training.codes[sample]
        search = Search(
            codes,
            folds,
            Cs=np.array(self.param_grid_["C"]),
            class_weights=training.class_weights(self.class_weight, codes),
            multiclass=self.multiclass,
            scoring=self.scoring,
            solver=self.solver,
            max_iter=self.max_iter,
            convex=training.kernel.definite,
        )
        return explore(training, sample, self.param_grid_, search)

    def _unfitted_best(self) -> KernelSVC:
        best, others = KernelSVC(), dict(self.best_params_)
        named = {name: others.pop(name) for name in ("C", *NAMED_PARAMETERS) if name in others}
        shared = {
            name: value for name, value in self.get_params(deep=False).items() if name in vars(best)
        }
        return best.set_params(**shared | named | {"kernel_params": others or None})
