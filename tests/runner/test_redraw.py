"""Stored runs and studies, of this version and of every release, are redrawn from their scores."""

import os
import shutil
import subprocess
import sys

import pandas as pd
import pytest

from tests.runner.forked import run_snakemake
from topic_kernels.study.config import PROJECT

pytestmark = pytest.mark.slow

REFERENCE = PROJECT / "results" / "reference"
STORED = PROJECT / "tests" / "runner" / "stored"
INTERVAL = ["effect", "low", "high"]


def redraw(stored, folder, *settings, cores=1):
    arguments = ["--snakefile", str(PROJECT / "workflow/Snakefile"), "--cores", str(cores)]
    arguments += ["--configfile", str(PROJECT / "config/config.yaml")]
    arguments += ["--max-jobs-per-timespan", "100/1s"]
    arguments += ["--config", f"redraw_from={stored}", "results=redrawn", *settings]
    status, printed = run_snakemake(folder, arguments)
    assert status == 0, printed
    return folder / "redrawn"


def assert_same(file, columns, *runs):
    pd.testing.assert_frame_equal(*(pd.read_csv(run / file)[columns] for run in runs))


def assert_same_claims(redrawn, stored):
    """Those releases showed a claim's least sure comparison, which is now in comparisons.csv."""
    assert_same("claims.csv", ["claim", "p_unadjusted"], redrawn, stored)
    shown = pd.read_csv(stored / "claims.csv", index_col=["claim", "deciding"])[INTERVAL]
    every = pd.read_csv(redrawn / "comparisons.csv", index_col=["claim", "name"])[INTERVAL]
    assert every.loc[shown.index].to_numpy() == pytest.approx(shown.to_numpy(), rel=1e-5)


def test_the_reference_is_redrawn_from_its_scores_alone(tmp_path):
    redrawn = redraw(REFERENCE, tmp_path, "extras=true", cores=2)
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
    assert_same_claims(redraw(stored, tmp_path), stored)
    page = (tmp_path / "redrawn" / "report.html").read_text(encoding="utf-8")
    assert "format 1" in page
    assert "does not have these experiments: table1, " in page
    assert (tmp_path / "redrawn" / "tables" / "table2.md").is_file()


def test_a_run_of_a8f788b_is_redrawn_with_the_verdicts_that_it_had(tmp_path):
    """The fixture is Table 2 of that release's reference, with its two claims."""
    redrawn = redraw(STORED / "a8f788b", tmp_path)
    assert_same_claims(redrawn, STORED / "a8f788b")
    assert "TMK" in (redrawn / "tables" / "table2.md").read_text(encoding="utf-8")
    assert (redrawn / "manuscript.pdf").read_bytes().startswith(b"%PDF")


def test_a_run_of_4ee1b29_is_redrawn_under_each_of_its_readings(tmp_path):
    """The fixture is three splits of that release's Table 2, and of its tuned kernels' readings.

    Its claims.csv and readings.csv are what that release itself drew from this piece.
    """
    stored = STORED / "4ee1b29"
    redrawn = redraw(stored, tmp_path, "extras=true")
    assert_same_claims(redrawn, stored)
    assert_same("claims.csv", ["verdict", "readings"], redrawn, stored)
    assert_same("readings.csv", ["claim", "reading", "p", "verdict"], redrawn, stored)
    now, then = (pd.read_csv(run / "readings.csv") for run in (redrawn, stored))
    alike = now["deciding"] == then["deciding"]
    pd.testing.assert_frame_equal(now.loc[alike, INTERVAL], then.loc[alike, INTERVAL])
    assert (now["effect"] < then["effect"])[~alike].all()  # now the lead over the best rival
    assert alike.any()
    assert now["reading"].nunique() == 15
    assert (redrawn / "report.html").is_file()
    assert (redrawn / "manuscript.pdf").read_bytes().startswith(b"%PDF")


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
