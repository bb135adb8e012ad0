"""The tidy tables of a run, on disk. A job's folder and a whole run's hold the same files."""

from collections.abc import Sequence
from pathlib import Path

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
KEY = ["experiment", "dataset", "features", "kernel", "tuning", "train_size", "split", "variant"]
_TEXT = {"experiment", "dataset", "features", "kernel", "tuning", "variant", "edges", "params"}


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
