"""Filling the numbers of a passage from the results, so that none is typed by hand."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from topic_kernels.analysis import convergence
from topic_kernels.analysis.leads import Lead, find_leads, in_words
from topic_kernels.analysis.measures import MEASURES
from topic_kernels.analysis.reproduction import Published, reproduction
from topic_kernels.analysis.results import NoResultsError, Results, select
from topic_kernels.analysis.selection import measured, require_one_method, with_derived
from topic_kernels.errors import InputError
from topic_kernels.report.page.outcomes import predicate
from topic_kernels.report.stored import read_provenance
from topic_kernels.study.schema.base import in_config
from topic_kernels.study.schema.protocol import AS_WRITTEN
from topic_kernels.study.schema.report import ANY, SLOT, Number, Passage, ReproducedCount
from topic_kernels.study.schema.study import Config, setting


@dataclass(frozen=True)
class Prose:
    """Fills each {name} from the `numbers`, `leads`, `verdicts` or `reproduced` of `report`."""

    config: Config
    results: Results
    _leads: dict[str, list[Lead]] = field(default_factory=dict, init=False)

    def fill(self, text: str) -> str:
        """The text with its numbers, or nothing if one of them needs an experiment not run."""
        numbers = {name: self._number(name) for name in SLOT.findall(text)}
        if not all(numbers.values()):
            return ""
        filled = SLOT.sub(lambda slot: numbers[slot[1]], text)
        return filled.replace(f"{convergence.MARK}%", f"%{convergence.MARK}")

    def passages(self, passages: list[Passage]) -> list[dict[str, str]]:
        """Those of the passages that can be filled, each with the note that its marks need."""
        filled = [{"title": one.title, "text": self.fill(one.text)} for one in passages]
        for passage in filled:
            if convergence.MARK in passage["text"]:
                passage["text"] += f" {convergence.NOTE}"
        return [passage for passage in filled if passage["text"]]

    def leads(self, name: str) -> list[Lead]:
        """One of the config's leads on each data set, or none if its experiments did not run."""
        entry = self.config.report.leads[name]
        if name not in self._leads and self._ran(entry.experiments):
            with self._reading(f"report.leads.{name}"):
                self._leads[name] = find_leads(entry, self.results)
        return self._leads.get(name, [])

    @contextmanager
    def _reading(self, place: str) -> Iterator[None]:
        """A stored run may lack methods that the config has, and `without` leaves some out."""
        passed_over = [NoResultsError] if self.config.redraw_from or self.config.without else []
        with in_config(place), suppress(*passed_over):
            yield

    def _ran(self, experiments: list[str]) -> bool:
        return set(experiments) <= set(self.results.scores["experiment"].unique())

    def _number(self, name: str) -> str:
        report = self.config.report
        if name in report.leads:
            found = self.leads(name)
            return in_words(found, report.leads[name].verbs) if found else ""
        if name in report.verdicts:
            return predicate(report.verdicts[name], self.results)
        if name in report.reproduced:
            with self._reading(f"report.reproduced.{name}"), suppress(NoResultsError):
                return self._count(report.reproduced[name])
            return ""
        entry = report.numbers[name]
        if entry.setting:
            with suppress(InputError):  # a stored run's config may lack it
                value = setting(self._settings, entry.setting)
                return f"{value:,.10g}" if isinstance(value, int | float) else str(value)
            return ""
        if self._ran(entry.experiments):
            with self._reading(f"report.numbers.{name}"):
                return self._score(entry)
        return ""

    @cached_property
    def _settings(self) -> dict[str, Any]:
        """The config that made the scores."""
        if stored := self.config.redraw_from:
            return read_provenance(Path(stored, "provenance.json"))["config"]
        return self.config.plain()

    @cached_property
    def _reproduction(self) -> pd.DataFrame:
        return reproduction(self.results)

    def _count(self, entry: ReproducedCount) -> str:
        is_any = entry.reading == ANY
        rows = select(
            self._reproduction, entry.where | {"reading": AS_WRITTEN if is_any else entry.reading}
        )
        return f"{(rows['matching' if is_any else 'reproduced'] > 0).sum()} of {len(rows)}"

    def _score(self, entry: Number) -> str:
        scores, name = select(self.results.scores, {"experiment": entry.experiments}), entry.measure
        rows = select(with_derived(scores), entry.where or {})
        require_one_method(rows)
        if entry.published:
            figure = Published(self.results.published_file).figure(rows.iloc[0].to_dict(), name)
            return MEASURES[name].as_published(figure.value)
        return MEASURES[name].number(measured(rows, name).mean()) + convergence.mark(rows)
