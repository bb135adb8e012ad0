"""Topics by their likeliest words, as clouds or as bars."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure

from topic_kernels.arrays import Floats
from topic_kernels.report.figures.canvas import (
    ACCENT,
    FAINT,
    MUTED,
    WASH,
    WIDTH,
    data_title,
    heading,
    sheet,
)
from topic_kernels.report.figures.lettering import extent, fitted, shortened
from topic_kernels.report.results import Results
from topic_kernels.study.schema.figures import TopWordsFigure

_MARGIN, _HEADING, _TITLE, _LINE = 0.06, 0.3, 0.22, 0.145  # inches
_LARGEST, _SMALLEST = 30.0, 5.0  # points
_CLOUD_INKS = ("#12355B", ACCENT, "#4F7A9E")


def top_words(entry: TopWordsFigure, results: Results) -> Figure:
    """The largest topics, or the most coherent, but no empty ones. Topics are numbered from 1."""
    [key] = entry.topics
    topics = results.topics(key)["topics"]
    order = np.argsort(
        [-np.nan_to_num(topic[entry.order], nan=-1) for topic in topics], stable=True
    )
    filled = [number for number in order if topics[number]["words"]]
    shown = filled[: entry.most]
    clouds = entry.view == "clouds"
    count = min(entry.words or (30 if clouds else 8), max(len(one["words"]) for one in topics))
    columns = min(entry.columns or (3 if clouds else 5), max(2, len(shown)))
    width = (WIDTH - _MARGIN) / columns
    height = _TITLE + (0.66 * width if clouds else _LINE * count) + 0.12
    figure, page = sheet(_HEADING + height * -(-len(shown) // columns))

    which = "largest" if entry.order == "share" else "most coherent"
    what = f"{len(topics)} topics"
    if len(shown) < len(topics):
        what = f"the {len(shown)} {which} of {what}"
    if empty := len(topics) - len(filled):
        what += f" ({empty} empty)"
    heading(figure, f"{data_title(results, *key.split('/'))}: {what}")
    for place, number in enumerate(shown):
        row, column = divmod(place, columns)
        left, top, inner = _MARGIN + column * width, _HEADING + row * height, width - 2 * _MARGIN
        topic = topics[number]
        page.text(left, top + 0.12, f"Topic {number + 1}")
        share = f"{100 * topic['share']:.1f}%"
        page.text(left + inner, top + 0.12, share, ha="right", color=MUTED, fontsize=7)
        page.plot([left, left + inner], [top + 0.17] * 2, color=FAINT, linewidth=0.8)
        weights = np.array(topic["weights"][:count])
        box = left, top + _TITLE, inner, height - _TITLE - 0.12
        (_cloud if clouds else _bars)(page, topic["words"][:count], weights / weights.max(), box)
    return figure


def _bars(page: Axes, words: list[str], weights: Floats, box: tuple[float, ...]) -> None:
    left, top, width, _ = box
    corners = []
    for line, (word, weight) in enumerate(zip(words, weights, strict=True)):
        y, right = top + line * _LINE, left + weight * width
        corners.append([(left, y), (right, y), (right, y + 0.88 * _LINE), (left, y + 0.88 * _LINE)])
        page.text(left + 0.03, y + 0.68 * _LINE, fitted(word, 7, width - 0.06), fontsize=7)
    page.add_collection(PolyCollection(corners, facecolor=WASH, linewidth=0), autolim=False)


def _cloud(page: Axes, words: list[str], weights: Floats, box: tuple[float, ...]) -> None:
    """A word's type size goes with the root of its probability. Words too small to read go."""
    left, top, width, height = box
    sizes = _LARGEST * np.sqrt(weights)
    words = [
        shortened(word, 24) for word, size in zip(words, sizes, strict=True) if size >= _SMALLEST
    ]
    extents = np.array([extent(word, size) for word, size in zip(words, sizes, strict=False)])
    boxes = extents[:, :2] + np.array([0.09, 0.045])
    centres = pack(boxes, width / height)
    low, high = (centres - boxes / 2).min(axis=0), (centres + boxes / 2).max(axis=0)
    zoom = min(1, *(np.array([width, height]) / (high - low)))
    centres = (centres - (low + high) / 2) * zoom + [left + width / 2, top + height / 2]
    for rank, (word, (x, y), (_, tall, descent)) in enumerate(
        zip(words, centres, extents, strict=True)
    ):
        look: dict[str, Any] = {"color": _CLOUD_INKS[(rank >= 3) + (rank >= 12)], "ha": "center"}
        page.text(x, y + (tall / 2 - descent) * zoom, word, fontsize=sizes[rank] * zoom, **look)


def pack(boxes: Floats, aspect: float) -> Floats:
    """Centres for boxes (width, height): each in turn as near the middle as it fits."""
    centres = np.zeros_like(boxes)
    for n in range(1, len(boxes)):
        # It rests against an earlier box, at one of several places along one of the four sides.
        reach = (boxes[:n] + boxes[n]) / 2
        slide = np.linspace(-1, 1, 17)
        sides = [(np.full_like(slide, sign), slide) for sign in (-1, 1)]
        steps = np.concatenate([np.column_stack(s[::way]) for s in sides for way in (1, -1)])
        spots = (centres[:n, None] + reach[:, None] * steps).reshape(-1, 2)
        clear = (np.abs(spots[:, None] - centres[:n]) >= reach - 1e-9).any(axis=2).all(axis=1)
        corners = (np.abs(spots[clear]) + boxes[n] / 2) / [aspect, 1]
        centres[n] = spots[clear][(corners**3).sum(axis=1).argmin()]
    return centres
