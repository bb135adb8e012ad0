import numpy as np
import pytest

from tests.report.invented import answered, entry_of, results_of
from topic_kernels.report.tables.write import make_table
from topic_kernels.study.config import resolve
from topic_kernels.study.plan import make_plan
from topic_kernels.utils.files import write_json


def study(**more):
    return {
        "datasets": {"mine": {"path": "a.csv", **more}},
        "features": {"lda": {"model": "lda"}},
        "protocol": {"topics_see_test": True},
        "experiments": {"one": {"runs": [{"dataset": "mine", "features": "lda"}]}},
    }


def test_a_test_file_adds_jobs_and_changes_none():
    config = resolve(study(test="b.csv"))
    assert resolve(config.plain()).plain() == config.plain()
    plain, tested = make_plan(resolve(study())), make_plan(config)
    assert tested.corpora["mine"] == plain.corpora["mine"]
    assert tested.evaluations["one/mine/lda"] == plain.evaluations["one/mine/lda"]
    run = tested.evaluations["one-test/mine-test/lda"].run
    assert (run.sampling.kind, run.topics_see_test) == ("given", False)
    assert tested.corpora["mine-test"].loading["test"] == "b.csv"


def test_the_test_set_does_not_choose_the_method(tmp_path):
    labels = np.repeat(["a", "b"], 100)
    good, poor = labels, np.where(np.arange(200) % 8 < 2, labels[::-1], labels)
    results = results_of(
        answered(good, labels, "folds", None, kernel="tmk", experiment="e"),
        answered(poor, labels, "folds", None, kernel="rbf", experiment="e"),
        answered(poor, labels, "given", None, 1, kernel="tmk", experiment="f", test_size=100),
        answered(good, labels, "given", None, 1, kernel="rbf", experiment="f", test_size=100),
    )
    read = {"file": "b.csv", "rows": 103, "unlabelled": 1, "of_unknown_classes": 0, "warnings": []}
    write_json(tmp_path / "d.json", {"test": read})
    results.dataset_files["d"] = tmp_path / "d.json"
    entry = entry_of("tables", kind="test-set", experiments=["e", "f"], datasets=["d"])
    data, sheet = make_table(entry, results)
    assert data["kernel"].tolist() == ["tmk", "rbf"]
    assert data["recommended"].tolist() == [True, False]
    assert data["accuracy"].tolist() == pytest.approx([0.75, 1])
    assert data["accuracy_low"][1] < 0.98
    assert sheet.notes[0] == "100 of the 103 rows of b.csv are scored."
    assert sheet.notes[2].endswith(": 2.")
