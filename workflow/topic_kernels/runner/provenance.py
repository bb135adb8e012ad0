"""What produced a run: versions, commit, config, data hashes, seeds, and the cost of each job."""

import csv
import json
import os
import platform
import subprocess
from collections.abc import Iterable
from importlib import metadata
from pathlib import Path

from topic_kernels import __version__, plugins
from topic_kernels.analysis.results import Results
from topic_kernels.study.config import PROJECT
from topic_kernels.study.records import RUN_FORMAT_VERSION, JobCost, Provenance
from topic_kernels.study.schema.study import Config
from topic_kernels.utils.files import read_json, sha256
from topic_kernels.utils.source import PACKAGE, library_digest

LIBRARIES = (
    *("snakemake", "numpy", "scipy", "scikit-learn", "numba"),
    *("tomotopy", "gensim", "pandas", "matplotlib"),
)
_LOCAL_KEYS = {"mirror", "downloads"}  # they say where files were, and change no result


def provenance(
    config: Config, results: Results, benchmarks: Iterable[tuple[str, str]]
) -> Provenance:
    """`benchmarks` has the name of each job that Snakemake has timed, and the file of its times."""
    commit, code = _commit(), library_digest()
    fits: dict[str, str] = {}
    for name, (first, *later) in results.topic_files.items():
        fits |= {name: first} | {f"{Path(one).parent.name}/{Path(one).stem}": one for one in later}
    experiments = dict.fromkeys(run.experiment for run in config.runs)
    return {
        "format_version": RUN_FORMAT_VERSION,
        "versions": {"topic-kernels": __version__, "python": platform.python_version()}
        | {name: _version(name) for name in LIBRARIES},
        "commit": commit,
        "code": code,
        "plugins": {address: _plugin_files(address) for address in config.plugins},
        "experiments": {
            name: {"commit": commit, "code": code, "seed": config.seed} for name in experiments
        },
        "machine": {
            "processor": _processor(),
            "cores": os.cpu_count(),
            "system": platform.system(),
        },
        "seeds": {"master": config.seed}
        | {name: read_json(path)["seed"] for name, path in fits.items()},
        "data": {name: read_json(path)["files"] for name, path in results.dataset_files.items()},
        "jobs": [_cost(job, Path(file)) for job, file in benchmarks],
        "config": config.model_dump(exclude=_LOCAL_KEYS),
    }


def _plugin_files(address: str) -> dict[str, str]:
    """The SHA-256 of each file, by its path within the folder that holds them all."""
    files = list(map(Path, plugins.register(address).files))
    folder = os.path.commonpath([file.parent for file in files] or [Path()])
    return {file.relative_to(folder).as_posix(): sha256(file) for file in files}


def _cost(job: str, path: Path) -> JobCost:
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
        return _installed_commit()
    command = ["git", "describe", "--always", "--dirty", "--abbrev=12"]
    try:
        return subprocess.check_output(command, cwd=PROJECT, text=True).strip()
    except (OSError, subprocess.CalledProcessError):
        return None


def _installed_commit() -> str | None:
    """What pip noted, if it installed the package from a git URL."""
    for installed in metadata.distributions(name="topic-kernels", path=[str(PACKAGE.parent)]):
        origin = json.loads(installed.read_text("direct_url.json") or "{}")
        return origin.get("vcs_info", {}).get("commit_id")
    return None


def _processor() -> str:
    details = Path("/proc/cpuinfo")
    lines = details.read_text().splitlines() if details.is_file() else []
    models = (line.partition(":")[2].strip() for line in lines if line.startswith("model name"))
    return next(models, platform.machine())
