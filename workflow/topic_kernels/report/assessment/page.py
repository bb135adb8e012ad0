"""The page of `tmk evaluate`."""

from collections import Counter
from pathlib import Path
from typing import Any

from topic_kernels.measures import share_interval
from topic_kernels.report.assessment.scorecard import Band, Scorecard
from topic_kernels.report.assessment.wording import (
    cautions,
    class_sheet,
    headline,
    percent,
    weakest_first,
)
from topic_kernels.report.page.excerpts import NAME_LENGTH, shortened
from topic_kernels.report.page.render import write_page
from topic_kernels.report.tables.sheet import Column, Sheet

MOST_IN_MATRIX = 40
MOST_WITH_MISTAKES = 100
WANTED_ACCURACIES = (0.9, 0.95, 0.99)
FEWEST_KEPT = 10  # the accuracy of fewer rows is mostly noise


def write_evaluation_page(
    path: Path, card: Scorecard, summary: dict[str, Any], model_name: str, data_name: str
) -> None:
    kept = [band for band in card.kept() if band.rows >= min(FEWEST_KEPT, card.scored)]
    reliability = card.reliability() if card.calibrated else []
    write_page(
        path,
        "evaluation.html",
        title=f"{model_name} on {data_name}",
        summary=summary,
        headline=headline(summary),
        cautions=cautions(summary),
        classes=class_sheet(summary),
        matrix=None if card.several else _matrix(card, summary),
        calibrated=card.calibrated,
        reliability=[(band, share_interval(band.accuracy, band.rows)) for band in reliability],
        kept=kept,
        thresholds=None if card.several else _thresholds(kept, card),
        several=card.several,
        mistaken=_mistaken(card, summary),
    )


def _mistaken(card: Scorecard, summary: dict[str, Any]) -> list[dict[str, Any]]:
    """The weakest classes, each with its surest mistakes and the class most often given instead."""
    instead: dict[str, str] = {}
    for (label, given), _ in [] if card.several else card.confusion.most_common():
        if label != given:
            instead.setdefault(label, given)
    labels = dict.fromkeys([*weakest_first(summary), *summary["classes"]])
    return [
        summary["classes"][label]
        | {"label": label, "instead": instead.get(label), "mistakes": card.mistakes_of[label]}
        for label in labels
        if card.mistakes_of.get(label)
    ][:MOST_WITH_MISTAKES]


def _matrix(card: Scorecard, summary: dict[str, Any]) -> list[dict[str, Any]]:
    """A row for each class. Past `MOST_IN_MATRIX`, the smallest are joined into one."""
    scores = summary["classes"]
    shown = list(scores)
    if len(shown) > MOST_IN_MATRIX:
        shown = sorted(sorted(scores, key=lambda name: -scores[name]["rows"])[: MOST_IN_MATRIX - 1])
    names = [shortened(name, NAME_LENGTH) for name in shown]
    if len(shown) < len(scores):
        names.append(f"{len(scores) - len(shown)} other classes")
    places = {name: place for place, name in enumerate(shown)}
    cells: Counter[tuple[int, ...]] = Counter()
    for pair, count in card.confusion.items():
        cells[tuple(places.get(name, len(shown)) for name in pair)] += count
    return [
        {"name": name, "counts": [cells[row, column] for column in range(len(names))]}
        for row, name in enumerate(names)
    ]


def _thresholds(kept: list[Band], card: Scorecard) -> Sheet:
    """For each accuracy, the lowest threshold whose rows reach it."""
    rows = []
    for wanted in WANTED_ACCURACIES:
        cells = ["None reaches it", "", "", ""]
        if reaching := [band for band in kept if band.accuracy >= wanted]:
            band = reaching[-1]
            cells = [f"{band.least:.3f}", percent(band.rows / card.scored), percent(band.accuracy)]
            cells.append(" to ".join(map(percent, share_interval(band.accuracy, band.rows))))
        rows.append([f"{wanted:.0%}", *cells])
    headings = ["Least probability" if card.calibrated else "Least score", "Rows kept (%)"]
    columns = [Column(name) for name in (*headings, "Accuracy (%)", "95% interval")]
    note = "The thresholds were chosen on these rows, so expect a little less on new ones."
    return Sheet.of(["Accuracy wanted"], columns, rows, note)
