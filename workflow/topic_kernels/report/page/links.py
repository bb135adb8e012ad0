"""Links to the page's tables and figures, from wherever the prose mentions them."""

import re
from dataclasses import dataclass

from markupsafe import Markup, escape

from topic_kernels.study.schema.base import Output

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
