"""One file format for corpora, estimators and models: an NPZ archive of arrays and JSON.

Nothing is pickled, and a file never names code to import. docs/model-format.md has the format.
"""

import json
import zipfile
import zlib
from pathlib import Path
from typing import Any

import numpy as np

from topic_kernels.errors import InputError
from topic_kernels.storage import format1, format2
from topic_kernels.storage.classes import storable
from topic_kernels.storage.codec import decode, encode
from topic_kernels.utils.files import atomic

__all__ = ["FORMAT_VERSION", "load", "save", "storable"]

FORMAT_VERSION = 3
MAX_UNPACKED_BYTES = 32 * 2**30
_MIGRATIONS = {1: format1.migrated, 2: format2.migrated}  # each to the next version


def save(path: str | Path, kind: str, value: Any, *, compress: bool = False) -> None:
    """Write `value` to one file, whole or not at all.

    Args:
        path: the file to write.
        kind: what the file holds, such as "estimator". `load` asks for the same word.
        value: a `storable` object, or arrays, JSON values and containers of them.
        compress: whether to make the file smaller, at some cost in time.
    """
    arrays: dict[str, Any] = {}
    header = {"kind": kind, "format_version": FORMAT_VERSION, "value": encode(value, arrays)}
    arrays["header"] = np.frombuffer(json.dumps(header).encode(), dtype=np.uint8)
    with atomic(path) as scratch, scratch.open("wb") as stream:
        (np.savez_compressed if compress else np.savez)(stream, allow_pickle=False, **arrays)


def load(path: str | Path, kind: str) -> Any:
    """Read what `save` wrote, in this release or an earlier one.

    The package's own classes need no import. A `storable` class of your own must be imported first.
    """
    if not Path(path).is_file():
        raise InputError(f"{path}: no such {kind} file. Check the path.")
    try:
        with Path(path).open("rb") as stream, np.lib.npyio.NpzFile(stream) as arrays:
            return decode(_checked_value(arrays, kind), arrays)
    except InputError as problem:
        raise InputError(f"{path}: {problem}") from None
    except (
        zipfile.BadZipFile,
        zlib.error,
        AttributeError,
        EOFError,
        LookupError,
        OSError,
        RuntimeError,
        TypeError,
        ValueError,
    ) as error:
        raise InputError(
            f"{path} is damaged, or is not a topic-kernels {kind} ({error}). "
            "Restore it from a copy, or make it again."
        ) from error


def _checked_value(arrays: Any, kind: str) -> Any:
    """The header's tree of values, in the current format."""
    if sum(member.file_size for member in arrays.zip.infolist()) > MAX_UNPACKED_BYTES:
        raise InputError(f"The file unpacks to over 32 GiB, the limit for a {kind}.")
    header = json.loads(arrays["header"].tobytes())
    if header["format_version"] > FORMAT_VERSION:
        raise InputError(
            f"The file has format version {header['format_version']}, newer than this "
            f"release reads ({FORMAT_VERSION}). Upgrade topic-kernels to open it."
        )
    if header["kind"] != kind:
        raise InputError(f"The file holds a {header['kind']}, not a {kind}. Check the path.")
    tree = header["value"]
    for version, migrated in _MIGRATIONS.items():
        if header["format_version"] <= version:
            tree = migrated(tree)
    return tree
