"""What the library's source says, read without importing it, so that planning stays quick."""

import ast
from collections.abc import Iterator
from functools import cache
from pathlib import Path

PACKAGE = Path(__file__).resolve().parent


def code_used_by(*modules: str) -> list[str]:
    """The files of these modules, and of every module of the library that they import.

    A rule declares them as inputs, so editing a module reruns just the jobs that use it.
    """
    found: set[str] = set()
    waiting = list(modules)
    while waiting:
        module = waiting.pop()
        if module not in found and _path(module).is_file():
            found.add(module)
            waiting += _imports(module)
    return sorted(str(_path(module)) for module in found)


@cache
def parameters_of(module: str, name: str) -> list[str]:
    """The arguments of a function, or of a class's constructor, or a dataclass's fields."""
    body = _tree(module).body
    [node] = (n for n in body if isinstance(n, ast.FunctionDef | ast.ClassDef) and n.name == name)
    if isinstance(node, ast.ClassDef):
        methods = {n.name: n for n in node.body if isinstance(n, ast.FunctionDef)}
        if "__init__" not in methods:
            return [ast.unparse(n.target) for n in node.body if isinstance(n, ast.AnnAssign)]
        node = methods["__init__"]
    return [arg.arg for arg in (*node.args.args, *node.args.kwonlyargs) if arg.arg != "self"]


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
