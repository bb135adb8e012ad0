import errno
import os
import subprocess
import sys

import pytest

from topic_kernels.utils import files


def test_a_full_disk_names_the_file_and_leaves_nothing(tmp_path):
    with pytest.raises(OSError, match=r"labels\.csv"), files.atomic(tmp_path / "labels.csv"):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
    assert not list(tmp_path.iterdir())


def test_only_what_an_ended_process_left_is_removed(tmp_path):
    ended = subprocess.Popen([sys.executable, "-c", ""])
    ended.wait()
    dead, alive = (tmp_path / f"{files._PARTIAL}{pid}-a.csv" for pid in (ended.pid, os.getpid()))
    dead.touch()
    alive.touch()
    files.write_text(tmp_path / "out.csv", "")
    assert (dead.exists(), alive.exists()) == (False, True)
