"""What a run keeps on disk: tidy tables, summaries of its chains, and its provenance.

A job's folder and a whole run's hold the same tables.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NotRequired, TypedDict

import pandas as pd

from topic_kernels.errors import InputError
from topic_kernels.utils.files import atomic

RUN_FORMAT_VERSION = 2  # format 1 had no evidence.parquet, and one chain of each topic model
RECORD_FILES = {
    "scores": "scores.csv",
    "costs": "costs.csv",
    "surfaces": "surfaces.parquet",
    "predictions": "predictions.parquet",
    "evidence": "evidence.parquet",
}
# Predictions are bulky and name documents, so they stay with their jobs.
JOINED_RECORDS = [name for name in RECORD_FILES if name != "predictions"]
_TEXT = {"experiment", "dataset", "features", "kernel", "tuning", "variant", "edges", "params"}

Records = dict[str, pd.DataFrame]  # a job's tables, by their names in `RECORD_FILES`


class FitKey(TypedDict):
    """The columns that tell one fit from another, in every table."""

    experiment: str
    dataset: str
    features: str
    kernel: str
    tuning: str
    train_size: int
    split: int
    variant: str


KEY = list(FitKey.__annotations__)


class TopicSummary(TypedDict):
    words: list[str]
    weights: list[float]
    share: float
    coherence: float


class Example(TypedDict):
    id: str
    label: str
    proportions: list[float]


class ChainSummary(TypedDict):
    """A file in topics/. Only hLDA has a `tree`, and only MC2 has `clusters` and a `history`."""

    model: str
    n_topics: int
    vocabulary: int
    empty_after_pruning: int
    held_out_likelihoods: dict[str, float]
    diversity: float
    trace: list[list[float]]
    topics: list[TopicSummary]
    examples: list[Example]
    seed: int
    seconds: float
    tree: NotRequired[dict[str, list[int]]]
    clusters: NotRequired[dict[str, float]]
    history: NotRequired[list[list[float]]]


class JobCost(TypedDict):
    stage: str
    job: str
    seconds: float
    memory_mb: int | None


# `earlier` is the origin of the parts that a reference has kept, and `for` names those parts.
Origin = TypedDict(
    "Origin",
    {"commit": str | None, "code": str, "seed": int, "earlier": "Origin", "for": list[str]},
    total=False,
)


class Provenance(TypedDict):
    """provenance.json. A run of an earlier release may lack the last three keys."""

    format_version: int
    versions: dict[str, str | None]
    commit: str | None
    machine: dict[str, str | int | None]
    seeds: dict[str, int]
    data: dict[str, dict[str, str]]
    jobs: list[JobCost]
    config: dict[str, Any]
    experiments: NotRequired[dict[str, Origin]]
    code: NotRequired[str]
    plugins: NotRequired[dict[str, dict[str, str]]]


def write_table(path: Path, parts: Sequence[pd.DataFrame]) -> None:
    table = _joined(parts)
    with atomic(path) as scratch:
        if scratch.suffix == ".csv":
            table.to_csv(scratch, index=False, float_format="%.7g", lineterminator="\n")
        else:
            table.to_parquet(scratch, index=False, compression="zstd")


def read_table(paths: Sequence[str | Path]) -> pd.DataFrame:
    """One table from all the files. Names stay text, even `NA` or `01`."""
    return _joined([_read(Path(path)) for path in paths])


def write_records(folder: Path, **tables: Sequence[pd.DataFrame]) -> None:
    for name, parts in tables.items():
        write_table(folder / RECORD_FILES[name], parts)


def read_records(folders: Sequence[str | Path], name: str) -> pd.DataFrame:
    return read_table([Path(folder, RECORD_FILES[name]) for folder in folders])


def _read(path: Path) -> pd.DataFrame:
    if not path.is_file():
        raise InputError(f"{path} is missing. Finish the run that writes it.")
    if path.suffix == ".parquet":
        return pd.read_parquet(path)
    text = dict.fromkeys(_TEXT, str)
    return pd.read_csv(path, dtype=text, keep_default_na=False, na_values=[""], low_memory=False)


def _joined(parts: Sequence[pd.DataFrame]) -> pd.DataFrame:
    filled = [part for part in parts if len(part)]
    table = pd.concat(filled, ignore_index=True) if filled else pd.DataFrame(columns=KEY)
    return table.fillna(dict.fromkeys(_TEXT, ""))
