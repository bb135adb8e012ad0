"""tmk evaluate: stream labelled rows through a stored model, and score its answers."""

import json
from pathlib import Path
from typing import Any

import click
import numpy as np

from topic_kernels.cli.inspecting import say
from topic_kernels.cli.options import as_argument, input_paths, read_options, registered
from topic_kernels.cli.outputs import check_folder_target
from topic_kernels.cli.predicting import naming_rows, new_rows
from topic_kernels.corpus import Corpus
from topic_kernels.errors import InputError, listed
from topic_kernels.model.method import Method, load_model
from topic_kernels.model.scorecard import BatchAnswers, Scorecard
from topic_kernels.readers.table import is_number
from topic_kernels.report.page.evaluation import (
    cautions,
    class_sheet,
    headline,
    write_evaluation_page,
)
from topic_kernels.utils.files import atomic_files, write_json
from topic_kernels.utils.progress import progress

SUMMARY, PAGE = "evaluation.json", "report.html"


def evaluate_model(
    model_file: Path, data: Path, flags: dict[str, Any], out: Path | None, as_json: bool
) -> None:
    if out:
        check_folder_target(out, input_paths(model_file, data, flags=flags), [SUMMARY, PAGE])
    card = _scorecard(load_model(model_file), data, read_options(flags))
    summary = card.summary()
    if out:
        with atomic_files(out, [SUMMARY, PAGE]) as files:
            write_evaluation_page(files[PAGE], card, summary, model_file.name, data.absolute().name)
            write_json(files[SUMMARY], summary)
    click.echo(json.dumps(summary, indent=1) if as_json else _as_text(summary))
    for caution in cautions(summary):
        say(f"Note: {caution}")
    if out:
        say(f"Wrote {out / PAGE} and {out / SUMMARY}.")
    else:
        say("Add --out DIR for a page with charts and the most confident mistakes.")
    say("Next, label new rows:")
    say(f"  tmk predict {as_argument(model_file)} NEW --out labelled.csv{registered()}")


def _scorecard(model: Method, data: Path, options: dict[str, Any]) -> Scorecard:
    card = Scorecard(
        map(str, model.classes_), calibrated=model.has_probabilities, several=model.schema.several
    )
    partition, done = None, 0
    with progress("Evaluating"):
        for batch in new_rows(model, data, options, need_labels=True):
            with naming_rows(data, done + 1):
                done += len(batch)
                if "part" in batch.tasks:
                    partition = batch.origin.partition
                    batch = batch.take(np.flatnonzero(batch.given_test()))
                if len(batch):
                    card.add(batch, _answers(model, batch))
    if partition and not card.documents:  # it marks no row as test
        return _scorecard(model, data, options | {"split": "all"})
    if card.documents < done:
        say(
            f"Only the {card.documents:,} rows marked as test by {partition} are scored. "
            f"Give --split all to score all {done:,}."
        )
    if not card.scored:
        raise InputError(
            f"{data} has no labelled rows to score. Name the labels with --label-column or "
            "--labels. To label the rows instead, use tmk predict."
        )
    if card.found.isdisjoint(card.known):
        labels = sorted(card.found)
        numbered = all(map(is_number, labels)) != all(map(is_number, card.known))
        cause = "One file numbers the classes that the other names. Write them alike in both."
        raise InputError(
            f"{data} has the labels {listed(labels)}, but the model knows "
            f"{listed(sorted(card.known))}. "
            + (cause if numbered else "Another column may hold the labels: give --label-column.")
        )
    return card


def _answers(model: Method, batch: Corpus) -> BatchAnswers:
    features = model.features_of(batch)
    labels, margins, guessed, probabilities = model.predictions_of(features)
    confidence = margins
    if probabilities is not None:
        confidence = probabilities if model.schema.several else probabilities.max(axis=1)
    trained_on = None
    if model.training_hashes is not None:
        trained_on = np.isin(features.corpus.hashes(), model.training_hashes)
    return BatchAnswers(labels, confidence, guessed, trained_on)


def _as_text(summary: dict[str, Any]) -> str:
    scored = {"Rows scored": f"{summary['scored']:,} of {summary['documents']:,}"}
    lines = [f"{name:<19}{value}" for name, value in (scored | headline(summary)).items()]
    sheet = class_sheet(summary)
    table = [[column.name for column in sheet.columns]]
    table += [[cell.text for cell in row] for row in sheet.rows]
    lines.append("")
    for name, *numbers in table:  # the name comes last, since its width on screen is unknown
        lines.append("".join(f"{text:>15}" for text in numbers) + f"  {_printable(name)}")
    return "\n".join(lines)


def _printable(text: str) -> str:
    return text if text.isprintable() else repr(text)
