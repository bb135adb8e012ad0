"""The questions that open the report, answered from the run's own results."""

import textwrap
from dataclasses import dataclass

from topic_kernels.analysis import convergence
from topic_kernels.analysis.leads import ACCURACY, short_answer
from topic_kernels.report.page.outcomes import answer
from topic_kernels.report.page.prose import Prose
from topic_kernels.report.tables.sheet import Cell, Column, Sheet, markdown_text
from topic_kernels.study.schema.report import SLOT, ConditionalSentence, FindingEntry

_NOT_RUN = "This run does not include the experiments that would tell."


@dataclass(frozen=True)
class Finding:
    """A question with its answer in a word or two, and in sentences.

    Attributes:
        numbers: the leads that the sentences quote, if any.
        see: the names of the tables and figures that say more.
    """

    question: str
    answer: str
    text: str
    numbers: Sheet | None
    see: list[str]


def findings(prose: Prose) -> list[Finding]:
    """One for each entry of the config's `report.findings`."""
    return [_finding(entry, prose) for entry in prose.config.report.findings]


def small_print(found: list[Finding], prose: Prose) -> str:
    """What a reader must know to take the findings rightly, wherever they are quoted."""
    sentences = [prose.fill(prose.config.report.findings_note)]
    if any(convergence.MARK in finding.text for finding in found):
        sentences.append(convergence.NOTE)
    return " ".join(filter(None, sentences))


def as_markdown(found: list[Finding], note: str) -> str:
    """The page's own sentences as a list, for a README to quote."""
    items = [
        f"- **{markdown_text(f'{one.question} {one.answer}')}** {markdown_text(one.text)}"
        for one in found
    ]
    lines = [
        textwrap.fill(item, 100, subsequent_indent="  ", break_on_hyphens=False) for item in items
    ]
    return "\n".join([*lines, "", textwrap.fill(markdown_text(note), 100)]).strip() + "\n"


def _finding(entry: FindingEntry, prose: Prose) -> Finding:
    report, short = prose.config.report, ""
    if entry.answer in report.verdicts:
        short = answer(report.verdicts[entry.answer], prose.results)
    elif entry.answer and (deciding := prose.leads(entry.answer)):
        short = short_answer(deciding)
    sentences = [_sentence(one, prose) for one in entry.sentences]
    sentences = [sentence for sentence in sentences if prose.fill(sentence)]
    if not sentences or (entry.answer and not short):
        return Finding(entry.question, "", _NOT_RUN, None, [])
    quoted = dict.fromkeys([entry.answer, *SLOT.findall(" ".join(sentences))])
    leads = [name for name in quoted if name in report.leads]
    text = prose.fill(" ".join(sentences))
    return Finding(
        entry.question, short, text, _numbers(leads, prose) if leads else None, entry.see
    )


def _sentence(given: str | ConditionalSentence, prose: Prose) -> str:
    """A sentence that rests on a lead is said only if that lead holds on every data set."""
    if isinstance(given, str):
        return given
    sides = {lead.side for lead in prose.leads(given.if_ahead)}
    return given.text if sides == {"ahead"} else ""


def _numbers(names: list[str], prose: Prose) -> Sheet:
    titles = prose.config.report.leads
    leads = [(titles[name].title, lead) for name in names for lead in prose.leads(name)]
    rows: list[list[str | Cell]] = [
        [
            title,
            lead.dataset,
            ACCURACY.number(lead.ours),
            ACCURACY.number(lead.theirs),
            Cell(ACCURACY.number(lead.size, signed=True) + lead.mark, strong=lead.side != "level"),
            ACCURACY.interval(lead.low, lead.high, signed=True),
            lead.rival,
        ]
        for title, lead in leads
    ]
    columns = [Column(side, ACCURACY.heading) for side in ("First method", "Second method")]
    columns += [Column("Lead (points)"), Column("95% interval")]
    notes = list(dict.fromkeys(lead.basis for _, lead in leads))
    notes.append("A lead is in bold if its interval excludes zero.")
    if any(lead.rival for _, lead in leads):
        columns.append(Column("The best rival", numeric=False))
        notes.append("The best rival is picked by these scores, which favours the rivals.")
    if any(lead.mark for _, lead in leads):
        notes.append(convergence.NOTE)
    rows = [row[: 2 + len(columns)] for row in rows]
    return Sheet.of(["Comparison", "Data set"], columns, rows, *notes)
