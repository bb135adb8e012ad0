"""A topic model and its data: documents' proportions, traces, top words and sample images."""

from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from topic_kernels.analysis.results import Results
from topic_kernels.errors import InputError, unknown
from topic_kernels.report.figures.canvas import (
    ACCENT,
    FAINT,
    INK,
    MUTED,
    WASH,
    WIDTH,
    data_title,
    extent,
    features_title,
    fitted,
    heading,
    lettered,
    panels,
    sheet,
    shortened,
)
from topic_kernels.study.records import TopicSummary
from topic_kernels.study.schema.figures import (
    ImagesFigure,
    ProportionsFigure,
    TopWordsFigure,
    TracesFigure,
)
from topic_kernels.utils.arrays import Floats

_NAMED_TOPICS, _LEAST_NAMED = 3, 0.08
_ABOVE: dict[str, Any] = {"textcoords": "offset points", "ha": "center", "fontsize": 7}
_TRACES = ((ACCENT, "-"), (INK, "--"), ("#7FA9CF", "-."), ("#888888", ":"))


def proportions(entry: ProportionsFigure, results: Results) -> Figure:
    """The first document of each of some classes, with its main topics named by their words."""
    [key] = entry.topics
    summary = results.topics(key)
    examples = {example["label"]: example for example in summary["examples"]}
    labels = entry.classes or list(examples)[: entry.most]
    figure, axes = panels(len(labels), 2, 2.2, 0.25, sharey=True)
    for number, (panel, label) in enumerate(zip(axes, labels, strict=True)):
        if label not in examples:
            raise unknown(f"class in the figure {entry.title!r}:", label, examples)
        shares = np.array(examples[label]["proportions"])
        panel.bar(np.arange(len(shares)) + 1, shares, color=ACCENT)
        main = [k for k in np.argsort(-shares)[:_NAMED_TOPICS] if shares[k] >= _LEAST_NAMED]
        for k in main:
            panel.annotate(str(k + 1), (k + 1, shares[k]), (0, 2), **_ABOVE)
        key_lines = [f"{k + 1}: {_first_words(summary['topics'][k])}" for k in main]
        panel.text(0.02, 0.99, "\n".join(key_lines), transform=panel.transAxes, va="top", size=7)
        panel.set_title(lettered(f"Class “{shortened(label, 36)}”", number, len(axes)))
        panel.set(xlabel="Topic", xlim=(0.2, len(shares) + 0.8))
        panel.set_ylabel("Proportion" if number % 2 == 0 else "")
        panel.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
    highest = max(max(examples[label]["proportions"]) for label in labels)
    ticks = MaxNLocator(6, steps=[1, 2, 5, 10]).tick_values(0, highest)
    axes[0].set_yticks([tick for tick in ticks if tick <= 1])
    axes[0].set_ylim(0, 1.55 * highest)  # room for the words
    heading(figure, data_title(results, *key.split("/")))
    return figure


def _first_words(topic: TopicSummary) -> str:
    """Up to four, without those that are far less likely than the first."""
    pairs = zip(topic["words"][:4], topic["weights"], strict=False)
    return shortened(", ".join(word for word, w in pairs if w >= topic["weights"][0] / 20), 48)


def traces(entry: TracesFigure, results: Results) -> Figure:
    """Each chain's log likelihood per word. The first sweep is far lower, and off the scale."""
    keys, together = entry.topics, entry.together
    groups = [keys[start : start + together] for start in range(0, len(keys), together)]
    figure, axes = panels(len(groups), entry.columns, 1.9 if together == 1 else 2.7)
    for number, (panel, group) in enumerate(zip(axes, groups, strict=True)):
        settled = []
        labels = [_model_title(key, results) for key in group]
        for key, label, (colour, dashes) in zip(group, labels, cycle(_TRACES)):
            chains = [np.array(summary["trace"]).T for summary in results.chains(key)]
            look: dict[str, Any] = {"color": colour, "linestyle": dashes}
            look["linewidth"] = 1.2 if len(chains) == 1 else 0.6
            for chain, (sweeps, likelihood) in enumerate(chains):
                panel.plot(sweeps, likelihood, label=None if chain else label, **look)
                settled.extend(likelihood[1:] if len(likelihood) > 2 else likelihood)
        spread = np.ptp(settled) or 1.0
        panel.set_ylim(min(settled) - 0.08 * spread, max(settled) + 0.08 * spread)
        names = dict.fromkeys(data_title(results, key.split("/")[0]) for key in group)
        title = f"{lettered('; '.join(names), number, len(axes))}\n{labels[0]}"
        if len(group) > 1:
            title += ", and others"
            panel.legend(loc="lower right", fontsize=7)
        panel.set_title(title)
        panel.set_xlim(left=0)
        panel.locator_params(nbins=5)
        panel.grid(axis="y")
    figure.supxlabel("Sweep")
    figure.supylabel("Log likelihood per word")
    return figure


def _model_title(key: str, results: Results) -> str:
    """With the number of topics that its chains found, unless the title gives that already."""
    title = features_title(results, key.split("/")[1])
    counts = sorted({summary["n_topics"] for summary in results.chains(key)})
    found = " to ".join(map(str, dict.fromkeys((counts[0], counts[-1]))))
    return title if found in title.split() else f"{title}: {found} topics"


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


_MOST_CLASSES = 12
_TOP = 0.46  # inches


def images(entry: ImagesFigure, results: Results) -> Figure:
    """A column for each class, dark on white."""
    [name] = entry.datasets
    summary = results.dataset(name)
    if "image_shape" not in summary:
        raise InputError(f"The figure {entry.title!r} needs images, and {name} has none.")
    if "samples" in summary:
        what, classes = "the first images of each class", summary["samples"]
    else:
        what = "the mean image of each class"
        classes = {label: [mean] for label, mean in summary["class_means"].items()}
    labels = entry.classes or list(classes)[:_MOST_CLASSES]
    for label in labels:
        if label not in classes:
            raise unknown(f"class in the figure {entry.title!r}:", label, classes)
    tall, wide = summary["image_shape"]
    step = min(1.0, (WIDTH - 2 * _MARGIN) / len(labels))
    rise = step * tall / wide
    figure, page = sheet(_TOP + rise * max(len(classes[label]) for label in labels))
    heading(figure, f"{data_title(results, name)}: {what}")
    darkest = max(np.max(classes[label]) for label in labels)
    look: dict = {"cmap": "gray_r", "vmin": 0, "vmax": darkest, "interpolation": "none"}
    for column, label in enumerate(labels):
        left = _MARGIN + column * step
        page.text(left + 0.46 * step, _TOP - 0.07, fitted(label, 8, step), ha="center")
        for row, pixels in enumerate(classes[label]):
            top = _TOP + row * rise
            place = left, left + 0.92 * step, top + 0.92 * rise, top
            page.imshow(np.reshape(pixels, (tall, wide)), extent=place, aspect="auto", **look)
    return figure
