"""What the library's source says, read without importing it."""

import ast
import hashlib
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from topic_kernels.utils.files import sha256

PACKAGE = Path(__file__).resolve().parents[1]


def code_used_by(*modules: str, without: Iterable[str] = ()) -> list[str]:
    """The files of these modules and their packages, and of all in the library that they import.

    Imports of the modules and packages in `without` are not followed.
    """
    found: set[str] = set()
    waiting, skipped = list(modules), tuple(f"{name}." for name in without)
    while waiting:
        module = waiting.pop()
        # The top package is left out: it runs no other module, but names them all.
        if "." in module and module not in found and _path(module).is_file():
            found.add(module)
            waiting += [one for one in _imports(module) if not f"{one}.".startswith(skipped)]
            waiting.append(module.rpartition(".")[0])
    return sorted(str(_path(module)) for module in found)


@cache
def code_digest(*modules: str) -> str:
    """Changes when a file of `code_used_by` does, wherever the library lies."""
    return files_digest(code_used_by(*modules))


class Code(NamedTuple):
    """The other files that a function uses, and a digest of them and of the function itself."""

    files: list[str]
    digest: str


@cache
def code_of(function: str, modules: frozenset[str], without: tuple[str, ...]) -> Code:
    """The code behind `module:function`, and behind some further modules.

    Of the function's own module, only the definitions and imports that it reaches count. So
    several stages can share a file, and none reruns when another is edited.
    """
    module, _, name = function.partition(":")
    statements, imported = _bindings(module)
    reached, waiting = set(), [name]
    while waiting:
        if (name := waiting.pop()) not in reached:
            reached.add(name)
            waiting += _names_in(statements[name]) if name in statements else []
    skipped = tuple(f"{one}." for one in without)
    used = [one for name in reached for one in imported.get(name, ())]
    used = [one for one in used if not f"{one}.".startswith(skipped)]
    files = code_used_by(*used, *modules, without=without)
    own = [ast.unparse(statements[name]) for name in sorted(reached & statements.keys())]
    return Code(files, _short_hash([*own, files_digest(files)]))


@cache
def library_digest() -> str:
    """The version of the code: the same for a checkout and for the wheel that is built from it."""
    return files_digest(library_files())


def library_files() -> list[Path]:
    files = sorted(PACKAGE.rglob("*"), key=lambda file: file.parts)
    apart = {"__pycache__", "project"}  # the second is a wheel's copy of the rules and configs
    return [f for f in files if f.is_file() and apart.isdisjoint(f.relative_to(PACKAGE).parts)]


def files_digest(files: Iterable[str | Path]) -> str:
    return _short_hash(map(_file_hash, files))


def _short_hash(texts: Iterable[str]) -> str:
    return hashlib.sha256("".join(texts).encode()).hexdigest()[:16]


_file_hash = cache(sha256)


def _path(module: str) -> Path:
    path = PACKAGE.joinpath(*module.split(".")[1:])
    return path / "__init__.py" if path.is_dir() else path.with_suffix(".py")


def _tree(module: str) -> ast.Module:
    return ast.parse(_path(module).read_bytes())


@cache
def _bindings(module: str) -> tuple[dict[str, ast.stmt], dict[str, list[str]]]:
    """By each name of a module: the statement that defines it, and the modules that it imports."""
    statements: dict[str, ast.stmt] = {}
    imported: dict[str, list[str]] = {}
    for node in _tree(module).body:
        if isinstance(node, ast.ImportFrom):
            for alias in node.names:
                names = [f"{node.module}", f"{node.module}.{alias.name}"]
                imported[alias.asname or alias.name] = _of_library(names)
        elif isinstance(node, ast.FunctionDef | ast.ClassDef):
            statements[node.name] = node
            imported[node.name] = _of_library(_imported_names(node))
        else:
            statements |= dict.fromkeys(_names_in(node, ast.Store), node)
    return statements, imported


def _names_in(statement: ast.stmt, use: type = ast.Load) -> list[str]:
    names = (node for node in ast.walk(statement) if isinstance(node, ast.Name))
    return [name.id for name in names if isinstance(name.ctx, use)]


@cache
def _imports(module: str) -> list[str]:
    return _of_library(_imported_names(_tree(module)))


def _of_library(names: Iterable[str]) -> list[str]:
    return [name for name in names if name.startswith("topic_kernels.")]


def _imported_names(parent: ast.AST) -> Iterator[str]:
    for node in ast.iter_child_nodes(parent):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module:
            yield node.module
            yield from (f"{node.module}.{alias.name}" for alias in node.names)
        elif not isinstance(node, ast.expr):  # expressions hold no imports, and are most of a file
            yield from _imported_names(node)
