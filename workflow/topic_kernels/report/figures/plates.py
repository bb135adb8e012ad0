"""The topic models as graphical models, in the notation of Nguyen, Phung and Venkatesh (2015)."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Circle, FancyArrowPatch, Rectangle

from topic_kernels.analysis.results import Results
from topic_kernels.report.figures.canvas import INK, MUTED, WASH, lettered, sheet
from topic_kernels.study.schema.figures import PlatesFigure

_STEP, _RADIUS, _TOP = 0.66, 0.18, 0.3  # inches


class Model(NamedTuple):
    """Places are in steps, rightwards and downwards.

    Attributes:
        nodes: each symbol's place.
        chains: runs of symbols, with an arrow from each to the next.
        plates: the number of repeats, then left, top, right and bottom.
    """

    title: str
    nodes: dict[str, tuple[float, float]]
    chains: list[str]
    plates: list[tuple[str, float, float, float, float]]
    observed: tuple[str, ...]
    fixed: tuple[str, ...]


MODELS = {
    "lda": Model(
        "Latent Dirichlet allocation",
        {
            r"\beta": (1, 1.5), r"\pi_j": (1, 2.5), "z_{ji}": (1, 3.5), "w_{ji}": (1, 4.5),
            r"\eta": (2.8, 3.3), r"\phi_k": (2.8, 4.5),
        },
        [r"\beta \pi_j z_{ji} w_{ji}", r"\eta \phi_k w_{ji}"],
        [("J", 0.2, 2.05, 1.9, 5.45), ("N_j", 0.4, 3.05, 1.7, 5.1), ("K", 2.3, 4.05, 3.4, 5.1)],
        observed=("w_{ji}",),
        fixed=(r"\beta", r"\eta"),
    ),
    "hdp": Model(
        "Hierarchical Dirichlet process",
        {
            r"\gamma": (1.6, 0.45), r"\beta": (1.6, 1.4), r"\alpha": (0.2, 2.5),
            r"\pi_j": (1.6, 2.5), "z_{ji}": (1.6, 3.5), "w_{ji}": (1.6, 4.5),
            "H": (3.4, 3.3), r"\phi_k": (3.4, 4.5),
        },
        [r"\gamma \beta \pi_j z_{ji} w_{ji}", r"\alpha \pi_j", r"H \phi_k w_{ji}"],
        [("J", 0.8, 2.05, 2.5, 5.45), ("N_j", 1, 3.05, 2.3, 5.1), (r"\infty", 2.9, 4.05, 4, 5.1)],
        observed=("w_{ji}",),
        fixed=(r"\gamma", r"\alpha", "H"),
    ),
    "mc2": Model(
        "Multilevel clustering with context",
        {
            r"\alpha": (2.9, 0.3), r"\pi": (2.9, 1.2), "z_j": (2.9, 2.4), "x_j": (2.9, 4.1),
            "H": (0.3, 4.1), r"\phi_k": (1.5, 4.1), "l_{ji}": (4.3, 2.4), "w_{ji}": (4.3, 4.1),
            r"\eta": (6.2, 0.3), r"\epsilon": (6.2, 1.2), r"\tau_k": (6.2, 2.4), "v": (7.5, 2.4),
            r"\psi_m": (6.2, 4.1), "S": (7.5, 4.1),
        },
        [
            r"\alpha \pi z_j l_{ji} w_{ji}", "z_j x_j", r"H \phi_k x_j",
            r"\eta \epsilon \tau_k l_{ji}", r"v \tau_k", r"S \psi_m w_{ji}",
        ],
        [
            ("J", 2.35, 1.75, 5.25, 5.05), ("N_j", 3.7, 1.95, 5, 4.7),
            (r"\infty", 1, 3.65, 2.1, 4.7), (r"\infty", 5.7, 1.95, 6.8, 3),
            (r"\infty", 5.7, 3.65, 6.8, 4.7),
        ],
        observed=("x_j", "w_{ji}"),
        fixed=(r"\alpha", r"\eta", "v", "H", "S"),
    ),
}  # fmt: skip


def plates(entry: PlatesFigure, _results: Results) -> Figure:
    """Observed variables are shaded, and hyperparameters have no circle."""
    models = [MODELS[name] for name in entry.models]
    sizes = np.array([_size(model) for model in models])
    figure, page = sheet(_TOP + sizes[:, 1].max(), sizes[:, 0].sum())
    for number, model in enumerate(models):
        left = sizes[:number, 0].sum() + 0.08
        page.text(left, 0.18, lettered(model.title, number, len(models)), fontsize=8.5)
        _model(page, model, left + 0.1)
    return figure


def _size(model: Model) -> tuple[float, float]:
    corners = [*model.nodes.values(), *(plate[3:] for plate in model.plates)]
    right, bottom = _STEP * np.max(corners, axis=0)
    return right + 0.55, bottom + 0.1


def _model(page: Axes, model: Model, left: float) -> None:
    origin = np.array([left, _TOP])
    places = {symbol: origin + _STEP * np.array(place) for symbol, place in model.nodes.items()}
    for repeats, *corners in model.plates:
        (x, y), (right, bottom) = origin + _STEP * np.reshape(corners, (2, 2))
        page.add_patch(Rectangle((x, y), right - x, bottom - y, fill=False, ec=MUTED, lw=0.7))
        page.text(right - 0.04, bottom - 0.06, f"${repeats}$", ha="right", parse_math=True)
    for symbol, (x, y) in places.items():
        if symbol not in model.fixed:
            face = WASH if symbol in model.observed else "white"
            page.add_patch(Circle((x, y), _RADIUS, facecolor=face, edgecolor=INK, linewidth=0.9))
        page.text(x, y, f"${symbol}$", ha="center", va="center", fontsize=10, parse_math=True)
    for chain in model.chains:
        for cause, effect in pairwise(chain.split()):
            way = places[effect] - places[cause]
            way *= _RADIUS / np.hypot(*way)
            start = places[cause] + way * (0.65 if cause in model.fixed else 1)
            look: dict = {"arrowstyle": "-|>", "mutation_scale": 8, "shrinkA": 0, "shrinkB": 0}
            page.add_patch(FancyArrowPatch(start, places[effect] - way, color=INK, lw=0.8, **look))
