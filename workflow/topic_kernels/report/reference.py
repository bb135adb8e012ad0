"""Refreshing the committed reference run, and the docs that quote it.

`make reference` calls `store`, redraws from what was stored, and then calls `publish`.
"""

import json
import re
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd
from PIL import Image

from topic_kernels.study.records import (
    JOINED_RECORDS,
    Origin,
    Provenance,
    read_records,
    write_records,
)
from topic_kernels.utils.files import read_json, write_json, write_text

DRAWN = (
    *("claims.csv", "readings.csv", "reproduced.csv", "diagnoses.csv", "consistency.csv"),
    *("findings.md", "tables/*", "figures/*.png"),
)
_QUOTATION = re.compile(r"(<!-- quote (\S+) -->\n).*?(<!-- end -->)", re.DOTALL)


def store(run: Path, reference: Path) -> None:
    """Keep what redrawing needs. What the run left out by `only` or `without` stays as it is.

    Sample images are third-party data, and stay behind.
    """
    record = read_json(run / "provenance.json")
    fits = record["seeds"].keys() - {"master"}
    tables = {name: [read_records([run], name)] for name in JOINED_RECORDS}
    if record["config"]["only"]:
        for name, parts in tables.items():
            earlier = read_records([reference], name)
            kept = earlier[[_is_kept(run, record) for run in _runs(earlier)]]
            joined = pd.concat([kept, *parts], ignore_index=True)
            # Each run keeps its place, and so each table the order of its rows and columns.
            order = dict.fromkeys([*_runs(earlier), *_runs(joined)])
            places = {run: place for place, run in enumerate(order)}
            parts[:] = [joined.iloc[np.argsort([places[r] for r in _runs(joined)], stable=True)]]
        earlier_record = read_json(reference / "provenance.json")
        stored = _runs(tables["scores"][0])
        partly = {run[0] for run in stored if _is_kept(run, record)}
        record = _with_earlier(record, earlier_record, partly)
    else:
        for folder in ("datasets", "topics"):
            shutil.rmtree(reference / folder, ignore_errors=True)
    write_records(reference, **tables)
    write_json(reference / "provenance.json", record)
    for fit in fits:
        whole = f"topics/{fit}.json"  # a model that never saw all rows is shown by its first split
        for path in run.glob(whole if (run / whole).is_file() else f"topics/{fit}.*-0.json"):
            # Indentation would be nearly half of a topic summary's size.
            compact = json.dumps(read_json(path), ensure_ascii=False, separators=(",", ":"))
            write_text(reference / path.relative_to(run), compact + "\n")
    for path in run.glob("datasets/*.json"):
        summary = {key: value for key, value in read_json(path).items() if key != "samples"}
        write_json(reference / "datasets" / path.name, summary)


def _runs(table: pd.DataFrame) -> list[tuple[str, str, str]]:
    return list(zip(table["experiment"], table["dataset"], table["features"], strict=True))


def _is_kept(run: Sequence[str], record: Provenance) -> bool:
    """Whether an experiment's run on a data set and features is wanted, and was not made again."""
    experiment, *inputs = run
    is_left_out = any(name in record["config"]["without"] for name in inputs)
    is_wanted = experiment in record["config"]["experiments"]
    return is_wanted and (experiment not in record["experiments"] or is_left_out)


def _with_earlier(record: Provenance, earlier: Provenance, kept: set[str]) -> Provenance:
    """The provenance of both runs. An experiment that has parts of both names the `earlier` too."""
    made: Origin = {"commit": earlier["commit"], "seed": earlier["seeds"]["master"]}
    experiments = {}
    for name in record["config"]["experiments"]:
        before = earlier.get("experiments", {}).get(name, made)
        if name in record["experiments"]:
            others: Origin = {"earlier": before | {"for": record["config"]["without"]}}
            experiments[name] = record["experiments"][name] | (others if name in kept else {})
        elif name in kept:
            experiments[name] = before
    jobs = [
        job
        for job in earlier["jobs"]
        if job["stage"] != "evaluate" or _is_kept(re.split("[/.]", job["job"])[:3], record)
    ]
    return record | {
        "experiments": experiments,
        "seeds": earlier["seeds"] | record["seeds"],
        "data": earlier["data"] | record["data"],
        "jobs": list({(job["stage"], job["job"]): job for job in jobs + record["jobs"]}.values()),
        "config": record["config"] | {"only": [], "without": []},
    }


def publish(redrawn: Path, reference: Path) -> None:
    for folder in ("tables", "figures"):
        shutil.rmtree(reference / folder, ignore_errors=True)
    for path in (path for pattern in DRAWN for path in redrawn.glob(pattern)):
        copy = reference / path.relative_to(redrawn)
        copy.parent.mkdir(exist_ok=True)
        if path.suffix == ".png":  # with a palette, a figure takes a third of the room
            with Image.open(path) as figure:
                figure.convert("RGB").quantize().save(copy, optimize=True, dpi=figure.info["dpi"])
        else:
            shutil.copyfile(path, copy)
    for page in quoting_pages(Path()):
        write_text(page, with_current_quotations(page.read_text(encoding="utf-8"), reference))


def quoting_pages(project: Path) -> list[Path]:
    return [project / "README.md", *sorted(project.glob("docs/*.md"))]


def with_current_quotations(page: str, reference: Path) -> str:
    """The page, with each `<!-- quote NAME -->` block holding that table, or the findings."""

    def quote(match: re.Match[str]) -> str:
        if match[2] == "findings":
            findings = (reference / "findings.md").read_text(encoding="utf-8")
            return "\n".join([match[1], findings, match[3]])
        lines = (reference / "tables" / f"{match[2]}.md").read_text(encoding="utf-8").splitlines()
        grid = [line for line in lines if line.startswith("|")]
        return "\n".join([match[1], *grid, "", match[3]])

    return _QUOTATION.sub(quote, page)


if __name__ == "__main__":
    {"store": store, "publish": publish}[sys.argv[1]](*map(Path, sys.argv[2:]))
