"""The built wheel, installed outside the checkout: the toy run, and the tutorial's commands."""

import json
import os
import re
import shlex
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pandas as pd
import pytest

from tests.report.pages import assert_each_claim_links_to_its_own_number
from topic_kernels.data.builtin import planted
from topic_kernels.study.config import PROJECT, read_yaml, resolve


@pytest.fixture(scope="module")
def shell(tmp_path_factory):
    """Runs a command line with the wheel's `tmk` first on the path."""
    home = tmp_path_factory.mktemp("installed here")  # a space in the interpreter's path
    build = [sys.executable, "-m", "build", "--no-isolation", "--outdir", home, PROJECT]
    subprocess.run(build, check=True, capture_output=True)
    venv.create(home / "venv", symlinks=True)
    python = home / "venv" / "bin" / "python"
    install = [
        sys.executable,
        "-m",
        "pip",
        "--python",
        python,
        "install",
        "--no-deps",
        "--no-index",
    ]
    subprocess.run([*install, *home.glob("*.whl")], check=True, capture_output=True)
    # The pinned libraries are borrowed, not downloaded again. This does not bring in the checkout.
    [packages] = home.glob("venv/lib/*/site-packages")
    (packages / "pinned.pth").write_text(sysconfig.get_path("purelib"))
    environment = os.environ | {"PATH": f"{python.parent}{os.pathsep}{os.environ['PATH']}"}
    environment.pop("PYTHONPATH", None)

    def shell(command, folder):
        done = subprocess.run(
            ["bash", "-euc", command], cwd=folder, env=environment, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    origin = shell("python -c 'import topic_kernels as t; print(t.__file__)'", home)
    assert Path(origin.strip()).is_relative_to(packages)
    assert (packages / "topic_kernels" / "py.typed").is_file()
    return shell


@pytest.fixture(scope="module")
def toy(shell, tmp_path_factory):
    folder = tmp_path_factory.mktemp("the toy run")
    printed = shell("tmk run --cores 2", folder)
    assert (folder / "results/toy/tables/table1.md").read_text() in printed
    assert "results/toy/report.html" in printed
    return folder / "results" / "toy"


@pytest.fixture(scope="module")
def accuracy(toy):
    scores = pd.read_csv(toy / "scores.csv")
    assert scores[["accuracy", "macro_f1"]].stack().between(0, 1).all()
    return lambda query: scores.query(query)["accuracy"].mean()


def test_the_toy_run_writes_every_output(toy):
    config = resolve(read_yaml(PROJECT / "config" / "toy.yaml"))
    names = [f"tables/{name}.{end}" for name in config.tables for end in ("csv", "md", "tex")]
    names += [f"figures/{name}.{end}" for name in config.figures for end in ("png", "pdf")]
    assert all((toy / name).stat().st_size for name in names)
    assert set(pd.read_csv(toy / "claims.csv")["claim"]) == set(config.claims)
    assert "no reproduction" in (toy / "report.html").read_text()
    assert (toy / "manuscript.pdf").read_bytes().startswith(b"%PDF")
    assert_each_claim_links_to_its_own_number(toy)
    jobs = json.loads((toy / "provenance.json").read_text())["jobs"]
    assert {job["stage"] for job in jobs} == {"corpus", "topics", "evaluate"}


@pytest.mark.parametrize(
    ("query", "least"),
    [
        ("experiment == 'table1' and kernel == 'tmk'", 0.8),
        ("experiment == 'table1' and kernel == 'fisher'", 0.75),
        ("experiment == 'table2' and kernel == 'tmk'", 0.6),
        ("experiment == 'table3' and kernel == 'tmk'", 0.9),
        ("features == 'mc2-tags' and kernel == 'tmk'", 0.75),
        ("experiment == 'fisher' and kernel == 'fisher'", 0.85),
    ],
)
def test_the_planted_structure_is_found(accuracy, query, least):
    assert accuracy(f"{query} and tuning == 'tuned'") > least


@pytest.mark.parametrize(
    ("better", "worse"),
    [
        ("experiment == 'figure5a' and features == 'lda8'", "features == 'lda3'"),
        ("experiment == 'figure5b' and train_size == 180", "train_size == 20"),
        ("features == 'mc2-tags'", "features == 'mc2'"),
        ("experiment == 'fisher' and kernel == 'tmk'", "kernel == 'majority'"),
    ],
)
def test_more_information_helps(accuracy, better, worse):
    assert accuracy(better) > accuracy(worse) + 0.02


def test_the_approximation_is_near_the_exact_kernel(accuracy):
    assert accuracy("variant == '100'") == pytest.approx(accuracy("variant == 'exact'"), abs=0.03)


def test_snakemakes_own_report_has_the_captions(shell, toy):
    shell("tmk run --report snakemake.html", toy.parents[1])
    assert "table1" in (toy.parents[1] / "snakemake.html").read_text()


def invented_mirror(folder):
    """Synthetic posts in the form of the tutorial's, for a machine without the real ones."""
    corpus = planted(classes=5, per_class=160, length=60, separation=3)
    (folder / "reddit").mkdir(parents=True)
    posts = pd.DataFrame({"id": corpus.ids, "title": "A post", "selftext": corpus.texts})
    days = pd.date_range("2013-01-01", "2013-08-31", 160).as_unit("s").astype(int)
    names = ["AskCulinary", "bikewrench", "legaladvice", "learnpython", "Spanish"]
    for name, (_, rows) in zip(names, posts.groupby(corpus.labels.tolist()), strict=True):
        rows.assign(created_utc=days).to_csv(folder / "reddit" / f"{name}.csv", index=False)
    return folder


def test_the_tutorial_goes_from_a_csv_to_shares_and_predictions(shell, tmp_path):
    mirror = Path(os.environ.get("TMK_MIRROR") or invented_mirror(tmp_path / "mirror")).resolve()
    steps = re.findall(r"```sh\n(.*?)```", (PROJECT / "docs/tutorial.md").read_text(), re.DOTALL)
    shell("\n".join([f"export TMK_MIRROR={shlex.quote(str(mirror))}", *steps]), tmp_path)
    truth, labelled = (pd.read_csv(tmp_path / name) for name in ("august.csv", "labelled.csv"))
    assert labelled["id"].tolist() == truth["id"].tolist()
    assert (labelled["predicted"] == truth["label"]).mean() > 0.8
    evaluation = json.loads((tmp_path / "evaluation" / "evaluation.json").read_text())
    assert evaluation["accuracy"] == pytest.approx((labelled["predicted"] == truth["label"]).mean())

    posts = pd.read_csv(tmp_path / "posts.csv").merge(pd.read_csv(tmp_path / "answers.csv"))
    months = posts["date"].str[:7]
    assert len(pd.read_csv(tmp_path / "topics" / "proportions.csv")) == sum(months < "2013-07")
    too_soon = pd.read_csv(tmp_path / "shares-too-soon" / "shares.csv").fillna({"group": "all"})
    assert set(too_soon["group"][too_soon["low"].isna()]) == {"all", "2013-07"}
    shares = pd.read_csv(tmp_path / "shares" / "shares.csv").fillna({"group": "All"})
    real = pd.crosstab(months, posts["label"], normalize="index", margins=True).stack()
    real = real[list(zip(shares["group"], shares["class"], strict=True))].to_numpy()
    assert len(shares) == 5 * 8
    assert ((shares["low"] <= real) & (real <= shares["high"])).mean() >= 0.95
    assert (shares["share"] - real).abs().mean() < 0.02

    _, example = re.findall(
        r"```python\n(.*?)```", (PROJECT / "docs/api.md").read_text(), re.DOTALL
    )
    (tmp_path / "example.py").write_text(example)
    rows = len(pd.read_csv(tmp_path / "labels.csv"))
    assert str(evaluation["accuracy"]) in shell("python example.py", tmp_path)
    assert len(pd.read_csv(tmp_path / "labels.csv")) == rows + 20

    ranked = pd.read_csv(tmp_path / "study" / "tables" / "leaderboard.csv")
    assert ranked["kernel"].iloc[-1] == "majority"
    [kernel] = ranked["kernel"][ranked["recommended"]]
    command = (tmp_path / "study" / "train.txt").read_text().strip()
    assert f"--kernel {kernel}" in command
    assert command in (tmp_path / "study" / "report.html").read_text()

    config = tmp_path / "study" / "config.yaml"
    config.write_text(config.read_text().replace("Which method suits", "Edited title of"))
    fitted = {path: path.stat().st_mtime for path in tmp_path.glob("study/evaluations/**/*.csv")}
    assert "--config study/config.yaml" in shell("tmk compare august.csv --out study", tmp_path)
    assert "Edited title of" in (tmp_path / "study" / "report.html").read_text()
    assert fitted == {path: path.stat().st_mtime for path in fitted}
    shell("sh study/train.txt", tmp_path)
