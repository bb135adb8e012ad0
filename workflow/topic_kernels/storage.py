"""One file format for corpora and fitted models: an NPZ archive of arrays and JSON, no pickle.

Only classes marked `storable` are rebuilt, from plain data, so opening a file runs no code of its
own. Their names and attribute names are part of the format: renaming one needs a migration.
"""

import json
import zipfile
import zlib
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from scipy import sparse

from topic_kernels.arrays import Array
from topic_kernels.errors import InputError
from topic_kernels.files import atomic

FORMAT_VERSION = 1
MAX_UNPACKED_BYTES = 32 * 2**30

_CLASSES: dict[str, type] = {}
_Class = TypeVar("_Class", bound=type)


def storable(cls: _Class) -> _Class:
    """Mark a class whose attributes are arrays, JSON values, containers or other storables."""
    _CLASSES[cls.__name__] = cls
    return cls


def save(path: str | Path, kind: str, value: Any, *, compress: bool = False) -> None:
    """Write `value` atomically. `kind` is what messages call the file, such as "model"."""
    arrays: dict[str, Any] = {}
    header = {"kind": kind, "format_version": FORMAT_VERSION, "value": _encode(value, arrays)}
    arrays["header"] = np.frombuffer(json.dumps(header).encode(), dtype=np.uint8)
    with atomic(path) as scratch, scratch.open("wb") as stream:
        (np.savez_compressed if compress else np.savez)(stream, allow_pickle=False, **arrays)


def load(path: str | Path, kind: str) -> Any:
    """Read what `save` wrote. The modules of the classes in it must have been imported."""
    if not Path(path).is_file():
        raise InputError(f"{path}: no such {kind} file. Check the path.")
    try:
        with Path(path).open("rb") as stream, np.lib.npyio.NpzFile(stream) as arrays:
            members = arrays.zip.infolist() if arrays.zip else []
            if sum(member.file_size for member in members) > MAX_UNPACKED_BYTES:
                raise InputError(f"{path} unpacks to over 32 GiB, the limit for a {kind}.")
            header = json.loads(arrays["header"].tobytes())
            if header["format_version"] > FORMAT_VERSION:
                raise InputError(
                    f"{path} has format version {header['format_version']}, newer than this "
                    f"release reads ({FORMAT_VERSION}). Upgrade topic-kernels to open it."
                )
            if header["kind"] != kind:
                raise InputError(f"{path} holds a {header['kind']}, not a {kind}. Check the path.")
            return _decode(header["value"], arrays)
    except InputError:
        raise
    except (
        zipfile.BadZipFile,
        zlib.error,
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


def _encode(value: Any, arrays: dict[str, Array]) -> Any:
    if isinstance(value, np.generic):
        return value.item()
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, np.ndarray):
        if value.dtype == object:
            return {"objects": _encode(value.tolist(), arrays)}
        # A table that several objects share, such as the topics, is written once.
        name = next((key for key, kept in arrays.items() if kept is value), str(len(arrays)))
        arrays[name] = value
        return {"array": name}
    if sparse.issparse(value):
        rows = sparse.csr_array(value)
        return {"csr": _encode([rows.data, rows.indices, rows.indptr, rows.shape], arrays)}
    if _CLASSES.get(type(value).__name__) is type(value):
        state = {name: _encode(item, arrays) for name, item in vars(value).items()}
        return {"class": type(value).__name__, "state": state}
    if isinstance(value, list):
        return [_encode(item, arrays) for item in value]
    if isinstance(value, tuple):
        return {"tuple": _encode(list(value), arrays)}
    if isinstance(value, dict):
        return {"dict": [_encode(list(pair), arrays) for pair in value.items()]}
    raise TypeError(f"A {type(value).__name__} cannot be stored: it is not plain data.")


def _decode(node: Any, arrays: Any) -> Any:
    match node:
        case list():
            return [_decode(item, arrays) for item in node]
        case {"array": name}:
            return arrays[name]
        case {"objects": items}:
            return np.array(_decode(items, arrays), dtype=object)
        case {"csr": parts}:
            data, indices, indptr, shape = _decode(parts, arrays)
            rows = sparse.csr_array((data, indices, indptr), shape=shape)
            rows.check_format()  # compiled code trusts these indices
            return rows
        case {"tuple": items}:
            return tuple(_decode(items, arrays))
        case {"dict": pairs}:
            return dict(_decode(pairs, arrays))
        case {"class": name, "state": dict(state)}:
            instance: Any = object.__new__(_CLASSES[name])
            vars(instance).update({key: _decode(item, arrays) for key, item in state.items()})
            return instance
        case dict():
            raise ValueError(f"unknown entry {sorted(node)}")
    return node
