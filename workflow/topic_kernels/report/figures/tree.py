"""hLDA's hierarchy of topics, from its root on the left."""

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import FancyBboxPatch

from topic_kernels.analysis.results import Results
from topic_kernels.errors import InputError
from topic_kernels.report.figures.canvas import (
    ACCENT,
    MUTED,
    WASH,
    WIDTH,
    data_title,
    heading,
    sheet,
    wrapped,
)
from topic_kernels.study.schema.figures import TreeFigure

_MARGIN, _HEADING, _GAP, _LINE, _SIZE = 0.08, 0.34, 0.35, 0.125, 7
_CHILDREN = 4  # of an inner node, so that one large branch does not hide the others


def tree(entry: TreeFigure, results: Results) -> Figure:
    """The paths that hold the most documents. A branch is as thick as the root of its share."""
    [key] = entry.topics
    summary = results.topics(key)
    if "tree" not in summary:
        raise InputError(f"The figure {entry.title!r} needs an hlda model, and {key} is not one.")
    parents, documents = summary["tree"]["parents"], summary["tree"]["documents"]
    paths = main_paths(parents, documents, entry.most)
    depth = max(map(len, paths))
    # The leaves have one row each, so they get twice the width.
    unit = (WIDTH - 2 * _MARGIN - _GAP * (depth - 1)) / (depth + 1)
    boxes = {
        node: (_MARGIN + level * (unit + _GAP), unit * (2 if level == depth - 1 else 1))
        for path in paths
        for level, node in enumerate(path)
    }
    lines = {
        node: wrapped(summary["topics"][node]["words"][: entry.words], _SIZE, max(0.3, width - 0.5))
        for node, (_, width) in boxes.items()
    }
    heights = {node: _LINE * len(lines[node]) + 0.07 for node in boxes}
    # A row is tall enough for its share of every box on its path.
    rows = {node: [n for n, path in enumerate(paths) if node in path] for node in boxes}
    tall = [max((heights[node] + 0.07) / len(rows[node]) for node in path) for path in paths]
    edges = _HEADING + np.cumsum([0, *tall])
    middle = {node: (edges[own[0]] + edges[own[-1] + 1]) / 2 for node, own in rows.items()}

    figure, page = sheet(edges[-1] + _MARGIN)
    part = f"{len(boxes)} of " if len(boxes) < len(parents) else ""
    heading(figure, f"{data_title(results, *key.split('/'))}: {part}{len(parents)} topics")
    for node, (left, width) in boxes.items():
        y, height = middle[node], heights[node]
        corner = left, y - height / 2
        page.add_patch(
            FancyBboxPatch(corner, width, height, "round,pad=0,rounding_size=0.04", fc=WASH, lw=0)
        )
        page.text(left + 0.06, y, "\n".join(lines[node]), size=_SIZE, va="center", linespacing=1.2)
        held = f"{documents[node]:,}"
        page.text(left + width - 0.05, y, held, size=6.5, color=MUTED, ha="right", va="center")
        if (parent := parents[node]) >= 0:
            along = np.linspace(0, 1, 24)
            rise = (y - middle[parent]) * along**2 * (3 - 2 * along)
            thickness = 0.4 + 3 * np.sqrt(documents[node] / max(documents))
            look: dict = {"color": ACCENT, "linewidth": thickness, "solid_capstyle": "butt"}
            page.plot(left - _GAP + _GAP * along, middle[parent] + rise, zorder=0, **look)
    return figure


def main_paths(parents: list[int], documents: list[int], most: int) -> list[list[int]]:
    """Paths to the `most` largest leaves, in drawing order. A large family's lesser ones wait."""
    leaves = sorted(set(range(len(parents))) - set(parents), key=lambda n: (-documents[n], n))
    families = [parents[leaf] for leaf in leaves]
    waits = {leaf: families[:n].count(parents[leaf]) >= _CHILDREN for n, leaf in enumerate(leaves)}
    paths = [[leaf] for leaf in sorted(leaves, key=waits.__getitem__)[:most]]
    for path in paths:
        while parents[path[0]] >= 0:
            path.insert(0, parents[path[0]])
    return sorted(paths, key=lambda path: [(-documents[node], node) for node in path])
