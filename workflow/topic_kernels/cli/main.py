"""The commands and their help. Each imports its work only when run, so that --help is instant."""

import errno
import sys
import warnings
from pathlib import Path
from typing import Any

import click

from topic_kernels import __version__
from topic_kernels.cli import options, outputs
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


tmk.command_class = options.Command


@tmk.command(
    epilog=_examples("tmk inspect posts.xlsx", "tmk inspect counts.ldac --labels y.txt --json")
)
@options.data
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
@options.reading
@options.preparing
def inspect(data: Path, as_json: bool, **flags: Any) -> None:
    """Show what is understood of DATA."""
    from topic_kernels.cli.inspecting import inspect_data

    inspect_data(options.dataset_entry(data, flags), as_json)


@tmk.command(
    epilog=_examples(
        "tmk topics posts.csv --out topics",
        "tmk topics posts.csv --out topics --topics 30 --suggest 100",
    )
)
@options.data
@click.option("--out", required=True, type=click.Path(path_type=Path), help="The results' folder.")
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
@options.seed
@options.cores
@options.reading
@options.preparing
def topics(data: Path, out: Path, seed: int | None, cores: int | None, **flags: Any) -> None:
    """Find the topics of DATA, which needs no labels.

    The folder gets report.html, and proportions.csv with each document's share of each topic.
    """
    from topic_kernels.cli.exploring import explore_topics

    choices = {key: flags.pop(key) for key in ("n_topics", "chains", "suggest", "embeddings")}
    explore_topics(data, out, flags, seed=seed or 0, cores=cores, **choices)


@tmk.command(
    epilog=_examples(
        "tmk suggest posts.csv --out labels.csv --count 100",
        "tmk suggest posts.csv --out labels.xlsx --count 30 --within date=2024-03",
    )
)
@options.data
@click.option(
    "--out", required=True, type=click.Path(path_type=Path), help="The sheet, as CSV or XLSX."
)
@click.option("--count", type=click.IntRange(1), default=100, help="Rows to add.  [default: 100]")
@click.option("--all-random", is_flag=True, help="Draw them all at random, to narrow the shares.")
@click.option("--within", metavar="COLUMN=VALUE", help="Choose them from one group or period.")
@_date_order
@_embeddings
@options.seed
@options.cores
@options.reading
@options.preparing
def suggest(data: Path, out: Path, count: int, **flags: Any) -> None:
    """Add rows of DATA to a sheet of rows to label.

    Half are drawn at random. The others are varied at first, and later those that a classifier of
    your labels is least sure of. Rows that are new to DATA come first. What you typed is never
    changed.
    """
    outputs.check_sheet_target(out, options.input_paths(data, flags=flags))
    from topic_kernels.cli.labelling import Fitting, suggest_rows

    fitting = Fitting(*map(flags.pop, Fitting._fields))
    choices = {key: flags.pop(key) for key in ("all_random", "within", "date_order")}
    suggest_rows(data, out, flags, fitting, count, **choices)


@tmk.command(epilog=_examples("tmk review posts.csv --labels labels.csv --out review.csv"))
@options.data
@click.option(
    "--out", required=True, type=click.Path(path_type=Path), help="The CSV file to write."
)
@_embeddings
@options.seed
@options.cores
@options.reading
@options.preparing
def review(data: Path, out: Path, **flags: Any) -> None:
    """List the labels of DATA that may be wrong.

    It also lists the unlabelled documents that are unlike every class. No label is changed.
    """
    outputs.check_csv_target(out, options.input_paths(data, flags=flags))
    from topic_kernels.cli.exploring import review_data
    from topic_kernels.cli.labelling import Fitting

    fitting = Fitting(*map(flags.pop, Fitting._fields))
    review_data(data, out, flags, fitting)


@tmk.command(
    epilog=_examples(
        "tmk shares posts.csv --labels labels.csv --out shares",
        "tmk shares posts.csv --labels labels.csv --out shares --by region --by date",
    )
)
@options.data
@click.option("--out", required=True, type=click.Path(path_type=Path), help="The results' folder.")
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
@options.seed
@options.cores
@options.reading
@options.preparing
def shares(data: Path, out: Path, labels_are_random: bool, **flags: Any) -> None:
    """Estimate each class's share of DATA, with a 95% interval.

    Give --labels the sheet of tmk suggest. The folder gets report.html, shares.csv,
    differences.csv, trends.csv and labelled.csv.
    """
    from topic_kernels.cli.labelling import Fitting, Groups, report_shares

    groups = Groups(*map(flags.pop, Groups._fields))
    fitting = Fitting(*map(flags.pop, Fitting._fields))
    report_shares(data, out, flags, groups, fitting, labels_are_random=labels_are_random)


