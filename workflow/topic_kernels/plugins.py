"""Kernels, features and classifiers from outside the package, named as `my_module:my_kernel`."""

import re
import sys
from dataclasses import replace
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

from topic_kernels.classifiers.base import Classifier
from topic_kernels.classifiers.registry import CLASSIFIERS
from topic_kernels.errors import InputError
from topic_kernels.features.base import Features
from topic_kernels.features.registry import FEATURES
from topic_kernels.kernels.base import Kernel
from topic_kernels.kernels.registry import KERNELS
from topic_kernels.kernels.resolve import as_kernel

ADDRESS = re.compile(r"[A-Za-z_][\w.]*:[A-Za-z_]\w*")


class Plugin(NamedTuple):
    """A registered entry's name, and the files of the user's code that define it."""

    name: str
    files: list[str]


@cache
def register(address: str, folder: str = ".") -> Plugin:
    """Import `module:name` from `folder` or from Python's path, and register what it names."""
    if not ADDRESS.fullmatch(address):
        raise InputError(f"{address!r} names no code. Write it as my_module:my_kernel.")
    module_name, name = address.split(":")
    if (place := str(Path(folder).resolve())) not in sys.path:
        sys.path.append(place)
    try:
        module = import_module(module_name)
        found = getattr(module, name)
    except Exception as error:  # the user's own code may raise anything
        raise InputError(
            f"{address} cannot be imported ({error!r}). Put {module_name}.py in {place} or on "
            f"PYTHONPATH, and define {name} in it."
        ) from error
    return Plugin(_registered(address, found), _own_files(module))


def _registered(address: str, found: Any) -> str:
    if isinstance(found, Features):
        return FEATURES.add(found).name
    if isinstance(found, Classifier):
        return CLASSIFIERS.add(found).name
    if not (isinstance(found, Kernel) or callable(found)):
        raise InputError(
            f"{address} is a {type(found).__name__}. It must be a Kernel, a function of X and Y, "
            "Features or a Classifier."
        )
    kernel = as_kernel(found)
    if kernel is not found:  # a function goes by the name that it was imported under
        kernel = replace(kernel, name=address.partition(":")[2])
    return KERNELS.add(kernel).name


def _own_files(module: Any) -> list[str]:
    """The module's file, and those of the modules loaded from beside it or from its package."""
    if not getattr(module, "__file__", None):
        return []
    top = sys.modules[module.__name__.partition(".")[0]]
    beside = None if hasattr(top, "__path__") else Path(module.__file__).parent
    files = set()
    for name, other in list(sys.modules.items()):
        file = getattr(other, "__dict__", {}).get("__file__")
        if file and (name.partition(".")[0] == top.__name__ or Path(file).parent == beside):
            files.add(str(Path(file).resolve()))
    return sorted(files)
