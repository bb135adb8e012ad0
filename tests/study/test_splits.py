from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from tests.study.splitting import make_splits
from topic_kernels.corpus import Corpus
from topic_kernels.errors import InputError
from topic_kernels.model.task import Task
from topic_kernels.study.splits import Sampling

PER_CLASS = Sampling("per-class", (10,), 10, 3)
TOTAL = Sampling("total", (30,), None, 3)
FOLDS = Sampling("folds", (None,), None, 3)


def task_of(sizes, repeats=0, seed=0):
    labels = np.repeat(list("abc")[: len(sizes)], sizes)
    groups = np.arange(len(labels))
    random = np.random.default_rng(seed)
    groups[random.choice(len(labels), repeats)] = random.choice(len(labels), repeats)
    return Task("toy", labels, np.ones(len(labels), bool), groups)


@given(st.integers(0, 10**6), st.integers(0, 60), st.sampled_from([PER_CLASS, TOTAL, FOLDS]))
def test_no_document_is_on_both_sides(seed, repeats, sampling):
    task = task_of([20, 25, 40], repeats, seed)
    for split in make_splits(task, sampling, seed):
        assert not set(task.groups[split.train]) & set(task.groups[split.test])
        assert len(split.train) > 0 < len(split.test)


@given(st.integers(0, 10**6))
def test_class_sizes_are_exact_even_with_repeats_and_no_row_to_spare(seed):
    task = task_of([20, 20, 20], 4, seed)
    for split in make_splits(task, PER_CLASS, seed):
        for rows in (split.train, split.test):
            assert np.unique(task.labels[rows], return_counts=True)[1].tolist() == [10, 10, 10]


def test_a_total_is_shared_in_proportion_and_the_rest_is_tested():
    task = task_of([10, 30, 60])
    for split in make_splits(task, TOTAL, 0):
        assert np.unique(task.labels[split.train], return_counts=True)[1].tolist() == [3, 9, 18]
        assert len(split.test) == 70


def test_folds_test_every_row_once():
    tested = [split.test for split in make_splits(task_of([7, 9, 30], 5), FOLDS, 0)]
    assert sorted(np.concatenate(tested)) == list(range(46))


def test_splits_follow_the_seed_and_nest_by_size():
    task = task_of([40, 40])
    small, _, large, other = make_splits(task, replace(PER_CLASS, train=(5, 20), splits=2), 0)
    assert set(small.train) < set(large.train) != set(other.train)
    assert small.test.tolist() == large.test.tolist()
    alone = replace(PER_CLASS, train=(5,))
    assert next(make_splits(task, alone, 0)).train.tolist() == small.train.tolist()
    assert next(make_splits(task, alone, 1)).train.tolist() != small.train.tolist()


def test_a_given_split_tests_every_labelled_row_and_trains_on_no_empty_one():
    counts = sparse.csr_array([[1, 0], [0, 0], [0, 1], [2, 2], [1, 0], [3, 0], [0, 3]])
    labels = np.array(["a", "a", "b", "", "a", "a", "b"])
    parts = {"part": np.repeat(["train", "test"], [4, 3])}
    corpus = Corpus(list("1234567"), labels, counts, tasks=parts)
    [split] = make_splits(Task.of(corpus, "toy"), replace(FOLDS, kind="given", splits=1), 0)
    assert (split.train.tolist(), split.test.tolist()) == ([0, 2], [4, 5, 6])
    assert [corpus.summary()[key] for key in ("empty", "unlabelled", "repeated")] == [1, 1, 1]


@pytest.mark.parametrize(
    ("sizes", "sampling", "message"),
    [
        ([30, 19], PER_CLASS, "needs 20 .* 'b' has 19"),
        ([30, 2], FOLDS, "needs 3 .* 'b' has 2"),
        ([15, 15], TOTAL, "none to test"),
        ([50], FOLDS, "only one class, 'a'"),
    ],
)
def test_too_few_documents_are_refused_by_name_and_count(sizes, sampling, message):
    with pytest.raises(InputError, match=message):
        next(make_splits(task_of(sizes), sampling, 0))


@pytest.mark.parametrize("seed", range(10))
def test_large_groups_of_repeats_neither_swell_nor_fill_the_training_set(seed):
    task = task_of([60, 60, 60])
    task.groups[40:80], task.groups[120:150] = 40, 120
    for split in make_splits(task, TOTAL, seed):
        assert len(np.unique(task.groups[split.train])) == len(split.train) == 30
