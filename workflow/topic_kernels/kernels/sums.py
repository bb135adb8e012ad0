"""Weighted sums of kernels, each over its own view of the same documents."""

from collections.abc import Sequence
from copy import copy
from functools import partial
from typing import Any, Self

import numpy as np
from scipy import sparse

from topic_kernels.errors import InputError
from topic_kernels.kernels.base import Grid, Kernel, Params, Rows
from topic_kernels.kernels.preparations import Scale
from topic_kernels.storage import storable
from topic_kernels.utils.arrays import Floats

CALIBRATION_ROWS = 2048
PAIR_WEIGHTS = (0.0, 0.1, 0.25, 0.5, 0.75, 0.9, 1.0)


@storable("views")
class Views:
    """The same documents in several forms, one for each term of a sum, in the terms' order.

    >>> Views([np.ones((5, 2)), np.ones((5, 30))])[:3].shape
    (3, 32)
    """

    def __init__(self, views: Sequence[Rows]) -> None:
        self.views = [_indexable(view) for view in views]
        sizes = [view.shape[0] for view in self.views]
        if len(set(sizes)) != 1:
            raise InputError(f"The views have {sizes} rows. Give each a row for every document.")

    @property
    def shape(self) -> tuple[int, int]:
        return len(self), sum(view.shape[1] for view in self.views)

    def __len__(self) -> int:
        return self.views[0].shape[0]

    def __getitem__(self, documents: Any) -> Self:
        picked = copy(self)
        picked.views = [view[documents] for view in self.views]
        return picked


@storable("views", "params", "variances")
class CalibratedViews(Views):
    """Prepared views, which carry each term's parameters and variance on the training rows."""

    def __init__(self, views: Sequence[Rows], params: list[Params], variances: list[float]) -> None:
        super().__init__(views)
        self.params = params
        self.variances = variances


@storable("names", "preparations", params="params_", variances="variances_")
class SumPreparation:
    """Prepares each view for its term, and learns that term's defaults and variance."""

    def __init__(self, terms: Sequence[Kernel], scale: Scale) -> None:
        self.terms = terms
        self.names = [term.name for term in terms]
        self.preparations: list[Any] = [term.preparation(scale) for term in terms]

    def fit(self, rows: Rows) -> Self:
        self.params_: list[Params] = []
        self.variances_: list[float] = []
        for term, preparation, view in zip(
            self.terms, self.preparations, self._views(rows), strict=True
        ):
            preparation.fit(view)
            n = view.shape[0]
            sample = preparation.transform(view[np.arange(0, n, -(-n // CALIBRATION_ROWS))])
            pairwise = term.pairwise(sample, None)
            self.params_.append(term.defaults(pairwise, sample.shape[1]))
            self.variances_.append(variance(term.function(pairwise, **self.params_[-1])))
        del self.terms  # they are code, which a fitted estimator must be free of
        return self

    def transform(self, rows: Rows) -> CalibratedViews:
        pairs = zip(self.preparations, self._views(rows), strict=True)
        prepared = [
            one.transform(view) if one else no_columns(view.shape[0]) for one, view in pairs
        ]
        return CalibratedViews(prepared, self.params_, self.variances_)

    def forget(self, place: int) -> None:
        """Keep nothing for a term whose share is 0. Its view is then prepared as no columns."""
        self.preparations[place] = None

    def _views(self, rows: Rows) -> list[Rows]:
        views = rows.views if isinstance(rows, Views) else [_indexable(rows)] * len(self.names)
        if len(views) != len(self.names):
            raise InputError(
                f"The kernel {'+'.join(self.names)!r} has {len(self.names)} terms, but there are "
                f"{len(views)} views. Give one for each term, in the same order."
            )
        return views


def weighted_sum(terms: Sequence[Kernel]) -> Kernel:
    """The kernel sum_t share_t k_t / variance_t, with shares that add up to 1.

    `weight` is the first term's share. With more than two terms, `weight2` is the second's
    fraction of what is left, and so on; the last term takes the rest.
    """
    names = [term.name for term in terms]
    even = {_weight_name(place): 1 / (len(terms) - place) for place in range(len(terms) - 1)}

    def grid(*_: Any) -> Grid:
        if len(terms) == 2:
            return {"weight": list(PAIR_WEIGHTS)}
        return {name: [0.0, weight, 1.0] for name, weight in even.items()}

    return Kernel(
        name="+".join(names),
        needs="views",
        preparation=partial(SumPreparation, terms),
        pairwise=partial(_term_grams, terms),
        function=_mix,
        defaults=lambda *_: dict(even),
        grid=grid,
        terms=tuple(terms),
        definite=all(term.definite for term in terms),
    )


def shares_of(params: Params) -> tuple[float, ...]:
    """Each term's share of a sum with these weights, or (1,) for another kernel.

    >>> shares_of({"weight": 0.5, "weight2": 0.25})
    (0.5, 0.125, 0.375)
    """
    shares, left, name = [], 1.0, "weight"
    while name in params:
        shares.append(left * params[name])
        left -= shares[-1]
        name = f"weight{len(shares) + 1}"
    return (*shares, left)


def weights_of(proportions: Sequence[float]) -> Params:
    """The weights that give a sum's terms shares in these proportions. The last must not be 0.

    >>> weights_of([4, 1, 3])
    {'weight': 0.5, 'weight2': 0.25}
    """
    return {
        _weight_name(place): round(proportions[place] / sum(proportions[place:]), 6)
        for place in range(len(proportions) - 1)
    }


def no_columns(rows: int) -> Floats:
    return np.empty((rows, 0))


def _term_grams(
    terms: Sequence[Kernel], X: CalibratedViews, Y: CalibratedViews | None = None
) -> tuple[Floats, ...]:
    grams = []
    for place, term in enumerate(terms):
        if not X.views[place].shape[1]:  # a forgotten term
            grams.append(np.zeros((len(X), len(X if Y is None else Y))))
            continue
        pairwise = term.pairwise(X.views[place], None if Y is None else Y.views[place])
        grams.append(term.function(pairwise, **X.params[place]) / X.variances[place])
    return tuple(grams)


def _mix(grams: tuple[Floats, ...], **weights: float) -> Floats:
    total = grams[-1].copy()
    for place in reversed(range(len(grams) - 1)):
        name = _weight_name(place)
        if not 0 <= weights[name] <= 1:
            raise InputError(f"{name} must lie between 0 and 1, not {weights[name]!r}.")
        total *= 1 - weights[name]
        total += weights[name] * grams[place]
    return total


def _weight_name(place: int) -> str:
    return f"weight{place + 1}" if place else "weight"


def variance(gram: Floats) -> float:
    """The rows' mean squared distance from their centre in feature space; 1 if they coincide."""
    spread = gram.diagonal().mean() - gram.mean()
    return float(spread) if spread > 1e-12 * max(gram.max(), -gram.min()) else 1.0


def _indexable(view: Rows) -> Rows:
    """Lists, data frames and sparse formats become matrices in which an index picks rows."""
    if sparse.issparse(view):
        return sparse.csr_array(view)
    return np.asarray(view) if hasattr(view, "iloc") or not hasattr(view, "shape") else view
