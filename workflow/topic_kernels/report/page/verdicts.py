"""The claims' verdicts in words, with their evidence and the geometry of their interval plots."""

import math
from collections import Counter
from typing import Any

from topic_kernels.report import convergence
from topic_kernels.report.claims import ALPHA, VERDICTS, Judgement
from topic_kernels.report.comparisons import Comparison
from topic_kernels.report.measures import MEASURES
from topic_kernels.report.page.links import Exhibit, called, linked, links_to
from topic_kernels.report.results import Results
from topic_kernels.report.robustness import in_words
from topic_kernels.study.schema.claims import Claim, MarginClaim

_TESTS = {
    "greater": "the first method's {measure} is higher than the second's",
    "less": "the first method's {measure} is lower than the second's",
    "equivalent": "the two methods' {measure} differs by less than {margin}",
    "not-less": "the first method's {measure} is not below the second's by more than {margin}",
    "rises": "the line fitted to the {measure} rises from step to step",
    "never-below": "the {measure} of no fit is below {threshold}",
}
_FAMILIES = {"main": "main claims", "extra": "claims of the extra studies"}


def verdicts(
    judgements: list[Judgement],
    evidence: dict[str, list[str]],
    outputs: list[Exhibit],
    results: Results,
) -> dict[str, dict[str, Any]]:
    """For each family of claims, its `tally`, its `leanings`, and its claims by `works`.

    A claim's work is its source up to the first comma.
    """
    families: dict[str, dict[str, Any]] = {}
    for one in judgements:
        family = families.setdefault(
            one.family,
            {
                "tally": dict.fromkeys(VERDICTS, 0),
                "leanings": Counter(),
                "works": {},
                "alpha": ALPHA,
            },
        )
        family["tally"][one.verdict] += 1
        if one.verdict == "inconclusive":
            family["leanings"][one.deciding.leaning] += 1
        work, _, place = one.entry.source.partition(",")
        statement = one.entry.statement
        comparisons = [_comparison(comparison, one) for comparison in one.comparisons]
        shown = called(evidence.get(one.claim, []), outputs) or _outputs_about(one.entry, outputs)
        family["works"].setdefault(work, []).append(
            {"name": one.claim, "statement": linked(statement, outputs), "place": place.strip()}
            | {
                "verdict": one.verdict,
                "data": one.data,
                "method": "" if one.method in statement + one.deciding.name else one.method,
            }
            | {"explanation": _explanation(one), "outlook": one.outlook, "how": _how(one)}
            | {"comparisons": comparisons, "leaning": one.deciding.leaning}
            | {"deciding": next(shown for shown in comparisons if shown["decides"])}
            | {"evidence": links_to(shown), "across": _across(one.claim, results)}
        )
    return families


def _across(claim: str, results: Results) -> str:
    """A sentence on the claim's other readings, if any were run."""
    row = results.claims.loc[claim]
    if int(row["readings"]) < 2:
        return ""
    return f"Across {row['readings']} readings, it {in_words(row, results.specification)}."


def _outputs_about(claim: Claim, outputs: list[Exhibit]) -> list[Exhibit]:
    """Those that read only the claim's experiments, or failing that, any of them."""
    own = set(claim.experiments)
    sharing = [one for one in outputs if own & set(one.entry.experiments)]
    return [one for one in sharing if own >= set(one.entry.experiments)] or sharing


def _amount(value: float, entry: Claim, *, signed: bool = True) -> str:
    if entry.scale == "ratio":
        return MEASURES["vc_estimate"].number(value)
    return MEASURES[entry.measure].number(value, signed=signed and entry.scale != "minimum")


def _unit(entry: Claim) -> str:
    scale, unit = entry.scale, MEASURES[entry.measure].unit
    if scale == "ratio":
        return "times"
    unit = "points" if unit == "%" and scale != "minimum" else unit
    return f"{unit} per step".strip() if scale == "slope" else unit


