"""A run's provenance, laid out for the page."""

from typing import Any

import pandas as pd
import yaml

from topic_kernels.report.tables.sheet import Column, Sheet

_STAGES = {"corpus": "Reading data", "topics": "Fitting topics", "evaluate": "Classifying"}


def origins(record: dict[str, Any]) -> dict[str, Any]:
    machine = record["machine"]
    versions = [f"{name} {version}" for name, version in record["versions"].items() if version]
    return {
        "facts": {
            "Commit": _commits(record),
            "Machine": f"{machine['processor']}, {machine['cores']} cores, {machine['system']}",
            "Master seed": record["seeds"]["master"],
            "Versions": ", ".join(versions),
        },
        "costs": _costs(record["jobs"]),
        "hashes": {
            f"{dataset}/{file}": digest
            for dataset, files in record["data"].items()
            for file, digest in files.items()
        },
        "seeds": {name: seed for name, seed in record["seeds"].items() if name != "master"},
        "config": yaml.dump(
            record["config"],
            Dumper=getattr(yaml, "CSafeDumper", yaml.SafeDumper),
            sort_keys=False,
            allow_unicode=True,
            default_flow_style=None,
        ),
    }


def _commits(record: dict[str, Any]) -> str:
    """The run's commit, and that of each experiment that a reference has kept from another."""
    kept: dict[str, list[str]] = {}
    for name, made in record.get("experiments", {}).items():
        if made["commit"] != record["commit"]:
            kept.setdefault(made["commit"], []).append(name)
    others = [f"{commit} for {', '.join(names)}" for commit, names in kept.items()]
    return "; ".join([record["commit"] or "Not run from a git checkout", *others])


def _costs(jobs: list[dict[str, Any]]) -> Sheet | None:
    if not jobs:
        return None
    table = pd.DataFrame(jobs)
    stages = [(_STAGES.get(name, name), rows) for name, rows in table.groupby("stage", sort=False)]
    rows = [
        [name, f"{len(part):,}", *map(_duration, part["seconds"].agg(["sum", "max"])), _peak(part)]
        for name, part in [*stages, ("All", table)]
    ]
    columns = [Column(name) for name in ("Jobs", "Time", "Longest job", "Peak memory")]
    note = "Time is the sum of the jobs' wall times. Jobs that ran side by side took less in all. "
    note += "The memory is that of the whole run at the time."
    return Sheet.of(["Stage"], columns, rows, note)


def _peak(jobs: pd.DataFrame) -> str:
    return "" if jobs["memory_mb"].isna().all() else f"{jobs['memory_mb'].max():,.0f} MB"


def _duration(seconds: float) -> str:
    return f"{seconds:.0f} s" if seconds < 120 else f"{seconds / 60:.1f} min"
