"""The tidy tables of a run, on disk. A job's folder and a whole run's hold the same files."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from topic_kernels.errors import InputError
from topic_kernels.study.folder import RECORD_FILES
from topic_kernels.utils.files import atomic

KEY = ["experiment", "dataset", "features", "kernel", "tuning", "train_size", "split", "variant"]
_TEXT = {"experiment", "dataset", "features", "kernel", "tuning", "variant", "edges", "params"}


def write_records(folder: Path, **tables: Sequence[pd.DataFrame]) -> None:
    for name, parts in tables.items():
        table = _joined(parts)
        with atomic(folder / RECORD_FILES[name]) as scratch:
            if scratch.suffix == ".csv":
                table.to_csv(scratch, index=False, float_format="%.7g", lineterminator="\n")
            else:
                table.to_parquet(scratch, index=False, compression="zstd")


def read_records(folders: Sequence[str | Path], name: str) -> pd.DataFrame:
    """One table from all the folders. Names stay text, even `NA` or `01`."""
    return _joined([_read(Path(folder, RECORD_FILES[name])) for folder in folders])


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