def _explanation(one: Judgement) -> str:
    """What the claim needs, which comparison decides it, and how strong the evidence is."""
    entry, count, title = one.entry, len(one.comparisons), MEASURES[one.entry.measure].title
    margin = entry.margin if isinstance(entry, MarginClaim) else 0
    margin = math.exp(margin) if entry.ratio else margin
    test = _TESTS[entry.test].format(
        measure=title[0].lower() + title[1:] if title[1].islower() else title,
        margin=f"{_amount(margin, entry, signed=False)} {_unit(entry)}".strip(),
        threshold=f"{entry.allowed_range[0]:g}".replace("-", "−"),
    )
    sentences = [f"The claim holds if {test}."]
    against = one.deciding.leaning == "against"
    if count > 1:
        which = "clearest failure" if against else "weakest success"
        each = "both" if count == 2 else f"all {count}"
        sentences.append(f"That must be so in {each} comparisons, so the {which} decides.")
    if one.time_margin > 1:
        sentences.append(
            f"One time must beat the other by a factor of {one.time_margin:g} in every split. "
            "There is no p-value, since the machine's load would move it."
        )
    elif math.isnan(one.p):
        sentences.append("This is a check of every value, so it has no interval and no p-value.")
    else:
        sentences.append(
            f"The evidence {'against' if against else 'for'} the claim has {_p(one.p_unadjusted)} "
            f"alone, and {_p(one.p)} once it is adjusted for the number of "
            f"{_FAMILIES[one.family]} ({one.family_size})."
        )
    return " ".join(sentences)


def _how(one: Judgement) -> str:
    sentences = [one.basis]
    if one.entry.scale == "ratio":
        sentences.append("Each effect is the ratio of two geometric means over the splits.")
    if not one.converged:
        sentences.append(convergence.NOTE)
    return " ".join(filter(None, sentences))


def _p(value: float) -> str:
    return ("p < 0.001" if value < 0.001 else f"p = {value:.3f}").replace(" ", "\N{NO-BREAK SPACE}")


def _comparison(comparison: Comparison, one: Judgement) -> dict[str, Any]:
    entry, measure = one.entry, MEASURES[one.entry.measure]
    ends = " to ".join(filter(None, (_amount(end, entry) for end in _ends(comparison))))
    is_check = entry.scale == "minimum"
    unit = measure.unit if measure.unit in ("%", "") else f" {measure.unit}"
    means = [measure.number(mean) for mean in (comparison.a_mean, comparison.b_mean)]
    mark = "" if comparison.converged else convergence.MARK
    counted = "fits" if is_check else "splits"
    return {
        "name": comparison.name,
        "decides": comparison is one.deciding,
        "means": " against ".join(mean + unit for mean in means if mean),
        "agreeing": f"true in {comparison.agreeing} of {comparison.splits} {counted}",
        "effect": f"{_amount(comparison.effect, entry)} {_unit(entry)}".strip() + mark,
        "interval": "the least value" if is_check else ends,
        "plot": None if is_check else _plot(comparison, one),
    }


def _ends(comparison: Comparison) -> tuple[float, float]:
    return comparison.low, comparison.high


def _plot(comparison: Comparison, one: Judgement) -> dict[str, float]:
    """Places in percent of a strip that is centred on no effect, and shared within the claim."""
    scaled = math.log if one.entry.ratio else float
    least, most = one.entry.allowed_range
    spots = [scaled(value) for each in one.comparisons for value in (each.effect, *_ends(each))]
    reach = 1.1 * max(abs(spot) for spot in (*spots, least, most) if math.isfinite(spot)) or 1.0
    effect = scaled(comparison.effect)
    low, high = (effect if math.isnan(end) else scaled(end) for end in _ends(comparison))
    places = {"effect": effect, "low": low, "high": high, "least": least, "most": most}
    return {name: round(min(max(50 + 50 * x / reach, 0), 100), 1) for name, x in places.items()}
