"""A verdict on each claim of the config, by the test that the config fixes. See docs/claims.md."""

import math
from dataclasses import dataclass, replace

import pandas as pd

from topic_kernels.report.comparisons import (
    TIME_MARGIN,
    Comparison,
    comparisons_of,
    method_of,
    weigh,
)
from topic_kernels.report.outlook import CLOSE_RACE, Remedy, remedy, ruled_out
from topic_kernels.report.results import Results, select
from topic_kernels.report.selection import Names, with_derived
from topic_kernels.report.statistics import holm
from topic_kernels.study.schema.base import in_config, listed
from topic_kernels.study.schema.claims import Claim

ALPHA = 0.05
VERDICTS = ("supported", "contradicted", "inconclusive")
COLUMNS = [
    *("claim", "statement", "source", "test", "measure", "scale", "comparisons", "deciding"),
    *("effect", "low", "high", "p_unadjusted", "p", "verdict", "leaning", "data"),
    *("family", "interval", "converged", "ruled_out", "settled_by", "splits_needed"),
    *("method", "dataset", "tuning"),
]


@dataclass(frozen=True)
class Judgement:
    """A claim's outcome.

    Attributes:
        deciding: the plainest failure among the comparisons, or else the weakest success.
        p_unadjusted, p: before and after Holm's adjustment; NaN for a check of every value,
            which a race between two times is too.
        data: "real", or how the claim's data falls short of that.
        method: the name of the method that the claim is about, if there is just one.
        family, family_size: the claims that are adjusted together, and how many they are.
        settled_by: for an inconclusive claim, "more splits", "more data", "a new run" (of a run
            that has format 1) or "neither". With "more splits", `splits_needed` says how many.
        outlook: for an inconclusive claim, sentences on what is ruled out and what could settle it.
    """

    claim: str
    entry: Claim
    comparisons: list[Comparison]
    deciding: Comparison
    p_unadjusted: float
    p: float
    verdict: str
    data: str
    method: str = ""
    family: str = "main"
    family_size: int = 0
    settled_by: str = ""
    splits_needed: int | None = None
    outlook: str = ""

    @property
    def ruled_out(self) -> str:
        """A sentence on the effects that lie outside the deciding interval."""
        return ruled_out(self.deciding, self.entry)

    @property
    def basis(self) -> str:
        """Sentences on how the deciding interval was made."""
        return self.deciding.basis

    @property
    def converged(self) -> bool:
        """Whether every fit behind the claim converged."""
        return all(one.converged for one in self.comparisons)

    @property
    def time_margin(self) -> float:
        """The factor by which one time must beat the other, or 1 if the claim needs none."""
        return TIME_MARGIN if self.deciding.clearance else 1.0


def judge(claims: dict[str, Claim], results: Results) -> list[Judgement]:
    """Every claim at once, since Holm's adjustment spans each family of them."""
    if not claims:
        return []
    scores, names = with_derived(results.scores), Names(results)
    judged = {claim: judged_alone(claim, entry, scores, names) for claim, entry in claims.items()}
    tested = [one for one in judged.values() if not math.isnan(one.p_unadjusted)]
    for family in {one.family for one in tested}:
        members = [one for one in tested if one.family == family]
        judged |= {one.claim: one for one in _adjusted(members, results.has_evidence)}
    return list(judged.values())


def claims_table(judgements: list[Judgement]) -> pd.DataFrame:
    """A row of `COLUMNS` for each claim."""
    rows = [
        {**one.entry.plain(), **vars(one), **vars(one.deciding)}
        | {"scale": one.entry.scale, "comparisons": len(one.comparisons)}
        | {"deciding": one.deciding.name, "leaning": one.deciding.leaning}
        | {"interval": one.deciding.estimate.basis if one.deciding.estimate else ""}
        | {
            column: " ".join(map(str, listed(one.entry.where.get(column, []))))
            for column in ("dataset", "tuning")
        }
        | {"converged": one.converged, "ruled_out": one.ruled_out}
        for one in judgements
    ]
    return pd.DataFrame(rows, columns=COLUMNS).astype({"splits_needed": "Int64"})


def judged_alone(claim: str, entry: Claim, scores: pd.DataFrame, names: Names) -> Judgement:
    """With the verdict that the claim leans to, before anything is asked of its p-value."""
    with in_config(f"claims.{claim}"):
        comparisons = list(comparisons_of(entry, scores, names))
    leaning, deciding, p = weigh(comparisons)
    datasets = select(scores, entry.where)["dataset"].unique()
    is_check = entry.test == "never-below" or bool(deciding.clearance)
    judgement = Judgement(
        claim,
        entry,
        comparisons,
        deciding,
        p_unadjusted=math.nan if is_check else p,
        p=math.nan,
        verdict=leaning,
        data=_standing({*map(names.standing, datasets)}),
        method=method_of(entry, scores, names),
        family=entry.family or "main",
    )
    return _inconclusive(judgement, CLOSE_RACE) if deciding.clearance and p else judgement


def _adjusted(family: list[Judgement], has_evidence: bool) -> list[Judgement]:
    p_values = holm([one.p_unadjusted for one in family])
    undecided = int((p_values >= ALPHA).sum())
    adjusted = []
    for one, p in zip(family, p_values, strict=True):
        one = replace(one, p=float(p), family_size=len(family))
        if p >= ALPHA:
            # Holm's method would next accept a claim at this level.
            way = remedy(one.comparisons, one.entry, ALPHA / undecided, has_evidence=has_evidence)
            one = _inconclusive(one, way, _why_undecided(one))
        adjusted.append(one)
    return adjusted


def _inconclusive(one: Judgement, way: Remedy, why: str = "") -> Judgement:
    outlook = " ".join(filter(None, [one.ruled_out, why, way.sentence]))
    one = replace(one, verdict="inconclusive", outlook=outlook)
    return replace(one, settled_by=way.settled_by, splits_needed=way.splits_needed)


def _why_undecided(one: Judgement) -> str:
    """Why a claim is inconclusive though its deciding interval lies to one side, if it does."""
    if one.p_unadjusted < ALPHA:
        return (
            "That would decide the claim if it stood alone, but it is one of "
            f"{one.family_size}, and among so many one may look this clear by chance."
        )
    if 2 * one.deciding.p_fails < ALPHA:
        return (
            f"That speaks against the claim, but it is the worst of {len(one.comparisons)} "
            "comparisons, and among so many one may look this bad by chance."
        )
    return ""


def _standing(standings: set[str]) -> str:
    unreal = " and ".join(sorted(standings - {"real"}))
    return f"partly {unreal}" if unreal and "real" in standings else unreal or "real"
