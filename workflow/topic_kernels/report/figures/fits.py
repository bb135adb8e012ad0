"""A fitted topic model at work: single documents' proportions, and its likelihood by sweep."""

from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from topic_kernels.errors import unknown
from topic_kernels.report.figures.canvas import (
    ACCENT,
    INK,
    data_title,
    features_title,
    heading,
    lettered,
    panels,
)
from topic_kernels.report.figures.lettering import shortened
from topic_kernels.report.results import Results
from topic_kernels.study.schema.figures import ProportionsFigure, TracesFigure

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


def _first_words(topic: dict[str, Any]) -> str:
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
