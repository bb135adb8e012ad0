"""tmk compare: write a config for the corpus, run it, and name the winner."""

import hashlib
import json
import re
import shlex
from pathlib import Path
from typing import Any

import click
import yaml

from topic_kernels.cli.inspecting import read_labelled, say
from topic_kernels.cli.options import as_typed, dataset_entry
from topic_kernels.cli.workflow import run_in
from topic_kernels.errors import InputError
from topic_kernels.files import write_text
from topic_kernels.own.design import MEASURE, design_study
from topic_kernels.report.ranking import rank_methods, recommended
from topic_kernels.report.results import read_scores
from topic_kernels.study.config import read_yaml, resolve

_HEADING = "# Written by tmk compare ({}). Edit it and run the command again: edits are kept.\n"
_WRITTEN = re.compile(r"# Written by tmk compare \((\w+)\).*\n")


def compare_methods(
    data: Path, out: Path, seed: int, cores: int | None, flags: dict[str, Any]
) -> None:
    config_file = out / "config.yaml"
    if out.exists() and not config_file.is_file() and (out.is_file() or any(out.iterdir())):
        raise InputError(f"{out} holds something else already. Give --out a new or empty folder.")
    if out.resolve().is_relative_to(data.resolve()):
        raise InputError(f"{out} is inside {data}, and would be read as a class. Choose another.")
    entry = dataset_entry(data, flags)
    edited = _write_config(config_file, design_study(read_labelled(entry), entry, seed))
    headline = resolve(read_yaml(config_file))["headline"]
    say(f"Running {config_file}" + (", with your edits." if edited else "."))
    run_in(out, cores)

    if headline:
        click.echo((out / "tables" / f"{headline}.md").read_text(encoding="utf-8"))
    winner = recommended(rank_methods(read_scores([out]), MEASURE))
    chosen = {"features": winner["features"], "kernel": winner["kernel"], "seed": seed or None}
    if edited:
        chosen |= {"config": config_file, "seed": None, "variant": winner["variant"] or None}
        chosen["tuning"] = None if winner["tuning"] == "tuned" else winner["tuning"]
    path = f"./{data}" if str(data).startswith("-") else str(data)
    command = f"tmk train {shlex.quote(path)} --out model.tmk {as_typed(chosen | flags)}"
    write_text(out / "train.txt", command + "\n")
    say(f"The report is {out / 'report.html'}. To train the recommended method:")
    click.echo(command)


def _write_config(path: Path, config: dict[str, Any]) -> bool:
    """Write the config, unless an edited one for the same study is there. Say whether one is."""
    plain = json.loads(json.dumps(config))  # or YAML would write shared lists as aliases
    body = yaml.safe_dump(plain, sort_keys=False, allow_unicode=True, default_flow_style=None)
    if path.is_file():
        existing = path.read_text(encoding="utf-8-sig", errors="replace")
        written = _WRITTEN.match(existing)
        if not written or written[1] != _digest(existing[written.end() :]):
            if written and written[1] == _digest(body):
                return True
            raise InputError(
                f"{path} was edited, and was not written for this data and these options. "
                "Move it away to start afresh, or give --out another folder."
            )
    write_text(path, _HEADING.format(_digest(body)) + body)
    return False


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:10]
