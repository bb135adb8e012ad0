"""The protocol with one test pool, and the runs that can be left out."""

from dataclasses import replace

import numpy as np
import pytest

from tests.study.splitting import make_splits
from topic_kernels.data.builtin import planted
from topic_kernels.data.text import Tokenizer, count_corpus
from topic_kernels.features import embeddings
from topic_kernels.model.task import Task
from topic_kernels.study.chains import rows_to_fit
from topic_kernels.study.config import resolve
from topic_kernels.study.evidence import Pool
from topic_kernels.study.plan import make_plan
from topic_kernels.study.splits import Sampling

TEXTS = planted(classes=2, per_class=30)
CORPUS = count_corpus(replace(TEXTS, texts=TEXTS.texts[:1] * 4 + TEXTS.texts[4:]), Tokenizer())
TASK = Task.of(CORPUS, "data")
SPLITS = list(make_splits(TASK, Sampling("pool", (3, 8), None, 4), seed=0))


def plan_of(run, **more):
    protocol = {"sampling": "pool", "train": [3, 8], "splits": 4, "chains": 2}
    config = {
        "datasets": {"data": {"loader": "planted"}},
        "features": {"lda": {"model": "lda"}},
        "experiments": {"few": {"runs": [{"dataset": "data", **protocol, **run}]}},
    }
    return make_plan(resolve(config | {"results": "out", "seed": 0} | more))


def test_every_split_is_scored_on_the_same_third_and_on_nothing_else():
    pool = Pool.of(TASK, "pool", seed=0, test_only=True)
    assert len(SPLITS[0].test) == 20
    assert len({tuple(split.train) for split in SPLITS}) == len(SPLITS)
    for split in SPLITS:
        assert split.test.tolist() == SPLITS[0].test.tolist() == sorted(pool.held_out(split))
        assert (
            np.unique(TASK.labels[split.train], return_counts=True)[1].tolist() == [split.size] * 2
        )
        assert not np.isin(TASK.groups[split.train], TASK.groups[split.test]).any()


def test_each_chain_is_fitted_once_to_all_but_the_test_pool():
    jobs = plan_of({"features": "lda"}).topics.values()
    assert sorted(job.chain for job in jobs) == [0, 1]
    for job in jobs:
        assert set(rows_to_fit(job, CORPUS)) == set(range(60)) - set(SPLITS[0].test)


@pytest.mark.parametrize(
    ("installed", "without", "runs"), [(True, [], 1), (None, [], 0), (True, ["embeddings"], 0)]
)
def test_embeddings_run_only_if_installed_and_wanted(monkeypatch, installed, without, runs):
    monkeypatch.setattr(embeddings, "find_spec", lambda _: installed)
    run = {"features": "embeddings", "kernels": ["ridge/cosine"], "optional": True}
    assert len(plan_of(run, without=without).evaluations) == runs
