import shlex
import sys
import warnings

import pytest

from topic_kernels.cli.main import main
from topic_kernels.utils import files


@pytest.fixture(scope="module")
def cache(tmp_path_factory):
    """A module's tests share the topics that they fit."""
    return tmp_path_factory.mktemp("cache")


@pytest.fixture
def tmk(monkeypatch, capsys, tmp_path, cache):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(files, "user_cache_path", lambda name: cache / name)

    def tmk(line, *, fails=False):
        monkeypatch.setattr(sys, "argv", ["tmk", *shlex.split(line)])
        with warnings.catch_warnings(), pytest.raises(SystemExit) as ended:
            main()
        printed = capsys.readouterr()
        tmk.said = printed.err
        assert bool(ended.value.code) == fails, (ended.value.code, printed.err)
        return f"{printed.err}{ended.value.code}" if fails else printed.out

    return tmk
