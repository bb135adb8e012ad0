"""The config's `article`: the text of manuscript.pdf, which shares the report's {names}."""

import re

from topic_kernels.study.schema.base import Model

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
