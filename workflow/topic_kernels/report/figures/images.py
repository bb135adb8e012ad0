"""A data set of images: a few of each class, or each class's mean where none are kept."""

import numpy as np
from matplotlib.figure import Figure

from topic_kernels.errors import InputError, unknown
from topic_kernels.report.figures.canvas import WIDTH, data_title, heading, sheet
from topic_kernels.report.figures.lettering import fitted
from topic_kernels.report.results import Results
from topic_kernels.study.schema.figures import ImagesFigure

_MOST_CLASSES = 12
_MARGIN, _TOP = 0.06, 0.46  # inches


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
