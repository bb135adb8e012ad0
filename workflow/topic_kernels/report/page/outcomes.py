"""What became of a group of claims, in words that say no more than their verdicts."""

from collections.abc import Iterable

import pandas as pd

from topic_kernels.analysis.measures import MEASURES
from topic_kernels.analysis.results import Results
from topic_kernels.analysis.robustness import in_words
from topic_kernels.study.schema.report import VerdictGroup

_AS_ANSWER = {"supported": "holds", "contradicted": "fails", "inconclusive": "undecided"}


def claims_of(group: VerdictGroup, results: Results) -> list[pd.Series]:
    """Its rows of claims.csv, or none if one is missing or was tried under just one reading."""
    if not set(group.claims) <= set(results.claims.index):
        return []
    claims = [results.claims.loc[name] for name in group.claims]
    is_untried = group.across_readings and any(int(one["readings"]) < 2 for one in claims)
    return [] if is_untried else claims


def answer(group: VerdictGroup, results: Results) -> str:
    """The answer to the question whether the claims are true. Other readings count, if any ran."""
    outcomes = [
        results.claims.at[name, "across_readings"]
        if group.across_readings
        else _AS_ANSWER[results.claims.at[name, "verdict"]]
        for name in group.claims
        if name in results.claims.index
    ]
    some = "Mostly." if 2 * outcomes.count("holds") > len(outcomes) else "On some data."
    if "depends" in outcomes:
        return "That depends on the reading."
    return {
        frozenset(): "",
        frozenset({"holds"}): "Yes.",
        frozenset({"fails"}): "No.",
        frozenset({"undecided"}): "This run cannot tell.",
        frozenset({"holds", "undecided"}): some,
        frozenset({"fails", "undecided"}): "Not everywhere.",
    }.get(frozenset(outcomes), "That depends on the data.")


def predicate(group: VerdictGroup, results: Results) -> str:
    """Such as "is supported on Reddit (+1.7) and on Reuters (+1.0), and is undecided on MNIST"."""
    places: dict[str, list[str]] = {}
    for claim in claims_of(group, results):
        place = group.claims[str(claim.name)]
        if group.across_readings:
            verb = in_words(claim, results.specification)
        else:
            verb, place = getattr(group.verbs, claim["verdict"]), f"{place} ({_effect(claim)})"
        places.setdefault(verb, []).append(place.strip())
    clauses = [f"{verb} {_listed(own, ', ', ' and ')}".strip() for verb, own in places.items()]
    return _listed(clauses, "; ", "; and " if len(clauses) > 2 else ", and ")


def _effect(claim: pd.Series) -> str:
    if claim["scale"] == "ratio":
        return f"{MEASURES['vc_estimate'].number(claim['effect'])} times"
    return MEASURES[claim["measure"]].number(claim["effect"], signed=True)


def _listed(items: Iterable[str], between: str, before_last: str) -> str:
    *first, last = [*items] or [""]
    return between.join(first) + before_last + last if first else last
