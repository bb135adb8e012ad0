"""One method's lead in accuracy over its best rival on each data set, in numbers and in words."""

from dataclasses import dataclass

import pandas as pd

from topic_kernels.analysis import convergence
from topic_kernels.analysis.estimates import basis_of, difference
from topic_kernels.analysis.measures import MEASURES
from topic_kernels.analysis.results import Results
from topic_kernels.analysis.selection import (
    CELL,
    Names,
    beside,
    pick,
    require_one_method,
    scores_of,
)
from topic_kernels.errors import InputError
from topic_kernels.study.schema.report import LeadEntry, Verbs

ACCURACY = MEASURES["accuracy"]
_COUNTS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
_MOST_NAMED = 2  # more data sets than this are counted, and not named


@dataclass(frozen=True)
class Lead:
    """A method against the best of its rivals on one data set. Accuracies lie in 0..1.

    Attributes:
        dataset, rival: their titles.
        low, high: the 95% interval of `ours - theirs`. To be ahead is to be ahead of every
            rival, so `low` is the least of all the rivals' lower ends.
        mark: the sign of a fit that did not converge, or nothing.
        basis: sentences on which rows were scored, and on the kind of interval.
    """

    dataset: str
    rival: str
    ours: float
    theirs: float
    low: float
    high: float
    mark: str
    basis: str

    @property
    def size(self) -> float:
        return self.ours - self.theirs

    @property
    def side(self) -> str:
        """It is "ahead" or "behind" if the interval excludes zero, and otherwise "level"."""
        return "ahead" if self.low > 0 else "behind" if self.high < 0 else "level"


def find_leads(entry: LeadEntry, results: Results) -> list[Lead]:
    """A lead for each data set on which both the entry's `a` and some of its `b` ran."""
    scores = scores_of(entry, results)
    ours, rivals, names = pick(scores, entry.a), pick(scores, entry.b), Names(results)
    leads = [
        _lead(own, rivals[rivals["dataset"] == dataset], entry.measure, names)
        for dataset, own in ours.groupby("dataset", sort=False)
        if (rivals["dataset"] == dataset).any()
    ]
    if not leads:
        raise InputError("`a` and `b` ran on no common data set. Check them against `experiments`.")
    return leads


def _lead(own: pd.DataFrame, rivals: pd.DataFrame, measure: str, names: Names) -> Lead:
    require_one_method(own)
    pairs = [
        beside(own, rival, ["train_size", "split"], measure)
        for _, rival in rivals.groupby(CELL, sort=False)
    ]
    gaps = [difference(a, b, measure) for a, b in pairs]
    gap, (a, b) = min(zip(gaps, pairs, strict=True), key=lambda one: one[0].mean)
    varied = [column for column in ("features", "kernel") if rivals[column].nunique() > 1]
    column = varied[0] if len(varied) == 1 else "method"
    return Lead(
        dataset=names("dataset", own["dataset"].iloc[0]),
        rival=names(column, b[column].iloc[0]) if len(pairs) > 1 else "",
        ours=gap.parts[0],
        theirs=gap.parts[1],
        low=min(one.interval()[0] for one in gaps),
        high=gap.interval()[1],
        mark=convergence.mark(a) or convergence.mark(b),
        basis=basis_of(gap),
    )


def short_answer(leads: list[Lead]) -> str:
    """The answer to the question whether the method is the better one."""
    sides = [lead.side for lead in leads]
    ahead = sides.count("ahead")
    if "behind" in sides:
        return "That depends on the data." if ahead else "No."
    if ahead == len(sides):
        return "Yes."
    if ahead > len(sides) / 2:
        return "Mostly."
    return "On some data." if ahead else "Not measurably."


def in_words(leads: list[Lead], verbs: Verbs) -> str:
    """What the method does, such as "leads by 1.2 to 2.6 points on all six data sets"."""
    clauses, said = [], 0
    for side, verb in verbs.plain().items():
        own = [lead for lead in leads if lead.side == side]
        said += len(own)
        if len(own) > _MOST_NAMED:
            clauses.append(f"{verb} {_where(own, _how_many(own, len(leads), said))}")
        elif own:
            clauses.append(f"{verb} {' and '.join(_where([one], one.dataset) for one in own)}")
    *first, last = clauses
    return f"{', '.join(first)}, and {last}" if first else last


def _where(leads: list[Lead], place: str) -> str:
    if leads[0].side == "level":
        return f"on {place}"
    sizes = sorted(abs(lead.size) for lead in leads)
    ends = dict.fromkeys(map(ACCURACY.number, (sizes[0], sizes[-1])))
    return f"{' to '.join(ends)} points{max(lead.mark for lead in leads)} on {place}"


def _how_many(leads: list[Lead], total: int, said: int) -> str:
    if len(leads) == total:
        return f"{'any of the' if leads[0].side == 'level' else 'all'} {_count(total)} data sets"
    if said == total:
        return f"the other {_count(len(leads))} data sets"
    return f"{_count(len(leads))} of the {_count(total)} data sets"


def _count(number: int) -> str:
    return _COUNTS[number] if number < len(_COUNTS) else str(number)
