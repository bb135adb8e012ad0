"""A small study, in a copy of the project under an awkward path, so that its code can be edited."""

import hashlib
import json
import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager, suppress

import pandas as pd
import psutil
import pytest
import yaml

from tests.runner.forked import run_snakemake
from tests.runner.test_digests import EXCEL_READER
from topic_kernels.study.config import PROJECT, merged
from topic_kernels.utils.source import library_digest

pytestmark = pytest.mark.slow

SETTINGS = ["--configfile", "small.yaml", "--nocolor"]
SETTINGS += ["--max-jobs-per-timespan", "100/1s"]  # the profile's longer span delays each exit
SNAKEMAKE = [sys.executable, "-m", "snakemake", *SETTINGS]
STUDY = {
    "results": "my results",
    "datasets": {"toy": {"loader": "planted", "options": {"per_class": 30}}},
    "features": {"lda": {"model": "lda", "options": {"n_topics": 8, "sweeps": 50}}},
    "protocol": {
        "sampling": "per-class",
        "train": 10,
        "test": 10,
        "splits": 2,
        "topics_see_test": True,
    },
    "experiments": {
        "lda": {"runs": [{"dataset": "toy", "features": "lda", "kernels": ["tmk", "rbf"]}]},
        "words": {"runs": [{"dataset": "toy", "features": "raw", "kernels": ["tfidf"]}]},
    },
    "figures": {"lda-bars": {"kind": "bars", "experiments": ["lda"]}},
}
OUTER = """
module kernels:
    snakefile: "workflow/Snakefile"
    config: {key: value for key, value in config.items() if key != "prefix"}
    prefix: config.get("prefix")

use rule * from kernels as kernels_*
"""
# A kernel that keeps its worker waiting, and holds the interpreter's lock as compiled code may.
WAITS = """
import ctypes, os, pathlib, sys

def kernel(X, Y):
    if sys.argv[0] == "-c":
        pathlib.Path("worker.pid").write_text(str(os.getpid()))
        while pathlib.Path("wait").exists():
            ctypes.PyDLL(None).sleep(int(pathlib.Path("wait").read_text()))
    return X @ Y.T
"""
AS_MODULE = ("--snakefile", "outer.smk")


def snakemake(project, *arguments, changes=None, succeeds=True):
    (project / "small.yaml").write_text(yaml.safe_dump(merged(STUDY, changes or {})))
    status, printed = run_snakemake(project, [*SETTINGS, *arguments])
    assert (status == 0) == succeeds, printed
    return printed


def pending(project, changes=None):
    """The jobs that a run would start, by rule."""
    printed = snakemake(project, "--cores", "1", "--dry-run", "--quiet", "rules", changes=changes)
    rows = [line.split() for line in printed.partition("Job stats:")[2].splitlines()]
    counted = (row for row in rows if len(row) == 2 and row[1].isdigit())
    return {rule: int(count) for rule, count in counted}


@contextmanager
def edited(path, old=b"import ", new=b"import  "):
    original, times = path.read_bytes(), path.stat()
    assert old in original
    path.write_bytes(original.replace(old, new, 1))
    try:
        yield
    finally:
        path.write_bytes(original)
        os.utime(path, ns=(times.st_atime_ns, times.st_mtime_ns))


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    project = tmp_path_factory.mktemp("reruns") / "a copy of it"
    for folder in ("workflow", "config", "envs", "profiles"):
        shutil.copytree(PROJECT / folder, project / folder)
    shutil.copy(PROJECT / "Snakefile", project)
    (project / "outer.smk").write_text(OUTER)
    (project / "waits.py").write_text(WAITS)
    snakemake(project, "--cores", "2")
    return project


def test_a_second_run_does_nothing(project):
    assert "Nothing to be done" in snakemake(project, "--cores", "2")


def test_the_provenance_has_a_version_of_the_code_even_without_a_commit(project):
    record = json.loads((project / "my results/provenance.json").read_text())
    assert record["code"] == library_digest()  # although the copy lies elsewhere
    assert record["commit"] is None


@pytest.mark.parametrize(
    ("changes", "reruns"),
    [
        (
            {"features": {"lda": {"options": {"sweeps": 51}}}},
            {"topics": 1, "evaluate": 1, "figure": 1},
        ),
        ({"experiments": {"words": {"splits": 3}}}, {"evaluate": 1}),
        ({"protocol": {"chains": 2}}, {"topics": 1, "evaluate": 2, "figure": 1}),
        ({"experiments": {"lda": {"train": 12}}}, {"evaluate": 1, "figure": 1}),
        (
            {"experiments": {"more": STUDY["experiments"]["lda"] | {"test": 5}}},
            {"evaluate": 1},
        ),
        ({"features": {"lda": {"title": "Renamed"}}}, {"figure": 1}),
    ],
)
def test_a_changed_setting_reruns_just_what_depends_on_it(project, changes, reruns):
    jobs = pending(project, changes)
    assert {
        rule: jobs[rule] for rule in ("corpus", "topics", "evaluate", "figure") if rule in jobs
    } == reruns


