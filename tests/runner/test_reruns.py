"""A small study, in a copy of the project under an awkward path, so that its code can be edited."""

import json
import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager

import pandas as pd
import pytest
import yaml

from topic_kernels.study.config import PROJECT, merged

SNAKEMAKE = [sys.executable, "-m", "snakemake", "--configfile", "small.yaml", "--nocolor"]
SNAKEMAKE += ["--max-jobs-per-timespan", "100/1s"]  # the profile's longer span delays each exit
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


def snakemake(project, *arguments, changes=None, succeeds=True):
    (project / "small.yaml").write_text(yaml.safe_dump(merged(STUDY, changes or {})))
    done = subprocess.run([*SNAKEMAKE, *arguments], cwd=project, capture_output=True, text=True)
    assert (done.returncode == 0) == succeeds, done.stdout + done.stderr
    return done.stdout + done.stderr


def pending(project, changes=None):
    """The jobs that a run would start, by rule."""
    printed = snakemake(project, "--cores", "1", "--dry-run", "--quiet", "rules", changes=changes)
    rows = [line.split() for line in printed.partition("Job stats:")[2].splitlines()]
    counted = (row for row in rows if len(row) == 2 and row[1].isdigit())
    return {rule: int(count) for rule, count in counted}


@contextmanager
def edited(path):
    original, times = path.read_bytes(), path.stat()
    path.write_bytes(original + b"\n# edited\n")
    yield
    path.write_bytes(original)
    os.utime(path, ns=(times.st_atime_ns, times.st_mtime_ns))


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    project = tmp_path_factory.mktemp("reruns") / "a copy of it"
    for folder in ("workflow", "config", "envs", "profiles"):
        shutil.copytree(PROJECT / folder, project / folder)
    shutil.copy(PROJECT / "Snakefile", project)
    snakemake(project, "--cores", "2")
    return project


def test_a_second_run_does_nothing(project):
    assert "Nothing to be done" in snakemake(project, "--cores", "2")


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
    ("module", "reruns"),
    [
        ("report/figures/bars.py", {"figure"}),
        ("svm/smo.py", {"evaluate", "figure"}),
        ("topics/lda.py", {"topics", "evaluate", "figure"}),
        ("data/reuters.py", set()),
    ],
)
def test_edited_code_reruns_just_what_uses_it(project, module, reruns):
    with edited(project / "workflow" / "topic_kernels" / module):
        assert pending(project).keys() & {"corpus", "topics", "evaluate", "figure"} == reruns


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


def test_it_works_as_a_module_of_another_workflow(project):
    (project / "outer.smk").write_text(
        'module kernels:\n    snakefile: "workflow/Snakefile"\n    config: config\n\n'
        "use rule * from kernels as kernels_*\n"
    )
    target = "outer/evaluations/words/toy/raw/scores.csv"
    snakemake(project, target, "-s", "outer.smk", "--cores", "1", changes={"results": "outer"})
    inner = project / target.replace("outer", "my results")
    assert (project / target).read_bytes() == inner.read_bytes()


def test_a_failed_job_leaves_finished_work_alone_and_the_console_short(project):
    (project / "bad.py").write_text("def kernel(X, Y):\n    raise RuntimeError('no luck')\n")
    runs = [{"dataset": "toy", "features": "raw", "kernels": ["bad:kernel"]}]
    changes = {"results": "failing", "experiments": {"bad": {"runs": runs}}}
    printed = snakemake(project, "--cores", "2", changes=changes, succeeds=False)
    assert "no luck" in printed.partition("The run could not finish")[2]
    assert len(printed) < 8000
    assert pending(project, changes).keys() & {"corpus", "topics", "figure"} == set()
    assert pending(project, changes)["evaluate"] == 1


def test_a_users_features_and_classifier_join_a_study_and_rerun_when_edited(project):
    page = (PROJECT / "docs" / "extending.md").read_text()
    code, config = (re.search(f"```{kind}\n(.*?)```", page, re.S)[1] for kind in ("python", "yaml"))
    (project / "mine.py").write_text(code)
    changes = yaml.safe_load(config) | {"results": "plugged"}
    changes["tables"] = {"mine": {"kind": "leaderboard", "experiments": ["mine"]}}
    snakemake(project, "mine", "words", "--cores", "2", changes=changes)
    scores = pd.read_csv(project / "plugged/evaluations/mine/toy/letters/scores.csv")
    assert set(scores["kernel"]) == {"tmk", "centroid"}
    assert scores.query("tuning == 'tuned'")["accuracy"].mean() > 0.4
    table = (project / "plugged/tables/mine.md").read_text()
    assert all(title in table for title in ("Letter counts", "Nearest centroid"))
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
    printed = snakemake(project, "--cores", "2", changes=changes, succeeds=False)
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
        printed = snakemake(project, "--cores", "2", changes=changes, succeeds=False)
    message = printed.partition("The run could not finish")[2]
    assert "Put it at downloads/livejournal/posts.mat by hand" in message
    assert printed.count("make demo") == message.count("make demo") == 1
    assert (project / "offline/evaluations/words/toy/raw/scores.csv").is_file()
