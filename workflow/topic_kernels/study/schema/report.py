"""The config's `report` and `article`: the layout and prose of report.html and manuscript.pdf."""

import re
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from topic_kernels.study.schema.base import Measure, Model, Selection, Selections, Several, listed

SLOT = re.compile(r"\{([a-z][a-z0-9_]*)\}")  # in prose, a number, a lead or a verdict
ANY = "any"  # in place of a reading: under at least one
SlotName = Annotated[str, Field(pattern=r"^[a-z][a-z0-9_]*$")]


def _names_experiments(where: Selection) -> Selection:
    if "experiment" not in where:
        raise ValueError("Name the `experiment` whose scores it reads")
    return where


OfExperiments = Annotated[Selection, AfterValidator(_names_experiments)]


class Verbs(Model):
    ahead: str = "leads by"
    behind: str = "trails by"
    level: str = "shows no measurable difference"


class LeadEntry(Model):
    """On each data set, the lead of the method `a` over the best of its rivals `b`."""

    title: str
    experiments: Several[str]
    where: Selections = [{}]
    a: Selections
    b: Selections
    measure: Literal["accuracy", "balanced_accuracy"] = "accuracy"
    verbs: Verbs = Verbs()


class Number(Model):
    """The mean of the scores `where`, or their `published` figure; or a `setting` of the config."""

    where: OfExperiments | None = None
    measure: Measure = "accuracy"
    published: bool = False
    setting: str = ""

    @model_validator(mode="after")
    def _has_one_source(self) -> Self:
        self.require_one_of("where", "setting")
        return self

    @property
    def experiments(self) -> list[str]:
        return listed(self.where["experiment"]) if self.where else []


class VerdictWords(Model):
    supported: str = "is supported"
    contradicted: str = "is contradicted"
    inconclusive: str = "is undecided"


class VerdictGroup(Model):
    """Claims, each with the words that tell it from the others, such as "on Reuters"."""

    claims: dict[str, str] = Field(min_length=1)
    across_readings: bool = False
    verbs: VerdictWords = VerdictWords()


class ReproducedCount(Model):
    """How many of the published numbers `where` are reproduced under a reading."""

    where: dict[str, str | Several[str]] = {}
    reading: str = ANY


class Work(Model):
    name: str
    title: str
    authors: str


class Passage(Model):
    title: str
    text: str


class ConditionalSentence(Model):
    """It is said only if the lead `if_ahead` holds on every data set."""

    text: str
    if_ahead: str


class FindingEntry(Model):
    """A question to which the lead or the verdict `answer` gives the yes or the no."""

    question: str
    answer: str = ""
    sentences: list[str | ConditionalSentence]
    see: list[str] = []


class Section(Model):
    title: str
    text: str = ""
    appendix: bool = False
    remarks: list[Passage] = []
    show: list[str] = []
    fold: list[str] = []
    surfaces: dict[str, str] = {}


class Report(Model):
    works: list[Work] = []
    introduction: str = ""
    recommend: str = ""
    train: str = "tmk train DATA --out model.tmk"
    findings: list[FindingEntry] = []
    findings_figure: str = ""
    findings_note: str = ""
    sections: list[Section] = []
    evidence: dict[str, list[str]] = {}
    deviations: list[Passage] = []
    terms: list[Passage] = []
    numbers: dict[SlotName, Number] = {}
    leads: dict[SlotName, LeadEntry] = {}
    verdicts: dict[SlotName, VerdictGroup] = {}
    reproduced: dict[SlotName, ReproducedCount] = {}

    @property
    def slots(self) -> list[str]:
        """The {names} that prose may use."""
        return [*self.numbers, *self.leads, *self.verdicts, *self.reproduced]


MENTION = re.compile(r"(?<!\w)@(\w+(?:-\w+)*)")  # of a source, or of a table or figure
EXHIBITS = ("table-", "figure-")
OWN_TABLES = ("choices", "claims")


class Formula(Model):
    """A displayed formula, in Typst's notation."""

    formula: str


class ArticleSection(Model):
    """`show` lists tables and figures as table-NAME and figure-NAME, as @mentions name them."""

    title: str
    paragraphs: list[str | Formula] = []
    show: list[str] = []


class Article(Model):
    title: str
    author: str
    summary: str = ""
    sections: list[ArticleSection] = []
    bibliography: str | None = None

    @property
    def shown(self) -> list[str]:
        return [name for section in self.sections for name in section.show]
