"""Refreshing the committed reference run, and the docs that quote it.

`make reference` calls `store`, redraws from what was stored, and then calls `publish`.
"""

import json
import re
import shutil
import sys
from pathlib import Path
from typing import Any

from topic_kernels.study.folder import JOINED_RECORDS
from topic_kernels.study.records import read_records, write_records
from topic_kernels.utils.files import read_json, write_json, write_text

DRAWN = ("claims.csv", "readings.csv", "reproduced.csv", "findings.md", "tables/*", "figures/*.png")
_QUOTATION = re.compile(r"(<!-- quote (\S+) -->\n).*?(<!-- end -->)", re.DOTALL)


def store(run: Path, reference: Path) -> None:
    """Keep what redrawing needs. Experiments that the run left out stay as they are.

    Sample images are third-party data, and stay behind.
    """
    record = read_json(run / "provenance.json")
    fits = record["seeds"].keys() - {"master"}
    tables = {name: [read_records([run], name)] for name in JOINED_RECORDS}
    if record["config"]["only"]:
        record, kept = _with_earlier(record, read_json(reference / "provenance.json"), reference)
        for name, parts in tables.items():
            earlier = read_records([reference], name)
            parts.insert(0, earlier[earlier["experiment"].isin(kept)])
    else:
        for folder in ("datasets", "topics"):
            shutil.rmtree(reference / folder, ignore_errors=True)
    write_records(reference, **tables)
    write_json(reference / "provenance.json", record)
    for fit in fits:
        whole = f"topics/{fit}.json"  # a model that never saw all rows is shown by its first split
        for path in run.glob(whole if (run / whole).is_file() else f"topics/{fit}.*-0.json"):
            _store_compactly(path, reference / path.relative_to(run))
    for path in run.glob("datasets/*.json"):
        summary = {key: value for key, value in read_json(path).items() if key != "samples"}
        write_json(reference / "datasets" / path.name, summary)


def _store_compactly(summary: Path, target: Path) -> None:
    """Indentation would be nearly half of a topic summary's size."""
    compact = json.dumps(read_json(summary), ensure_ascii=False, separators=(",", ":"))
    write_text(target, compact + "\n")


def _with_earlier(
    record: dict[str, Any], earlier: dict[str, Any], reference: Path
) -> tuple[dict[str, Any], dict[str, Any]]:
    """The provenance of both runs together, and the experiments that come from the earlier one."""
    made = {"commit": earlier["commit"], "seed": earlier["seeds"]["master"]}
    stored = set(read_records([reference], "scores")["experiment"])
    kept = {
        name: earlier.get("experiments", {}).get(name, made)
        for name in record["config"]["experiments"]
        if name in stored and name not in record["experiments"]
    }
    jobs = [
        job
        for job in earlier["jobs"]
        if job["stage"] != "evaluate" or job["job"].partition("/")[0] in kept
    ]
    return record | {
        "experiments": kept | record["experiments"],
        "seeds": earlier["seeds"] | record["seeds"],
        "data": earlier["data"] | record["data"],
        "jobs": list({(job["stage"], job["job"]): job for job in jobs + record["jobs"]}.values()),
        "config": record["config"] | {"only": []},
    }, kept


def publish(redrawn: Path, reference: Path) -> None:
    for folder in ("tables", "figures"):
        shutil.rmtree(reference / folder, ignore_errors=True)
    for path in (path for pattern in DRAWN for path in redrawn.glob(pattern)):
        copy = reference / path.relative_to(redrawn)
        copy.parent.mkdir(exist_ok=True)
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
        return "\n".join(
            [match[1], *(line for line in lines if line.startswith("|")), "", match[3]]
        )

    return _QUOTATION.sub(quote, page)


if __name__ == "__main__":
    {"store": store, "publish": publish}[sys.argv[1]](*map(Path, sys.argv[2:]))
