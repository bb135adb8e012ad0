"""A kernel ridge classifier that tunes and calibrates itself."""

import warnings
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, Literal, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import ClassifierTags, Tags
from sklearn.utils.validation import check_is_fitted

from topic_kernels.classifiers.calibration import Calibration, LabelRule
from topic_kernels.classifiers.ridge.fitting import Fitting
from topic_kernels.classifiers.ridge.terms import Fit, terms_of
from topic_kernels.kernels.base import GivenGrid
from topic_kernels.kernels.preparations import Scale
from topic_kernels.kernels.resolve import KernelLike, as_kernel, checked_rows, with_kernel_tags
from topic_kernels.kernels.sums import shares_of
from topic_kernels.label_sets import LabelSets, share_right
from topic_kernels.scores import ClassCounts, Scores
from topic_kernels.storage import fitted, storable
from topic_kernels.utils.arrays import Floats
from topic_kernels.utils.progress import progress

ALPHAS = (0.001, 0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0)
CHUNK_BYTES = 2**25  # of one matrix between new rows and stored rows


class SeveralLabelsMixin(ClassifierMixin):
    """Scores an estimator whose `form_` says how several labels a row were given, or is None."""

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The share of the rows whose label, or whose whole set of labels, is predicted."""
        check_is_fitted(self, "form_")
        if self.form_:
            return share_right(self.predict(X), y, sample_weight)
        return float(super().score(X, y, sample_weight))


@storable(
    **fitted("classes", "preparation", "parts", "intercepts", "sharpness", "rule", "form"),
    **fitted("loss", "params", "cv_results", "best_score", "n_left_out"),
    **fitted("approximate", "converged"),
)
@dataclass(eq=False, repr=False)
class KernelRidgeClassifierCV(SeveralLabelsMixin, BaseEstimator):
    """Kernel ridge regression on one-hot labels, with probabilities.

    It minimises `sum_i w_i |y_i - f(x_i) - b|^2 + alpha |f|^2`. The values that rows would get if
    they were left out, one of each class at a time, are known exactly (Rifkin and Lippert 2007). A
    softmax is fitted to them, and the penalty and the kernel's parameters are those with its least
    log loss. Rows that the kernel cannot tell apart are left out together, so repeats do not vouch
    for each other.

    Args:
        kernel: a registered name, a sum such as "tmk+tfidf" (X is then `Views`), a `Kernel`, a
            function of X and Y, or "precomputed".
        loss: "squared"; "hinge", the squared hinge, which suits many classes and is fitted on
            landmarks and tuned on folds; or "auto" for the better of the two on the same folds,
            and for the hinge where the fit is approximate.
        alphas: the penalties to try, as multiples of the rows' variance in feature space.
        param_grid: values by name, each replacing that axis of the kernel's own grid. For
            example, `{"sigma2": ["median"]}` fixes the width, and `{"weight": [0.25, 0.5]}` tries
            two shares for the first term of a sum. A list of such grids tries them all, and
            "defaults" keeps the kernel's default parameters.
        class_weight: None, "balanced", or the weight of each label's rows. The probabilities
            follow the weighted classes.
        scale: whether kernels on plain vectors scale each feature to [-1, 1]; or "0-to-1".
        search_rows: parameters are chosen on a stratified sample of at most this many rows.
        approximate: True, False, or "auto" for only when an exact fit would exceed `memory_gb`.
            Linear kernels are then solved in the primal, and others rest on landmarks.
        landmarks: how many rows an approximation rests on; None lets the budget decide.
        leave_out_all: whether the hinge tries every fold, so that `left_out_` has every row.
        memory_gb: the budget for a fit, beyond the rows themselves.
        random_state: seeds the sample and the landmarks.

    Attributes:
        classes_: the labels, sorted.
        loss_: "squared" or "hinge", as chosen.
        params_: `alpha` and the kernel's parameters, as chosen.
        shares_: each term's share of a sum, in the terms' order.
        best_score_: the accuracy on left-out rows, weighted by `class_weight`; with several labels
            a row, their micro F1. The choice was made on the same rows, so it errs slightly high.
        n_left_out_: how many rows that rests on, apart from those alone in their class.
        left_out_: the places of the left-out rows, and their `Scores`. It is not stored.
        cv_results_: "params" and "loss" of every setting that was tried.
        approximate_, converged_: whether the fit was approximate, and whether it converged.

    >>> X = [[9, 1], [8, 2], [7, 3], [3, 7], [2, 8], [1, 9]]
    >>> model = KernelRidgeClassifierCV().fit(X, ["arts"] * 3 + ["sport"] * 3)
    >>> model.predict([[1, 4]]).tolist(), model.predict_proba([[1, 1]]).round(1).tolist()
    (['sport'], [[0.5, 0.5]])
    """

    kernel: KernelLike = "tmk"
    _: KW_ONLY
    loss: Literal["squared", "hinge", "auto"] = "squared"
    alphas: Sequence[float] = ALPHAS
    param_grid: GivenGrid | list[GivenGrid] | str | None = None
    class_weight: str | dict[Any, float] | None = None
    scale: Scale = True
    search_rows: int = 2000
    approximate: bool | Literal["auto"] = "auto"
    landmarks: int | None = None
    leave_out_all: bool = False
    memory_gb: float = 2.0
    random_state: int | None = 0

    def fit(self, X: Any, y: Any, groups: Any = None) -> Self:
        """Choose the parameters and fit.

        Args:
            X: n rows, as the kernel takes them.
            y: n labels. For several labels a row, an indicator matrix, or a list for each row.
            groups: n names, or None. Rows that share one are left out together.
        """
        fitting = Fitting.of(self, X, y, groups)
        return self.adopt(fitting, fitting.fit())

    def adopt(self, fitting: Fitting, fit: Fit) -> Self:
        """The last step of `fit`, for a caller that has further use for the first two."""
        training = fitting.training
        self.classes_, self.preparation_ = training.classes, training.preparation
        self.loss_, self.params_, self.cv_results_ = fit.loss, fit.params, fit.table
        self.parts_, self.intercepts_, self.sharpness_ = fit.parts, fit.intercepts, 1.0
        self.form_ = training.sets.form if training.sets else None
        self.rule_: LabelRule | None = None
        rows, values = fit.left_out.rows, fit.left_out.values
        if logits := fit.left_out.logits:
            self.intercepts_, self.sharpness_ = fit.intercepts + logits.offsets, logits.sharpness
            scores = Scores.of(logits.sharpness * (values + logits.offsets))
            right = scores.winners == training.codes[rows]
            self.best_score_ = float(np.average(right, weights=fitting.weights[rows]))
        else:
            self.rule_ = LabelRule.fit(values, training.targets[rows])
            scores = self.rule_.scores(values)
            self.best_score_ = ClassCounts.of_sets(
                training.targets[rows], scores.winners
            ).micro_f1()
        self.left_out_ = rows, scores
        self.n_left_out_ = int(np.sum(np.bincount(training.codes)[training.codes[rows]] > 1))
        self.approximate_, self.converged_ = not training.exact, fit.converged
        if not self.converged_:
            message = f"The solver stopped early at {self.params_}. Give larger alphas."
            warnings.warn(message, ConvergenceWarning, stacklevel=3)
        return self

    @property
    def shares_(self) -> tuple[float, ...]:
        return shares_of(self.params_)

    def predict(self, X: Any) -> Any:
        """The likeliest label of each row, of shape (n,); or its labels, in the form of `y`."""
        winners = self.scores(X).winners
        if self.form_:
            return LabelSets(self.classes_, winners, self.form_).as_given()
        return self.classes_[winners]

    def predict_proba(self, X: Any) -> Floats:
        """Probabilities of shape (n, classes), in the order of `classes_`."""
        return Calibration().probabilities(self.scores(X))

    def decision_function(self, X: Any) -> Floats:
        """For two classes, the log odds of `classes_[1]`, (n,); else logits, (n, classes)."""
        logits = self.scores(X).values
        return logits[:, 1] - logits[:, 0] if len(self.classes_) == 2 and not self.form_ else logits

    def scores(self, X: Any) -> Scores:
        """The logits, the likeliest classes, and each one's log odds against the next likeliest."""
        check_is_fitted(self, "parts_")
        kernel = as_kernel(self.kernel)
        rows = self.preparation_.transform(checked_rows(self, kernel, X, reset=False))
        params = {name: value for name, value in self.params_.items() if name != "alpha"}
        stored = [len(part.coefficients) for part in self.parts_ if part.rows is not None]
        n, size = rows.shape[0], max(1, CHUNK_BYTES // (8 * max(stored, default=1)))
        values = np.tile(self.intercepts_, (n, 1))
        with progress("Predicting", n) as advance:
            for top in range(0, n, size):
                chunk = np.arange(top, min(top + size, n))
                terms = terms_of(kernel, rows[chunk], params)
                for part in self.parts_:
                    values[chunk] += terms[part.view].values(part)
                advance(len(chunk))
        return self.rule_.scores(values) if self.rule_ else Scores.of(self.sharpness_ * values)

    def forget_term(self, place: int) -> None:
        """Keep nothing for the term of a sum at this place, whose share is 0."""
        self.preparation_.forget(place)  # type: ignore[attr-defined]

    def __sklearn_tags__(self) -> Tags:
        tags = with_kernel_tags(super().__sklearn_tags__(), self.kernel)
        tags.classifier_tags = ClassifierTags(multi_label=True)
        return tags
