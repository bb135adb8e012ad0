"""The declared libraries, their pins, and what a run records of its own installation."""

import json
import os
import re
import shutil
import subprocess
import sys
import tomllib

import pytest

from topic_kernels.runner import provenance
from topic_kernels.study.config import PROJECT, read_yaml


def canonical(requirement):
    return re.match(r"[\w-]+", requirement)[0].lower().replace("_", "-")


def pins(name):
    return (PROJECT / "envs" / name).read_text().splitlines()


def test_the_conda_environment_has_the_pins_of_the_library_and_its_embeddings():
    project = tomllib.loads((PROJECT / "pyproject.toml").read_text())["project"]
    required = set(map(canonical, project["dependencies"]))
    declared = required | set(map(canonical, project["optional-dependencies"]["embeddings"]))
    conda = read_yaml(PROJECT / "envs" / "environment.yaml")["dependencies"][-1]["pip"]
    assert conda == [pin for pin in pins("requirements-dev.txt") if canonical(pin) in declared]
    assert set(map(canonical, conda)) == declared
    assert {pin for pin in conda if canonical(pin) in required} <= set(pins("requirements.txt"))


def test_an_install_from_a_git_url_knows_its_commit(tmp_path, monkeypatch):
    monkeypatch.setattr(provenance, "PACKAGE", tmp_path / "topic_kernels")
    monkeypatch.setattr(provenance, "PROJECT", tmp_path / "topic_kernels" / "project")
    assert provenance._commit() is None
    (installed := tmp_path / "topic_kernels-0.1.0.dist-info").mkdir()
    assert provenance._commit() is None
    origin = {"url": "file:///a/clone", "vcs_info": {"vcs": "git", "commit_id": "4ee1b29"}}
    (installed / "direct_url.json").write_text(json.dumps(origin))
    assert provenance._commit() == "4ee1b29"


SKIPPING = """
import pytest

def test_page():
    pytest.skip("needs `chromium` on the PATH")

def test_table():
    pytest.skip("needs `pdflatex` on the PATH")
"""


@pytest.mark.slow
@pytest.mark.parametrize(("ci", "summary"), [("true", "1 failed, 1 skipped"), ("", "2 skipped")])
def test_a_missing_browser_fails_in_ci_and_is_skipped_elsewhere(tmp_path, ci, summary):
    shutil.copy(PROJECT / "tests" / "conftest.py", tmp_path)
    (tmp_path / "test_skipping.py").write_text(SKIPPING)
    command, environment = [sys.executable, "-m", "pytest"], os.environ | {"CI": ci}
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert summary in done.stdout
    assert done.returncode == bool(ci)
