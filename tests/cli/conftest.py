import shlex
import sys
import warnings

import pytest

from topic_kernels.cli.main import main


@pytest.fixture
def tmk(monkeypatch, capsys, tmp_path):
    monkeypatch.chdir(tmp_path)

    def tmk(line, *, fails=False):
        monkeypatch.setattr(sys, "argv", ["tmk", *shlex.split(line)])
        with warnings.catch_warnings(), pytest.raises(SystemExit) as ended:
            main()
        printed = capsys.readouterr()
        tmk.said = printed.err
        assert bool(ended.value.code) == fails, (ended.value.code, printed.err)
        return f"{printed.err}{ended.value.code}" if fails else printed.out

    return tmk
