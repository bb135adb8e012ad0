"""An evaluation's summary in words and tables, the same on the terminal and on the page."""

from typing import Any

from topic_kernels.report.page.excerpts import NAME_LENGTH, shortened
from topic_kernels.report.tables.sheet import Column, Sheet

NAMED_CLASSES = 5


def percent(share: float | None) -> str:
    return "–" if share is None else f"{100 * share:.1f}"


def weakest_first(summary: dict[str, Any]) -> list[str]:
    """The classes that have any rows, from the lowest F1 up."""
    scores = summary["classes"]
    return sorted((name for name in scores if scores[name]["rows"]), key=lambda n: scores[n]["f1"])


def headline(summary: dict[str, Any]) -> dict[str, str]:
    """The main scores, by name."""
    lines, several = {}, "micro_f1" in summary
    shown = {"Accuracy": "accuracy", "Macro F1": "macro_f1"}
    if several:
        shown = {"Micro F1": "micro_f1", "Macro F1": "macro_f1", "All labels right": "accuracy"}
    for name, key in shown.items():
        low, high = map(percent, summary[f"{key}_interval"])
        lines[name] = f"{percent(summary[key])}% (95% interval: {low} to {high})"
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


def cautions(summary: dict[str, Any]) -> list[str]:
    """A sentence or two for each kind of row that a reader of the scores should know about."""
    found = []
    if summary["unlabelled"]:
        found.append(f"Rows with no label: {summary['unlabelled']:,}. They are not scored.")
    if unknown := summary["unknown_classes"]:
        names = [repr(shortened(name, NAME_LENGTH)) for name in unknown]
        more = f" and {len(names) - NAMED_CLASSES:,} more" if len(names) > NAMED_CLASSES else ""
        found.append(
            f"Rows of a class that the model does not know: {sum(unknown.values()):,} "
            f"({', '.join(names[:NAMED_CLASSES])}{more}). They count as mistakes."
        )
    if summary["in_training"] is None:
        found.append(
            "This model kept no record of its training rows, so any that are here cannot be "
            "counted. Train it again to have them counted."
        )
    elif summary["in_training"]:
        rest = summary["accuracy_on_new_rows"]
        found.append(
            f"Rows that are also in the training data: {summary['in_training']:,}. "
            + (
                "That is all of them, so the scores say nothing about new documents."
                if rest is None
                else f"They are scored too. Without them the accuracy is {percent(rest)}%."
            )
        )
    if shunned := [
        repr(shortened(name, NAME_LENGTH))
        for name, score in summary["classes"].items()
        if name not in unknown and score["rows"] >= 5 and score["predicted"] <= score["rows"] / 10
    ]:
        found.append(
            f"The model almost never predicts {', '.join(shunned[:NAMED_CLASSES])}. Label more "
            + (
                "such rows."
                if "micro_f1" in summary
                else "such rows, or train with --class-weight balanced."
            )
        )
    if summary["no_known_words"]:
        found.append(
            f"Rows with no word that the model knows: {summary['no_known_words']:,}. "
            "Their labels are guesses, and are scored."
        )
    return found


def class_sheet(summary: dict[str, Any]) -> Sheet:
    rows = [
        [
            shortened(name, NAME_LENGTH),
            f"{score['rows']:,}",
            *(percent(score[key]) for key in ("precision", "recall", "f1")),
        ]
        for name, score in summary["classes"].items()
    ]
    columns = [Column(name) for name in ("Rows", "Precision (%)", "Recall (%)", "F1 (%)")]
    return Sheet.of(["Class"], columns, rows)
