import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import accuracy_score, balanced_accuracy_score

from tests.study.splitting import make_splits
from topic_kernels.model.task import Task
from topic_kernels.study.evidence import Answers, Pool
from topic_kernels.study.splits import Sampling

NAMES = np.array(["ant", "bee", "cat"], dtype=object)


@pytest.fixture
def task():
    """Unequal classes, with three unusable rows and some repeats."""
    labels = np.random.default_rng(0).permutation(np.repeat(NAMES, [30, 70, 203]))
    groups = np.arange(len(labels))
    cats = np.flatnonzero(labels == "cat")
    groups[cats[40:80]] = cats[:40]
    return Task("t", labels, usable=~np.isin(np.arange(len(labels)), cats[-3:]), groups=groups)


def first_split(task, sampling):
    size = {"per-class": 10, "total": 60, "folds": None}[sampling]
    protocol = Sampling(sampling, (size,), 5, 3)
    return next(make_splits(task, protocol, seed=0))


def guesses(task, rows):
    random = np.random.default_rng(1)
    return np.where(random.random(len(rows)) < 0.6, task.labels[rows], random.choice(NAMES))


def test_every_usable_row_is_held_out_but_the_training_rows_and_their_repeats(task):
    split = first_split(task, "total")
    trained = set(task.groups[split.train])
    expected = {row for row in np.flatnonzero(task.usable) if task.groups[row] not in trained}
    assert set(Pool.of(task, "total", seed=0).held_out(split)) == expected >= set(split.test)


def test_a_cap_thins_the_largest_classes_by_the_seed(task):
    pool, same, other = (Pool.of(task, "per-class", seed, cap=130) for seed in (0, 0, 1))
    assert task.labels[pool.rows].tolist() == np.repeat(NAMES, [30, 50, 50]).tolist()
    assert pool.rows.tolist() == same.rows.tolist() != other.rows.tolist()
    assert len(Pool.of(task, "folds", seed=0, cap=130).rows) == 300


@pytest.mark.parametrize(
    ("sampling", "score", "share"),
    [("per-class", balanced_accuracy_score, 1 / 3), ("folds", accuracy_score, 2 / 3)],
)
def test_classes_are_weighed_as_the_test_rows_weigh_them(task, sampling, score, share):
    pool, split = Pool.of(task, sampling, seed=0), first_split(task, sampling)
    rows = pool.held_out(split)
    _, columns = pool.record(split, guesses(task, rows))
    expected = score(task.labels[rows], guesses(task, rows))
    assert columns["held_out_accuracy"] == pytest.approx(expected)
    assert columns["held_out_size"] == len(rows)
    assert columns["train_share"] == pytest.approx(share, abs=0.03)


def test_the_stored_record_gives_back_the_answers_and_names_no_class(task, tmp_path):
    pool, split = Pool.of(task, "folds", seed=0), first_split(task, "folds")
    predicted = guesses(task, pool.held_out(split))
    pd.DataFrame([pool.record(split, predicted)[0]]).to_parquet(tmp_path / "e", compression=None)
    answers = Answers(**pd.read_parquet(tmp_path / "e").iloc[0])
    assert NAMES[answers.predicted()].tolist() == predicted.tolist()
    assert pool.rows[answers.copies()].tolist() == task.groups[pool.rows].tolist()
    assert b"bee" not in (tmp_path / "e").read_bytes()
