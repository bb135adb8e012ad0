"""The commands and their help. Each imports its work only when run, so that --help is instant."""

import errno
import sys
import warnings
from pathlib import Path
from typing import Any

import click

from topic_kernels import __version__
from topic_kernels.cli import options, outputs
from topic_kernels.cli.options import PATH, Request
from topic_kernels.errors import InputError


def _examples(*lines: str) -> str:
    return "\b\nExamples:\n" + "\n".join(f"  {line}" for line in lines)


_embeddings = click.option(
    "--embeddings",
    metavar="[MODEL]",
    is_flag=False,
    flag_value="",
    help="Also read the texts with a sentence transformer: all-MiniLM-L6-v2, or this one.",
)
_date_order = click.option(
    "--date-order", type=click.Choice(["dmy", "mdy"]), help="For dates such as 03/04/24."
)


@click.group(
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    epilog=_examples(
        "tmk inspect posts.csv",
        "tmk topics posts.csv --out topics",
        "tmk suggest posts.csv --out labels.csv --count 100",
        "tmk shares posts.csv --labels labels.csv --out shares",
        "tmk review posts.csv --labels labels.csv --out review.csv",
        "tmk compare posts.csv --out study",
        "tmk train posts.csv --out posts.tmk",
        "tmk evaluate posts.tmk test.csv",
        "tmk predict posts.tmk new.csv > labelled.csv",
    ),
)
@click.version_option(__version__, prog_name="tmk")
def tmk() -> None:
    """Classify documents by their topic-model features, and learn which kernel suits them."""


def _command(*examples: str, **settings: Any) -> Any:
    return tmk.command(cls=options.Command, epilog=_examples(*examples), context_settings=settings)


@_command("tmk inspect posts.xlsx", "tmk inspect counts.ldac --labels y.txt --json")
@options.data
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
@options.preparing
def inspect(request: Request, as_json: bool) -> None:
    """Show what is understood of DATA."""
    from topic_kernels.cli.inspecting import inspect_data

    inspect_data(request, as_json)


@_command(
    "tmk topics posts.csv --out topics",
    "tmk topics posts.csv --out topics --topics 30 --suggest 100",
)
@options.data
@click.option("--out", required=True, type=PATH, help="The results' folder.")
@click.option("--suggest", type=click.IntRange(1), help="Also run tmk suggest, for so many rows.")
@click.option(
    "--topics",
    "n_topics",
    type=click.IntRange(2, 500),
    help="How many topics to find.  [default: 10, 20 or 50, by the corpus's size]",
)
@click.option(
    "--chains",
    type=click.IntRange(1, 20),
    default=4,
    help="How many times to find them, from different starts.  [default: 4]",
)
@_embeddings
@options.learning
def topics(request: Request, **own: Any) -> None:
    """Find the topics of DATA, which needs no labels.

    The folder gets report.html, and proportions.csv with each document's share of each topic.
    """
    from topic_kernels.cli.exploring import explore_topics

    explore_topics(request, **own)


@_command(
    "tmk suggest posts.csv --out labels.csv --count 100",
    "tmk suggest posts.csv --out labels.xlsx --count 30 --within date=2024-03",
)
@options.data
@click.option("--out", required=True, type=PATH, help="The sheet, as CSV or XLSX.")
@click.option("--count", type=click.IntRange(1), default=100, help="Rows to add.  [default: 100]")
@click.option("--all-random", is_flag=True, help="Draw them all at random, to narrow the shares.")
@click.option("--within", metavar="COLUMN=VALUE", help="Choose them from one group or period.")
@_date_order
@_embeddings
@options.learning
def suggest(request: Request, out: Path, **own: Any) -> None:
    """Add rows of DATA to a sheet of rows to label.

    Half are drawn at random. The others are varied at first, and later those that a classifier of
    your labels is least sure of. Rows that are new to DATA come first. What you typed is never
    changed.
    """
    outputs.check_sheet_target(out, request.inputs())
    from topic_kernels.cli.labelling import suggest_rows

    suggest_rows(request, out, **own)


@_command("tmk review posts.csv --labels labels.csv --out review.csv")
@options.data
@click.option("--out", required=True, type=PATH, help="The CSV file to write.")
@_embeddings
@options.learning
def review(request: Request, out: Path) -> None:
    """List the labels of DATA that may be wrong.

    It also lists the unlabelled documents that are unlike every class. No label is changed.
    """
    outputs.check_csv_target(out, request.inputs())
    from topic_kernels.cli.exploring import review_data

    review_data(request, out)


@_command(
    "tmk shares posts.csv --labels labels.csv --out shares",
    "tmk shares posts.csv --labels labels.csv --out shares --by region --by date",
)
@options.data
@click.option("--out", required=True, type=PATH, help="The results' folder.")
@click.option(
    "--by", metavar="COLUMN", multiple=True, help="Compare its groups. Repeat it for several."
)
@click.option(
    "--period",
    type=click.Choice(["day", "week", "month", "quarter", "year"]),
    help="For dates.  [default: month, unless they span over two years]",
)
@_date_order
@click.option("--labels-are-random", is_flag=True, help="You drew the labelled rows at random.")
@_embeddings
@options.learning
def shares(request: Request, **own: Any) -> None:
    """Estimate each class's share of DATA, with a 95% interval.

    Give --labels the sheet of tmk suggest. The folder gets report.html, shares.csv,
    differences.csv, trends.csv and labelled.csv.
    """
    from topic_kernels.cli.labelling import report_shares

    report_shares(request, **own)


