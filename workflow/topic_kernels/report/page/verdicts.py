"""The claims' verdicts in words, with the geometry of their interval plots."""

import math
from typing import Any

from topic_kernels.report.claims import ALPHA, Comparison, Judgement, allowed_range, scale_of
from topic_kernels.report.measures import MEASURES

_TESTS = {
    "greater": "the first must be higher",
    "less": "the first must be lower",
    "equivalent": "the two must be within {margin} of each other",
    "not-less": "the first must not be lower by more than {margin}",
    "rises": "the slope over the steps must be positive",
    "never-below": "no value may be below {threshold}. This is a check of every value, not a test",
}
_SUBJECTS = {
    "cv_score": "Peak cross-validated accuracy",
    "grid_average": "Average accuracy over the grid",
    "grid_deviation": "Deviation of accuracy over the grid",
}


def verdicts_by_work(judgements: list[Judgement]) -> dict[str, list[dict[str, Any]]]:
    """By the work that makes the claim, which is its source up to the first comma."""
    works: dict[str, list[dict[str, Any]]] = {}
    for one in judgements:
        work, _, place = one.entry["source"].partition(",")
        comparisons = [_comparison(comparison, one) for comparison in one.comparisons]
        works.setdefault(work, []).append(
            {"name": one.claim, "statement": one.entry["statement"], "place": place.strip()}
            | {"verdict": one.verdict, "data": one.data, "explanation": _explanation(one)}
            | {"comparisons": comparisons, "leaning": one.deciding.leaning}
            | {"deciding": comparisons[one.comparisons.index(one.deciding)]}
        )
    return works


def _amount(value: float, entry: dict[str, Any], *, signed: bool = True) -> str:
    if entry["ratio"] and scale_of(entry) == "ratio":
        return MEASURES["vc_estimate"].number(value)
    return MEASURES[entry["measure"]].number(value, signed=signed and scale_of(entry) != "minimum")


def _unit(entry: dict[str, Any]) -> str:
    scale, unit = scale_of(entry), MEASURES[entry["measure"]].unit
    if scale == "ratio":
        return "times"
    unit = "points" if unit == "%" and scale != "minimum" else unit
    return f"{unit} a step".strip() if scale == "slope" else unit


def _explanation(one: Judgement) -> str:
    entry, count = one.entry, len(one.comparisons)
    margin = math.exp(entry.get("margin", 0)) if entry["ratio"] else entry.get("margin", 0)
    test = _TESTS[entry["test"]].format(
        margin=f"{_amount(margin, entry, signed=False)} {_unit(entry)}".strip(),
        threshold=f"{entry.get('threshold', 0):g}".replace("-", "−"),
    )
    subject = _SUBJECTS.get(entry["measure"], MEASURES[entry["measure"]].title)
    sentences = [f"{subject}{f', in each of {count} comparisons' * (count > 1)}: {test}."]
    if not math.isnan(one.p):
        leaning = "against" if one.deciding.leaning == "against" else "for"
        sentences.append(
            f"The evidence {leaning} the claim has {_p(one.p_unadjusted)} alone, "
            f"and {_p(one.p)} after adjusting for the number of claims."
        )
        if one.p_unadjusted < ALPHA <= one.p:
            sentences.append("Had it been the only claim, that would have decided it.")
    return " ".join(sentences)


def _p(value: float) -> str:
    return ("p < 0.001" if value < 0.001 else f"p = {value:.3f}").replace(" ", "\N{NO-BREAK SPACE}")


def _comparison(comparison: Comparison, one: Judgement) -> dict[str, Any]:
    entry = one.entry
    ends = " to ".join(filter(None, (_amount(end, entry) for end in _ends(comparison))))
    is_check = scale_of(entry) == "minimum"
    return {
        "name": comparison.name,
        "agreeing": f"true in {comparison.agreeing} of {comparison.splits} "
        + ("fits" if is_check else "splits"),
        "effect": f"{_amount(comparison.effect, entry)} {_unit(entry)}".strip(),
        "interval": "at the least" if is_check else ends,
        "plot": None if is_check else _plot(comparison, one),
    }


def _ends(comparison: Comparison) -> tuple[float, float]:
    return comparison.low, comparison.high


def _plot(comparison: Comparison, one: Judgement) -> dict[str, float]:
    """Places in percent of a strip that is centred on no effect, and shared within the claim."""
    scaled = math.log if one.entry["ratio"] else float
    least, most = allowed_range(one.entry)
    spots = [scaled(value) for each in one.comparisons for value in (each.effect, *_ends(each))]
    reach = 1.1 * max(abs(spot) for spot in (*spots, least, most) if math.isfinite(spot)) or 1.0
    effect = scaled(comparison.effect)
    low, high = (effect if math.isnan(end) else scaled(end) for end in _ends(comparison))
    places = {"effect": effect, "low": low, "high": high, "least": least, "most": most}
    return {name: round(min(max(50 + 50 * x / reach, 0), 100), 1) for name, x in places.items()}
