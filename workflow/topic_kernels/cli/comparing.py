"""tmk compare: write a config for the corpus, run it, and name the method to train."""

from pathlib import Path

import click
import pandas as pd

from topic_kernels.analysis.ranking import COMPETING, recommended
from topic_kernels.cli.inspecting import read_labelled, say
from topic_kernels.cli.options import Request, as_argument, as_typed, dataset_entry
from topic_kernels.cli.outputs import check_folder_target
from topic_kernels.cli.workflow import run_in
from topic_kernels.errors import InputError
from topic_kernels.report.page.advice import training_command
from topic_kernels.runner.session import RUN_LOCK, hold
from topic_kernels.study.config import read_yaml, resolve
from topic_kernels.study.own_corpus import (
    TEST_TABLE,
    design_study,
    designed_text,
    is_edited,
    kept_text,
)
from topic_kernels.study.schema.study import Config
from topic_kernels.utils.files import write_text
from topic_kernels.utils.spreadsheet import unescape_formula

CONFIG = "config.yaml"
COMPARE_LOCK = "compare.lock"
WRITES = (
    *(CONFIG, "train.txt", "report.html", "provenance.json", "scores.csv", "costs.csv"),
    *("claims.csv", "surfaces.parquet", "evidence.parquet", "tables", "figures", "evaluations"),
    *("datasets", "topics", "cache", "benchmarks"),
)


def compare_methods(request: Request, out: Path) -> None:
    data, flags, seed, cores, _ = request
    config_file = out / CONFIG
    if out.is_dir() and not config_file.is_file() and set(out.iterdir()) - {out / "logs"}:
        raise InputError(f"{out} holds something else already. Give --out a new or empty folder.")
    check_folder_target(out, request.inputs(), WRITES)
    entry = dataset_entry(data, flags)
    edited = is_edited(config_file)
    if edited:
        text = kept_text(config_file, read_yaml(config_file), entry, seed)
    else:
        training = {key: value for key, value in entry.items() if key != "test"}
        corpus, tested = read_labelled(training), dict(entry)
        if corpus.origin.test_left_out and "test" not in entry:
            say("The rows that are marked as test are the test set.")
            tested["test"] = entry["path"]
        designed = design_study(corpus, tested, seed or 0)
        text = designed_text(config_file, designed, entry, seed)

    remedy = "Wait for it, or give --out another folder."
    with hold(out, COMPARE_LOCK, remedy):  # the workflow takes its own only once it has started
        with hold(out, RUN_LOCK, remedy):
            pass
        if not edited or text != config_file.read_text(encoding="utf-8-sig", errors="replace"):
            write_text(config_file, text)
        config = resolve(read_yaml(config_file), str(out))
        (out / "train.txt").unlink(missing_ok=True)  # it belongs to the last run's config
        say(f"Running {config_file}" + (", with your edits." if edited else "."))
        # An edited config says how to read the data, and flags would override it.
        settings = (
            {"config": config_file} if edited else {"seed": seed or None, **flags, "test": None}
        )
        train = f"tmk train {as_argument(data)} --out model.tmk {as_typed(settings)}".strip()
        run_in(out, cores, {"report": {"train": train}})
        if (method := _recommended(config, out)) is not None:
            write_text(out / "train.txt", training_command(train, method) + "\n")

    for table in (config.headline, TEST_TABLE):
        if table in config.tables:
            click.echo((out / "tables" / f"{table}.md").read_text(encoding="utf-8"))
    say(f"Wrote {out / 'report.html'}, with its tables and figures beside it.")
    if method is not None:
        say(f"Next, train the recommended method with this command, also in {out / 'train.txt'}:")
        click.echo(training_command(train, method))


def _recommended(config: Config, out: Path) -> pd.Series | None:
    """The method that the report recommends, from the leaderboard that the run wrote."""
    name = config.report.recommend
    if name not in config.tables or config.tables[name].kind != "leaderboard":
        return None
    file, texts = out / "tables" / f"{name}.csv", dict.fromkeys(COMPETING, unescape_formula)
    return recommended(pd.read_csv(file, converters=texts, keep_default_na=False))
