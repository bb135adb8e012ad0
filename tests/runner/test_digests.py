"""What a job's digest covers, on the papers' own jobs. test_reruns.py has Snakemake act on it."""

from pathlib import Path

import pytest

from topic_kernels.runner.layout import Layout
from topic_kernels.study.config import PROJECT, resolve
from topic_kernels.study.plan import make_plan
from topic_kernels.utils.source import PACKAGE

RUN = {"dataset": "d", "features": "lda", "kernels": ["tmk"]}
STUDY = {"features": {"lda": {"model": "lda"}}, "experiments": {"e": {"runs": [RUN]}}}
EXCEL_READER = "readers/records.py"
FITTING = ("download", "corpus", "topics", "evaluate", "scores")


def jobs_of(config):
    return Layout(make_plan(resolve(config))).jobs


def modules_of(job):
    return {Path(file).relative_to(PACKAGE).as_posix() for file in job.code.files}


@pytest.fixture(scope="module")
def stages_using():
    """The stages of the papers' run whose digests cover a file, or any file of a package."""
    used = {}
    for name, job in jobs_of({}).items():
        used.setdefault(name.partition("/")[0], set()).update(job.code.files)

    def stages_using(part):
        assert (PACKAGE / part).exists()
        start = str(PACKAGE / part)
        return {stage for stage, files in used.items() if any(f.startswith(start) for f in files)}

    return stages_using


@pytest.mark.parametrize(
    ("part", "stages"),
    [
        (EXCEL_READER, set()),
        ("readers/read.py", set()),
        ("data/download.py", set()),
        ("data/benchmarks.py", {"corpus"}),
        ("data/reuters.py", {"corpus"}),
        ("topics/lda.py", {"topics", "evaluate"}),
        ("svm", {"evaluate"}),
        ("classifiers", {"evaluate"}),
        ("analysis", set()),
        ("report", set()),
        ("cli", set()),
    ],
)
def test_the_papers_fits_rest_only_on_code_that_can_change_them(stages_using, part, stages):
    assert stages_using(part) & set(FITTING) == stages


def test_a_loader_counts_only_for_its_own_data_sets():
    loaders = {"data/benchmarks.py", "data/reuters.py"}
    for loader, own in [("r8", "data/benchmarks.py"), ("reuters", "data/reuters.py")]:
        jobs = jobs_of(STUDY | {"datasets": {"d": {"loader": loader}}})
        assert modules_of(jobs["corpus/d"]) & loaders == {own}


def test_stages_that_share_a_file_do_not_share_their_code(stages_using):
    assert stages_using("report/figures/draw.py") == {"figure"}
    assert stages_using("report/manuscript.py") == {"manuscript"}
    assert "claims" not in stages_using("report")


def test_every_reader_counts_for_a_users_file_and_no_model_does(tmp_path):
    (tmp_path / "d.csv").write_text("text,label\nsome words,a\n")
    jobs = jobs_of(STUDY | {"datasets": {"d": {"path": str(tmp_path / "d.csv")}}})
    assert "load_workbook" in (PACKAGE / EXCEL_READER).read_text()
    modules = modules_of(jobs["corpus/d"])
    assert {"readers/read.py", EXCEL_READER, "data/own_files.py"} <= modules
    assert not [one for one in modules if one.startswith(("topics/", "svm/", "report/"))]


def test_another_hash_reruns_a_data_set_and_another_address_or_mirror_does_not(tmp_path):
    def digests(sha256, url, **changes):
        manifest = tmp_path / "sources.csv"
        manifest.write_text(f"dataset,file,bytes,sha256,urls\nreuters,a.tgz,,{sha256},{url}\n")
        config = STUDY | {"datasets": {"d": {"loader": "reuters"}}, "sources": str(manifest)}
        jobs = jobs_of(config | changes)
        return {jobs[name].digest for name in ("download/reuters", "corpus/d")}

    assert digests("aa", "one") == digests("aa", "two", mirror=str(PROJECT))
    assert not digests("aa", "one") & digests("bb", "one")


def test_another_order_of_tables_reruns_the_page_and_fits_nothing():
    table = {"kind": "scores", "title": "Scores", "experiments": ["e"]}
    study = STUDY | {"datasets": {"d": {"loader": "planted"}}}
    one, other = (
        jobs_of(study | {"tables": dict.fromkeys(names, table)}) for names in ("ab", "ba")
    )
    changed = {name.partition("/")[0] for name in one if one[name].digest != other[name].digest}
    assert "page" in changed
    assert not changed & set(FITTING)


def test_what_reads_the_predictions_declares_them():
    kinds = ("per-class", "leaderboard")
    config = {"datasets": {"d": {"loader": "planted"}}, "results": "run"}
    config["tables"] = {kind: {"kind": kind, "experiments": ["e"]} for kind in kinds}
    config["figures"] = {"confusion": {"kind": "confusion", "experiments": ["e"]}}
    jobs = jobs_of(STUDY | config)
    for name in ("table/per-class", "figure/confusion"):
        assert jobs[name].inputs["predictions"] == ["run/evaluations/e/d/lda/predictions.parquet"]
    assert "predictions" not in jobs["table/leaderboard"].inputs