@_command(
    "tmk compare posts.csv --out study",
    "tmk compare posts.csv --out study --text-column title --text-column body --label-column 3",
)
@options.data
@click.option("--out", required=True, type=PATH, help="The run's folder.")
@click.option(
    "--test",
    metavar="DATA",
    type=click.Path(exists=True),
    help="Also score every method on these labelled rows. They play no part in the ranking.",
)
@options.unlabelled
@options.learning
def compare(request: Request, out: Path) -> None:
    """Rank features and kernels on DATA by cross-validation.

    The folder gets a config.yaml. Run the command again to resume, or after editing that file.
    """
    from topic_kernels.cli.comparing import compare_methods

    compare_methods(request, out)


@_command(
    "tmk train posts.csv --out posts.tmk",
    "tmk train few.csv --unlabelled many.csv --out posts.tmk",
    "tmk train posts.csv --out posts.tmk --features lda50 --kernel tmk+tfidf",
)
@options.data
@click.option("--out", required=True, type=PATH, help="The model's file.")
@options.unlabelled
@click.option(
    "--features",
    metavar="NAME",
    help="raw, ldaK, plsiK, hdp, hlda, mc2, ensemble, words, characters, lsa or embeddings.",
)
@click.option("--kernel", metavar="NAME", help="A kernel, a sum of them, or a baseline.")
@click.option(
    "--class-weight",
    type=click.Choice(["balanced"]),
    help="Make the default weigh all classes alike, as other methods do.",
)
@_embeddings
@click.option("--tuning", type=click.Choice(["default", "tuned"]), help="[default: tuned]")
@click.option("--variant", metavar="NAME", help="Which variant of a run of --config to follow.")
@click.option("--config", type=PATH, help="An edited config of tmk compare.")
@options.register
@options.learning
def train(request: Request, out: Path, config: Path | None, **method: str | None) -> None:
    """Train a classifier on DATA.

    By default it is kernel ridge on an ensemble of topic models, words, pairs of words and
    character n-grams, which it weighs on the training rows. --features and --kernel choose another
    method.
    """
    outputs.check_model_target(out, request.inputs(config))
    from topic_kernels.cli.training import Choice, train_model

    train_model(request, out, Choice(**method), config)


@_command(
    "tmk evaluate posts.tmk test.csv",
    "tmk evaluate posts.tmk test.csv --out evaluation --json",
)
@click.argument("model", type=PATH)
@options.data
@click.option("--out", type=PATH, help="Also write a page, in this folder.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
@options.register
@options.cores
@options.reading
def evaluate(request: Request, model: Path, out: Path | None, as_json: bool) -> None:
    """Score a trained MODEL on the labelled rows of DATA."""
    from topic_kernels.cli.evaluating import evaluate_model

    evaluate_model(request, model, out, as_json)


@_command(
    "tmk predict posts.tmk new.csv > labelled.csv",
    "tmk predict posts.tmk new.xlsx --out labelled.csv",
    "tmk predict posts.tmk new.csv --probabilities --explain",
)
@click.argument("model", type=PATH)
@options.data
@click.option("--out", type=PATH, help="Write here, whole or not at all.")
@click.option("--verbatim", is_flag=True, help="Do not guard cells that look like formulas.")
@click.option("--probabilities", is_flag=True, help="Add the probability of each class.")
@click.option("--explain", is_flag=True, help="Add the words, topics and documents behind a label.")
@click.option("--keep-columns", is_flag=True, help="Write the input's own columns first.")
@options.register
@options.cores
@options.reading
def predict(request: Request, model: Path, out: Path | None, **own: bool) -> None:
    """Label each row of DATA with a trained MODEL.

    The CSV has id, predicted, score (the label's lead over the next class) and flag.
    """
    if out:
        outputs.check_csv_target(out, request.inputs(model))
    from topic_kernels.cli.predicting import predict_rows

    predict_rows(request, model, out, **own)


@_command(
    "tmk run",
    "tmk run --configfile config/config.yaml --cores 8",
    "tmk run table1 --configfile config/config.yaml",
    ignore_unknown_options=True,
)
@click.option("--seed", type=int, help="Seeds every random choice.  [default: the config's]")
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED)
def run(seed: int | None, arguments: tuple[str, ...]) -> None:
    """Run the workflow in the current folder.

    ARGUMENTS are Snakemake's.
    Without --configfile it uses this folder's config/config.yaml, or else makes the toy run.
    A config that is not in this folder is looked for among the packaged ones.
    """
    from topic_kernels.cli.workflow import run_here

    sys.exit(run_here(list(arguments), seed))


def main() -> None:
    warnings.showwarning = lambda message, *_, **__: click.echo(f"Note: {message}", err=True)
    try:
        tmk(prog_name="tmk")
    except InputError as problem:
        sys.exit(f"Error: {problem}")
    except OSError as problem:
        place = f"{problem.filename}: " if problem.filename else ""
        is_full = problem.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
        remedy = (
            "Make room, or write elsewhere." if is_full else "Check the path and its permissions."
        )
        sys.exit(f"Error: {place}{problem.strerror or problem}. {remedy}")
    except MemoryError:
        sys.exit("Error: out of memory. Use fewer documents or topics, or a larger machine.")
