"""The guard on every --out: nothing replaces an input or a sheet, and only a model a model.

Commands call it before their work, so that a refusal costs no time.
"""

import os
import re
import tempfile
import zipfile
from collections.abc import Iterable, Sequence
from pathlib import Path

from topic_kernels.errors import InputError

OTHER_FORMATS = (".xls", ".ods", ".parquet", ".json", ".jsonl", ".tsv", ".gz", ".zip", ".npz")


def check_model_target(out: Path, inputs: Sequence[Path]) -> None:
    """A model may replace another model, or an empty file."""
    if out.exists() and not _is_model(out) and not (out.is_file() and out.stat().st_size == 0):
        raise InputError(f"{out} exists and is not a model. Delete it, or give --out another name.")
    _refuse_to_replace([out], inputs, models=False, sheets=False)
    _refuse_unwritable(out.parent, out)


def check_csv_target(out: Path, inputs: Sequence[Path]) -> None:
    """A table may replace any file but an input, a model or a sheet of labels."""
    _refuse_to_replace([out], inputs)
    _refuse_unwritable(out.parent, out)
    if out.is_dir() or out.suffix.lower() in (*OTHER_FORMATS, ".xlsx"):
        raise InputError(f"{out} is no name for a CSV file. Give --out one that ends in .csv.")


def check_sheet_target(out: Path, inputs: Sequence[Path]) -> None:
    """A sheet is added to, and whoever opens it refuses a file that is none."""
    _refuse_to_replace([out], inputs, sheets=False)
    _refuse_unwritable(out.parent, out)
    if out.is_dir() or out.suffix.lower() in OTHER_FORMATS:
        raise InputError(
            f"{out} is no name for a sheet. Give --out one that ends in .csv or .xlsx."
        )


def check_folder_target(out: Path, inputs: Sequence[Path], writes: Sequence[str]) -> None:
    """`writes` are the files and folders that the command makes in `out`.

    The first of them marks the folder as the command's own. Without it, none may be there.
    """
    if out.exists() and not out.is_dir():
        raise InputError(f"{out} is a file. Give --out a new or empty folder.")
    _refuse_unwritable(out, out)
    for folder in inputs:
        if folder.is_dir() and out.resolve().is_relative_to(folder.resolve()):
            raise InputError(
                f"{out} is inside {folder}, and would be read as documents. Choose another --out."
            )
    taken = [out / name for name in writes if (out / name).exists()]
    _refuse_to_replace(taken, inputs)
    if taken and not (out / writes[0]).is_file():
        raise InputError(
            f"{out} holds something else already, and {taken[0].name} would be overwritten. "
            "Give --out a new or empty folder."
        )


def _refuse_unwritable(folder: Path, out: Path) -> None:
    """The folder will be made if it is missing, so the nearest that exists must take a file."""
    nearest = next(one for one in (folder, *folder.absolute().parents) if os.path.lexists(one))
    try:
        tempfile.TemporaryFile(dir=nearest).close()
    except OSError as error:
        raise InputError(
            f"{out} cannot be written, for {nearest} takes no file ({error.strerror}). "
            "Give --out another place."
        ) from None


def _refuse_to_replace(
    targets: Iterable[Path], inputs: Sequence[Path], *, models: bool = True, sheets: bool = True
) -> None:
    from topic_kernels.readers.read import input_files

    remedy = "and would be overwritten. Give --out another name."
    for target in filter(Path.exists, targets):
        for file in (file for path in inputs if path.exists() for file in input_files(path)):
            if target.samefile(file) or target.resolve() in file.resolve().parents:
                raise InputError(f"{file} is an input, {remedy}")
        if models and _is_model(target):
            raise InputError(f"{target} is a model, {remedy}")
        if sheets and target.is_file() and _is_sheet(target):
            raise InputError(f"{target} is a sheet of labels, {remedy}")


def _is_sheet(path: Path) -> bool:
    """A sheet is told by its header alone, so that even one that no longer opens is safe."""
    from topic_kernels.readers.label_file import is_label_file

    with path.open("rb") as stream:
        top = stream.read(2**16).replace(b"\0", b"").decode("ascii", "ignore").lower()
    rows = (re.split("[,;|\t]", line) for line in top.splitlines()[:30])
    return any(is_label_file([cell.strip('" ') for cell in row]) for row in rows)


def _is_model(path: Path) -> bool:
    if not (path.is_file() and zipfile.is_zipfile(path)):
        return False
    try:
        with zipfile.ZipFile(path) as archive:
            return "header.npy" in archive.namelist()
    except zipfile.BadZipFile:
        return False
