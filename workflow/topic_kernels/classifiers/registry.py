"""Every classifier, by the name that configs use; and the SVM, which a kernel's name stands for."""

import numpy as np
from scipy.linalg import eigvalsh

from topic_kernels.classifiers import words
from topic_kernels.classifiers.base import Classifier, FitReport, Fitted, Problem, Surface
from topic_kernels.classifiers.ridge.entries import AUTO, RIDGE, fit_ridge, forget_term
from topic_kernels.kernels.base import Kernel, Params
from topic_kernels.kernels.resolve import as_kernel
from topic_kernels.registry import Registry, look
from topic_kernels.svm.estimators import KernelSVC, KernelSVCCV

_ALPHAS_OF_SEVERAL = (0.03, 0.1, 0.3, 1.0, 3.0)
_SHARED = (
    *("multiclass", "class_weight", "scale"),
    *("approximate", "landmarks", "memory_gb", "diagnostics"),
)


def _fit_svm(problem: Problem) -> tuple[Fitted, FitReport]:
    if problem.labels.several:
        return fit_ridge(problem, loss="hinge", alphas=_ALPHAS_OF_SEVERAL)
    settings, given, kernel = problem.settings, problem.kernel, as_kernel(problem.kernel)
    shared = {key: getattr(settings, key) for key in _SHARED}
    shared["random_state"] = problem.seed
    surface = score = None
    if problem.params:
        own = {name: value for name, value in problem.params.items() if name != "C"}
        svm = KernelSVC(given, C=problem.params["C"], kernel_params=own, **shared)
        svm.fit(problem.rows, problem.labels)
    elif problem.tuned:
        search = KernelSVCCV(
            given,
            param_grid=settings.grid.get(problem.name),
            cv=settings.folds,
            scoring=settings.scoring,
            solver=settings.solver,
            search_rows=settings.search_rows,
            **shared,
        ).fit(problem.rows, problem.labels, groups=problem.groups)
        svm, score, table = search.best_estimator_, search.best_score_, search.cv_results_
        surface = Surface(
            table["params"], table["mean_test_score"], table["converged"], search.edges_
        )
    else:
        width = settings.default_width if kernel.follows_default_width else None
        svm = KernelSVC(given, sigma2=width, **shared).fit(problem.rows, problem.labels)
    measures = dict(svm.diagnostics_) if settings.diagnostics else {}
    if problem.name in settings.spectrum:
        measures["min_eigenvalue"] = _least_eigenvalue(kernel, svm.params_, problem)
    return svm, FitReport(svm.params_, svm.converged_, svm.approximate_, score, measures, surface)


def _least_eigenvalue(kernel: Kernel, params: Params, problem: Problem) -> float:
    """The training Gram matrix's least eigenvalue, as a share of its largest in size."""
    rows = kernel.preparation(problem.settings.scale).fit(problem.rows).transform(problem.rows)
    own = {name: value for name, value in params.items() if name != "C"}
    spectrum = eigvalsh(kernel.function(kernel.pairwise(rows, None), **own))
    return float(spectrum[0] / np.abs(spectrum).max())


SVM = Classifier(
    "svm",
    _fit_svm,
    takes="kernel",
    several_labels=True,
    forget=forget_term,
    **look("SVM", "#D55E00", "o"),
)

CLASSIFIERS = Registry[Classifier]("classifier", SVM, RIDGE, AUTO, *words.BASELINES)


def register_classifier(classifier: Classifier) -> Classifier:
    """Make a `Classifier` of your own known by its name, and return it."""
    return CLASSIFIERS.add(classifier)
