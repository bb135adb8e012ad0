"""What produced a run: versions, commit, config, data hashes, seeds, and the cost of each job."""

import csv
import os
import platform
import subprocess
from importlib import metadata
from pathlib import Path
from typing import Any

from topic_kernels import __version__
from topic_kernels.analysis.results import Results
from topic_kernels.study.config import PROJECT
from topic_kernels.study.folder import RUN_FORMAT_VERSION, RunFolder
from topic_kernels.study.schema.study import Config
from topic_kernels.utils.files import read_json

LIBRARIES = (
    *("snakemake", "numpy", "scipy", "scikit-learn", "numba"),
    *("tomotopy", "gensim", "pandas", "matplotlib"),
)
_LOCAL_KEYS = {"mirror", "downloads"}  # they say where files were, and change no result


def provenance(config: Config, results: Results, jobs: list[str]) -> dict[str, Any]:
    """`jobs` are named "stage/key", as their logs are."""
    run, commit = Path(config.results), _commit()
    fits: dict[str, str] = {}
    for name, (first, *later) in results.topic_files.items():
        fits |= {name: first} | {f"{Path(one).parent.name}/{Path(one).stem}": one for one in later}
    experiments = dict.fromkeys(run.experiment for run in config.runs)
    return {
        "format_version": RUN_FORMAT_VERSION,
        "versions": {"topic-kernels": __version__, "python": platform.python_version()}
        | {name: _version(name) for name in LIBRARIES},
        "commit": commit,
        "experiments": {name: {"commit": commit, "seed": config.seed} for name in experiments},
        "machine": {
            "processor": _processor(),
            "cores": os.cpu_count(),
            "system": platform.system(),
        },
        "seeds": {"master": config.seed}
        | {name: read_json(path)["seed"] for name, path in fits.items()},
        "data": {name: read_json(path)["files"] for name, path in results.dataset_files.items()},
        "jobs": [cost for job in jobs if (cost := _cost(run, job))],
        "config": config.model_dump(exclude=_LOCAL_KEYS),
    }


def _cost(run: Path, job: str) -> dict[str, Any] | None:
    """From Snakemake's benchmark of the job."""
    path = RunFolder(run).benchmark(job)
    if not path.is_file():
        return None
    row = next(csv.DictReader(path.read_text(encoding="utf-8").splitlines(), delimiter="\t"))
    stage, _, name = job.partition("/")
    memory = None if row["max_rss"] in ("-", "NA") else round(float(row["max_rss"]))
    return {"stage": stage, "job": name, "seconds": round(float(row["s"]), 1), "memory_mb": memory}


def _version(name: str) -> str | None:
    try:
        return metadata.version(name)
    except metadata.PackageNotFoundError:
        return None


def _commit() -> str | None:
    if not (PROJECT / ".git").exists():
        return None
    command = ["git", "describe", "--always", "--dirty", "--abbrev=12"]
    try:
        return subprocess.check_output(command, cwd=PROJECT, text=True).strip()
    except (OSError, subprocess.CalledProcessError):
        return None


def _processor() -> str:
    details = Path("/proc/cpuinfo")
    lines = details.read_text().splitlines() if details.is_file() else []
    models = (line.partition(":")[2].strip() for line in lines if line.startswith("model name"))
    return next(models, platform.machine())
