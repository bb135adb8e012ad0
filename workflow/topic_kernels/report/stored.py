"""What a finished run's folder offers for redrawing. The rules import this, so it stays light."""

import csv
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from topic_kernels.errors import InputError
from topic_kernels.files import read_json
from topic_kernels.report.provenance import RUN_FORMAT_VERSION
from topic_kernels.study.entries import combinations, experiments_of, listed
from topic_kernels.study.plan import Plan

# Kinds of table and figure that read predictions, which a stored run does not keep.
NEED_PREDICTIONS = ("per-class", "confusion")
_METHOD = ("experiment", "dataset", "features", "kernel", "tuning", "variant")
Method = dict[str, str]


def read_provenance(path: str | Path) -> dict[str, Any]:
    """A run's provenance.json, if it is whole and of a format that this version reads."""
    try:
        record = read_json(path)
        newer = record["format_version"] > RUN_FORMAT_VERSION
    except (OSError, ValueError, LookupError, TypeError):
        raise InputError(f"{path} is missing or damaged. Name a finished run's folder.") from None
    if newer:
        raise InputError(
            f"{path} has format {record['format_version']}, and this version of topic-kernels "
            f"reads up to {RUN_FORMAT_VERSION}. Upgrade topic-kernels."
        )
    return record


def leave_out_missing(config: dict[str, Any], plan: Plan) -> list[str]:
    """Remove from `plan` whatever the run in `redraw_from` cannot give, and say so in sentences."""
    stored = Path(config["redraw_from"])
    read_provenance(stored / "provenance.json")
    methods, measures = _stored_methods(stored)
    notes = list(_missing_results(plan, methods))
    for jobs, folder in ((plan.corpora, "datasets"), (plan.topics, "topics")):
        for key in [key for key in jobs if not (stored / folder / f"{key}.json").is_file()]:
            del jobs[key]
    for section in ("tables", "figures", "claims"):
        entries = getattr(plan, section)
        lacking = [
            name
            for name, entry in entries.items()
            if not _has_summaries(entry, plan) or not _has_scores(entry, methods, measures)
        ]
        for name in lacking:
            del entries[name]
        if lacking:
            notes.append(f"These {section} cannot be drawn from it: {', '.join(lacking)}.")
    return notes


def _stored_methods(stored: Path) -> tuple[list[Method], set[str]]:
    """The distinct methods in scores.csv, and the names of the measures that were stored."""
    try:
        scores, costs = (
            csv.DictReader((stored / name).read_text(encoding="utf-8").splitlines())
            for name in ("scores.csv", "costs.csv")
        )
        distinct = {tuple(row[column] for column in _METHOD) for row in scores}
    except (OSError, ValueError, LookupError):
        raise InputError(
            f"The scores.csv or costs.csv in {stored} is missing or damaged. "
            "Name a finished run's folder."
        ) from None
    methods = [dict(zip(_METHOD, values, strict=True)) for values in distinct]
    for method in methods:
        method["method"] = f"{method['features']}/{method['kernel']}"
    return methods, {"error", *(scores.fieldnames or ()), *(costs.fieldnames or ())}


def _missing_results(plan: Plan, methods: list[Method]) -> Iterator[str]:
    stored = {method["experiment"] for method in methods}
    wanted = dict.fromkeys(run.experiment for run in plan.config.runs)
    if absent := [name for name in wanted if name not in stored]:
        yield f"The stored run does not have these experiments: {', '.join(absent)}."
    lacking: dict[str, dict[str, None]] = {}
    for run in plan.config.runs:
        place = {key: getattr(run, key) for key in ("experiment", "dataset", "features", "variant")}
        kernels = {method["kernel"] for method in _matching(methods, place)}
        for kernel in run.kernels:
            if run.experiment in stored and kernel not in kernels:
                name = f"{kernel} on {run.features} of {run.dataset}"
                lacking.setdefault(run.experiment, {})[name] = None
    for experiment, names in lacking.items():
        yield f"The stored run's {experiment} does not have {', '.join(names)}."


def _has_summaries(entry: dict[str, Any], plan: Plan) -> bool:
    return (
        entry.get("kind") not in NEED_PREDICTIONS
        and set(entry.get("datasets", ())) <= set(plan.corpora)
        and set(entry.get("topics", ())) <= set(plan.summarised_fits())
    )


def _has_scores(entry: dict[str, Any], methods: list[Method], measures: set[str]) -> bool:
    experiments = experiments_of(entry)
    if not experiments:
        return True
    if not all(_matching(methods, {"experiment": name}) for name in experiments):
        return False
    if not measures.issuperset(entry.get("measures", [entry["measure"]])):
        return False
    methods = _matching(methods, {"experiment": experiments})
    sides = [side for key in ("a", "b", "along") for side in listed(entry.get(key, {}))]
    if "statement" in entry:  # a table shows the methods that there are, but a claim needs all
        return all(
            _matching(_matching(methods, place), one)
            for place in combinations(entry["where"])
            for side in sides
            for one in combinations(side)
        )
    chosen = [_matching(methods, where) for where in listed(entry["where"])]
    shown = [method for part in chosen for method in part]
    return all(chosen) and all(_matching(shown, side) for side in sides)


def _matching(methods: list[Method], selection: dict[str, Any]) -> list[Method]:
    for column in selection.keys() & {*_METHOD, "method"}:
        wanted = set(map(str, listed(selection[column])))
        methods = [method for method in methods if method[column] in wanted]
    return methods
