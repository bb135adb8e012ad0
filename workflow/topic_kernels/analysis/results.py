"""The stored results that a table, a figure or a verdict is made from."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from topic_kernels.errors import InputError, unknown
from topic_kernels.features.registry import FEATURES
from topic_kernels.study.evidence import Answers
from topic_kernels.study.matching import Where
from topic_kernels.study.readings import Specification
from topic_kernels.study.records import KEY, ChainSummary, read_records
from topic_kernels.study.schema.base import listed
from topic_kernels.utils.files import read_json

_TEXTS = (
    *("claim", "statement", "source", "name", "deciding", "reading", "diagnosis", "family"),
    *("experiment", "dataset", "features", "kernel", "tuning", "method"),
    *("depends_on", "outlook", "basis"),
)


class NoResultsError(InputError):
    """The results lack what was asked for, as an older stored run may."""


@dataclass
class Results:
    """Files are read on first use.

    Attributes:
        folders: each holds the tidy tables of one job, or of a whole run.
        dataset_files: each data set's summary, by name.
        topic_files: the summary of each chain of each topic model, by "data set/features".
        names: the `title` and `standing` of "datasets", and the `title` of "features".
        published_file: the papers' own figures, if this run has any to compare with.
        specification: the config's choices and readings.
        verdicts_folder: where claims.csv and the run's other judgements are.
    """

    folders: list[str]
    dataset_files: dict[str, str]
    topic_files: dict[str, list[str]]
    names: dict[str, dict[str, dict[str, str]]]
    published_file: str | None = None
    specification: Specification = field(default_factory=Specification)
    verdicts_folder: str | None = None

    @cached_property
    def scores(self) -> pd.DataFrame:
        """A row for each fit, with its costs. See `read_scores`."""
        return read_scores(self.folders)

    @property
    def has_evidence(self) -> bool:
        """False for a run of format 1, which scored each fit on its test rows alone."""
        return "answers" in self.scores

    @cached_property
    def surfaces(self) -> pd.DataFrame:
        return read_records(self.folders, "surfaces")

    @cached_property
    def predictions(self) -> pd.DataFrame:
        return read_records(self.folders, "predictions")

    @cached_property
    def claims(self) -> pd.DataFrame:
        """claims.csv, by claim."""
        return self.judged("claims").set_index("claim")

    @cached_property
    def readings(self) -> pd.DataFrame:
        return self.judged("readings")

    def judged(self, name: str) -> pd.DataFrame:
        """One of the files in `verdicts_folder`, by its stem. A blank text stays text."""
        assert self.verdicts_folder is not None
        texts = dict.fromkeys([*_TEXTS, *self.specification.choices], str)
        path = Path(self.verdicts_folder, f"{name}.csv")
        table = pd.read_csv(path, dtype=texts, keep_default_na=False, na_values=[""])
        return table.fillna(dict.fromkeys(texts, ""))

    def dataset(self, name: str) -> dict[str, Any]:
        return read_json(self.dataset_files[name])

    def topics(self, key: str) -> ChainSummary:
        return read_json(self.topic_files[key][0])

    def chains(self, key: str) -> list[ChainSummary]:
        """The summary of each chain of a topic model."""
        return list(map(read_json, self.topic_files[key]))

    def dataset_title(self, name: str) -> str:
        """The title, which always says when the data is a stand-in or synthetic."""
        entry = self.names["datasets"][name]
        standing = entry["standing"]
        return entry["title"] if standing == "real" else f"{entry['title']} ({standing})"

    def features_title(self, name: str) -> str:
        usual = FEATURES[name].title if name in FEATURES else ""
        return self.names["features"].get(name, {}).get("title", usual or name)


def read_scores(folders: Sequence[str | Path]) -> pd.DataFrame:
    """A row for each fit, with its costs and, from format 2 on, its `Answers` as `answers`."""
    scores, costs = (read_records(folders, name) for name in ("scores", "costs"))
    scores = scores.merge(costs, on=KEY, how="left", validate="one_to_one")
    if "held_out_size" not in scores:
        return scores
    evidence = read_records(folders, "evidence")
    # A run of format 2 has no overlaps.
    stored = evidence.reindex(columns=[one.name for one in fields(Answers)]).astype(object)
    stored = stored.where(stored.notna(), b"")
    answers = evidence[KEY].assign(answers=[Answers(*row) for row in stored.to_numpy()])
    scores = scores.merge(answers, on=KEY, how="left", validate="one_to_one")
    if scores["answers"].isna().any():
        raise InputError(
            f"The evidence.parquet in {folders[0]} lacks some fits of the scores.csv beside it. "
            "Take both files from one finished run."
        )
    return scores


def select(table: pd.DataFrame, where: Where) -> pd.DataFrame:
    """The rows whose columns have the given value, or one of a given list. There must be some."""
    matches = np.ones(len(table), bool)
    for column, wanted in where.items():
        if column not in table:
            raise unknown("column of the results:", column, table.columns)
        matches &= table[column].isin(listed(wanted)).to_numpy()
    if not matches.any():
        raise NoResultsError(f"No results match {where}. Check it against the experiment's runs.")
    return table[matches]
