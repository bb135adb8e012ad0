from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from topic_kernels.data import builtin
from topic_kernels.data.text import Tokenizer, count_corpus
from topic_kernels.errors import InputError
from topic_kernels.kernels.divergence import js_divergence
from topic_kernels.stages.topics import rows_to_fit
from topic_kernels.study import evaluation
from topic_kernels.study.combine import combine_features
from topic_kernels.study.config import resolve
from topic_kernels.study.fitting import fit_topics
from topic_kernels.study.plan import make_plan
from topic_kernels.study.splits import Task, make_splits

KERNELS = ["tmk", "rbf", "fisher", "tmk+tfidf", "linear+rbf@raw", "tfidf-linear", "naive-bayes"]


@pytest.fixture(scope="module")
def corpus():
    return count_corpus(builtin.planted(per_class=60, separation=3), Tokenizer())


def plan_of(**protocol):
    config = {
        "datasets": {"toy": {"loader": "planted"}},
        "features": {"lda": {"model": "lda", "options": {"n_topics": 8, "sweeps": 100}}},
        "protocol": {"sampling": "per-class", "train": 15, "test": 40, "splits": 2} | protocol,
        "experiments": {"trial": {"runs": [{"dataset": "toy", "features": "lda"}]}},
    }
    return make_plan(resolve(config))


def planned(**protocol):
    plan = plan_of(**protocol)
    return plan, plan.evaluations["trial/toy/lda"]


def run(corpus, plan, job):
    def fit(key):
        topics = plan.topics[key]
        return fit_topics(
            corpus, topics["entry"], topics["pruning"], 0, rows_to_fit(topics, corpus)
        )

    return evaluation.evaluate(job, corpus, fit)


def test_a_job_for_each_split_gives_the_same_scores(corpus):
    protocol = {"kernels": ["tmk"], "train": [10, 15], "topics_see_test": False}
    together = run(corpus, *planned(**protocol)).scores
    plan = plan_of(**protocol, job_per_split=True)
    apart = [run(corpus, plan, job).scores for job in plan.evaluations.values()]
    assert len(apart) == 4
    joined = pd.concat(map(pd.DataFrame, apart), ignore_index=True)
    pd.testing.assert_frame_equal(joined, pd.DataFrame(together))


def test_permuting_the_test_labels_changes_nothing_fitted_or_chosen(corpus, monkeypatch):
    plan, job = planned(kernels=KERNELS, topics_see_test=True)
    split = next(make_splits(Task.of(corpus, "toy"), job, 0))
    monkeypatch.setattr(evaluation, "make_splits", lambda *_: [split])
    job["fits"] = job["fits"][:1]
    labels = corpus.labels.copy()
    labels[split.test] = np.random.default_rng(0).permutation(labels[split.test])
    honest, permuted = run(corpus, plan, job), run(replace(corpus, labels=labels), plan, job)

    first, second = pd.DataFrame(honest.scores), pd.DataFrame(permuted.scores)
    measures = ["accuracy", "macro_f1", "balanced_accuracy"]
    pd.testing.assert_frame_equal(first.drop(columns=measures), second.drop(columns=measures))
    pd.testing.assert_frame_equal(pd.concat(honest.surfaces), pd.concat(permuted.surfaces))
    predicted = [pd.concat(one.predictions)["predicted"].tolist() for one in (honest, permuted)]
    assert predicted[0] == predicted[1]
    assert first["accuracy"].min() > 0.75 > 0.4 > second["accuracy"].max()


def test_shuffled_labels_give_chance(corpus):
    shuffled = replace(corpus, labels=np.random.default_rng(0).permutation(corpus.labels))
    plan, job = planned(kernels=["tmk", "fisher"], splits=5, topics_see_test=True)
    scores = pd.DataFrame(run(shuffled, plan, job).scores)
    means = scores.groupby(["kernel", "tuning"])["accuracy"].mean()
    assert means.to_numpy() == pytest.approx(0.25, abs=0.07)


def test_topics_and_vocabulary_can_be_kept_from_the_test_rows(corpus):
    plan, job = planned()
    topics = plan.topics[job["fits"][0]["lda"]]
    split = next(make_splits(Task.of(corpus, "toy"), job, 0))
    rows = rows_to_fit(topics, corpus)
    assert set(split.train) <= set(rows) == set(range(len(corpus))) - set(split.test)
    counts = corpus.values.toarray()
    counts[split.test] += 1
    altered = replace(corpus, values=type(corpus.values)(counts))
    fits = [fit_topics(c, topics["entry"], topics["pruning"], 0, rows) for c in (corpus, altered)]
    assert np.array_equal(fits[0].columns, fits[1].columns)
    assert np.array_equal(fits[0].model.components_, fits[1].model.components_)


def test_scores_are_those_of_the_stored_predictions(corpus):
    result = run(corpus, *planned(kernels=["tmk", "majority"], multiclass="ovr"))
    truth = dict(zip(corpus.ids, corpus.labels, strict=True))
    for score, rows in zip(result.scores, result.predictions, strict=True):
        assert score["accuracy"] == np.mean(rows["predicted"] == rows["id"].map(truth))


def test_a_fit_to_other_documents_is_refused(corpus):
    plan, job = planned(topics_see_test=True)
    topics = plan.topics["toy/lda"]
    fit = fit_topics(corpus.take(range(len(corpus))[::-1]), topics["entry"], topics["pruning"], 0)
    with pytest.raises(InputError, match="other documents"):
        evaluation.evaluate(job, corpus, lambda _: fit)


def test_the_divergence_of_joined_blocks_is_their_weighted_mean(corpus):
    counts, topics = corpus.values[:20], np.random.default_rng(0).dirichlet(np.ones(5), 20)
    joined = js_divergence(combine_features([counts, topics], [1, 3]))
    assert joined == pytest.approx(js_divergence(counts) / 4 + js_divergence(topics) * 3 / 4)
    with pytest.raises(InputError, match=r"\[20, 19\] rows"):
        combine_features([counts, topics[1:]])
