import signal
import subprocess
import sys

import pytest

from topic_kernels.runner.workers import problems_in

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
    subprocess.run([sys.executable, "-c", JOB, log, str(int(number))])
    problems = problems_in(tmp_path, since=0)
    assert list(problems) == ([log] if words else [])
    assert all(word in problems[log] for word in words)