@pytest.mark.parametrize(
    ("modules", "reruns"),
    [
        (["report/figures/draw.py"], {"figure"}),
        (["svm/smo.py"], {"evaluate", "figure"}),
        (["topics/lda.py"], {"topics", "evaluate", "figure"}),
        (["data/reuters.py", EXCEL_READER, "runner/fitting.py"], set()),
    ],
)
def test_edited_code_reruns_just_what_uses_it(project, modules, reruns):
    with ExitStack() as edits:
        for module in modules:
            edits.enter_context(edited(project / "workflow" / "topic_kernels" / module))
        jobs = pending(project)
    assert jobs.keys() & {"corpus", "topics", "evaluate", "figure"} == reruns
    assert "provenance" in jobs  # it has the version of all the code


def test_an_edit_to_one_stage_leaves_the_others_of_its_file_alone(project):
    stages = project / "workflow/topic_kernels/runner/fitting.py"
    with edited(stages, b"places = range(", b"places = range(0, "):  # in a helper of `evaluate`
        assert pending(project).keys() & {"corpus", "topics", "evaluate"} == {"evaluate"}


def test_a_named_target_needs_only_its_own_experiment(project):
    printed = snakemake(project, "lda", "--cores", "1", "-n", changes={"results": "elsewhere"})
    assert "the figure lda-bars" in printed
    assert "words/" not in printed


def test_a_killed_run_resumes_on_one_core_to_the_scores_of_two(project):
    changes = {"results": "killed"}
    (project / "small.yaml").write_text(yaml.safe_dump(merged(STUDY, changes)))
    with subprocess.Popen([*SNAKEMAKE, "--cores", "1"], cwd=project, start_new_session=True) as run:
        while not list(project.glob("killed/logs/evaluate/**/*.log")) and run.poll() is None:
            time.sleep(0.02)
        os.killpg(run.pid, signal.SIGKILL)
    assert not (project / "killed" / "scores.csv").exists()
    snakemake(project, "--cores", "1", "--until", "scores", changes=changes)
    scores = [(project / run / "scores.csv").read_bytes() for run in ("killed", "my results")]
    assert scores[0] == scores[1]


def test_as_a_module_its_jobs_read_and_write_where_the_outer_workflow_says(project):
    changes = {"results": "outer", "prefix": "moved"}
    arguments = ["moved/outer/report.html", *AS_MODULE, "--cores", "1", "--force-use-threads"]
    snakemake(project, *arguments, changes=changes)
    scores = [(project / run / "scores.csv").read_bytes() for run in ("moved/outer", "my results")]
    assert scores[0] == scores[1]
    files = [path.relative_to(project) for path in project.glob("outer/**/*") if path.is_file()]
    assert {path.name for path in files if "fits" not in path.parts} <= {"lock", "owner"}


