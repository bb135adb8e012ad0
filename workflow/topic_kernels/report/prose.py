"""An author's text, with its numbers filled from the run and its guards checked against it.

The program chooses no word. It fills each {name}, leaves out a statement whose experiments did
not run, and marks one whose guard fails. config/README.md lists what a name offers.
"""

import textwrap
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, Self

import pandas as pd
from jinja2 import StrictUndefined, TemplateError
from jinja2.sandbox import SandboxedEnvironment

from topic_kernels.analysis import convergence
from topic_kernels.analysis.claims import VERDICTS
from topic_kernels.analysis.leads import find_leads
from topic_kernels.analysis.measures import MEASURES
from topic_kernels.analysis.reproduction import Published
from topic_kernels.analysis.results import NoResultsError, Results, select
from topic_kernels.analysis.selection import measured, require_one_method, with_derived
from topic_kernels.errors import InputError
from topic_kernels.report.stored import read_provenance
from topic_kernels.report.tables.sheet import markdown_text
from topic_kernels.study.matching import combinations
from topic_kernels.study.schema.base import in_config
from topic_kernels.study.schema.report import (
    SLOT,
    Number,
    Paragraph,
    Passage,
    Statement,
    Tally,
    statements,
)
from topic_kernels.study.schema.study import Config, setting

OBJECTION = "Not borne out by this run."
_EXPRESSIONS = SandboxedEnvironment(undefined=StrictUndefined)
_POINTS = MEASURES["accuracy"]


class Amount(float):
    """A number that prints as `text`. Of a column, it also has the `least` and the `most`."""

    text: str
    least: "Amount"
    most: "Amount"

    @classmethod
    def of(cls, value: float, text: str) -> Self:
        amount = cls(value)
        amount.text = text
        return amount

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True)
class Rows:
    """Some rows of a table, which have a `count`, their columns, and their data sets by name.

    A column of shares stands for its mean in percent, and a column of counts for its sum.
    """

    table: pd.DataFrame

    def __getitem__(self, name: str) -> "Amount | Rows":
        table = self.table
        if name == "count":
            return _whole(len(table))
        if name == "datasets":
            return _whole(table["dataset"].nunique())
        if name not in table:
            return Rows(table.groupby("dataset").get_group(name))
        values, is_share = table[name], pd.api.types.is_float_dtype(table[name])
        form: Callable[[float], Amount] = _percent if is_share else _whole
        amount = form(values.mean() if is_share else values.sum())
        amount.least, amount.most = form(values.min()), form(values.max())
        return amount


def _whole(count: float) -> Amount:
    return Amount.of(count, f"{count:,.0f}")


def _percent(share: float) -> Amount:
    return Amount.of(100 * share, _POINTS.number(share))


class Said(NamedTuple):
    """A filled statement. If the run does not bear it out, `objection` says so."""

    text: str
    objection: str = ""


class Finding(NamedTuple):
    title: Said
    text: list[Said]
    see: list[str]


