"""Fresh copies of the last release and of this checkout, and what a command costs in each."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

RELEASE = "4ee1b29"
CHECKOUT = Path(__file__).resolve().parents[2]
TMK = ("-m", "topic_kernels")


class Cost(NamedTuple):
    """Seconds, of the command and all that it started, and the peak of the largest process."""

    wall: float
    cpu: float
    gigabytes: float


@contextmanager
def fresh_copies():
    """The folders of this checkout and of the release, with no compiled code and no results."""
    with tempfile.TemporaryDirectory() as folder:
        ours, theirs = Path(folder, "ours"), Path(folder, "release")
        listed = _git("ls-files", "-z", "--cached", "--others", "--exclude-standard")
        for name in listed.split("\0"):
            if (CHECKOUT / name).is_file():
                (ours / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(CHECKOUT / name, ours / name)
        _git("archive", "--output", f"{theirs}.zip", RELEASE)
        shutil.unpack_archive(f"{theirs}.zip", theirs)
        yield ours, theirs


def cost(copy, *arguments):
    """Run Python in the folder `copy`, on that folder's library and the installed packages."""
    environment = {**os.environ, "PYTHONPATH": str(copy / "workflow")}
    for name in "NUMBA_CACHE_DIR", "PYTHONDONTWRITEBYTECODE":  # caches are the copy's own
        environment.pop(name, None)
    with tempfile.TemporaryFile("w+") as log:
        began = time.perf_counter()
        command = [sys.executable, *arguments]
        process = subprocess.Popen(command, cwd=copy, env=environment, stdout=log, stderr=log)
        _, process.returncode, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - began
        if process.returncode:
            log.seek(0)
            sys.exit(f"{log.read()[-3000:]}\n{' '.join(arguments)} failed in {copy.name}.")
    return Cost(wall, usage.ru_utime + usage.ru_stime, gigabytes(usage))


def gigabytes(usage):
    return usage.ru_maxrss / (2**30 if sys.platform == "darwin" else 2**20)  # bytes there, else KiB


def _git(*arguments):
    return subprocess.check_output(["git", *arguments], cwd=CHECKOUT, text=True)
