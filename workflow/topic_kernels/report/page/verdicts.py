"""The claims' verdicts in words, with tables of their evidence and their interval plots."""

import math
import re
from collections import Counter
from dataclasses import dataclass
from typing import Any

from markupsafe import Markup, escape

from topic_kernels.analysis import convergence
from topic_kernels.analysis.claims import ALPHA, VERDICTS, Comparison, Judgement
from topic_kernels.analysis.measures import MEASURES
from topic_kernels.analysis.results import Results
from topic_kernels.analysis.robustness import in_words
from topic_kernels.analysis.selection import Names
from topic_kernels.report.tables.sheet import Cell, Column, Sheet
from topic_kernels.study.schema.base import Output
from topic_kernels.study.schema.claims import Claim, MarginClaim, RisingClaim

_NUMBERED = re.compile(r"((?:Table|Figure)s? \w+(?: and \w+)?)\. (.+)", re.DOTALL)
_MENTION = re.compile(r"((?:Table|Figure) \d+[a-z]?\b|“[^”]+”)")


@dataclass(frozen=True)
class Exhibit:
    """A table or a figure on the page. "Table 1. Scores" is split into number and title."""

    kind: str
    name: str
    number: str
    title: str
    entry: Output

    @classmethod
    def of(cls, kind: str, name: str, entry: Output) -> "Exhibit":
        numbered = _NUMBERED.fullmatch(entry.title)
        number, title = numbered.groups() if numbered else ("", entry.title)
        return cls(kind, name, number, title, entry)

    @property
    def id(self) -> str:
        return f"{self.kind}-{self.name}"

    @property
    def mention(self) -> str:
        """How prose refers to it: by its number, or else by its title in curly quotes."""
        return self.number or f"“{self.title}”"

    @property
    def link(self) -> Markup:
        return Markup('<a href="#{}">{}</a>').format(self.id, self.mention)


def linked(text: str, outputs: list[Exhibit]) -> Markup:
    """Plain text as HTML, in which each mention of one of the outputs is a link to it."""
    links = {output.mention: output.link for output in outputs}
    return Markup().join(links.get(piece) or escape(piece) for piece in _MENTION.split(text))


def links_to(outputs: list[Exhibit]) -> Markup:
    """A list of links, as in "Table 1, Table 2 and Figure 3"."""
    links = [output.link for output in outputs]
    return Markup(" and ").join(filter(None, [Markup(", ").join(links[:-1]), *links[-1:]]))


def called(names: list[str], outputs: list[Exhibit]) -> list[Exhibit]:
    """The outputs with these names, in that order. Those that this run lacks are skipped."""
    return [output for name in names for output in outputs if output.name == name]


_TESTS = {
    "greater": "the first method's {measure} is higher than the second's",
    "less": "the first method's {measure} is lower than the second's",
    "equivalent": "the two methods' {measure} differs by less than {margin}",
    "not-less": "the first method's {measure} is not below the second's by more than {margin}",
    "rises": "the line fitted to the {measure} rises from step to step",
    "never-below": "the {measure} of no fit is below {threshold}",
}
_HOW_TO_READ = (
    "The comparison that decides a claim is in bold. Accuracies are on all held-out documents, so "
    "they differ a little from those of a table that keeps to each split's test documents. "
    "Intervals are not adjusted for the number of claims."
)


def verdicts(
    judgements: list[Judgement],
    evidence: dict[str, list[str]],
    outputs: list[Exhibit],
    results: Results,
) -> dict[str, dict[str, Any]]:
    """For each family of claims, its `tally`, its `leanings`, and its claims by `works`.

    A claim's work is its source up to the first comma. Each work has a table of `evidence`.
    """
    families: dict[str, dict[str, Any]] = {}
    for name in dict.fromkeys(one.family for one in judgements):
        family = [one for one in judgements if one.family == name]
        counts = Counter(one.verdict for one in family)
        undecided = [one for one in family if one.verdict == "inconclusive"]
        works: dict[str, list[dict[str, Any]]] = {}
        for one in family:
            further = links_to(called(evidence.get(one.claim, []), outputs))
            works.setdefault(one.entry.source.partition(",")[0], []).append(
                claim_in_words(one, results)
                | {"statement": linked(one.entry.statement, outputs), "further": further}
            )
        families[name] = {
            "tally": {verdict: counts[verdict] for verdict in VERDICTS},
            "leanings": Counter(one.deciding.leaning for one in undecided),
            "alpha": ALPHA,
            "claims": len(family),
            "tested": sum(not math.isnan(one.p) for one in family),
            "works": works,
            "evidence": {work: _evidence(claims) for work, claims in works.items()},
        }
    return families


