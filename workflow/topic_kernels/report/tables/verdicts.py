"""The claims with their verdicts, and the choices on which a verdict may depend."""

import math

import pandas as pd

from topic_kernels.analysis import convergence
from topic_kernels.analysis.measures import MEASURES
from topic_kernels.analysis.results import Results
from topic_kernels.analysis.robustness import AS_VERDICT
from topic_kernels.analysis.selection import Names
from topic_kernels.report.tables.sheet import Cell, Column, Sheet, Table
from topic_kernels.study.schema.tables import ClaimsTable, ConfigTable

_HOW_TO_READ = (
    "The effect is that of the comparison least favourable to the claim, such as TMK's lead over "
    "the best baseline. It is in points, or else a ratio (×), and accuracies are on all held-out "
    "documents. Verdicts allow for the number of claims and intervals do not, so an interval can "
    "exclude zero beside an inconclusive verdict."
)
_SCALES = {"ratio": "×", "slope": " a step"}


def claims(entry: ClaimsTable, results: Results, _names: Names) -> Table:
    data = results.claims[results.claims.index.isin(entry.claims)].reset_index()
    has_readings = bool((data["readings"] > 1).any())
    rows: list[list[str | Cell]] = []
    for _, claim in data.iterrows():
        verdict = Cell(claim["verdict"], strong=claim["verdict"] != "inconclusive")
        size = amount(claim["effect"], claim) + _SCALES.get(claim["scale"], "")
        size += "" if claim["converged"] else convergence.MARK
        rows.append([statement(claim), size, interval(claim, claim), verdict])
        if has_readings:
            counts = (str(claim[one]) for one in ("readings", "supporting", "contradicting"))
            rows[-1] += [*counts, across(claim, results)]
    columns = [Column(name, "As written") for name in ("Effect", "95% interval")]
    columns.append(Column("Verdict", "As written", numeric=False))
    if has_readings:
        columns += [Column(name, "Across the readings") for name in ("All", "For", "Against")]
        columns.append(Column("Verdict", "Across the readings", numeric=False))
    return Table(data, Sheet.of(["Claim"], columns, rows, _HOW_TO_READ, convergence.note(data)))


def choices(_entry: ConfigTable, results: Results, _names: Names) -> Table:
    records = []
    for choice in results.specification.choices.values():
        written, *others = (option.title for option in choice.options.values())
        title = choice.title[0].upper() + choice.title[1:]
        records.append([title, choice.text, written, "; ".join(others)])
    data = pd.DataFrame(records, columns=["choice", "text", "as_written", "others"])
    headings = ("What is open", "As written", "Other options")
    return Table(data, Sheet.of(["Choice"], [Column(h, numeric=False) for h in headings], records))


def statement(claim: pd.Series) -> str:
    """A row of claims.csv in words, which say if its data are not real."""
    if claim["data"] == "real":
        return claim["statement"]
    return f"{claim['statement']} ({claim['data']} data)"


def across(claim: pd.Series, results: Results) -> str:
    """Its verdict across the readings, such as "depends on the multiclass scheme"."""
    if claim["across_readings"] in AS_VERDICT:
        return AS_VERDICT[claim["across_readings"]]
    choices = results.specification.choices
    *first, last = (choices[name].title for name in claim["depends_on"].split())
    return f"depends on {', '.join(first)} and {last}" if first else f"depends on {last}"


def amount(value: float, claim: pd.Series, *, signed: bool = True) -> str:
    """A number on the scale of the claim's effect."""
    if claim["scale"] == "ratio":
        return MEASURES["vc_estimate"].number(value)
    return MEASURES[claim["measure"]].number(value, signed=signed and claim["scale"] != "minimum")


def interval(comparison: pd.Series, claim: pd.Series) -> str:
    if claim["scale"] == "minimum":
        return ""
    ends = comparison["low"], comparison["high"]
    return " to ".join(amount(end, claim) for end in ends if not math.isnan(end))
