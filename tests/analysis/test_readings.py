"""Verdicts across readings, and which published numbers reproduce, on invented scores."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from tests.report.invented import entry_of, results_of, splits
from topic_kernels.analysis.reproduction import reproduces, reproduction
from topic_kernels.analysis.robustness import write_verdicts
from topic_kernels.study.readings import Specification
from topic_kernels.study.schema.protocol import Choice, Tolerance

NOISE = np.array([1, -1, 2, -2, 0, 1, -1, 2, -2, 0]) / 1000
ROOT = {"where": {"kernel": "tmk"}, "kernels": {"tmk": "tmk-sqrt"}}
SPECIFICATION = Specification(
    {
        "form": Choice(options={"plain": {}, "root": ROOT}),
        "scheme": Choice(options={"pairs": {}, "rest": {"protocol": {"multiclass": "ovr"}}}),
    },
    {"theirs": {"form": "root", "scheme": "rest"}},
)
VARIANTS = ["", "e form=root", "e scheme=rest", "e form=root scheme=rest"]


def results_under(tmk, **given):
    """TMK's accuracy under each of VARIANTS, or None where it was not run. RBF always has 70%."""
    methods = [
        splits(mean + NOISE * (kernel == "tmk"), kernel=kernel, variant=variant).assign(
            experiment="again" if variant else "e"
        )
        for kernel, means in (("tmk", tmk), ("rbf", [0.7, None, 0.7, None]))
        for mean, variant in zip(means, VARIANTS, strict=True)
        if mean is not None
    ]
    made = results_of(*methods, **given)
    results = replace(made, specification=SPECIFICATION)
    results.scores = made.scores
    return results


def verdicts(tmk, folder):
    sides = {"a": {"kernel": "tmk"}, "b": {"kernel": "rbf"}, "where": {"experiment": "e"}}
    claim = entry_of("claims", statement="It wins", test="greater", **sides)
    write_verdicts({"it": claim}, results_under(tmk), folder)
    claims, readings = (
        pd.read_csv(folder / name, keep_default_na=False) for name in ("claims.csv", "readings.csv")
    )
    return claims.iloc[0], readings


@pytest.mark.parametrize(
    ("tmk", "written", "across", "choice"),
    [
        ([0.75, 0.76, 0.74, 0.73], "supported", "holds", ""),
        ([0.65, 0.66, 0.64, 0.63], "contradicted", "fails", ""),
        ([0.65, 0.66, 0.74, 0.73], "contradicted", "depends", "scheme"),
        ([0.75, 0.66, 0.74, 0.63], "supported", "depends", "form"),
        ([0.65, 0.66, 0.64, 0.75], "contradicted", "depends", "form scheme"),
        ([0.7001, 0.6999, 0.7002, 0.7001], "inconclusive", "undecided", ""),
        ([0.75, 0.7001, 0.7002, 0.7001], "supported", "undecided", ""),
        ([0.75, 0.76, 0.7002, 0.7001], "supported", "undecided", ""),
        ([0.65, 0.66, 0.64, 0.7001], "contradicted", "fails", ""),
        ([0.65, 0.7001, 0.7002, 0.7001], "contradicted", "undecided", ""),
    ],
)
def test_a_claim_has_two_answers(tmk, written, across, choice, tmp_path):
    claim, readings = verdicts(tmk, tmp_path)
    assert (claim["verdict"], claim["across_readings"]) == (written, across)
    assert sorted(claim["depends_on"].split()) == choice.split()
    assert claim["supporting"] == sum(mean > 0.71 for mean in tmk)
    assert claim["contradicting"] == sum(mean < 0.69 for mean in tmk)
    effects = readings.set_index(["form", "scheme"])["effect"]
    order = [("plain", "pairs"), ("root", "pairs"), ("plain", "rest"), ("root", "rest")]
    np.testing.assert_allclose(effects[order], np.array(tmk) - 0.7, atol=1e-6)


def test_a_reading_that_lacks_a_fit_is_left_out(tmp_path):
    claim, readings = verdicts([0.75, None, None, 0.73], tmp_path)
    assert claim["readings"] == 2
    assert list(readings["reading"]) == ["as-written", "theirs"]


@pytest.mark.parametrize(
    ("ours", "published", "measure", "expected"),
    [
        (0.601, 0.581, "accuracy", True),
        (0.602, 0.581, "accuracy", False),
        (0.560, 0.581, "accuracy", False),
        (0.040, 0.029, "grid_deviation", True),
        (0.015, 0.029, "grid_deviation", False),
        (0.200, 0.252, "grid_deviation", True),
        (1900, 1000, "kernel_evaluations", True),
        (490, 1000, "kernel_evaluations", False),
    ],
)
def test_the_tolerance(ours, published, measure, expected):
    assert reproduces(ours, published, measure, Tolerance()) is expected


@pytest.fixture
def published(tmp_path):
    path = tmp_path / "published.csv"
    path.write_text(
        "experiment,dataset,features,kernel,tuning,train_size,measure,value,deviation\n"
        "e,d,,tmk,,,accuracy,0.80,\ne,d,,rbf,,,accuracy,0.50,\n"
    )
    return str(path)


def test_each_published_number_is_set_beside_each_reading(published):
    table = reproduction(results_under([0.70, 0.795, 0.75, 0.81], published=published))
    tmk, rbf = (table[table["kernel"] == one].set_index("reading") for one in ("tmk", "rbf"))
    assert tmk["reproduced"].to_dict() == {"as-written": False, "theirs": True, "closest": True}
    assert tmk.at["closest", "options"] == "form=root"
    assert (tmk.at["theirs", "tried"], tmk.at["theirs", "matching"]) == (4, 2)
    assert tmk.at["theirs", "matched_by"] == "form=root; form=root scheme=rest"
    assert (rbf.at["theirs", "tried"], rbf.at["theirs", "matching"]) == (2, 0)


def test_a_stand_in_reproduces_nothing(published):
    assert reproduction(results_under([0.8] * 4, published=published, standing="stand-in")).empty
