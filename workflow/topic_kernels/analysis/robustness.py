"""Each claim under every reading, and whether its verdict hangs on a choice. See docs/claims.md."""

import math
from collections import Counter
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple, get_args

import pandas as pd

from topic_kernels.analysis.claims import (
    Judgement,
    claims_table,
    comparisons_table,
    judge,
    judged_alone,
)
from topic_kernels.analysis.results import Results, select
from topic_kernels.analysis.selection import Names, Reread, pick, with_derived
from topic_kernels.analysis.statistics import ALPHA, holm
from topic_kernels.study.readings import Reading, spelled
from topic_kernels.study.records import KEY
from topic_kernels.study.schema.base import Column
from topic_kernels.study.schema.claims import Claim, ClaimOfSides
from topic_kernels.study.schema.protocol import READING_COLUMNS
from topic_kernels.utils.spreadsheet import write_csv

# What `across_readings` says of a claim, in the words of a single verdict.
AS_VERDICT = {"holds": "supported", "fails": "contradicted", "undecided": "inconclusive"}
_FOR_INTERVALS = ("test_size", "train_share", "chain", "converged", "answers")


class Across(NamedTuple):
    """What one claim's readings come to. `depends_on` names the choices that turn its verdict."""

    readings: int
    supporting: int
    contradicting: int
    across_readings: str
    depends_on: str = ""


def write_verdicts(claims: dict[str, Claim], results: Results, folder: Path) -> None:
    """Write claims.csv, comparisons.csv and readings.csv."""
    judgements, choices = judge(claims, results), list(results.specification.choices)
    readings = readings_table(judgements, results)
    answers = pd.DataFrame(
        [across(readings[readings["claim"] == one.claim], choices) for one in judgements],
        columns=Across._fields,
    )
    write_csv(folder / "readings.csv", readings)
    write_csv(folder / "comparisons.csv", comparisons_table(judgements))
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


def across(readings: pd.DataFrame, choices: list[str]) -> Across:
    """A claim depends on a choice only if one reading supports it and another contradicts it."""
    rows = readings.drop_duplicates(choices or "claim").to_dict("records")
    supporting, contradicting = (
        [row for row in rows if row["verdict"] == one] for one in ("supported", "contradicted")
    )
    counts = len(rows), len(supporting), len(contradicting)
    if supporting and contradicting:
        turns = [
            [choice for choice in choices if one[choice] != other[choice]]
            for one, other in product(supporting, contradicting)
        ]
        fewest = min(map(len, turns))
        turning = Counter(choice for turn in turns if len(turn) == fewest for choice in turn)
        return Across(*counts, "depends", " ".join(name for name, _ in turning.most_common()))
    if 2 * len(supporting or contradicting) > len(rows):
        return Across(*counts, "holds" if supporting else "fails")
    return Across(*counts, "undecided")


def _rows(
    written: Judgement, judgements: list[Judgement], scores: pd.DataFrame, names: Names
) -> Iterator[dict[str, Any]]:
    entry, specification = written.entry, names.results.specification
    # Each reading takes rows apart and joins them many times, which is far quicker when narrow.
    read = {*KEY, *get_args(Column), *_FOR_INTERVALS, entry.measure}
    scores = scores[[column for column in scores if column in read]]
    scores = scores.astype(dict.fromkeys(scores.select_dtypes("string"), object))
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
        p = float(holm([one.p_unadjusted, *family])[0])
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
