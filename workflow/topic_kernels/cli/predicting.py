"""tmk predict: stream rows through a stored model."""

import csv
import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Any, TextIO

import pandas as pd

from topic_kernels.cli.inspecting import say, say_choices, say_warnings
from topic_kernels.cli.options import Flags, read_options
from topic_kernels.corpus import Corpus
from topic_kernels.errors import InputError
from topic_kernels.features.feature_set import FeatureSet
from topic_kernels.labels import JOINER, Labels
from topic_kernels.model.explanation import Evidence, Explanation
from topic_kernels.model.method import TRAIN_AGAIN, Method, Predictions, load_model
from topic_kernels.readers.options import ReadOptions
from topic_kernels.readers.read import stream_corpus
from topic_kernels.utils.arrays import Floats
from topic_kernels.utils.files import atomic
from topic_kernels.utils.progress import progress
from topic_kernels.utils.spreadsheet import beside, escape_formula

BATCH_ROWS = 2000
UNKNOWN = "no known words"


def predict_rows(
    model_file: Path,
    data: Path,
    flags: Flags,
    out: Path | None,
    verbatim: bool,
    *,
    probabilities: bool = False,
    explain: bool = False,
    keep_columns: bool = False,
) -> None:
    model = load_model(model_file)
    if probabilities and not model.has_probabilities:
        raise InputError(f"{model_file}: {TRAIN_AGAIN.format('probabilities')}")
    if explain and model.neighbours is None:
        raise InputError(f"{model_file}: {TRAIN_AGAIN.format('explanations')}")
    guard = str if verbatim else escape_formula
    rows = flagged = 0
    # Rows that appear on the terminal are their own progress, and a bar would cut through them.
    bar = nullcontext() if out is None and sys.stdout.isatty() else progress("Predicting")
    with _output(out) as stream, bar:
        writer = csv.writer(stream, lineterminator="\n")
        for batch in new_rows(model, data, read_options(flags), keep_cells=keep_columns):
            with naming_rows(data, rows + 1):
                features = model.features_of(batch)
                predictions = model.predictions_of(features)
                columns = {"id": batch.typed_ids(), **_labels(predictions)}
                if probabilities and predictions.probabilities is not None:
                    columns |= _probabilities(model, predictions.probabilities)
                if explain:
                    columns |= _explanations(model, features)
            table = beside(batch.cells, pd.DataFrame(columns), batch.origin.columns)
            if not rows:
                writer.writerow(map(guard, table.columns))
            writer.writerows(map(guard, row) for row in table.itertuples(index=False, name=None))
            rows += len(batch)
            flagged += columns["flag"].count(UNKNOWN)
    if flagged:
        say(f"Note: {flagged:,} of {rows:,} rows have {UNKNOWN}. Their labels are guesses.")
    say(f"Wrote the labels of {rows:,} rows to {out or 'standard output'}.")
    if model.neighbours is not None and not (probabilities or explain):
        say("Add --probabilities to see how sure each label is, or --explain to see why.")


def new_rows(
    model: Method,
    data: Path,
    options: dict[str, Any],
    *,
    need_labels: bool = False,
    keep_cells: bool = False,
) -> Iterator[Corpus]:
    """The file in batches, read in the form of the model's training file."""
    schema, batch = model.schema, None
    if schema.context_column and "context_column" not in options:
        say(f"Note: the model can use tags too. Add --context-column {schema.context_column!r}.")
    form = replace(schema.form, classes=list(map(str, model.classes_)))
    batches = stream_corpus(
        data,
        ReadOptions(**options),
        batch_size=BATCH_ROWS,
        form=form,
        need_labels=need_labels,
        keep_cells=keep_cells,
    )
    for number, batch in enumerate(batches):
        if not number:
            say_choices(data.name, batch.origin)
        yield batch
    if batch is None:
        raise InputError(f"{data} has no rows. Check the file.")
    say_warnings(batch.origin)


@contextmanager
def naming_rows(data: Path, first_row: int = 1) -> Iterator[None]:
    """A model knows neither the file nor where in it a batch starts."""
    try:
        yield
    except InputError as problem:
        place = f"{data}, counting from row {first_row}" if first_row > 1 else data
        raise InputError(f"{place}: {problem}") from problem


def _labels(predictions: Predictions) -> dict[str, list[str]]:
    labels, margins, unknown, _ = predictions
    return {
        "predicted": [str(label) for label in Labels(labels).shown()],
        "score": [f"{margin:.4f}" for margin in margins],
        "flag": [UNKNOWN if guessed else "" for guessed in unknown],
    }


def _probabilities(model: Method, table: Floats) -> dict[str, list[str]]:
    names = ["probability", *(f"probability_{label}" for label in model.classes_)]
    columns = zip(names, [table.max(axis=1), *table.T], strict=True)
    return {name: [f"{value:.6f}" for value in column] for name, column in columns}


def _explanations(model: Method, features: FeatureSet) -> dict[str, list[str]]:
    def listed(evidence: list[Evidence]) -> str:
        return "; ".join(f"{one.name} ({one.weight:.2g})" for one in evidence)

    def of_each_label(why: Explanation, part: str) -> str:
        if not model.schema.several or why.label is None:
            return listed(getattr(why, part))
        each = (f"{one.label}: {listed(getattr(one, part))}" for one in (why, *why.others))
        return f" {JOINER} ".join(each)

    explanations = model.explanations_of(features)
    return {
        "words": [of_each_label(why, "words") for why in explanations],
        "topics": [of_each_label(why, "topics") for why in explanations],
        "nearest": ["; ".join(why.nearest) for why in explanations],
    }


@contextmanager
def _output(out: Path | None) -> Iterator[TextIO]:
    if out is None:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8")
        yield sys.stdout
    else:
        with atomic(out) as scratch, scratch.open("w", encoding="utf-8", newline="") as stream:
            yield stream
