"""Each claim under every reading, and whether its verdict hangs on a choice. See docs/claims.md."""

import math
from collections import Counter
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from typing import Any

import pandas as pd

from topic_kernels.analysis.claims import ALPHA, Judgement, claims_table, judge, judged_alone
from topic_kernels.analysis.results import Results, select
from topic_kernels.analysis.selection import Names, Reread, pick, with_derived
from topic_kernels.analysis.statistics import holm
from topic_kernels.study.readings import Reading, Specification, spelled
from topic_kernels.study.schema.claims import Claim, ClaimOfSides
from topic_kernels.study.schema.protocol import READING_COLUMNS
from topic_kernels.utils.spreadsheet import write_csv

_OPPOSITE = {"supported": "against", "contradicted": "for"}


def write_verdicts(claims: dict[str, Claim], results: Results, folder: Path) -> None:
    """Write claims.csv and readings.csv."""
    judgements, choices = judge(claims, results), list(results.specification.choices)
    readings = readings_table(judgements, results)
    answers = pd.DataFrame(
        [across(readings[readings["claim"] == one.claim], choices) for one in judgements],
        columns=["readings", "across_readings", "depends_on"],
    )
    write_csv(folder / "readings.csv", readings)
    write_csv(folder / "claims.csv", claims_table(judgements).join(answers))


def readings_table(judgements: list[Judgement], results: Results) -> pd.DataFrame:
    """A row for each claim and reading. The column of a choice that cannot matter is blank."""
    columns = [*READING_COLUMNS, *results.specification.choices]
    if not judgements:
        return pd.DataFrame(columns=columns)
    scores, names = with_derived(results.scores), Names(results)
    rows = [row for one in judgements for row in _rows(one, judgements, scores, names)]
    blanks = dict.fromkeys(results.specification.choices, "")
    return pd.DataFrame([blanks | row for row in rows], columns=columns)


def across(readings: pd.DataFrame, choices: list[str]) -> tuple[int, str, str]:
    """From one claim's rows: how many readings differ, its answer, and the choices that turn it."""
    rows = readings.drop_duplicates(choices or "claim").to_dict("records")
    turns = [
        [choice for choice in choices if decided[choice] != other[choice]]
        for decided, other in product(rows, rows)
        if other["leaning"] == _OPPOSITE.get(decided["verdict"])
    ]
    if turns:
        fewest = min(map(len, turns))
        counts = Counter(choice for turn in turns if len(turn) == fewest for choice in turn)
        return len(rows), "depends", " ".join(choice for choice, _ in counts.most_common())
    verdicts = Counter(row["verdict"] for row in rows)
    answers = {"supported": "holds", "contradicted": "fails"}
    decided = (answer for verdict, answer in answers.items() if 2 * verdicts[verdict] >= len(rows))
    return len(rows), next(decided, "undecided"), ""


def in_words(claim: pd.Series, specification: Specification) -> str:
    """A row of claims.csv as a predicate, such as "depends on the multiclass scheme"."""
    if claim["across_readings"] != "depends":
        return {"undecided": "is undecided"}.get(claim["across_readings"], claim["across_readings"])
    *first, last = (specification.choices[one].title for one in claim["depends_on"].split())
    return f"depends on {', '.join(first)} and {last}" if first else f"depends on {last}"


def _rows(
    written: Judgement, judgements: list[Judgement], scores: pd.DataFrame, names: Names
) -> Iterator[dict[str, Any]]:
    entry, specification = written.entry, names.results.specification
    rows = select(scores, entry.where)
    if isinstance(entry, ClaimOfSides):
        rows = pick(rows, [entry.a, entry.b])
    reread = Reread(
        rows, scores[scores[entry.measure].notna() | scores.index.isin(rows.index)], specification
    )
    readings = reread.readings()
    tried = {choice for reading in readings for choice, _ in reading}
    as_written = {choice: specification.choices[choice].written for choice in tried}
    family = [
        one.p_unadjusted
        for one in judgements
        if one is not written and one.family == written.family and not math.isnan(one.p_unadjusted)
    ]
    for reading in readings:
        one = (
            judged_alone(written.claim, entry, reread.under(reading), names) if reading else written
        )
        # The claim takes its own place in its family, whose other claims stay as written.
        p = (
            math.nan
            if math.isnan(one.p_unadjusted)
            else float(holm([one.p_unadjusted, *family])[0])
        )
        deciding = one.deciding
        for name in _names_of(reading, reread):
            yield (
                {"claim": one.claim, "reading": name, "deciding": deciding.name, "p": p}
                | {"effect": deciding.effect, "low": deciding.low, "high": deciding.high}
                | {"leaning": deciding.leaning}
                | {"verdict": "inconclusive" if p >= ALPHA else one.verdict}
                | as_written
                | dict(reading)
            )


def _names_of(reading: Reading, reread: Reread) -> list[str]:
    """A named reading that changes nothing here is left out, but for the one as written."""
    names = [name for name in reread.specification.names if reread.named(name) == reading]
    return (names or [spelled(reading)]) if reading else names[:1]
