"""One file format for corpora, estimators and models: an NPZ archive of arrays and JSON.

Nothing is pickled, and a file never names code to import. docs/model-format.md has the format.
"""

import json
import zipfile
import zlib
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from topic_kernels.errors import InputError
from topic_kernels.labels import Labels
from topic_kernels.registry import Entry, name_for_storage
from topic_kernels.storage.classes import declaration_named, declaration_of, fitted, storable
from topic_kernels.storage.migrations import from_format_1, from_format_2
from topic_kernels.utils.arrays import Array
from topic_kernels.utils.files import atomic

__all__ = ["FORMAT_VERSION", "fitted", "load", "save", "storable"]

FORMAT_VERSION = 3
MAX_UNPACKED_BYTES = 32 * 2**30
_MIGRATIONS = {1: from_format_1, 2: from_format_2}  # each to the next version


def save(path: str | Path, kind: str, value: Any, *, compress: bool = False) -> None:
    """Write `value` to one file, whole or not at all.

    Args:
        path: the file to write.
        kind: what the file holds, such as "estimator". `load` asks for the same word.
        value: a `storable` object, or arrays, JSON values and containers of them.
        compress: whether to make the file smaller, at some cost in time.
    """
    arrays: dict[str, Array] = {}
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


# From objects to a tree of JSON values that points into named arrays, and back.


def encode(value: Any, arrays: dict[str, Array]) -> Any:
    """The tree for `value`. Its arrays are added to `arrays`."""
    if isinstance(value, np.generic):
        return value.item()
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, Labels):
        return {"labels": encode(np.asarray(value), arrays)}
    if isinstance(value, np.ndarray):
        if value.dtype == object:
            return {"objects": encode(value.tolist(), arrays)}
        # A table that several objects share, such as the topics, is written once.
        name = next((key for key, kept in arrays.items() if kept is value), str(len(arrays)))
        arrays[name] = value
        return {"array": name}
    if sparse.issparse(value):
        rows = sparse.csr_array(value)
        return {"csr": encode([rows.data, rows.indices, rows.indptr, rows.shape], arrays)}
    if declaration := declaration_of(value):
        parts = {"fields": declaration.fields_of(value)}
        if declaration.has_settings:
            parts["settings"] = value.get_params(deep=False)
        return {"class": type(value).__name__} | {
            part: {name: encode(item, arrays) for name, item in items.items()}
            for part, items in parts.items()
        }
    if isinstance(value, list):
        return [encode(item, arrays) for item in value]
    if isinstance(value, tuple):
        return {"tuple": encode(list(value), arrays)}
    if isinstance(value, dict):
        return {"dict": [encode(list(pair), arrays) for pair in value.items()]}
    if isinstance(value, Entry) or callable(value):
        return name_for_storage(value)
    raise TypeError(f"A {type(value).__name__} cannot be stored: it is not plain data.")


def decode(node: Any, arrays: Any) -> Any:
    """The value that `encode` made this tree from."""
    match node:
        case list():
            return [decode(item, arrays) for item in node]
        case {"array": name}:
            return arrays[name]
        case {"labels": names}:
            return Labels(decode(names, arrays))
        case {"objects": items}:
            return np.array(decode(items, arrays), dtype=object)
        case {"csr": parts}:
            data, indices, indptr, shape = decode(parts, arrays)
            rows = sparse.csr_array((data, indices, indptr), shape=shape)
            rows.check_format()  # compiled code trusts these indices
            return rows
        case {"tuple": items}:
            return tuple(decode(items, arrays))
        case {"dict": pairs}:
            return dict(decode(pairs, arrays))
        case {"class": name, "fields": dict()}:
            settings, fields = (
                {key: decode(item, arrays) for key, item in node.get(part, {}).items()}
                for part in ("settings", "fields")
            )
            return declaration_named(name).restored(settings, fields)
        case dict():
            raise ValueError(f"unknown entry {sorted(node)}")
    return node
