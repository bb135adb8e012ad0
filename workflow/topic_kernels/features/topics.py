"""Features from topic models: their proportions, and what else a fitted model can give."""

from collections.abc import Callable
from copy import copy
from dataclasses import replace
from typing import Any

import numpy as np

from topic_kernels.errors import InputError
from topic_kernels.features.base import Features, View
from topic_kernels.features.topic_fit import TopicFit, fit_topics
from topic_kernels.kernels.base import Rows
from topic_kernels.registry import look
from topic_kernels.topics import fisher
from topic_kernels.topics.ensemble import side_by_side
from topic_kernels.utils.arrays import Array, Floats


def _fit(view: View) -> TopicFit:
    return fit_topics(view.corpus, view.spec, view.pruning, view.seed, view.seen)


def _without_documents(fit: TopicFit) -> TopicFit:
    model = copy(fit.model)
    model.sample_proportions_ = np.empty((0, 0))
    return replace(fit, model=model, ids=[], proportions=np.empty((0, 0)))


def _without_known_words(view: View) -> Array:
    return view.learned.counts(view.corpus).sum(axis=1) == 0


def _last_sample(view: View) -> Floats:
    [topics] = view.parts
    if topics.learned.ids != view.corpus.ids:
        raise InputError("Only the fitted documents have a Gibbs sample. Use other features.")
    return topics.learned.model.sample_proportions_


def _side_by_side(view: View) -> Floats:
    return side_by_side([member.rows for member in view.parts])


def _score(name: str, function: Callable[..., Floats], **others: Any) -> Features:
    def rows(view: View) -> Floats:
        return _from_model(function, view.parts[0], **view.spec.options)

    return Features(name, rows, "topics", **others)


def fisher_rows(view: View) -> Rows:
    """The input of a Fisher kernel, from the view of a topic model."""
    if not view.spec.models:
        raise InputError(f"A Fisher kernel needs a topic model as its features, not {view.name!r}.")
    return _from_model(fisher.fisher_rows, view)


def _from_model(function: Callable[..., Any], topics: View, **options: Any) -> Any:
    fit = topics.learned
    return function(fit.model, fit.counts(topics.corpus), **options)


TOPICS = Features(
    "topics",
    reads="counts",
    learn=_fit,
    keep=_without_documents,
    blank=_without_known_words,
    **look("Topic proportions", "#D55E00", "o"),
)
ENSEMBLE = Features("ensemble", _side_by_side, "topics", **look("Ensemble", "#882255", "H"))
SAMPLE = Features(
    "sample", _last_sample, "topics", fitted_rows_only=True, **look("One sample", "#EE8866", "p")
)
SCORES = (
    _score("dirichlet", fisher.dirichlet_parameters, **look("Posterior Dirichlet", "#009E73", "^")),
    _score("alpha-score", fisher.alpha_score, **look("Alpha score", "#332288", "P")),
    _score(
        "gamma-score", fisher.gamma_score, options=("steps",), **look("Gamma score", "#0072B2", "D")
    ),
)
