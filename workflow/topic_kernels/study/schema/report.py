"""The config's `report` and `article`: the layout and prose of report.html and manuscript.pdf."""

import re
from typing import Annotated, Literal

from jinja2 import Environment, TemplateSyntaxError
from jinja2.nodes import Name
from pydantic import Field, field_validator

from topic_kernels.study.schema.base import (
    Measure,
    Model,
    Selection,
    Selections,
    Several,
    WithExperiment,
    listed,
    one_or_more,
)

SLOT = re.compile(r"\{([a-z][a-z0-9_]*(?:\.[a-z0-9_]+)*)\}")  # such as {tuned.lead.most}
MENTION = re.compile(r"(?<!\w)@(\w+(?:-\w+)*)")  # of a source, or of a table or figure
EXHIBITS = ("table-", "figure-")
SlotName = Annotated[str, Field(pattern=r"^[a-z][a-z0-9_]*$")]


class LeadEntry(Model):
    """On each data set, the lead of the method `a` over the best of its rivals `b`."""

    title: str
    experiments: Several[str]
    where: Selections = [{}]
    a: Selections
    b: Selections
    measure: Literal["accuracy", "balanced_accuracy"] = "accuracy"


class Number(Model):
    """The mean of the scores `where`, or their `published` figure; or a `setting` of the config."""

    where: WithExperiment[Selection] | None = None
    measure: Measure = "accuracy"
    published: bool = False
    setting: str = ""
    one_of = ("where", "setting")

    @property
    def experiments(self) -> list[str]:
        return listed(self.where["experiment"]) if self.where else []


class Tally(Model):
    """The rows `where` of one of the run's files, such as claims.csv."""

    of: Literal["claims", "reproduced", "diagnoses", "consistency"]
    where: dict[str, str | int | Several[str | int]] = {}


class Statement(Model):
    """An author's words, and the conditions on the results under which they are true."""

    text: str
    guard: Annotated[list[str], one_or_more(str)] = []

    @field_validator("guard")
    @classmethod
    def _are_expressions(cls, guards: list[str]) -> list[str]:
        for guard in guards:
            try:
                _names_in(guard)
            except TemplateSyntaxError as problem:
                raise ValueError(f"The guard {guard!r} cannot be read: {problem}") from None
        return guards

    @property
    def names(self) -> set[str]:
        """The numbers, leads and tallies that it rests on."""
        in_text = {slot.partition(".")[0] for slot in SLOT.findall(self.text)}
        return in_text.union(*map(_names_in, self.guard))

    @property
    def exhibits(self) -> list[str]:
        return [name for name in MENTION.findall(self.text) if name.startswith(EXHIBITS)]


def _names_in(expression: str) -> set[str]:
    return {name.name for name in Environment().parse(f"{{{{ {expression} }}}}").find_all(Name)}


Paragraph = str | Statement | list[str | Statement]


def statements(paragraph: Paragraph) -> list[Statement]:
    given = filter(None, listed(paragraph))
    return [Statement(text=one) if isinstance(one, str) else one for one in given]


class Work(Model):
    name: str
    title: str
    authors: str


class Passage(Model):
    title: str
    text: Paragraph


class FindingEntry(Model):
    """An answer in bold, its reasons, and the tables and figures that say more."""

    title: str | Statement
    text: Paragraph
    see: list[str] = []


class Section(Model):
    title: str
    text: Paragraph = ""
    appendix: bool = False
    remarks: list[Passage] = []
    show: list[str] = []
    fold: list[str] = []
    surfaces: dict[str, str] = {}


class Report(Model):
    works: list[Work] = []
    introduction: Paragraph = ""
    recommend: str = ""
    train: str = "tmk train DATA --out model.tmk"
    findings: list[FindingEntry] = []
    findings_figure: str = ""
    findings_note: Paragraph = ""
    sections: list[Section] = []
    evidence: dict[str, list[str]] = {}
    deviations: list[Passage] = []
    terms: list[Passage] = []
    numbers: dict[SlotName, Number] = {}
    leads: dict[SlotName, LeadEntry] = {}
    tallies: dict[SlotName, Tally] = {}

    @property
    def names(self) -> list[str]:
        """Those that prose may use."""
        return [*self.numbers, *self.leads, *self.tallies]


class Formula(Model):
    """A displayed formula, in Typst's notation, and as plain `text` for the report."""

    formula: str
    text: str = ""


class ArticleSection(Model):
    """`show` lists tables and figures as table-NAME and figure-NAME, as @mentions name them.

    With `in_report`, the report tells this part of the story too.
    """

    title: str
    in_report: bool = False
    paragraphs: list[Paragraph | Formula] = []
    show: list[str] = []


class Article(Model):
    title: str
    author: str
    summary: Paragraph = ""
    sections: list[ArticleSection] = []
    bibliography: str | None = None

    @property
    def shown(self) -> list[str]:
        return [name for section in self.sections for name in section.show]
