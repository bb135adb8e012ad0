"""Refreshing the committed reference run, and the docs that quote it.

`make reference` calls `store`, redraws from what was stored, and then calls `publish`.
"""

import re
import shutil
import sys
from pathlib import Path

from topic_kernels.files import read_json, write_json, write_text

STORED = ("scores.csv", "costs.csv", "surfaces.parquet", "evidence.parquet", "provenance.json")
DRAWN = ("claims.csv", "findings.md", "tables/*", "figures/*.png")
_QUOTATION = re.compile(r"(<!-- quote (\S+) -->\n).*?(<!-- end -->)", re.DOTALL)


def store(run: Path, reference: Path) -> None:
    """Keep what redrawing needs. Sample images are third-party data, and stay behind."""
    fits = read_json(run / "provenance.json")["seeds"].keys() - {"master"}
    for folder in ("datasets", "topics", "tables", "figures"):
        shutil.rmtree(reference / folder, ignore_errors=True)
    _copy(run, reference, STORED)
    for fit in fits:
        whole = f"topics/{fit}.json"  # a model that never saw all rows is shown by its first split
        _copy(run, reference, (whole if (run / whole).is_file() else f"topics/{fit}.*-0.json",))
    for path in run.glob("datasets/*.json"):
        summary = {key: value for key, value in read_json(path).items() if key != "samples"}
        write_json(reference / "datasets" / path.name, summary)


def publish(redrawn: Path, reference: Path) -> None:
    _copy(redrawn, reference, DRAWN)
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


def _copy(source: Path, target: Path, patterns: tuple[str, ...]) -> None:
    for path in (path for pattern in patterns for path in source.glob(pattern)):
        copy = target / path.relative_to(source)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, copy)


if __name__ == "__main__":
    {"store": store, "publish": publish}[sys.argv[1]](*map(Path, sys.argv[2:]))