@tmk.command(
    epilog=_examples(
        "tmk compare posts.csv --out study",
        "tmk compare posts.csv --out study --text-column title --text-column body --label-column 3",
    )
)
@options.data
@click.option("--out", required=True, type=click.Path(path_type=Path), help="The run's folder.")
@click.option(
    "--test",
    metavar="DATA",
    type=click.Path(exists=True),
    help="Also score every method on these labelled rows. They play no part in the ranking.",
)
@options.unlabelled
@options.seed
@options.cores
@options.reading
@options.preparing
def compare(data: Path, out: Path, seed: int | None, cores: int | None, **flags: Any) -> None:
    """Rank features and kernels on DATA by cross-validation.

    The folder gets a config.yaml. Run the command again to resume, or after editing that file.
    """
    from topic_kernels.cli.comparing import compare_methods

    compare_methods(data, out, seed, cores, flags)


@tmk.command(
    epilog=_examples(
        "tmk train posts.csv --out posts.tmk",
        "tmk train few.csv --unlabelled many.csv --out posts.tmk",
        "tmk train posts.csv --out posts.tmk --features lda50 --kernel tmk+tfidf",
    )
)
@options.data
@click.option("--out", required=True, type=click.Path(path_type=Path), help="The model's file.")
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
@click.option("--config", type=click.Path(path_type=Path), help="An edited config of tmk compare.")
@options.register
@options.seed
@options.cores
@options.reading
@options.preparing
def train(
    data: Path,
    out: Path,
    config: Path | None,
    seed: int | None,
    cores: int | None,
    **flags: Any,
) -> None:
    """Train a classifier on DATA.

    By default it is kernel ridge on an ensemble of topic models, words, pairs of words and
    character n-grams, which it weighs on the training rows. --features and --kernel choose another
    method.
    """
    outputs.check_model_target(out, options.input_paths(data, config, flags=flags))
    from topic_kernels.cli.training import Choice, train_model

    choice = Choice(*map(flags.pop, Choice._fields))
    train_model(options.dataset_entry(data, flags), out, choice, config, seed, cores)


@tmk.command(
    epilog=_examples(
        "tmk evaluate posts.tmk test.csv",
        "tmk evaluate posts.tmk test.csv --out evaluation --json",
    )
)
@click.argument("model", type=click.Path(path_type=Path))
@options.data
@click.option("--out", type=click.Path(path_type=Path), help="Also write a page, in this folder.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
@options.register
@options.cores
@options.reading
def evaluate(
    model: Path, data: Path, out: Path | None, as_json: bool, cores: int | None, **flags: Any
) -> None:
    """Score a trained MODEL on the labelled rows of DATA."""
    from topic_kernels.cli.evaluating import evaluate_model

    evaluate_model(model, data, flags, out, as_json)


@tmk.command(
    epilog=_examples(
        "tmk predict posts.tmk new.csv > labelled.csv",
        "tmk predict posts.tmk new.xlsx --out labelled.csv",
        "tmk predict posts.tmk new.csv --probabilities --explain",
    )
)
@click.argument("model", type=click.Path(path_type=Path))
@options.data
@click.option("--out", type=click.Path(path_type=Path), help="Write here, whole or not at all.")
@click.option("--verbatim", is_flag=True, help="Do not guard cells that look like formulas.")
@click.option("--probabilities", is_flag=True, help="Add the probability of each class.")
@click.option("--explain", is_flag=True, help="Add the words, topics and documents behind a label.")
@click.option("--keep-columns", is_flag=True, help="Write the input's own columns first.")
@options.register
@options.cores
@options.reading
def predict(
    model: Path,
    data: Path,
    out: Path | None,
    verbatim: bool,
    cores: int | None,
    **flags: Any,
) -> None:
    """Label each row of DATA with a trained MODEL.

    The CSV has id, predicted, score (the label's lead over the next class) and flag.
    """
    if out:
        outputs.check_csv_target(out, options.input_paths(model, data, flags=flags))
    from topic_kernels.cli.predicting import predict_rows

    shown = {name: flags.pop(name) for name in ("probabilities", "explain", "keep_columns")}
    predict_rows(model, data, flags, out, verbatim, **shown)


@tmk.command(
    context_settings={"ignore_unknown_options": True},
    epilog=_examples(
        "tmk run",
        "tmk run --configfile config/config.yaml --cores 8",
        "tmk run table1 --configfile config/config.yaml",
    ),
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
