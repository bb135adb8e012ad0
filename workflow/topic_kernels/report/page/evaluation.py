"""The page of `tmk evaluate`."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from topic_kernels.errors import listed, shortened
from topic_kernels.model.scorecard import Band, Scorecard, Summary
from topic_kernels.report.page.render import NAME_LENGTH, write_page
from topic_kernels.report.tables.sheet import Sheet


def percent(share: float | None) -> str:
    return "–" if share is None else f"{100 * share:.1f}"


def _with_interval(share: float, ends: tuple[float, float]) -> str:
    return f"{percent(share)}% (95% interval: {percent(ends[0])} to {percent(ends[1])})"


def weakest_first(summary: Summary) -> list[str]:
    """The classes that have any rows, from the lowest F1 up."""
    f1 = {name: score["f1"] or 0 for name, score in summary["classes"].items() if score["rows"]}
    return sorted(f1, key=f1.__getitem__)


def headline(summary: Summary) -> dict[str, str]:
    """The main scores, by name."""
    several = "micro_f1" in summary
    accuracy = _with_interval(summary["accuracy"], summary["accuracy_interval"])
    macro = _with_interval(summary["macro_f1"], summary["macro_f1_interval"])
    lines = {"Accuracy": accuracy, "Macro F1": macro}
    if several:
        micro = _with_interval(summary["micro_f1"], summary["micro_f1_interval"])
        lines = {"Micro F1": micro, "Macro F1": macro, "All labels right": accuracy}
    if weakest := weakest_first(summary)[: len(summary["classes"]) - 1]:
        score = summary["classes"][weakest[0]]
        lines["Weakest class"] = (
            f"{shortened(weakest[0], NAME_LENGTH)!r}, with an F1 of {percent(score['f1'])}%: "
            f"{percent(score['recall'])}% of its {score['rows']:,} rows are found"
        )
    if several:
        return lines
    majority = shortened(summary["majority_class"], NAME_LENGTH)
    lines["Majority baseline"] = (
        f"{percent(summary['majority_accuracy'])}% accuracy, by always answering {majority!r}"
    )
    return lines


def cautions(summary: Summary) -> Iterator[str]:
    """A sentence or two for each kind of row that a reader of the scores should know about."""
    if summary["unlabelled"]:
        yield (f"Rows with no label: {summary['unlabelled']:,}. They are not scored.")
    if unknown := summary["unknown_classes"]:
        yield (
            f"Rows of a class that the model does not know: {sum(unknown.values()):,} "
            f"({listed([*unknown])}). They count as mistakes."
        )
    if summary["in_training"] is None:
        yield (
            "This model kept no record of its training rows, so any that are here cannot be "
            "counted. Train it again to have them counted."
        )
    elif summary["in_training"]:
        rest = summary["accuracy_on_new_rows"]
        yield (
            f"Rows that are also in the training data: {summary['in_training']:,}. "
            + (
                "That is all of them, so the scores say nothing about new documents."
                if rest is None
                else f"They are scored too. Without them the accuracy is {percent(rest)}%."
            )
        )
    if shunned := [
        name
        for name, score in summary["classes"].items()
        if name not in unknown and score["rows"] >= 5 and score["predicted"] <= score["rows"] / 10
    ]:
        weights = "" if "micro_f1" in summary else ", or train with --class-weight balanced"
        yield (f"The model almost never predicts {listed(shunned)}. Label more such rows{weights}.")
    if summary["no_known_words"]:
        yield (
            f"Rows with no word that the model knows: {summary['no_known_words']:,}. "
            "Their labels are guesses, and are scored."
        )


def class_sheet(summary: Summary) -> Sheet:
    rows = [
        [
            shortened(name, NAME_LENGTH),
            f"{score['rows']:,}",
            *map(percent, (score["precision"], score["recall"], score["f1"])),
        ]
        for name, score in summary["classes"].items()
    ]
    return Sheet.of(["Class"], ["Rows", "Precision (%)", "Recall (%)", "F1 (%)"], rows)


MOST_IN_MATRIX = 40
MOST_WITH_MISTAKES = 100
WANTED_ACCURACIES = (0.9, 0.95, 0.99)
FEWEST_KEPT = 10  # the accuracy of fewer rows is mostly noise


def write_evaluation_page(
    path: Path, card: Scorecard, summary: Summary, model_name: str, data_name: str
) -> None:
    kept = [band for band in card.kept() if band.rows >= min(FEWEST_KEPT, card.scored)]
    labels = dict.fromkeys([*weakest_first(summary), *summary["classes"]])
    confused = [pair for pair, _ in card.confusion.most_common() if pair[0] != pair[1]]
    write_page(
        path,
        "evaluation.html",
        title=f"{model_name} on {data_name}",
        summary=summary,
        headline=headline(summary),
        cautions=cautions(summary),
        classes=class_sheet(summary),
        matrix=None if card.several else _matrix(card, summary),
        card=card,
        kept=kept,
        thresholds=None if card.several else _thresholds(kept, card),
        mistaken=[label for label in labels if card.mistakes_of.get(label)][:MOST_WITH_MISTAKES],
        instead={} if card.several else dict(reversed(confused)),  # so the commonest wins
    )


def _matrix(card: Scorecard, summary: Summary) -> list[tuple[str, list[int]]]:
    """Each class with its row. Past `MOST_IN_MATRIX`, the smallest are joined into one."""
    scores = summary["classes"]
    shown = list(scores)
    if len(shown) > MOST_IN_MATRIX:
        shown = sorted(sorted(scores, key=lambda name: -scores[name]["rows"])[: MOST_IN_MATRIX - 1])
    names = [shortened(name, NAME_LENGTH) for name in shown]
    if len(shown) < len(scores):
        names.append(f"{len(scores) - len(shown)} other classes")
    places = {name: place for place, name in enumerate(shown)}
    cells = np.zeros((len(names), len(names)), int)
    for (label, given), count in card.confusion.items():
        cells[places.get(label, -1), places.get(given, -1)] += count
    return list(zip(names, cells.tolist(), strict=True))


def _thresholds(kept: list[Band], card: Scorecard) -> Sheet:
    """For each accuracy, the lowest threshold whose rows reach it."""
    rows = []
    for wanted in WANTED_ACCURACIES:
        cells = ["None reaches it", "", "", ""]
        if reaching := [band for band in kept if band.accuracy >= wanted]:
            band = reaching[-1]
            cells = [f"{band.least:.3f}", percent(band.rows / card.scored), percent(band.accuracy)]
            cells.append(" to ".join(map(percent, band.interval)))
        rows.append([f"{wanted:.0%}", *cells])
    headings = ["Least probability" if card.calibrated else "Least score", "Rows kept (%)"]
    note = "The thresholds were chosen on these rows, so expect a little less on new ones."
    return Sheet.of(["Accuracy wanted"], [*headings, "Accuracy (%)", "95% interval"], rows, note)
