"""What the library's source says, read without importing it."""

import ast
import hashlib
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

from topic_kernels.utils.files import sha256

PACKAGE = Path(__file__).resolve().parents[1]


def code_used_by(*modules: str) -> list[str]:
    """The files of these modules and their packages, and of all in the library that they import."""
    found: set[str] = set()
    waiting = list(modules)
    while waiting:
        module = waiting.pop()
        # The top package is left out: it runs no other module, but names them all.
        if "." in module and module not in found and _path(module).is_file():
            found.add(module)
            waiting += [module.rpartition(".")[0], *_imports(module)]
    return sorted(str(_path(module)) for module in found)


@cache
def code_digest(*modules: str) -> str:
    """Changes when a file of `code_used_by` does, wherever the library lies."""
    return files_digest(code_used_by(*modules))


def files_digest(files: Iterable[str | Path]) -> str:
    return hashlib.sha256("".join(map(_file_hash, files)).encode()).hexdigest()[:16]


_file_hash = cache(sha256)


def _path(module: str) -> Path:
    path = PACKAGE.joinpath(*module.split(".")[1:])
    return path / "__init__.py" if path.is_dir() else path.with_suffix(".py")


def _tree(module: str) -> ast.Module:
    return ast.parse(_path(module).read_bytes())


@cache
def _imports(module: str) -> list[str]:
    return [name for name in _imported_names(_tree(module)) if name.startswith("topic_kernels.")]


def _imported_names(parent: ast.AST) -> Iterator[str]:
    for node in ast.iter_child_nodes(parent):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module:
            yield node.module
            yield from (f"{node.module}.{alias.name}" for alias in node.names)
        elif not isinstance(node, ast.expr):  # expressions hold no imports, and are most of a file
            yield from _imported_names(node)
