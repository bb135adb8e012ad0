"""Which classes the best method takes for which."""

import numpy as np
import pandas as pd
from matplotlib.colors import PowerNorm
from matplotlib.figure import Figure

from topic_kernels.report.figures.canvas import INK, WIDTH, data_title, heading
from topic_kernels.report.figures.lettering import POINTS, extent, fitted
from topic_kernels.report.figures.scores import ranked
from topic_kernels.report.results import Results
from topic_kernels.study.records import KEY
from topic_kernels.study.schema.figures import ScoresFigure

MOST_CLASSES = 100
MOST_WITH_NUMBERS = 30


def confusion(entry: ScoresFigure, results: Results) -> Figure:
    """The share of each true class that went to each predicted one, over all test rows."""
    best = next(method for method, row in ranked(entry, results) if row["recommended"])
    counts = confusion_counts(results.predictions.merge(best.rows[KEY], on=KEY))
    n = len(counts)
    totals = counts.sum(axis=1).to_numpy()
    shares = 100 * counts.to_numpy() / np.maximum(totals, 1)[:, None]

    cell = float(np.clip(4.8 / n, 0.085, 0.7))
    size = min(7.5, 0.85 * cell * POINTS)
    names = [fitted(name, size, 1.5) for name in counts.index]
    if len(set(names)) < n:  # shortening has made two alike
        names = [f"{number}. {name}" for number, name in enumerate(names, start=1)]
    longest = max(extent(name, size)[0] for name in names)
    upright = longest > 0.9 * cell
    width = max(0.7 * WIDTH, n * cell + longest + 1.7)
    figure = Figure((width, n * cell + longest * upright + 1.0), layout="compressed")
    panel = figure.subplots()
    shades = PowerNorm(0.5, 0, 100)  # so that rare mistakes show
    image = panel.imshow(shares, cmap="Blues", norm=shades, interpolation="none")
    panel.set_xticks(range(n), names, fontsize=size, rotation=90 * upright)
    sized = [f"{name} ({total:,})" for name, total in zip(names, totals, strict=True)]
    panel.set_yticks(range(n), sized, fontsize=size)
    panel.set(xlabel="Predicted class", ylabel="True class (test rows)")
    panel.tick_params(length=0)
    panel.spines[:].set_visible(True)
    if n <= MOST_WITH_NUMBERS:
        for row, column in np.argwhere(shares > 0):
            share = shares[row, column]
            text = "<1" if share < 0.5 else f"{share:.0f}"
            ink: dict = {
                "color": "white" if share > 36 else INK,
                "fontsize": min(9, 0.45 * cell * POINTS),
            }
            panel.text(column, row, text, ha="center", va="center", in_layout=False, **ink)
    else:  # guides from a cell to its labels
        edges = np.arange(4.5, n - 1, 5)
        for draw in (panel.hlines, panel.vlines):
            draw(edges, -0.5, n - 0.5, color="#CCCCCC", linewidth=0.3)
    scale = figure.colorbar(image, shrink=min(1, 3 / (n * cell)), aspect=min(25, 8 * n * cell))
    scale.set_ticks([0, 5, 25, 50, 100])
    scale.set_label("Share of the true class (%)")
    heading(figure, f"{data_title(results, best.rows['dataset'].iloc[0])}: {best.title}")
    return figure


def confusion_counts(predictions: pd.DataFrame, most: int = MOST_CLASSES) -> pd.DataFrame:
    """True classes by predicted ones. Past `most` classes, the smallest are joined into one."""
    pairs = predictions[["label", "predicted"]].astype(str)
    sizes = pairs["label"].value_counts()
    classes = sorted({*pairs["label"], *pairs["predicted"]}, key=_numbers_first)
    if len(classes) > most:
        kept = sorted(classes, key=lambda name: -sizes.get(name, 0))[: most - 1]
        others = f"({len(classes) - len(kept)} other classes)"
        pairs = pairs.where(pairs.isin(kept), others)
        classes = [*sorted(kept, key=_numbers_first), others]
    counts = pairs.value_counts().unstack(fill_value=0)
    return counts.reindex(index=classes, columns=classes, fill_value=0)


def _numbers_first(name: str) -> tuple[float, str, str]:
    return float(name) if name.isdecimal() else np.inf, name.casefold(), name
