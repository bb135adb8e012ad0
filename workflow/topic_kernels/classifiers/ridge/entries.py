"""Kernel ridge, and the default classifier, which is kernel ridge on several views."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from topic_kernels.classifiers.base import Classifier, FitReport, Fitted, Problem
from topic_kernels.classifiers.ridge.estimator import KernelRidgeClassifierCV
from topic_kernels.classifiers.ridge.fitting import Fitting
from topic_kernels.kernels.base import Grid
from topic_kernels.kernels.resolve import as_kernel
from topic_kernels.kernels.sums import weights_of
from topic_kernels.registry import look

TEXT_KERNEL = "tmk+cosine@words+cosine@pairs+cosine@characters"
_SHARED = ("class_weight", "scale", "approximate", "landmarks", "memory_gb", "search_rows")

# The first term's shares. Topics earn a large one when labels are few, and else a small one.
_SHARES, _SHARES_OF_MANY_ROWS = (0.0, 0.1, 0.25, 0.5, 0.75), (0.03, 0.1, 0.3)
# Smaller penalties never suited text.
_ALPHAS, _ALPHAS_OF_MANY_ROWS = (0.1, 0.3, 1.0, 3.0), (0.1, 0.3, 1.0)
_EXACT_ROWS = 1500  # past this, the hinge is quicker than least squares, and as accurate
_MANY_CLASSES = 24  # with fewer, the hinge is not worth trying beside an exact fit
_LANDMARKS = 500


def fit_ridge(problem: Problem, **preset: Any) -> tuple[Fitted, FitReport]:
    """The protocol's keys that were given, and the classifier's options, overrule `preset`."""
    settings = problem.settings
    given = {key: getattr(settings, key) for key in _SHARED}
    given["param_grid"] = settings.grid.get(problem.name)
    options = preset | {key: value for key, value in given.items() if value not in (None, "auto")}
    options["leave_out_all"] = problem.leave_out_all
    if not problem.tuned:
        options |= {"param_grid": "defaults", "alphas": [0.3]}
    ridge = KernelRidgeClassifierCV(
        problem.kernel, random_state=problem.seed, **options | problem.options
    )
    fitting = Fitting.of(ridge, problem.rows, problem.labels, problem.groups)
    ridge.adopt(fitting, fit := fitting.fit())
    has_refits = fit.loss == "squared" and not (ridge.approximate_ or ridge.form_)
    return ridge, FitReport(
        fit.params,
        fit.converged,
        ridge.approximate_,
        ridge.best_score_ if problem.tuned else None,
        left_out=ridge.left_out_,
        refits=partial(fitting.refits, fit) if has_refits else None,
    )


def forget_term(fitted: Any, place: int) -> None:
    """`Classifier.forget` for the estimators of this package."""
    fitted.forget_term(place)


def _fit_default(problem: Problem) -> tuple[Fitted, FitReport]:
    """It is the same under any protocol: only its own options can give it class weights."""
    problem = replace(
        problem, settings=replace(problem.settings, class_weight=None, search_rows=None)
    )
    terms = len(as_kernel(problem.kernel).terms)
    if not terms:
        return fit_ridge(problem)
    if len(problem.labels) > _EXACT_ROWS:
        grid = _grid(terms, _SHARES_OF_MANY_ROWS, favoured=[terms - 1])
        preset = {"approximate": True, "loss": "hinge", "alphas": _ALPHAS_OF_MANY_ROWS}
    else:
        grid = _grid(terms, _SHARES, favoured=range(1, terms))
        loss = "auto" if len(problem.labels.sizes()) >= _MANY_CLASSES else "squared"
        preset = {"loss": loss, "alphas": _ALPHAS}
    return fit_ridge(problem, **preset, param_grid=grid, landmarks=_LANDMARKS)


def _grid(terms: int, shares: Sequence[float], favoured: Iterable[int]) -> list[Grid]:
    """The first term at each share, beside even others; then some of those at thrice the rest."""
    even = np.ones(terms - 1)
    tried = [(share, even) for share in shares]
    tried += [(0.1, np.where(np.arange(1, terms) == place, 3, even)) for place in favoured]
    settings = [
        weights_of([share, *((1 - share) * rest / rest.sum()).tolist()]) for share, rest in tried
    ]
    return [{name: [weight] for name, weight in setting.items()} for setting in settings]


RIDGE = Classifier(
    "ridge",
    fit_ridge,
    "kernel",
    ("alphas", "loss"),
    calibrated=True,
    several_labels=True,
    forget=forget_term,
    **look("ridge", "#882255", "D"),
)
AUTO = Classifier(
    "auto",
    _fit_default,
    "kernel",
    ("alphas", "class_weight", "loss"),
    TEXT_KERNEL,
    calibrated=True,
    several_labels=True,
    forget=forget_term,
    smooths=True,
    **look("The default", "#EE3377", "H"),
)