@dataclass(frozen=True)
class Prose:
    """`shown` are the tables and figures that a statement may mention, such as "table-table1"."""

    config: Config
    results: Results
    shown: Collection[str] = ()
    _values: dict[str, Any] = field(default_factory=dict, init=False)

    def say(self, paragraph: Paragraph) -> list[Said]:
        """The paragraph's statements, without those that need what this run lacks."""
        said = []
        for one in statements(paragraph):
            values = {name: self._value(name) for name in one.names}
            has_all = all(value is not None for value in values.values())
            if has_all and {*one.exhibits} <= {*self.shown}:
                said.append(_said(one, values))
        if any(convergence.MARK in one.text for one in said):
            said.append(Said(convergence.NOTE))
        return said

    def passages(self, passages: list[Passage]) -> list[tuple[str, list[Said]]]:
        return [(one.title, said) for one in passages if (said := self.say(one.text))]

    def findings(self) -> list[Finding]:
        entries = self.config.report.findings
        found = ((self.say(one.title), self.say(one.text), one.see) for one in entries)
        return [Finding(title[0], text, see) for title, text, see in found if title and text]

    def _value(self, name: str) -> Any:
        """What a name stands for, or None if the run lacks it."""
        if name not in self._values:
            with in_config(f"report, {{{name}}}"):
                try:
                    self._values[name] = self._found(name)
                except NoResultsError:
                    self._values[name] = None
        return self._values[name]

    def _found(self, name: str) -> Any:
        report = self.config.report
        if name in report.numbers:
            return self._number(report.numbers[name])
        if name in report.tallies:
            return self._tally(report.tallies[name])
        entry = report.leads[name]
        for experiment in entry.experiments:
            select(self.results.scores, {"experiment": experiment})
        leads = find_leads(entry, self.results)
        lead = leads["lead"]
        return Rows(leads.assign(deficit=-lead, gap=lead.abs(), ahead=lead > 0))

    def _number(self, entry: Number) -> Amount | str | None:
        if entry.setting:
            try:
                value = setting(self._settings, entry.setting)
            except InputError:  # a stored run's config may lack it
                return None
            return Amount.of(value, f"{value:,.10g}") if isinstance(value, int | float) else value
        scores = select(self.results.scores, {"experiment": entry.experiments})
        rows, measure = select(with_derived(scores), entry.where or {}), MEASURES[entry.measure]
        require_one_method(rows)
        if entry.published:
            published = Published(self.results.published_file)
            printed = published.figure(rows.iloc[0].to_dict(), entry.measure).value
            return Amount.of(float(printed) * 10**measure.power, measure.as_published(printed))
        mean = measured(rows, entry.measure).mean()
        return Amount.of(mean * 10**measure.power, measure.number(mean) + convergence.mark(rows))

    def _tally(self, entry: Tally) -> Rows:
        table = self.results.judged(entry.of)
        rows = pd.concat(select(table, where) for where in combinations(entry.where))
        if "fewest" in rows:  # a count, although its blanks make it a float
            rows = rows.assign(fewest=rows["fewest"].fillna(0).astype(int))
        if entry.of == "claims":
            rows = rows.assign(**{verdict: rows["verdict"] == verdict for verdict in VERDICTS})
            depends = rows["across_readings"] == "depends"
            return Rows(rows.assign(depends=depends, gap=rows["effect"].abs()))
        for gap, ours in {"gap": "ours", "gap_as_stated": "as_stated"}.items():
            if ours in rows:
                rows = rows.assign(**{gap: (rows[ours] - rows["published"]).abs()})
        return Rows(rows.assign(matched=rows["matching"] > 0) if "matching" in rows else rows)

    @cached_property
    def _settings(self) -> dict[str, Any]:
        """The config that made the scores."""
        if stored := self.config.redraw_from:
            return read_provenance(Path(stored, "provenance.json"))["config"]
        return self.config.plain()


def _said(statement: Statement, values: dict[str, Any]) -> Said:
    def worked_out(expression: str, form: Callable[[Any], Any]) -> Any:
        try:
            return form(_EXPRESSIONS.compile_expression(expression, False)(**values))
        except (TemplateError, TypeError) as problem:
            raise InputError(
                f"In the config's prose, {expression!r} cannot be worked out: {problem}. "
                "config/README.md lists what each name offers."
            ) from None

    text = SLOT.sub(lambda slot: worked_out(slot[1], str), statement.text)
    text = text.replace(f"{convergence.MARK}%", f"%{convergence.MARK}")
    failed = [guard for guard in statement.guard if not worked_out(guard, bool)]
    if not failed:
        return Said(text)
    tables = [value.table for value in values.values() if isinstance(value, Rows)]
    verdicts = [
        f"{claim.statement}: {claim.verdict}."
        for table in tables
        if "verdict" in table
        for claim in table.itertuples()
    ]
    return Said(text, " ".join([OBJECTION, *(verdicts or [f"It needs {' and '.join(failed)}."])]))


def as_markdown(findings: list[Finding], note: list[Said]) -> str:
    """The findings as paragraphs, for a README to quote."""

    def plain(said: list[Said]) -> str:
        parts = (f"{text} [{objection}]" if objection else text for text, objection in said)
        return markdown_text(" ".join(parts))

    paragraphs = [f"**{plain([one.title])}** {plain(one.text)}" for one in findings]
    lines = (textwrap.fill(one, 100, break_on_hyphens=False) for one in [*paragraphs, plain(note)])
    return "\n\n".join(lines).strip() + "\n"
