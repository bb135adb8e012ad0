"""Starting Snakemake on the packaged workflow."""

import os
import re
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import yaml
from platformdirs import user_cache_path

from topic_kernels.errors import InputError
from topic_kernels.runner.workers import Tied, problems_in
from topic_kernels.study.config import PROJECT, locate
from topic_kernels.utils.files import write_text
from topic_kernels.utils.progress import progress

SNAKEMAKE = [sys.executable, "-m", "snakemake", "--snakefile", str(PROJECT / "workflow/Snakefile")]
RESUMES = "What has finished is kept, and the same command resumes the run."
PATIENCE_SECONDS = 15
_CHANGES = "cache/changes.yaml"
_STEP = re.compile(r"\d+ of (\d+) steps")


def run_here(arguments: list[str], seed: int | None) -> int:
    arguments = [part for word in arguments for part in _unjoined(word)]
    if "--configfile" not in arguments and "--configfiles" not in arguments:
        own = Path("config/config.yaml")
        arguments += ["--configfile", str(own if own.is_file() else "config/toy.yaml")]
    if not any(
        re.match(r"--cores|--jobs|--profile|--workflow-profile|-[cj]", w) for w in arguments
    ):
        arguments += ["--cores", "all"]
    if seed is not None:
        # A second --config would replace the first.
        arguments += [] if "--config" in arguments else ["--config"]
        arguments.insert(arguments.index("--config") + 1, f"seed={seed}")
    packaged = ("config/", "workflow/profiles/")
    located = [str(locate(word)) if word.startswith(packaged) else word for word in arguments]
    with _snakemake(located) as snakemake:
        return snakemake.wait()


@contextmanager
def _snakemake(arguments: list[str], **settings: Any) -> Iterator[subprocess.Popen]:
    """On Ctrl-C, let Snakemake clear away its unfinished files, and then say how to go on."""
    with (
        _with_writable_cache() as environment,
        Tied([*SNAKEMAKE, *arguments], env=environment, **settings) as snakemake,
    ):
        try:
            yield snakemake
        except KeyboardInterrupt:
            try:
                snakemake.communicate(timeout=PATIENCE_SECONDS)
            except subprocess.TimeoutExpired:  # only a terminal signals the whole group
                snakemake.send_signal(signal.SIGINT)
                snakemake.communicate()
            print(f"\nInterrupted. {RESUMES}", file=sys.stderr)
            sys.exit(128 + signal.SIGINT)


@contextmanager
def _with_writable_cache() -> Iterator[dict[str, str]]:
    """The environment. Snakemake must write to the user's cache folder, or to one in its place."""
    cache = user_cache_path("snakemake")
    nearest = next(folder for folder in (cache, *cache.parents) if os.access(folder, os.F_OK))
    if nearest.is_dir() and os.access(nearest, os.W_OK):
        yield dict(os.environ)
    else:
        with tempfile.TemporaryDirectory() as folder:
            yield os.environ | {"XDG_CACHE_HOME": folder}


def _unjoined(word: str) -> list[str]:
    if word.startswith("-C"):
        return ["--config", *filter(None, [word[2:]])]
    return word.split("=", 1) if word.startswith("--config") else [word]


def run_in(folder: Path, cores: int | None, changes: dict[str, Any]) -> None:
    """Run a folder's config.yaml, with some changes, behind a progress bar and into a log."""
    log = folder / "logs" / "snakemake.txt"
    log.parent.mkdir(exist_ok=True)
    began = time.time()
    write_text(folder / _CHANGES, yaml.safe_dump(changes))
    arguments = ["--configfile", "config.yaml", _CHANGES, "--cores", str(cores or "all")]
    arguments += ["--max-jobs-per-timespan", "100/1s"]  # few jobs, so the exit need not wait
    with (
        _snakemake(
            arguments,
            cwd=folder,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
        ) as snakemake,
        log.open("w", encoding="utf-8") as stream,
        progress("Comparing", 1) as advance,
    ):
        for line in snakemake.stdout or ():
            stream.write(line)
            step = _STEP.match(line)
            advance(1 / int(step[1]) if step else 0)
    if snakemake.returncode:
        problems = dict.fromkeys(problems_in(log.parent, began - 1).values())
        last_words = log.read_text(encoding="utf-8").strip().splitlines()[-3:]
        raise InputError(
            "\n".join([*(problems or last_words), f"The whole log is {log}. {RESUMES}"])
        )
