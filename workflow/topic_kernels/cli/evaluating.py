"""tmk evaluate: print a stored model's scores on labelled rows, and write their page."""

import json
from pathlib import Path

import click

from topic_kernels.cli.inspecting import say, say_choices, say_warnings, shown
from topic_kernels.cli.options import Request, as_argument, registered
from topic_kernels.cli.outputs import check_folder_target
from topic_kernels.cli.predicting import reading_for
from topic_kernels.model.method import load_model
from topic_kernels.model.scorecard import Summary, evaluate
from topic_kernels.report.page.evaluation import (
    cautions,
    class_sheet,
    headline,
    write_evaluation_page,
)
from topic_kernels.utils.files import atomic_files, write_json
from topic_kernels.utils.progress import progress

SUMMARY, PAGE = "evaluation.json", "report.html"


def evaluate_model(request: Request, model_file: Path, out: Path | None, as_json: bool) -> None:
    if out:
        check_folder_target(out, request.inputs(model_file), [SUMMARY, PAGE])
    model, data = load_model(model_file), request.data
    options = reading_for(model, request)
    with progress("Evaluating"):
        card = evaluate(model, data, options)
    say_choices(data.name, card.origin)
    say_warnings(card.origin)
    if card.documents < card.rows_read:
        say(
            f"Only the {card.documents:,} rows marked as test by {card.origin.partition} are "
            f"scored. Give --split all to score all {card.rows_read:,}."
        )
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


def _as_text(summary: Summary) -> str:
    scored = {"Rows scored": f"{summary['scored']:,} of {summary['documents']:,}"}
    lines = [f"{name:<19}{value}" for name, value in (scored | headline(summary)).items()]
    sheet = class_sheet(summary)
    table = [[column.name for column in sheet.columns]]
    table += [[cell.text for cell in row] for row in sheet.rows]
    lines.append("")
    for name, *numbers in table:  # the name comes last, since its width on screen is unknown
        lines.append("".join(f"{text:>15}" for text in numbers) + f"  {shown(name)}")
    return "\n".join(lines)
