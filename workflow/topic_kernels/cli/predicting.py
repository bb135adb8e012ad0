"""tmk predict: stream rows through a stored model."""

import csv
import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TextIO

from topic_kernels.cli.inspecting import say, say_choices, say_warnings
from topic_kernels.errors import InputError
from topic_kernels.files import atomic
from topic_kernels.method.method import load_model
from topic_kernels.progress import progress
from topic_kernels.readers.options import ReadOptions
from topic_kernels.readers.read import stream_corpus
from topic_kernels.report.spreadsheet import inert

BATCH_ROWS = 2000
UNKNOWN = "no known words"


def predict_rows(
    model_file: Path, data: Path, options: dict[str, Any], out: Path | None, verbatim: bool
) -> None:
    model = load_model(model_file)
    intake = model.intake
    if not intake.tokenizer:
        options = {"content": "counts" if intake.kind == "counts" else "features"} | options
    if intake.context_column and "context_column" not in options:
        say(f"Note: the model can use tags too. Add --context-column {intake.context_column!r}.")
    batches = stream_corpus(
        data,
        ReadOptions(**options),
        batch_size=BATCH_ROWS,
        preferred_columns=intake.text_columns if intake.tokenizer else intake.vocabulary,
        preferred_first_index=intake.first_index,
    )
    guard = str if verbatim else inert
    rows = flagged = 0
    notes: dict[str, Any] = {}
    with _output(out) as stream, progress("Predicting", None) as advance:
        writer = csv.writer(stream, lineterminator="\n")
        for batch in batches:
            try:
                predictions = model.predictions(batch)
            except InputError as problem:
                raise InputError(f"{data}, counting from row {rows + 1}: {problem}") from problem
            if not rows:
                say_choices(data.name, batch.notes)
                writer.writerow(["id", "predicted", "score", "flag"])
            writer.writerows(
                [guard(name), guard(str(label)), f"{margin:.4f}", UNKNOWN if unknown else ""]
                for name, label, margin, unknown in zip(
                    batch.typed_ids(), *predictions, strict=True
                )
            )
            rows += len(batch)
            flagged += predictions.unknown.sum()
            notes = batch.notes
            advance(len(batch))
        if not rows:
            raise InputError(f"{data} has no rows to label. Check the file.")
    say_warnings(notes)
    if flagged:
        say(f"Note: {flagged:,} of {rows:,} rows have {UNKNOWN}. Their labels are guesses.")


@contextmanager
def _output(out: Path | None) -> Iterator[TextIO]:
    if out is None:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8")
        yield sys.stdout
    else:
        with atomic(out) as scratch, scratch.open("w", encoding="utf-8", newline="") as stream:
            yield stream
