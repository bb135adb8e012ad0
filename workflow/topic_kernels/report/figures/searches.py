"""The parameter search's scores over C and a kernel's own parameter, in relief or as heat maps."""

from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from matplotlib.ticker import MaxNLocator

from topic_kernels.analysis.results import Results
from topic_kernels.analysis.selection import METHOD, at_largest_size
from topic_kernels.analysis.surfaces import Surface, mean_surface
from topic_kernels.model.names import kernel_title
from topic_kernels.report.figures.canvas import FAINT, INK, data_title, lettered, panels
from topic_kernels.report.figures.scores import chosen
from topic_kernels.study.schema.figures import SurfacesFigure

_COLOURS = colormaps["viridis"]
_PEAK = "#E4002B"
_SCORE = "Cross-validated accuracy (%)"


def surfaces(entry: SurfacesFigure, results: Results) -> Figure:
    """A panel for each search, all on one scale, each with its peak marked."""
    rows = at_largest_size(chosen(entry, results.surfaces, ["score"]))
    searches = {}
    for key, own in rows.groupby(METHOD, sort=False):
        where = dict(zip(METHOD, key, strict=True))
        title = f"{kernel_title(where['kernel'])}: "
        title += data_title(results, where["dataset"], where["features"])
        surface = mean_surface(results, where | {"train_size": list(own["train_size"].unique())})
        notes = [entry.labels.get(where["experiment"]), where["variant"]]
        notes.append(f"peak {100 * surface.scores[surface.peak]:.1f}%")
        searches[key] = f"{title}\n{', '.join(filter(None, notes))}", surface
    scores = np.concatenate([100 * surface.scores.ravel() for _, surface in searches.values()])
    scores = np.append(scores, entry.accuracy_axis)
    low = min(5 * np.floor(np.nanmin(scores) / 5), 95)
    scale = Normalize(low, max(5 * np.ceil(np.nanmax(scores) / 5), low + 5))

    flat = entry.view == "heatmap"
    options: dict[str, Any] = {} if flat else {"subplot_kw": {"projection": "3d"}}
    figure, axes = panels(len(searches), entry.columns, 2.0 if flat else 2.9, 0.5, **options)
    for number, (title, surface) in enumerate(searches.values()):
        (_heat_map if flat else _relief)(axes[number], surface, scale)
        axes[number].set_title(lettered(title, number, len(axes)), loc="left")
    key_options: dict = {"location": "bottom", "shrink": 0.45, "aspect": 35, "pad": 0.02}
    figure.colorbar(ScalarMappable(scale, _COLOURS), ax=axes, label=_SCORE, **key_options)
    return figure


def _heat_map(panel: Axes, surface: Surface, scale: Normalize) -> None:
    scores = 100 * surface.scores
    panel.pcolormesh(scores, cmap=_COLOURS, norm=scale, edgecolors="face", linewidth=0.2)
    look: dict = {"ha": "center", "va": "center_baseline", "fontsize": 6, "in_layout": False}
    for row, column in np.argwhere(np.isfinite(scores)):
        score = scores[row, column]
        ink = "white" if scale(score) < 0.55 else INK
        panel.text(column + 0.5, row + 0.5, f"{score:.0f}", color=ink, **look)
    row, column = surface.peak
    outline: dict = {"fill": False, "edgecolor": _PEAK, "linewidth": 1.4, "clip_on": False}
    panel.add_patch(Rectangle((column, row), 1, 1, zorder=3, **outline))
    panel.set_xticks(np.arange(len(surface.C)) + 0.5, surface.c_ticks)
    title, labels = surface.ticks()
    panel.set_yticks(np.arange(len(labels)) + 0.5, labels)
    panel.set(xlabel="log₂ C", ylabel=title)
    panel.tick_params(length=0)
    panel.spines[:].set_visible(False)


def _relief(panel: Any, surface: Surface, scale: Normalize) -> None:
    scores, across = 100 * surface.scores, np.log2(surface.C)
    title, labels = surface.ticks()
    if len(labels) > 1 and (axis := surface.axis()):
        along = axis[1]
        panel.yaxis.set_major_locator(MaxNLocator(5, integer=True))
    else:
        along = np.arange(len(labels), dtype=float)
        panel.set_yticks(along if surface.parameters else [], filter(None, labels), fontsize=5.5)
    row, column = surface.peak
    peak = across[column], along[row], scores[row, column]
    # A single setting, or a single C, is drawn as a ribbon.
    x, y = (line if len(line) > 1 else line + np.array([-0.5, 0.5]) for line in (across, along))
    panel.computed_zorder = False
    panel.plot_surface(
        *np.meshgrid(x, y),
        np.broadcast_to(scores, (len(y), len(x))),
        cmap=_COLOURS,
        norm=scale,
        edgecolor=(0, 0, 0, 0.45),
        linewidth=0.3,
    )
    panel.plot(*peak, marker="*", markersize=10, color=_PEAK, mec="white", mew=0.5, zorder=5)
    panel.set_zlim(scale.vmin, scale.vmax)
    panel.set_xlabel("log₂ C", labelpad=-5)
    panel.set_ylabel(title, labelpad={0: -14, 1: -5}.get(len(surface.parameters), 2))
    panel.zaxis.set_rotate_label(False)
    panel.set_zlabel("Accuracy (%)", labelpad=-5, rotation=92)
    panel.xaxis.set_major_locator(MaxNLocator(6, integer=True))
    panel.zaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    panel.tick_params(pad=-2)
    panel.view_init(elev=26, azim=-125)
    panel.set_box_aspect((1.2, 1.1, 0.75), zoom=1.04)
    for axis3d in (panel.xaxis, panel.yaxis, panel.zaxis):
        axis3d.pane.set(facecolor="white", edgecolor=FAINT)
