"""From the fits of a job to its tidy tables, and back."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd

from topic_kernels.classifiers.base import FitReport, Surface
from topic_kernels.study.jobs import Loan
from topic_kernels.study.records import KEY, RECORD_FILES, read_records, write_records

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


def _as_json(params: Mapping[str, float]) -> str:
    return json.dumps({name: float(f"{value:.6g}") for name, value in params.items()})
