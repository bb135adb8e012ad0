"""The cache of compiled code, tried on small modules added to a copy of the library."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import topic_kernels

pytestmark = pytest.mark.slow

MODULES = {
    "constant": "FACTOR = 2",
    "inner": """
from topic_kernels.utils.compiled import jit
from topic_kernels.constant import FACTOR
@jit
def scaled(x):
    return FACTOR * x
""",
    "outer": """
from topic_kernels.utils.compiled import jit
from topic_kernels.inner import scaled
@jit
def answer(x):
    return scaled(x) + 1
""",
    "unrelated": """
from topic_kernels.utils.compiled import jit
@jit
def answer(x):
    return x / 0
""",
}
SCRIPT = """
from topic_kernels import outer, unrelated
for function in outer.answer, unrelated.answer:
    try:
        print(function(10), "compiled" if function.stats.cache_misses else "loaded")
    except ZeroDivisionError:
        print("raised")
"""


@pytest.fixture
def library(tmp_path):
    copy = tmp_path / "topic_kernels"
    ignore = shutil.ignore_patterns("__pycache__")
    shutil.copytree(Path(topic_kernels.__file__).parent, copy, ignore=ignore)
    for name, source in MODULES.items():
        (copy / f"{name}.py").write_text(source)
    return copy


def start(library, **settings):
    environment = {**os.environ, "PYTHONPATH": str(library.parent), **settings}
    command = [sys.executable, "-B", "-c", SCRIPT]
    return subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True)


def answers(process):
    return process.communicate()[0].splitlines()


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def test_an_edit_recompiles_what_imports_it_and_nothing_else(library):
    assert answers(start(library)) == ["21 compiled", "inf compiled"]
    edit(library / "inner.py", "FACTOR * x", "FACTOR * x * x")
    assert answers(start(library)) == ["201 compiled", "inf loaded"]
    edit(library / "constant.py", "2", "3")
    assert answers(start(library)) == ["301 compiled", "inf loaded"]


def test_changed_options_recompile(library):
    answers(start(library))
    assert answers(start(library, NUMBA_BOUNDSCHECK="1")) == ["21 compiled", "inf compiled"]
    edit(library / "utils" / "compiled.py", '"error_model": "numpy"', '"error_model": "python"')
    assert answers(start(library)) == ["21 compiled", "raised"]
