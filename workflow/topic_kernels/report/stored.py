"""What a finished run's folder offers for redrawing."""

import csv
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from topic_kernels.errors import InputError
from topic_kernels.study.matching import method_of, unmatched
from topic_kernels.study.plan import Plan
from topic_kernels.study.records import RUN_FORMAT_VERSION, Provenance
from topic_kernels.utils.files import read_json

# Kinds of table and figure that read predictions, which a stored run does not keep.
NEED_PREDICTIONS = ("per-class", "confusion")
_METHOD = ("experiment", "dataset", "features", "kernel", "tuning", "variant")


def read_provenance(path: str | Path) -> Provenance:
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


def leave_out_missing(plan: Plan) -> None:
    """Remove from `plan` what the run in `redraw_from` cannot give, and note it in `left_out`."""
    stored = Path(plan.config.redraw_from or "")
    read_provenance(stored / "provenance.json")
    methods, measures = _stored_methods(stored)
    plan.left_out.extend(_missing_results(plan, methods))
    for jobs, folder in ((plan.corpora, "datasets"), (plan.topics, "topics")):
        for key in [key for key in jobs if not (stored / folder / f"{key}.json").is_file()]:
            del jobs[key]
    for section in ("claims", "tables", "figures"):  # the last two may be drawn from the first
        entries = getattr(plan, section)
        lacking = [name for name, one in entries.items() if _lacks(one, plan, methods, measures)]
        for name in lacking:
            del entries[name]
        if lacking:
            plan.left_out.append(f"These {section} cannot be drawn from it: {', '.join(lacking)}.")


def _stored_methods(stored: Path) -> tuple[list[dict[str, str]], set[str]]:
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


def _missing_results(plan: Plan, methods: list[dict[str, str]]) -> Iterator[str]:
    stored = {method["experiment"] for method in methods}
    wanted = dict.fromkeys(run.experiment for run in plan.config.runs)
    if absent := [name for name in wanted if name not in stored]:
        yield f"The stored run does not have these experiments: {', '.join(absent)}."
    held = {tuple(method[column] for column in _METHOD) for method in methods}
    lacking: dict[str, dict[str, None]] = {}
    for run in plan.config.runs:
        for arm in run.arms:
            method = method_of(run, arm)
            if run.experiment in stored and tuple(map(method.get, _METHOD)) not in held:
                name = f"{arm.kernel} on {run.features} of {run.dataset}"
                lacking.setdefault(run.experiment, {})[name] = None
    for experiment, names in lacking.items():
        yield f"The stored run's {experiment} does not have {', '.join(names)}."


def _lacks(entry: Any, plan: Plan, methods: list[dict[str, str]], measures: set[str]) -> bool:
    """Whether the stored run lacks something that a table, a figure or a claim reads."""
    read = getattr(entry, "measures", None) or [getattr(entry, "measure", "accuracy")]
    claims = getattr(entry, "claims", ())
    return (
        getattr(entry, "kind", None) in NEED_PREDICTIONS
        or not set(entry.datasets) <= set(plan.corpora)
        or not set(entry.topics) <= set(plan.summarised_fits())
        or not set(read) <= measures
        or (bool(claims) and not plan.claims.keys() & claims)
        or unmatched(entry, methods) is not None
    )
