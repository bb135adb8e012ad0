import pytest

from tests.report.invented import stored_run
from topic_kernels.analysis.results import read_scores
from topic_kernels.errors import InputError
from topic_kernels.report.reference import store
from topic_kernels.runner import provenance
from topic_kernels.utils.files import read_json, write_json

SEEN = {"chains": 2, "topics_see_test": True}
RUNS = {"runs": [{"dataset": "d", "features": "lda"}]} | SEEN
STUDY = {
    "datasets": {"d": {"loader": "planted"}},
    "features": {"lda": {"model": "lda"}},
    "experiments": {"one": RUNS, "two": RUNS},
}


@pytest.fixture
def run_at(tmp_path, monkeypatch):
    """An invented run, made at a commit."""

    def run_at(commit, **changes):
        layout = stored_run(STUDY | changes, tmp_path / commit)
        results = layout.results()
        for path in [*results.dataset_files.values(), *results.topic_files["d/lda"]]:
            write_json(path, read_json(path) | {"seed": 1, "files": {}})
        monkeypatch.setattr(provenance, "_commit", lambda: commit)
        folder = tmp_path / commit / "stored"
        record = provenance.provenance(layout.plan.config, results, [])
        write_json(folder / "provenance.json", record)
        return folder

    return run_at


def test_the_reference_keeps_the_evidence_and_every_summarised_chain(run_at, tmp_path):
    store(run_at("first"), tmp_path / "reference")
    assert {path.stem for path in tmp_path.glob("reference/topics/d/*")} == {"lda", "lda.chain1"}
    assert "answers" in read_scores([tmp_path / "reference"])


def test_only_the_named_experiments_are_refreshed_and_each_has_its_commit(run_at, tmp_path):
    reference = tmp_path / "reference"
    first, second = run_at("first"), run_at("second", only=["two"], protocol={"kernels": ["rbf"]})
    store(first, reference)
    store(second, reference)
    scores = read_scores([reference])
    for name, run in (("one", first), ("two", second)):
        ours, theirs = (t[t["experiment"] == name] for t in (scores, read_scores([run])))
        assert ours["accuracy"].tolist() == theirs["accuracy"].tolist()
    made = read_json(reference / "provenance.json")["experiments"]
    assert {name: one["commit"] for name, one in made.items()} == {"one": "first", "two": "second"}


def test_the_runs_that_a_refresh_goes_without_are_kept_with_their_commit(run_at, tmp_path):
    reference = tmp_path / "reference"
    both = {"experiments": {"one": {"runs": [{"dataset": "d", "features": ["lda", "raw"]}]} | SEEN}}
    store(run_at("first", **both), reference)
    partly = {"only": ["one"], "without": ["raw"], "protocol": {"kernels": ["rbf"]}}
    store(run_at("second", **both, **partly), reference)
    kernels = read_scores([reference]).groupby("features", sort=False)["kernel"].nunique()
    assert list(kernels.items()) == [("lda", 1), ("raw", 5)]
    made = read_json(reference / "provenance.json")["experiments"]["one"]
    assert (made["commit"], made["earlier"]["commit"]) == ("second", "first")


def test_an_unfinished_run_leaves_the_reference_as_it_was(run_at, tmp_path):
    reference, unfinished = tmp_path / "reference", run_at("second", protocol={"kernels": ["rbf"]})
    store(run_at("first"), reference)
    before = {path: path.read_bytes() for path in reference.rglob("*.*")}
    (unfinished / "evidence.parquet").unlink()
    with pytest.raises(InputError, match=r"evidence\.parquet is missing"):
        store(unfinished, reference)
    assert {path: path.read_bytes() for path in reference.rglob("*.*")} == before
