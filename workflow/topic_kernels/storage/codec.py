"""From objects to a tree of JSON values that points into named arrays, and back."""

from typing import Any

import numpy as np
from scipy import sparse

from topic_kernels.labels import Labels
from topic_kernels.registry import Entry, name_for_storage
from topic_kernels.storage.classes import declaration_named, declaration_of
from topic_kernels.utils.arrays import Array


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
