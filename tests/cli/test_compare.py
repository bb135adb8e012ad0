"""What `tmk compare` does around the workflow, which is replaced here by made-up scores."""

import os
import shlex
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from topic_kernels.cli import comparing
from topic_kernels.data.own_files import fingerprints
from topic_kernels.model.method import load_model
from topic_kernels.runner.session import RUN_LOCK, hold
from topic_kernels.study.config import read_yaml

COMPARE = "compare posts.csv --out s --label-column label"
BOARD = """features,kernel,tuning,variant,recommended
raw,majority,tuned,,False
raw,naive-bayes,tuned,,True
"""


@pytest.fixture(autouse=True)
def runs(tmk, monkeypatch):
    """The data set's entry and its hashes, as each run of the workflow found them."""
    Path("project").mkdir()
    monkeypatch.chdir("project")
    rows = [f"{('cat', 'dog')[n % 2]} word{'s' * n},{n % 2},desk {n % 3}\n" for n in range(24)]
    Path("posts.csv").write_text("text,label,desk\n" + "".join(rows))
    found = []

    def run_in(folder, cores, changes):
        with monkeypatch.context() as inside:
            inside.chdir(folder)
            entry = read_yaml(Path("config.yaml"))["datasets"]["data"]
            found.append((entry, fingerprints(entry | {"text": {"stop_words": "none"}})))
            Path("tables").mkdir(exist_ok=True)
            Path("tables/leaderboard.md").touch()
            Path("tables/leaderboard.csv").write_text(BOARD)

    monkeypatch.setattr(comparing, "run_in", run_in)
    return found


def edit(old, new):
    config = Path("s/config.yaml")
    assert old in config.read_text()
    config.write_text(config.read_text().replace(old, new) + "# a comment of mine\n")
    return config.read_text()


def contents(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def test_a_file_is_noticed_to_change_though_another_has_its_name(tmk, runs):
    for folder, lines in (("texts", [f"word{'s' * n}" for n in range(8)]), ("labels", "ab" * 4)):
        Path(folder).mkdir()
        Path(folder, "train.txt").write_text("\n".join(lines) + "\n")
    for _ in range(2):
        tmk("compare texts/train.txt --labels labels/train.txt --out s")
        Path("texts/train.txt").write_text(Path("texts/train.txt").read_text().upper())
    assert runs[0][0] == runs[1][0]
    assert runs[0][1] != runs[1][1]


def test_the_printed_command_trains_on_the_column_that_was_ranked(tmk, runs):
    tmk(COMPARE)
    edited = edit("label_column: label", "label_column: desk")
    printed = tmk(COMPARE)
    assert Path("s/config.yaml").read_text() == edited
    assert runs[1][0]["options"]["label_column"] == "desk"
    command = Path("s/train.txt").read_text()
    assert printed.endswith(command)
    assert command.endswith(" --features raw --kernel naive-bayes\n")
    tmk(shlex.join(shlex.split(command)[1:]))
    assert load_model("model.tmk").classes_.tolist() == [
        "desk 0",
        "desk 1",
        "desk 2",
    ]


@pytest.mark.parametrize(
    "line", [f"{COMPARE} --seed 4", f"{COMPARE} --stop-words none", COMPARE.replace("posts", "b")]
)
def test_an_edited_config_is_kept_from_other_data_and_options(tmk, line):
    tmk(COMPARE)
    shutil.copy("posts.csv", "b.csv")
    edit("Which method suits", "Mine")
    before = contents("s")
    assert "was edited" in tmk(line, fails=True)
    assert contents("s") == before


def test_a_report_that_recommends_nothing_leaves_no_command(tmk):
    tmk(COMPARE)
    edit("  recommend: leaderboard\n", "")
    assert "tmk train" not in tmk(COMPARE)
    assert not Path("s/train.txt").exists()


def test_an_unedited_config_follows_the_command(tmk, runs):
    tmk(COMPARE)
    tmk("compare posts.csv --out s --label-column desk")
    assert runs[1][0]["options"]["label_column"] == "desk"


@pytest.mark.parametrize("lock", [comparing.COMPARE_LOCK, RUN_LOCK])
def test_a_busy_folder_is_left_as_it_is(tmk, lock):
    tmk(COMPARE)
    before = contents("s")
    with hold(Path("s"), lock, ""):
        message = tmk("compare posts.csv --out s --label-column desk", fails=True)
    assert "Another run is writing to s" in message
    assert contents("s") == before


def test_a_study_that_moves_with_its_data_is_the_same_study(tmk, runs, tmp_path, monkeypatch):
    tmk(COMPARE)
    edited = edit("Which method suits", "Mine")
    monkeypatch.chdir((tmp_path / "project").rename(tmp_path / "renamed"))
    tmk(COMPARE)
    assert Path("s/config.yaml").read_text() == edited
    assert runs[0] == runs[1]


def test_a_config_follows_data_that_has_moved_and_keeps_its_edits(tmk, runs):
    """It also has the first release's heading, and its absolute paths."""
    tmk(COMPARE)
    lines = edit("../posts.csv", "/gone/posts.csv").splitlines(keepends=True)
    lines[0] = "# Written by tmk compare (0123456789). Edit it and run the command again.\n"
    Path("s/config.yaml").write_text("".join(lines))
    tmk(COMPARE)
    assert runs[0] == runs[1]
    followed = "".join(lines).replace("/gone/posts.csv", '"../posts.csv"')
    assert Path("s/config.yaml").read_text() == followed


def test_an_input_in_the_folder_is_not_overwritten(tmk):
    tmk(COMPARE)
    shutil.copy("posts.csv", "s/scores.csv")
    assert "is an input" in tmk("compare s/scores.csv --out s", fails=True)


@pytest.mark.slow
@pytest.mark.parametrize("call", ["run_in(Path(), 1, {})", "run_here([], None)"])
def test_ctrl_c_waits_for_the_workflow_and_says_how_to_go_on(call):
    workflow = "trap 'sleep .4; touch tidied; exit 1' INT; sleep .5; echo > began; "
    workflow += "while :; do sleep .1; done"
    program = (
        "from topic_kernels.cli.workflow import *; "
        "signal.signal(signal.SIGINT, signal.default_int_handler); "
        f"SNAKEMAKE[:] = ['sh', '-c', {workflow!r}]; {call}"
    )
    settings = {"stderr": subprocess.PIPE, "text": True, "start_new_session": True}
    with subprocess.Popen([sys.executable, "-c", program], **settings) as run:
        while not Path("began").exists():
            assert run.poll() is None, run.stderr.read()
            time.sleep(0.05)
        os.killpg(run.pid, signal.SIGINT)
        assert "the same command resumes" in run.communicate()[1]
    assert run.returncode == 130
    assert Path("tidied").exists()
