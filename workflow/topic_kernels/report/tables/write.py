"""From an entry under `tables` to its files."""

from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import Any

from topic_kernels.analysis.results import Results
from topic_kernels.analysis.selection import Names
from topic_kernels.errors import InputError
from topic_kernels.report.tables import (
    contrasts,
    leaderboard,
    reproduced,
    scores,
    summaries,
    verdicts,
)
from topic_kernels.report.tables.sheet import Table, latex, markdown, tabular
from topic_kernels.study.schema.base import in_config
from topic_kernels.study.schema.tables import TableEntry
from topic_kernels.utils.files import write_json, write_text
from topic_kernels.utils.spreadsheet import write_csv

KINDS: dict[str, Callable[[Any, Results, Names], Table]] = {
    "scores": scores.scores,
    "headline": reproduced.headline,
    "reproduced": reproduced.reproduced,
    "diagnoses": reproduced.diagnoses,
    "consistency": reproduced.consistency,
    "claims": verdicts.claims,
    "choices": verdicts.choices,
    "differences": contrasts.differences,
    "best": contrasts.best,
    "leaderboard": leaderboard.leaderboard,
    "per-class": leaderboard.per_class,
    "test-set": leaderboard.given_test,
    "chains": summaries.chains,
    "search": summaries.search,
    "datasets": summaries.datasets,
    "topic-models": summaries.topic_models,
    "clusters": summaries.clusters,
    "top-words": summaries.top_words,
}


def make_table(entry: TableEntry, results: Results) -> Table:
    names = Names(results, entry.labels, entry.headings)
    table = KINDS[entry.kind](entry, results, names)
    if not table.sheet.rows:
        raise InputError("This table would have no rows. Remove it, or add what it is to show.")
    return table


def write_table(name: str, entry: TableEntry, results: Results, run: str | Path) -> None:
    """Write tables/name.csv, .md, .tex and .tabular.tex, and the sheet that the report shows."""
    with in_config(f"tables.{name}"):
        data, sheet = make_table(entry, results)
    write_csv(Path(run, "tables", f"{name}.csv"), data)
    texts = {
        "md": markdown(entry.title, entry.caption, sheet),
        "tex": latex(name, entry.title, entry.caption, sheet, entry.latex_caption.strip()),
        "tabular.tex": tabular(sheet),
    }
    for ending, text in texts.items():
        write_text(Path(run, "tables", f"{name}.{ending}"), text)
    write_json(Path(run, "cache", "tables", f"{name}.json"), asdict(sheet))
