"""Diagnoses on invented scores, and the arithmetic of published means against brute force."""

from dataclasses import replace
from itertools import combinations_with_replacement

import numpy as np
import pandas as pd
import pytest

from tests.report.invented import results_of, splits
from topic_kernels.analysis.reproduction import can_deviate, consistency, diagnoses, right_answers
from topic_kernels.errors import InputError
from topic_kernels.study.config import PROJECT, resolve
from topic_kernels.study.readings import Specification
from topic_kernels.study.schema.protocol import Diagnosis

HEADER = "experiment,dataset,features,kernel,tuning,train_size,measure,value,deviation"


def test_a_diagnosis_sets_each_number_beside_its_own_method_after_the_change(tmp_path):
    published = tmp_path / "published.csv"
    published.write_text(f"{HEADER}\ne,d,,tmk,,,accuracy,0.58,\ne,d,,rbf,,,accuracy,0.55,\n")
    sweep = [
        splits([mean] * 2, experiment="f", kernel=kernel, train_per_class=size, train_size=2 * size)
        for kernel, size, mean in [("tmk", 5, 0.4), ("tmk", 10, 0.57), ("rbf", 10, 0.5)]
    ]
    made = results_of(splits([0.7] * 2), splits([0.56] * 2, kernel="rbf"), *sweep)
    entries = {
        name: Diagnosis(title="", explains={"experiment": "e"}, by=by)
        for name, by in {
            "fewer": {"experiment": "f", "train_per_class": 10},
            "not run": {"experiment": "g"},
        }.items()
    }
    results = replace(
        made, published_file=published, specification=Specification(diagnoses=entries)
    )
    results.scores = made.scores
    shown = ["diagnosis", "kernel", "published", "as_stated", "ours", "reproduced"]
    assert diagnoses(results)[shown].to_numpy().tolist() == [
        ["fewer", "tmk", 0.58, 0.7, 0.57, True],
        ["fewer", "rbf", 0.55, 0.56, 0.5, False],
    ]


@pytest.mark.parametrize("experiment", ["training-sizes", "training-sizes-as-released"])
def test_a_diagnosis_never_feeds_a_verdict(experiment):
    sides = {"a": {"kernel": "tmk"}, "b": {"kernel": "rbf"}, "where": {"experiment": experiment}}
    with pytest.raises(InputError, match=f"{experiment} is a diagnosis"):
        resolve({"claims": {"mine": {"statement": "s", "test": "greater", **sides}}})


def test_means_and_deviations_are_possible_just_if_some_counts_give_them():
    """Ten splits of 100 tests, with every way for the counts to lie within three of 80."""
    counts = np.array([*combinations_with_replacement(range(77, 84), 10)])
    seen = {
        (f"{mean:.4f}", f"{deviation:.4f}")
        for ddof in (0, 1)
        for mean, deviation in zip(
            counts.mean(1) / 100, counts.std(1, ddof=ddof) / 100, strict=True
        )
    }
    for mean in (f"{n / 10_000:.4f}" for n in range(7995, 8055, 5)):
        totals = right_answers(mean, 1000)
        assert bool(totals) == any(mean == one for one, _ in seen)
        for deviation in (f"{n / 10_000:.4f}" for n in range(90)):
            assert can_deviate(deviation, totals, 10, 100) == ((mean, deviation) in seen)


def test_six_of_the_papers_means_for_reuters_need_more_predictions_than_it_states():
    table = consistency(results_of(splits([0]), published=PROJECT / "config" / "published.csv"))
    by_dataset = table.groupby("dataset")
    impossible = by_dataset.size() - by_dataset["mean_possible"].sum()
    assert impossible[impossible > 0].to_dict() == {"reuters": 6, "nuswide": 1}
    assert by_dataset["fewest"].first().dropna().to_dict() == {"reuters": 1500, "livejournal": 1000}
    assert table["possible_as_error"].all()
    assert pd.api.types.is_bool_dtype(table["possible"])


def test_a_test_size_needs_its_splits(tmp_path):
    (tmp_path / "p.csv").write_text(f"{HEADER},splits,test_size\ne,d,,tmk,,,accuracy,0.5,,,100\n")
    with pytest.raises(InputError, match="line 2: give both splits and test_size"):
        consistency(results_of(splits([0]), published=tmp_path / "p.csv"))
