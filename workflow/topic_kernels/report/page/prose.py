"""Filling the numbers of a passage from the results, so that none is typed by hand."""

import re
from dataclasses import dataclass, field
from functools import reduce
from typing import Any

from topic_kernels.errors import InputError, unknown
from topic_kernels.report import convergence
from topic_kernels.report.leads import Lead, find_leads, in_words
from topic_kernels.report.measures import MEASURES
from topic_kernels.report.published import Published
from topic_kernels.report.results import NoResultsError, Results, select
from topic_kernels.report.selection import measured, require_one_method, with_derived
from topic_kernels.study.entries import listed

_SLOT = re.compile(r"\{([a-z][a-z0-9_]*)\}")


def slots_of(text: str) -> list[str]:
    """The names that stand in braces."""
    return _SLOT.findall(text)


@dataclass(frozen=True)
class Prose:
    """Fills each {name} from the `numbers` or the `leads` of the config's `report`."""

    config: dict[str, Any]
    results: Results
    _leads: dict[str, list[Lead]] = field(default_factory=dict, init=False)

    def fill(self, text: str) -> str:
        """The text with its numbers, or nothing if one of them needs an experiment not run."""
        numbers = {name: self._number(name) for name in slots_of(text)}
        if not all(numbers.values()):
            return ""
        filled = _SLOT.sub(lambda slot: numbers[slot[1]], text)
        return filled.replace(f"{convergence.MARK}%", f"%{convergence.MARK}")

    def passages(self, passages: list[dict[str, str]]) -> list[dict[str, str]]:
        """Those of the passages that can be filled, each with the note that its marks need."""
        filled = [one | {"text": text} for one in passages if (text := self.fill(one["text"]))]
        for passage in filled:
            if convergence.MARK in passage["text"]:
                passage["text"] += f" {convergence.NOTE}"
        return filled

    def leads(self, name: str) -> list[Lead]:
        """One of the config's leads on each data set, or none if its experiments did not run."""
        entries = self.config["report"]["leads"]
        if name not in entries:
            raise unknown("lead in the report's findings:", name, entries)
        if name not in self._leads and self._ran(entries[name]["experiments"]):
            try:
                self._leads[name] = find_leads(entries[name], self.results)
            except InputError as problem:
                if self._is_left_out(problem):
                    return []
                raise InputError(f"In the config at report.leads.{name}: {problem}") from None
        return self._leads.get(name, [])

    def _is_left_out(self, problem: InputError) -> bool:
        """A stored run may lack methods that the config has since gained."""
        return isinstance(problem, NoResultsError) and bool(self.config["redraw_from"])

    def _ran(self, experiments: list[str]) -> bool:
        return set(experiments) <= set(self.results.scores["experiment"].unique())

    def _number(self, name: str) -> str:
        numbers, leads = (self.config["report"][key] for key in ("numbers", "leads"))
        if name in leads:
            found = self.leads(name)
            return in_words(found, leads[name].get("verbs", {})) if found else ""
        if name not in numbers:
            raise unknown("number in the report's prose:", name, [*numbers, *leads])
        entry = numbers[name]
        try:
            return self._setting(entry["setting"]) if "setting" in entry else self._score(entry)
        except InputError as problem:
            if self._is_left_out(problem):
                return ""
            raise InputError(f"In the config at report.numbers.{name}: {problem}") from None

    def _setting(self, path: str) -> str:
        try:
            value: Any = reduce(
                lambda node, key: node[int(key) if isinstance(node, list) else key],
                path.split("."),
                self.config,
            )
        except (LookupError, TypeError, ValueError):
            raise InputError(f"The config has no {path}. Name a key that it has.") from None
        return f"{value:,}" if isinstance(value, int) else str(value)

    def _score(self, entry: dict[str, Any]) -> str:
        if not self._ran(listed(entry["where"]["experiment"])):
            return ""
        name = entry.get("measure", "accuracy")
        scores = select(self.results.scores, {"experiment": entry["where"]["experiment"]})
        rows = select(with_derived(scores), entry["where"])
        require_one_method(rows)
        if entry.get("published"):
            figure = Published(self.results.published_file).figure(rows.iloc[0].to_dict(), name)
            return MEASURES[name].as_published(figure.value)
        return MEASURES[name].number(measured(rows, name).mean()) + convergence.mark(rows)