def claim_in_words(one: Judgement, results: Results) -> dict[str, Any]:
    """A claim's verdict, its reasons and its comparisons, with every number as it is printed."""
    statement, names = one.entry.statement, Names(results)
    comparisons = [_comparison(comparison, one) for comparison in one.comparisons]
    return {
        "name": one.claim,
        "words": statement,
        "place": one.entry.source.partition(",")[2].strip(),
        "verdict": one.verdict,
        "leaning": one.deciding.leaning,
        "data": one.data,
        "method": "" if one.method in statement + one.deciding.name else one.method,
        "explanation": _explanation(one, names),
        "outlook": one.outlook,
        "how": _how(one),
        "comparisons": comparisons,
        "deciding": next(shown for shown in comparisons if shown["decides"]),
        "plot": None if one.entry.scale == "minimum" else _plot(one.deciding, one),
        "across": _across(one.claim, results),
    }


def _evidence(claims: list[dict[str, Any]]) -> Sheet:
    """A block for each claim, with a row for each of its comparisons."""
    shown = ("name", "effect", "interval", "first", "second", "agreeing")
    rows = [
        [Cell(claim["words"], anchor=f"evidence-{claim['name']}")]
        + [Cell(one[key], strong=one["decides"]) for key in shown]
        for claim in claims
        for one in claim["comparisons"]
    ]
    headings = ("Effect", "95% interval", "First method", "Second method", "True in")
    effects = (one["effect"] for claim in claims for one in claim["comparisons"])
    is_marked = any(convergence.MARK in effect for effect in effects)
    notes = _HOW_TO_READ, convergence.NOTE * is_marked
    return Sheet.of(["Claim", "Comparison"], [*map(Column, headings)], rows, *notes)


def _across(claim: str, results: Results) -> str:
    """A sentence on the claim's other readings, if any were run."""
    row = results.claims.loc[claim]
    if int(row["readings"]) < 2:
        return ""
    return f"Across {row['readings']} readings, it {in_words(row, results.specification)}."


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


def _explanation(one: Judgement, names: Names) -> str:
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
    if isinstance(entry, RisingClaim):
        [(column, steps)] = entry.along.items()
        listed_steps = "; ".join(names(column, step) for step in steps)
        sentences.append(f"A step is a move from one of these to the next: {listed_steps}.")
    against = one.deciding.leaning == "against"
    if count > 1:
        which = "surest failure" if against else "least sure success"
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
            f"alone, and {_p(one.p)} once it is adjusted for the {one.family_size} claims of "
            "this list that have a p-value."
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
    first, second = map(measure.number, (comparison.a_mean, comparison.b_mean))
    mark = "" if comparison.converged else convergence.MARK
    counted = "fits" if is_check else "splits"
    return {
        "name": comparison.name,
        "decides": comparison is one.deciding,
        "first": first and first + unit,
        "second": second and second + unit,
        "agreeing": f"{comparison.agreeing} of {comparison.splits} {counted}",
        "effect": f"{_amount(comparison.effect, entry)} {_unit(entry)}".strip() + mark,
        "interval": "the least value" if is_check else ends,
    }


def _ends(comparison: Comparison) -> tuple[float, float]:
    return comparison.low, comparison.high


def _plot(comparison: Comparison, one: Judgement) -> dict[str, float]:
    """Places in percent of a strip that is centred on no effect."""
    scaled = math.log if one.entry.ratio else float
    least, most = one.entry.allowed_range
    spots = [scaled(value) for value in (comparison.effect, *_ends(comparison))]
    reach = 1.1 * max(abs(spot) for spot in (*spots, least, most) if math.isfinite(spot)) or 1.0
    effect = scaled(comparison.effect)
    low, high = (effect if math.isnan(end) else scaled(end) for end in _ends(comparison))
    places = {"effect": effect, "low": low, "high": high, "least": least, "most": most}
    return {name: round(min(max(50 + 50 * x / reach, 0), 100), 1) for name, x in places.items()}
