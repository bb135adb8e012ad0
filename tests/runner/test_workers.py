"""Workers, and what a run says when one of them fails."""

import os
import signal
import subprocess
import sys
import sysconfig
import venv

import pytest

from topic_kernels.errors import InputError
from topic_kernels.runner.workers import (
    Files,
    Request,
    problems_in,
    run_in_worker,
    stop_workers,
)
from topic_kernels.utils.source import PACKAGE

JOB = """
import os, pathlib, signal, sys
from topic_kernels.runner.workers import logged
signal.signal(signal.SIGINT, signal.default_int_handler)
with logged(pathlib.Path(sys.argv[1])):
    os.kill(os.getpid(), int(sys.argv[2]))
"""


@pytest.mark.parametrize(
    ("number", "words"),
    [
        (0, []),
        (signal.SIGKILL, ["topics/data/lda.chain1 was killed", "lack of memory", "--cores 1"]),
        (signal.SIGINT, ["interrupted"]),
    ],
)
def test_a_job_that_ends_by_a_signal_is_explained(tmp_path, number, words):
    log = tmp_path / "topics" / "data" / "lda.chain1.log"
    log.parent.mkdir(parents=True)
    subprocess.run([sys.executable, "-c", JOB, log, str(int(number))])
    problems = problems_in(tmp_path, since=0)
    assert list(problems) == ([log] if words else [])
    assert all(word in problems[log] for word in words)


STAGES = """
import os, sys, topic_kernels

def where(read, write):
    write["out"].write_text(f"{sys.prefix}\\n{topic_kernels.__file__}")

def die(read, write, number):
    os.kill(os.getpid(), number)
"""


@pytest.fixture
def ask(tmp_path, monkeypatch):
    """Runs a function of `STAGES` in a worker that cannot find the package on its path."""
    (tmp_path / "stages.py").write_text(STAGES)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))

    def ask(python, function, **settings):
        write = Files({"out": [str(tmp_path / "out.txt")]})
        request = Request(f"stages:{function}", settings, Files({}), write, [])
        run_in_worker(str(python), "job", request, tmp_path / "job.log")
        return write["out"].read_text().splitlines()

    yield ask
    stop_workers()


@pytest.fixture
def bare(tmp_path):
    """The Python of an environment that has no library."""
    venv.create(tmp_path / "env", symlinks=True)
    return tmp_path / "env" / "bin" / "python"


@pytest.mark.slow
def test_an_environment_needs_the_libraries_but_not_the_package(ask, bare, tmp_path):
    """As under --sdm conda. What it prints while it starts is not taken for a job's answer."""
    [packages] = tmp_path.glob("env/lib/*/site-packages")
    (packages / "libraries.pth").write_text(sysconfig.get_path("purelib"))
    (packages / "noise.pth").write_text("import os; os.write(1, b'finished\\nand more')")
    assert ask(bare, "where") == [str(tmp_path / "env"), str(PACKAGE / "__init__.py")]


def test_an_environment_without_the_libraries_is_not_blamed_on_memory(ask, bare, tmp_path):
    with pytest.raises(InputError, match="ended with status 1") as refusal:
        ask(bare, "where")
    assert str(bare) in str(refusal.value)
    assert "memory" not in str(refusal.value)
    assert list(problems_in(tmp_path, since=0).values()) == [str(refusal.value)]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("number", "words"), [(signal.SIGKILL, "lack of memory"), (signal.SIGTERM, "status -15")]
)
def test_only_a_worker_that_was_killed_outright_may_have_lacked_memory(ask, number, words):
    with pytest.raises(InputError, match=words):
        ask(sys.executable, "die", number=int(number))


def test_a_child_dies_with_the_process_that_started_it():
    program = "from topic_kernels.runner.workers import Tied; import os; "
    program += "child = Tied(['sleep', '60']); os.kill(os.getpid(), 9)"
    environment = os.environ | {"PYTHONPATH": str(PACKAGE.parent)}
    # The child inherits the pipe, so the output ends only once the child has.
    done = subprocess.run(
        [sys.executable, "-c", program], env=environment, capture_output=True, timeout=30
    )
    assert done.returncode == -signal.SIGKILL
