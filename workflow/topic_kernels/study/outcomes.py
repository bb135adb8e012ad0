"""From the fits of a job to its tidy tables, and back."""

import json
import shutil
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd

from topic_kernels.classifiers.base import FitReport, Surface
from topic_kernels.errors import InputError
from topic_kernels.study.folder import RECORD_FILES, RunFolder
from topic_kernels.study.jobs import Loan, SplitJob, digest
from topic_kernels.study.records import KEY, read_records, write_records
from topic_kernels.study.runs import EvaluationJob
from topic_kernels.utils.files import read_json, write_json

Columns = dict[str, Any]
_ONE_ROW = ("scores", "costs", "evidence")


@dataclass(frozen=True)
class Outcome:
    """One fit's columns of each table. Times are kept apart, so that the scores repeat exactly.

    `surfaces` has arrays over the search's grid, and `predictions` arrays over the test rows.
    """

    key: Columns
    scores: Columns
    costs: Columns
    evidence: Columns
    surfaces: Columns
    predictions: Columns


@dataclass(frozen=True)
class Records:
    """A job's tables, by their names in `RECORD_FILES`."""

    tables: dict[str, pd.DataFrame]

    @classmethod
    def of(cls, outcomes: Sequence[Outcome]) -> Self:
        return cls({name: _table(outcomes, name) for name in RECORD_FILES})

    @classmethod
    def read(cls, folder: Path) -> Self:
        return cls({name: read_records([folder], name) for name in RECORD_FILES})

    def write(self, folder: Path) -> None:
        write_records(folder, **{name: [table] for name, table in self.tables.items()})

    def outcome(self, key: Columns, loan: Loan, *, with_spectrum: bool) -> Outcome:
        """The same fit's outcome, under the key that another experiment gives it."""
        parts: dict[str, Columns] = {}
        wanted = key | {"kernel": loan.kernel, "variant": loan.variant}
        for name, table in self.tables.items():
            for column in ("split", "train_size", "variant", "kernel", "tuning"):
                table = table[table[column] == wanted[column]]
            table = table.drop(columns=KEY)
            if name in _ONE_ROW:
                [parts[name]] = table.to_dict("records")
            else:
                parts[name] = {c: table[c].to_numpy() for c in table} if len(table) else {}
        if not with_spectrum:
            parts["scores"].pop("min_eigenvalue", None)
        return Outcome(key, **parts)


def report_columns(report: FitReport) -> Columns:
    """What was chosen and measured on the training rows alone."""
    columns: Columns = {
        "params": _as_json(report.params),
        "converged": report.converged,
        "approximate": report.approximate,
        "cv_score": np.nan if report.cv_score is None else report.cv_score,
    }
    if surface := report.surface:
        columns["edges"] = " ".join(surface.edges)
        columns["grid_average"] = np.mean(surface.scores)
        columns["grid_deviation"] = np.std(surface.scores)
    return columns | report.measures


def surface_columns(surface: Surface | None) -> Columns:
    """Grids follow each split's scale, so `setting` is what matches points across splits."""
    if surface is None:
        return {}
    settings = np.array(
        [
            _as_json({name: value for name, value in point.items() if name != "C"})
            for point in surface.points
        ]
    )
    return {
        "C": np.array([point.get("C", np.nan) for point in surface.points], dtype=float),
        "setting": pd.factorize(settings)[0],
        "params": settings,
        "score": surface.scores,
        "converged": surface.converged,
    }


def _table(outcomes: Sequence[Outcome], name: str) -> pd.DataFrame:
    filled = [outcome for outcome in outcomes if getattr(outcome, name)]
    parts = [getattr(outcome, name) for outcome in filled]
    if name in _ONE_ROW or not parts:
        return pd.DataFrame(
            [outcome.key | part for outcome, part in zip(filled, parts, strict=True)]
        )
    lengths = [len(next(iter(part.values()))) for part in parts]
    keys = pd.DataFrame([outcome.key for outcome in filled])
    columns = {column: np.concatenate([part[column] for part in parts]) for column in parts[0]}
    return keys.take(np.repeat(keys.index, lengths)).reset_index(drop=True).assign(**columns)


def _as_json(params: dict[str, Any]) -> str:
    return json.dumps({name: float(f"{value:.6g}") for name, value in params.items()})


# The fits that a job made when it last ran, so that adding a kernel fits only that kernel.
#
# Snakemake removes a job's outputs before it runs again, so a copy is kept in the run's cache.


@dataclass
class EarlierFits:
    """`code` has a digest of the code behind each of the run's arms."""

    folder: RunFolder
    job: EvaluationJob
    code: list[str]

    def outcome(self, key: dict[str, Any], split: SplitJob, place: int) -> Outcome | None:
        """That of the arm at `place` on this split, unless what it rests on has changed."""
        prints, records = self._kept
        if records is None or self._print(split, place) not in prints:
            return None
        arm = self.job.run.arms[place]
        own = Loan(self.job.key, arm.kernel, arm.variant)
        return records.outcome(key, own, with_spectrum=arm.has_spectrum)

    def keep(self) -> None:
        """Call it when the job has written its records."""
        self._index.unlink(missing_ok=True)
        self._index.parent.mkdir(parents=True, exist_ok=True)
        for file in RECORD_FILES.values():
            shutil.copyfile(self.folder.evaluation(self.job.key) / file, self._index.parent / file)
        places = range(len(self.job.run.arms))
        prints = [self._print(split, place) for split in self.job.splits for place in places]
        write_json(self._index, {"state": self._state(), "fits": prints})

    @property
    def _index(self) -> Path:
        return self.folder.kept_fits(self.job.key) / "fits.json"

    @cached_property
    def _kept(self) -> tuple[set[str], Records | None]:
        """Nothing, if nothing has changed: the job was then forced, and is meant to fit anew."""
        with suppress(OSError, ValueError, InputError):
            if (index := read_json(self._index))["state"] != self._state():
                return set(index["fits"]), Records.read(self._index.parent)
        return set(), None

    def _state(self) -> str:
        lent = [self.folder.evaluation(key) / "scores.csv" for key in self.job.lenders()]
        return digest([self.job, self.code, list(map(_version, lent))])

    @cached_property
    def _arms(self) -> list[str]:
        job, corpus = self.job, _version(self.folder.corpus(self.job.corpus))
        run = replace(job.run, kernels=[], tunings=[], arms=[], derived={})
        shared = digest([run, job.splitting, job.pruning, job.seed, corpus])
        each = zip(job.run.arms, job.recipes(), self.code, strict=True)
        return [digest([shared, arm, recipe.specs, code]) for arm, recipe, code in each]

    def _print(self, split: SplitJob, place: int) -> str:
        keys = [split.fits[name] for name in self._models[place]]
        topics = [(key, _version(self.folder.fit(key))) for key in keys]
        return digest([self._arms[place], split.size, split.number, topics])

    @cached_property
    def _models(self) -> list[list[str]]:
        return [recipe.topic_models for recipe in self.job.recipes()]


def _version(path: Path) -> tuple[int, int]:
    return path.stat().st_mtime_ns, path.stat().st_size
