import os
import shutil
import subprocess
import sys

import pandas as pd

from topic_kernels.study.config import PROJECT

REFERENCE = PROJECT / "results" / "reference"


def test_the_reference_is_redrawn_from_its_scores_alone(tmp_path):
    command = [sys.executable, "-m", "topic_kernels", "run", "--configfile", "config/config.yaml"]
    settings = ["--config", "extras=true", f"redraw_from={REFERENCE}", "results=redrawn"]
    done = subprocess.run([*command, *settings], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    redrawn = tmp_path / "redrawn"
    assert not (redrawn / "cache" / "topics").exists()
    for table in REFERENCE.glob("tables/*.md"):
        assert (redrawn / "tables" / table.name).read_text() == table.read_text()
    figures = [{path.name for path in run.glob("figures/*.png")} for run in (redrawn, REFERENCE)]
    assert figures[0] == figures[1] >= {"figure3.png"}
    claims = [pd.read_csv(run / "claims.csv") for run in (redrawn, REFERENCE)]
    pd.testing.assert_frame_equal(*claims)


def test_a_run_of_format_1_is_redrawn_with_its_own_test_and_only_what_it_has(tmp_path):
    """The fixture is Table 2 of the first release's reference, with the verdicts that it drew."""
    stored = PROJECT / "tests" / "report" / "format1"
    command = [sys.executable, "-m", "topic_kernels", "run", "--configfile", "config/config.yaml"]
    settings = ["--config", f"redraw_from={stored}", "results=redrawn"]
    done = subprocess.run([*command, *settings], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    same = ["claim", "deciding", "effect", "low", "high", "p_unadjusted"]
    claims = [pd.read_csv(run / "claims.csv")[same] for run in (tmp_path / "redrawn", stored)]
    pd.testing.assert_frame_equal(*claims)
    page = (tmp_path / "redrawn" / "report.html").read_text(encoding="utf-8")
    assert "format 1" in page
    assert "does not have these experiments: table1, " in page
    assert (tmp_path / "redrawn" / "tables" / "table2.md").is_file()


def scores_and_verdicts(run):
    lines = (run / "tables" / "leaderboard.md").read_text().splitlines()
    rows = [line.split("|")[-6:-1] for line in lines if line.startswith("|")]
    return [[cell.strip() for cell in row] for row in rows[2:]]


def test_a_study_of_format_2_is_redrawn_and_goes_on_with_its_edited_config(tmp_path):
    """The fixture is what a8f788b's `tmk compare posts.csv --out study` wrote, without caches."""
    shutil.copytree(PROJECT / "tests" / "study" / "format2", tmp_path, dirs_exist_ok=True)
    study, tmk = tmp_path / "study", [sys.executable, "-m", "topic_kernels"]
    board = scores_and_verdicts(study)
    settings = ["--configfile", "config.yaml", "--config", "redraw_from=.", "results=again"]
    subprocess.run([*tmk, "run", "leaderboard", *settings], cwd=study, check=True)
    assert len(board) == 10
    assert scores_and_verdicts(study / "again") == board

    config = study / "config.yaml"
    config.write_text(config.read_text().replace("Which method suits", "Edited for"))
    assert "batches: 2" in config.read_text()
    no_home = os.environ | {"HOME": os.devnull, "XDG_CACHE_HOME": ""}
    command = [*tmk, "compare", "posts.csv", "--out", "study"]
    subprocess.run(command, cwd=tmp_path, env=no_home, check=True)
    assert "Edited for" in (study / "report.html").read_text()
