import numpy as np
import pandas as pd
import pytest

from tests.report.invented import splits
from topic_kernels.analysis.verify import main
from topic_kernels.study.records import write_records
from topic_kernels.utils.files import write_json


@pytest.fixture
def scores():
    """Two chains that differ by 8 points on Reuters, and agree on LabelMe."""
    chains, noise = np.arange(10) % 2, np.linspace(0, 0.01, 10)
    labelme = {"experiment": "table2", "dataset": "labelme", "features": "hdp", "chain": chains}
    reuters = {"experiment": "table1", "dataset": "reuters", "features": "lda20"}
    methods = [
        splits(0.7 + noise, **labelme),
        splits(0.6 + noise, **labelme, kernel="rbf"),
        splits(0.7 + 0.08 * chains, **reuters, chain=chains),
        splits(0.7 + noise, **reuters | {"experiment": "rivals"}, chain=0),
        splits(0.6 + noise, experiment="table1", dataset="livejournal"),
    ]
    measures = {"held_out_accuracy": 0.7, "grid_average": 0.5, "kernel_evaluations": 1000}
    return pd.concat(methods, ignore_index=True).assign(**measures)


@pytest.fixture
def verdict(scores, tmp_path, capsys):
    reference = tmp_path / "reference"
    write_records(reference, scores=[scores])
    write_json(reference / "topics/reuters/lda20.json", {"topics": [{"words": ["stored"]}]})

    def verdict(scores):
        write_records(tmp_path, scores=[scores])
        return main(str(tmp_path), str(reference)), capsys.readouterr().out

    return verdict


def one_cell(scores):
    return scores.eval("experiment == 'table2' and kernel == 'tmk' and tuning == 'tuned'")


def test_noise_passes(verdict, scores):
    scores["accuracy"] += np.random.default_rng(0).normal(0, 0.003, len(scores))
    assert verdict(scores)[0] == 0


def test_a_planted_error_fails_and_is_listed(verdict, scores):
    scores.loc[one_cell(scores), "accuracy"] -= 0.05
    status, printed = verdict(scores)
    assert status == 1
    assert printed.splitlines()[1].split()[:5] == ["table2", "labelme", "hdp", "tmk", "tuned"]
    assert "\n1 of " in printed


@pytest.mark.parametrize(
    ("measure", "factor"),
    [("held_out_accuracy", 0.9), ("grid_average", 0.8), ("kernel_evaluations", 3)],
)
def test_an_error_in_another_measure_fails_too(verdict, scores, measure, factor):
    scores[measure] *= factor
    status, printed = verdict(scores)
    assert status == 1
    assert all(measure in line for line in printed.splitlines()[1:-1])


def test_other_topics_are_allowed_the_spread_between_chains(verdict, scores, tmp_path):
    scores.loc[scores.eval("dataset == 'reuters' and features == 'lda20'"), "accuracy"] += 0.07
    assert verdict(scores)[0] == 1
    write_json(tmp_path / "topics/reuters/lda20.json", {"topics": [{"words": ["other"]}]})
    assert verdict(scores)[0] == 0
    scores.loc[scores["dataset"] == "livejournal", "accuracy"] += 0.07
    assert verdict(scores)[0] == 1


def test_a_missing_cell_fails_and_an_experiment_not_run_is_named(verdict, scores):
    assert verdict(scores[~one_cell(scores)])[0] == 1
    status, printed = verdict(scores[scores["experiment"] != "rivals"])
    assert (status, "not checked: rivals" in printed) == (0, True)


def test_a_run_that_is_not_there_fails(tmp_path):
    assert main(str(tmp_path), str(tmp_path)) == 2
