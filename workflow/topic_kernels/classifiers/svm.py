"""The support vector machine, which is what a kernel's name alone stands for."""

from typing import Any

import numpy as np
from scipy.linalg import eigvalsh

from topic_kernels.classifiers.base import Classifier, FitReport, Fitted, Problem, Surface
from topic_kernels.classifiers.ridge.entries import fit_ridge, forget_term
from topic_kernels.kernels.base import Kernel, Params
from topic_kernels.kernels.registry import get_kernel
from topic_kernels.registry import look
from topic_kernels.svm.estimators import KernelSVC, KernelSVCCV

_ALPHAS_OF_SEVERAL = (0.03, 0.1, 0.3, 1.0, 3.0)
_SHARED = (
    *("multiclass", "class_weight", "scale"),
    *("approximate", "landmarks", "memory_gb", "diagnostics"),
)


def _fit(problem: Problem) -> tuple[Fitted, FitReport]:
    if problem.labels.several:
        return fit_ridge(problem, loss="hinge", alphas=_ALPHAS_OF_SEVERAL)
    settings, given = problem.settings, problem.kernel
    kernel = given if isinstance(given, Kernel) else get_kernel(given)
    shared: dict[str, Any] = {key: getattr(settings, key) for key in _SHARED}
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
    _fit,
    takes="kernel",
    several_labels=True,
    forget=forget_term,
    **look("SVM", "#D55E00", "o"),
)
