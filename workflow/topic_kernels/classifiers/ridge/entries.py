"""Kernel ridge, and the default classifier, which is kernel ridge on several views."""

from dataclasses import replace
from typing import Any

from topic_kernels.classifiers.base import Classifier, FitReport, Fitted, Problem
from topic_kernels.classifiers.ridge.estimator import KernelRidgeClassifierCV
from topic_kernels.kernels.base import Kernel
from topic_kernels.kernels.registry import get_kernel
from topic_kernels.registry import look

TEXT_KERNEL = "tmk+cosine@words+cosine@characters"
_SHARED = ("class_weight", "scale", "approximate", "landmarks", "memory_gb")

# The first term's shares. Topics earn a large one when labels are few, and else a small one.
_SHARES = [0.0, 0.1, 0.25, 0.5, 0.75]
_DEFAULT_GRIDS: dict[int, Any] = {
    2: {"weight": _SHARES},
    3: [{"weight": _SHARES, "weight2": [0.5]}, {"weight": [0.1], "weight2": [0.0, 1.0]}],
}
_DEFAULT_ALPHAS = (0.1, 0.3, 1.0, 3.0)  # smaller ones never suited text, and slow the primal
_EXACT_ROWS = 3000  # past this, a sum is quicker in the primal
_LANDMARKS = 1000


def _kernel(problem: Problem) -> Kernel:
    return problem.kernel if isinstance(problem.kernel, Kernel) else get_kernel(problem.kernel)


def _fit(problem: Problem, **preset: Any) -> tuple[Fitted, FitReport]:
    """The protocol's keys that were given, and the classifier's options, overrule `preset`."""
    settings = problem.settings
    shared = {key: getattr(settings, key) for key in _SHARED}
    given: dict[str, Any] = shared | {"search_rows": settings.search_rows}
    given["param_grid"] = settings.grid.get(problem.name)
    options = preset | {key: value for key, value in given.items() if value not in (None, "auto")}
    if not problem.tuned:
        options |= {"param_grid": "defaults", "alphas": [0.3]}
    ridge = KernelRidgeClassifierCV(
        problem.kernel, random_state=problem.seed, **options | problem.options
    ).fit(problem.rows, problem.labels, groups=problem.groups)
    score = ridge.best_score_ if problem.tuned else None
    return ridge, FitReport(ridge.params_, ridge.converged_, ridge.approximate_, score)


def _fit_default(problem: Problem) -> tuple[Fitted, FitReport]:
    """It is the same under any protocol: only its own options can give it class weights."""
    problem = replace(
        problem, settings=replace(problem.settings, class_weight=None, search_rows=None)
    )
    terms = len(_kernel(problem).terms)
    if not terms:
        return _fit(problem)
    preset = {"alphas": _DEFAULT_ALPHAS, "param_grid": _DEFAULT_GRIDS.get(terms)}
    if len(problem.labels) > _EXACT_ROWS:
        preset |= {"approximate": True, "landmarks": _LANDMARKS}
    return _fit(problem, **preset)


RIDGE = Classifier(
    "ridge", _fit, "kernel", ("alphas",), calibrated=True, **look("ridge", "#882255", "D")
)
AUTO = Classifier(
    "auto",
    _fit_default,
    "kernel",
    ("alphas", "class_weight"),
    TEXT_KERNEL,
    calibrated=True,
    **look("The default", "#EE3377", "H"),
)
