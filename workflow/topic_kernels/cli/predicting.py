"""tmk predict: stream rows through a stored model."""

import csv
import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from pathlib import Path
from typing import TextIO

import pandas as pd

from topic_kernels.cli.inspecting import say, say_choices, say_warnings
from topic_kernels.cli.options import Request, read_options
from topic_kernels.corpus import Corpus
from topic_kernels.errors import InputError
from topic_kernels.labels import JOINER, Labels
from topic_kernels.model.explanation import Explanation
from topic_kernels.model.input_schema import naming_rows
from topic_kernels.model.method import TRAIN_AGAIN, Method, load_model
from topic_kernels.readers.options import ReadOptions
from topic_kernels.readers.read import stream_corpus
from topic_kernels.utils.arrays import Floats
from topic_kernels.utils.files import atomic
from topic_kernels.utils.progress import progress
from topic_kernels.utils.spreadsheet import beside, escape_formula

BATCH_ROWS = 2000
UNKNOWN = "no known words"


def predict_rows(
    request: Request,
    model_file: Path,
    out: Path | None,
    verbatim: bool,
    probabilities: bool,
    explain: bool,
    keep_columns: bool,
) -> None:
    model = load_model(model_file)
    if probabilities and model.calibration is None:
        raise InputError(f"{model_file}: {TRAIN_AGAIN.format('probabilities')}")
    if explain and model.neighbours is None:
        raise InputError(f"{model_file}: {TRAIN_AGAIN.format('explanations')}")
    guard = str if verbatim else escape_formula
    rows = flagged = 0
    # Rows that appear on the terminal are their own progress, and a bar would cut through them.
    bar = nullcontext() if out is None and sys.stdout.isatty() else progress("Predicting")
    with _output(out) as stream, bar:
        writer = csv.writer(stream, lineterminator="\n")
        for batch in _new_rows(model, request, keep_columns):
            with naming_rows(request.data, rows + 1):
                labels, margins, unknown, chances = model.predictions(batch)
                columns = {
                    "id": batch.typed_ids(),
                    "predicted": [str(label) for label in Labels(labels).shown()],
                    "score": [f"{margin:.4f}" for margin in margins],
                    "flag": [UNKNOWN if guessed else "" for guessed in unknown],
                }
                if probabilities and chances is not None:
                    columns |= _probabilities(model, chances)
                if explain:
                    columns |= _explanations(model, batch)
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


def _new_rows(model: Method, request: Request, keep_cells: bool) -> Iterator[Corpus]:
    """The file in batches, read in the form of the model's training file."""
    data, options, batch = request.data, reading_for(model, request), None
    form = replace(model.schema.form, classes=list(map(str, model.classes_)))
    batches = stream_corpus(data, options, batch_size=BATCH_ROWS, form=form, keep_cells=keep_cells)
    for number, batch in enumerate(batches):
        if not number:
            say_choices(data.name, batch.origin)
        yield batch
    if batch is None:
        raise InputError(f"{data} has no rows. Check the file.")
    say_warnings(batch.origin)


def reading_for(model: Method, request: Request) -> ReadOptions:
    if (tags := model.schema.context_column) and not request.flags["context_column"]:
        say(f"Note: the model can use tags too. Add --context-column {tags!r}.")
    return ReadOptions(**read_options(request.flags))


def _probabilities(model: Method, table: Floats) -> dict[str, list[str]]:
    names = ["probability", *(f"probability_{label}" for label in model.classes_)]
    columns = zip(names, [table.max(axis=1), *table.T], strict=True)
    return {name: [f"{value:.6f}" for value in column] for name, column in columns}


def _explanations(model: Method, batch: Corpus) -> dict[str, list[str]]:
    def listed(why: Explanation, part: str) -> str:
        return "; ".join(f"{one.name} ({one.weight:.2g})" for one in getattr(why, part))

    def of_each_label(why: Explanation, part: str) -> str:
        if not model.schema.several or why.label is None:
            return listed(why, part)
        return f" {JOINER} ".join(f"{one.label}: {listed(one, part)}" for one in (why, *why.others))

    found = model.explain(batch)
    columns = {part: [of_each_label(why, part) for why in found] for part in ("words", "topics")}
    return columns | {"nearest": ["; ".join(why.nearest) for why in found]}


@contextmanager
def _output(out: Path | None) -> Iterator[TextIO]:
    if out is None:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8")
        yield sys.stdout
    else:
        with atomic(out) as scratch, scratch.open("w", encoding="utf-8", newline="") as stream:
            yield stream