def test_as_a_module_it_is_checked_before_it_runs(project):
    changes = {
        "results": "checked",
        "datasets": {"sets": {"loader": "planted-sets"}},
        "experiments": {
            "words": {"runs": [{"dataset": "sets", "features": "raw", "kernels": ["naive-bayes"]}]}
        },
    }
    arguments = ["checked/scores.csv", *AS_MODULE, "--cores", "1"]
    printed = snakemake(project, *arguments, changes=changes, succeeds=False)
    assert "several labels a row, which 'naive-bayes' cannot take" in printed
    assert "Traceback" not in printed
    assert not (project / "checked" / "datasets").exists()


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def has_ended(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


@contextmanager
def waiting_run(project, results, seconds, *arguments):
    """A run whose worker waits, so many seconds at a time, for the file `wait` to go."""
    runs = [{"dataset": "toy", "features": "raw", "kernels": ["waits:kernel"]}]
    changes = {"results": results, "experiments": {"words": {"runs": runs}}}
    (project / "small.yaml").write_text(yaml.safe_dump(merged(STUDY, changes)))
    (project / "wait").write_text(str(seconds))
    (project / "worker.pid").write_text("")
    target = f"{results}/evaluations/words/toy/raw/scores.csv"
    command = [*SNAKEMAKE, target, "--cores", "1", *arguments]
    with subprocess.Popen(command, cwd=project, start_new_session=True) as run:
        try:
            wait_until(lambda: (project / "worker.pid").read_text() or run.poll() is not None)
            yield run, project / target
        finally:
            with suppress(ProcessLookupError):
                os.killpg(run.pid, signal.SIGKILL)


@pytest.mark.parametrize("arguments", [(), AS_MODULE], ids=["alone", "as a module"])
def test_a_run_keeps_others_out_and_its_workers_die_with_it(project, arguments):
    results = f"orphans{len(arguments)}"
    with waiting_run(project, results, 600, *arguments) as (run, scores):
        second = subprocess.run(run.args, cwd=project, capture_output=True, text=True, timeout=120)
        assert second.returncode
        assert f"Another run is writing to {results}" in second.stderr
        family = psutil.Process(run.pid).children(recursive=True)
        assert int((project / "worker.pid").read_text()) in [process.pid for process in family]
        run.kill()
        wait_until(lambda: all(map(has_ended, family)), seconds=20)
    assert not scores.exists()


def test_a_job_that_outlives_its_run_cannot_replace_a_later_result(project):
    """As on a cluster, where nothing ends the job. The test acts as the later run."""
    with waiting_run(project, "overtaken", 1) as (run, scores):
        (project / "overtaken/logs/owner").write_text("a later run")
        scores.write_text("its result")
        (project / "wait").unlink()
        assert run.wait(120) == 1
    assert "Finished." in (project / "overtaken/logs/evaluate/words/toy/raw.log").read_text()
    assert scores.read_text() == "its result"


def test_a_failed_job_leaves_finished_work_alone_and_the_console_short(project):
    (project / "bad.py").write_text("def kernel(X, Y):\n    raise RuntimeError('no luck')\n")
    runs = [{"dataset": "toy", "features": "raw", "kernels": ["bad:kernel"]}]
    changes = {"results": "failing", "experiments": {"bad": {"runs": runs}}}
    printed = snakemake(project, "--cores", "1", changes=changes, succeeds=False)
    assert "no luck" in printed.partition("The run could not finish")[2]
    assert len(printed) < 8000
    jobs = pending(project, changes)
    assert jobs.keys() & {"corpus", "topics", "figure"} == set()
    assert jobs["evaluate"] == 1


def test_a_users_features_and_classifier_join_a_study_and_rerun_when_edited(project):
    page = (PROJECT / "docs" / "extending.md").read_text()
    code, config = (re.search(f"```{kind}\n(.*?)```", page, re.S)[1] for kind in ("python", "yaml"))
    (project / "mine.py").write_text(code)
    changes = yaml.safe_load(config) | {"results": "plugged"}
    changes["tables"] = {"mine": {"kind": "leaderboard", "experiments": ["mine"]}}
    snakemake(project, "mine", "words", "provenance", "--cores", "1", changes=changes)
    scores = pd.read_csv(project / "plugged/evaluations/mine/toy/letters/scores.csv")
    assert set(scores["kernel"]) == {"tmk", "centroid"}
    assert scores.query("tuning == 'tuned'")["accuracy"].mean() > 0.4
    table = (project / "plugged/tables/mine.md").read_text()
    assert all(title in table for title in ("Letter counts", "Nearest centroid"))
    record = json.loads((project / "plugged/provenance.json").read_text())
    files = {"mine.py": hashlib.sha256(code.encode()).hexdigest()}
    assert list(record["plugins"].values()) == [files, files]
    with edited(project / "mine.py"):
        printed = snakemake(project, "mine", "words", "-n", "--cores", "1", changes=changes)
    assert set(re.findall(r"Job \d+: (.*)", printed)) == {
        *("Scoring mine/toy/lda", "Scoring mine/toy/letters", "Writing the table mine")
    }


def test_a_users_file_is_read_again_when_its_content_changes(project):
    data = project / "{a} <b> $c.csv"
    changes = {
        "results": "own",
        "datasets": {"mine": {"path": str(data)}},
        "experiments": {"words": {"runs": [{"dataset": "mine", "features": "raw"}]}},
    }
    for rows in (2, 3):
        data.write_text("text,label\n" + "some words,a\n" * rows)
        os.utime(data, (0, 0))
        snakemake(project, "own/datasets/mine.json", "--cores", "1", changes=changes)
        assert json.loads((project / "own/datasets/mine.json").read_text())["documents"] == rows


def test_a_small_class_is_refused_before_any_fitting(project):
    changes = {"results": "small", "protocol": {"train": 25}}
    printed = snakemake(project, "--cores", "1", changes=changes, succeeds=False)
    assert "needs 35 usable documents to be split, but 'class1' has 30" in printed
    assert not list(project.glob("small/cache/topics/**/*.npz"))


def test_a_misspelt_key_is_refused_without_a_traceback(project):
    printed = snakemake(project, "--cores", "1", changes={"sead": 1}, succeeds=False)
    assert "'sead'. Did you mean 'seed'?" in printed
    assert "Traceback" not in printed


def test_without_a_download_one_message_says_what_to_do_and_the_rest_finishes(project, monkeypatch):
    monkeypatch.delenv("TMK_MIRROR", raising=False)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        (project / "sources.csv").write_text(
            "dataset,file,bytes,sha256,urls\n"
            f"livejournal,posts.mat,,,http://127.0.0.1:{unheard.getsockname()[1]}/posts.mat\n"
        )
        changes = {
            "results": "offline",
            "sources": "sources.csv",
            "datasets": {"far": {"loader": "livejournal"}},
            "experiments": {"lda": {"runs": [{"dataset": "far", "features": "raw"}]}},
        }
        printed = snakemake(project, "--cores", "1", changes=changes, succeeds=False)
    message = printed.partition("The run could not finish")[2]
    assert "Put it at downloads/livejournal/posts.mat by hand" in message
    assert printed.count("make demo") == message.count("make demo") == 1
    assert (project / "offline/evaluations/words/toy/raw/scores.csv").is_file()
