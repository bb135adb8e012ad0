"""Each claim on the page: its verdict, how it was reached, and how it turns with each choice."""

import math
from collections import Counter
from typing import NamedTuple

import pandas as pd

from topic_kernels.analysis import convergence
from topic_kernels.analysis.claims import TIME_MARGIN, VERDICTS
from topic_kernels.analysis.measures import MEASURES
from topic_kernels.analysis.results import Results
from topic_kernels.report.tables.sheet import Cell, Column, Sheet
from topic_kernels.report.tables.verdicts import across, amount, interval
from topic_kernels.study.schema.claims import Claim, MarginClaim


class OptionTally(NamedTuple):
    """The verdicts of the readings that take one option, and the range of their effects."""

    title: str
    verdicts: dict[str, int]
    effects: str


class ShownClaim(NamedTuple):
    """A row of claims.csv with its config's `entry`. claims.html puts it into words.

    Attributes:
        margin: by how much two methods may differ, or one time must beat the other.
        strip: the places of the effect, its interval and the claim's range, in percent of a strip.
        options: for each choice that was tried, its title and the tally of each of its options.
    """

    row: pd.Series
    entry: Claim
    measure: str
    effect: str
    interval: str
    margin: str
    strip: dict[str, float] | None
    comparisons: Sheet
    across: str
    options: dict[str, list[OptionTally]]


def shown_claims(entries: dict[str, Claim], results: Results) -> dict[str, ShownClaim]:
    comparisons = results.judged("comparisons").groupby("claim")
    return {
        name: _shown(results.claims.loc[name], entry, comparisons.get_group(name), results)
        for name, entry in entries.items()
    }


def _shown(row: pd.Series, entry: Claim, comparisons: pd.DataFrame, results: Results) -> ShownClaim:
    margin, title = f"{TIME_MARGIN:g}", MEASURES[entry.measure].title
    if isinstance(entry, MarginClaim):
        size = math.exp(entry.margin) if entry.ratio else entry.margin
        margin = f"{amount(size, row, signed=False)} {_unit(row)}".strip()
    return ShownClaim(
        row,
        entry,
        measure=title[0].lower() + title[1:] if title[1].islower() else title,
        effect=_effect(row, row),
        interval=interval(row, row),
        margin=margin,
        strip=None if entry.scale == "minimum" else _strip(row, entry),
        comparisons=_comparisons(comparisons, row),
        across=across(row, results),
        options=_options(row, results),
    )


def _unit(claim: pd.Series) -> str:
    scale, own = claim["scale"], MEASURES[claim["measure"]].unit
    if scale == "ratio":
        return "times"
    own = "points" if own == "%" and scale != "minimum" else own
    return f"{own} per step".strip() if scale == "slope" else own


def _effect(comparison: pd.Series, claim: pd.Series) -> str:
    mark = "" if comparison["converged"] else convergence.MARK
    return f"{amount(comparison['effect'], claim)} {_unit(claim)}".strip() + mark


def _comparisons(comparisons: pd.DataFrame, claim: pd.Series) -> Sheet:
    measure, rows = MEASURES[claim["measure"]], []
    for _, one in comparisons.iterrows():
        sides = map(measure.number, (one["a_mean"], one["b_mean"]))
        texts = one["name"], _effect(one, claim), interval(one, claim), *sides
        agreeing = f"{one['agreeing']} of {one['splits']}"
        rows.append([Cell(text, strong=one["name"] == claim["deciding"]) for text in texts])
        rows[-1].append(Cell(agreeing))
    means = [Column(side, measure.heading) for side in ("First", "Second")]
    columns: list[str | Column] = ["Effect", "95% interval", *means, "Splits where it is true"]
    return Sheet.of(["Comparison"], columns, rows)


def _options(claim: pd.Series, results: Results) -> dict[str, list[OptionTally]]:
    choices = results.specification.choices
    readings = results.readings[results.readings["claim"] == claim.name]
    readings = readings.drop_duplicates([*choices] or "claim")
    tallies: dict[str, list[OptionTally]] = {}
    for name, choice in choices.items():
        for key, option in choice.options.items():
            if len(own := readings[readings[name] == key]):
                counts, ends = Counter(own["verdict"]), own["effect"].agg(["min", "max"])
                effects = " to ".join(dict.fromkeys(amount(end, claim) for end in ends))
                tally = OptionTally(option.title, {one: counts[one] for one in VERDICTS}, effects)
                tallies.setdefault(choice.title, []).append(tally)
    return tallies


def _strip(row: pd.Series, entry: Claim) -> dict[str, float]:
    """The strip is centred on no effect."""
    ends = row[["effect", "low", "high"]].astype(float).fillna(row["effect"])
    places = dict(ends.map(math.log) if entry.ratio else ends)
    places["least"], places["most"] = entry.allowed_range
    reach = 1.1 * max(abs(spot) for spot in places.values() if math.isfinite(spot)) or 1.0
    return {name: round(min(max(50 + 50 * x / reach, 0), 100), 1) for name, x in places.items()}
