import gc
import weakref
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

from tests.model.trained import train
from topic_kernels import combine_features, js_divergence
from topic_kernels.data import builtin
from topic_kernels.data.text import Tokenizer, count_corpus
from topic_kernels.errors import InputError
from topic_kernels.model.task import Task
from topic_kernels.scores import measures_of
from topic_kernels.study import chains, evaluation
from topic_kernels.study.config import merged, resolve
from topic_kernels.study.plan import make_plan
from topic_kernels.study.records import RECORD_FILES, read_records, write_records
from topic_kernels.study.splits import make_split

KERNELS = ["tmk", "rbf", "fisher", "tmk+tfidf", "linear+rbf@raw", "tfidf-linear", "naive-bayes"]
RUNS = {"runs": [{"dataset": "toy", "features": "lda"}]}
JOB = "trial/toy/lda"


@pytest.fixture(scope="module")
def corpus():
    return count_corpus(builtin.planted(per_class=60, separation=3), Tokenizer())


def plan_of(changes=None, **protocol):
    config = {
        "datasets": {"toy": {"loader": "planted"}},
        "features": {"lda": {"model": "lda", "options": {"n_topics": 8, "sweeps": 100}}},
        "protocol": {"sampling": "per-class", "train": 15, "test": 40, "splits": 2} | protocol,
        "experiments": {"trial": RUNS},
    }
    return make_plan(resolve(merged(config, changes or {})))


def run(corpus, plan, key=JOB, open_records=None):
    def open_fit(key):
        return chains.fit(plan.topics[key], corpus)

    return evaluation.evaluate(plan.evaluations[key], corpus, open_fit, open_records or dict)


def first_split(corpus, plan):
    sampling = plan.evaluations[JOB].run.sampling
    return make_split(Task.of(corpus, "toy"), sampling, sampling.train[0], 0, 0)


def only(split, plan, monkeypatch):
    monkeypatch.setattr(evaluation, "make_split", lambda *_: split)
    del plan.evaluations[JOB].splits[1:]


def assert_same(first, second, names=("scores", "surfaces", "predictions", "evidence")):
    for name in names:
        pd.testing.assert_frame_equal(first[name], second[name], check_exact=True)


def test_a_job_for_each_split_gives_the_same_scores(corpus):
    protocol = {"kernels": ["tmk"], "train": [10, 15], "topics_see_test": False}
    together = run(corpus, plan_of(**protocol))["scores"]
    plan = plan_of(**protocol, job_per_split=True)
    apart = [run(corpus, plan, key)["scores"] for key in plan.evaluations]
    assert len(apart) == 4
    pd.testing.assert_frame_equal(pd.concat(apart, ignore_index=True), together)


@pytest.mark.parametrize("share", [0, 1e-4])
@pytest.mark.slow
def test_sharing_pairwise_values_changes_no_result(corpus, monkeypatch, share):
    """With no room nothing is shared; with a little, some matrices are kept and some are not."""
    plan = plan_of(kernels=[*KERNELS[:5], "poly"], train=[10, 20], topics_see_test=True, ngrams=2)
    shared = run(corpus, plan)
    monkeypatch.setattr(evaluation, "SHARED_SHARE", share)
    assert_same(shared, run(corpus, plan))


def test_permuting_the_test_labels_changes_nothing_fitted_or_chosen(corpus, monkeypatch):
    plan = plan_of(kernels=KERNELS, topics_see_test=True)
    only(split := first_split(corpus, plan), plan, monkeypatch)
    labels = corpus.labels.copy()
    labels[split.test] = np.random.default_rng(0).permutation(labels[split.test])
    honest, permuted = run(corpus, plan), run(replace(corpus, labels=labels), plan)

    first, second = honest["scores"], permuted["scores"]
    measures = ["accuracy", "macro_f1", "balanced_accuracy", "held_out_accuracy"]
    pd.testing.assert_frame_equal(first.drop(columns=measures), second.drop(columns=measures))
    assert_same(honest, permuted, ["surfaces"])
    assert honest["predictions"]["predicted"].equals(permuted["predictions"]["predicted"])
    assert first["accuracy"].min() > 0.75 > 0.4 > second["accuracy"].max()


def test_scaling_idf_widths_and_metrics_are_learned_from_training_rows_alone(corpus, monkeypatch):
    plan = plan_of(kernels=KERNELS, topics_see_test=True)
    only(split := first_split(corpus, plan), plan, monkeypatch)
    counts, others = corpus.values.toarray(), np.setdiff1d(range(len(corpus)), split.train)
    counts[others] += np.random.default_rng(0).poisson(3, counts[others].shape).astype(counts.dtype)
    fit, tables = chains.fit(plan.topics["toy/lda"], corpus), []
    for one in (corpus, replace(corpus, values=type(corpus.values)(counts))):
        job, applied = (
            plan.evaluations[JOB],
            replace(fit, proportions=replace(fit, ids=[]).transform(one)),
        )
        tables.append(evaluation.evaluate(job, one, {"toy/lda": applied}.get, dict))
    assert_same(*tables, ["surfaces"])
    assert tables[0]["scores"]["params"].equals(tables[1]["scores"]["params"])
    assert not tables[0]["scores"]["accuracy"].equals(tables[1]["scores"]["accuracy"])


@pytest.mark.parametrize("kernel", ["tmk", "fisher+tfidf", "naive-bayes"])
def test_the_workflow_and_train_fit_the_same_method(corpus, kernel):
    plan = plan_of(kernels=[kernel], tunings=["tuned"], topics_see_test=True, ngrams=2)
    tables, split = run(corpus, plan), first_split(corpus, plan)
    labels = np.where(np.isin(range(len(corpus)), split.train), corpus.labels, "")
    model = train(replace(corpus, labels=labels), plan.config)
    predicted = model.predict([corpus.texts[row] for row in split.test])
    assert predicted.tolist() == tables["predictions"].query("split == 0")["predicted"].tolist()
    assert model.report.cv_score == tables["scores"]["cv_score"][0]


def test_a_fit_that_two_experiments_share_is_made_once_and_scores_as_alone(corpus, tmp_path):
    later = RUNS | {"kernels": ["rbf", "tmk"], "train": [10, 15]}
    protocol = {"kernels": ["tmk"], "topics_see_test": True}
    both = plan_of({"experiments": {"trial": {"spectrum": ["tmk"]}, "later": later}}, **protocol)
    alone = plan_of({"experiments": {"trial": {"train": 5}, "later": later}}, **protocol)
    key = "later/toy/lda"
    assert [plan.evaluations[key].count_fits() for plan in (both, alone)] == [12, 16]

    def read(folder):
        return {name: read_records([tmp_path / folder], name) for name in RECORD_FILES}

    for folder, plan, job in [(JOB, both, JOB), ("a", both, key), ("b", alone, key)]:
        tables = run(corpus, plan, job, read)
        write_records(tmp_path / folder, **{name: [table] for name, table in tables.items()})
    assert (tmp_path / "a/scores.csv").read_text() == (tmp_path / "b/scores.csv").read_text()
    assert_same(read("a"), read("b"))


def test_splits_take_independent_chains_in_turn(corpus):
    plan = plan_of(kernels=["tmk", "tfidf"], splits=3, chains=2, topics_see_test=True)
    first, second = (chains.fit(job, corpus).proportions for job in plan.topics.values())
    assert not np.allclose(first, second)
    scores = run(corpus, plan)["scores"].query("tuning == 'tuned'")
    assert scores.query("kernel == 'tmk'")["chain"].tolist() == [0, 1, 0]
    assert scores.query("kernel == 'tfidf'")["chain"].isna().all()


def test_shuffled_labels_give_chance(corpus):
    shuffled = replace(corpus, labels=np.random.default_rng(0).permutation(corpus.labels))
    plan = plan_of(kernels=["tmk", "fisher"], splits=5, topics_see_test=True)
    means = run(shuffled, plan)["scores"].groupby(["kernel", "tuning"])["accuracy"].mean()
    assert means.to_numpy() == pytest.approx(0.25, abs=0.07)


def test_topics_and_vocabulary_can_be_kept_from_the_test_rows(corpus):
    plan = plan_of()
    job, split = plan.topics[plan.evaluations[JOB].splits[0].fits["lda"]], first_split(corpus, plan)
    rows = chains.rows_to_fit(job, corpus)
    assert set(split.train) <= set(rows) == set(range(len(corpus))) - set(split.test)
    counts = corpus.values.toarray()
    counts[split.test] += 1
    altered = replace(corpus, values=type(corpus.values)(counts))
    fits = [chains.fit(job, one) for one in (corpus, altered)]
    assert np.array_equal(fits[0].columns, fits[1].columns)
    assert np.array_equal(fits[0].model.components_, fits[1].model.components_)


def test_scores_are_those_of_the_stored_predictions(corpus):
    tables = run(corpus, plan_of(kernels=["tmk", "majority"], multiclass="ovr"))
    rows, truth = tables["predictions"], dict(zip(corpus.ids, corpus.labels, strict=True))
    right = rows.assign(right=rows["predicted"] == rows["id"].map(truth))
    means = right.groupby(["split", "kernel", "tuning"], sort=False)["right"].mean()
    assert tables["scores"]["accuracy"].tolist() == means.tolist()
    assert tables["scores"]["converged"].tolist() == [True, True, None, None] * 2


def test_the_measures_are_scikit_learns():
    random = np.random.default_rng(0)
    truth, predicted = random.choice(list("abc"), 50), random.choice(list("abd"), 50)
    found = measures_of(truth, predicted, random.random(50), positive="a")
    assert found["macro_f1"] == pytest.approx(metrics.f1_score(truth, predicted, average="macro"))
    assert found["f1"] == pytest.approx(metrics.f1_score(truth == "a", predicted == "a"))
    recall = metrics.recall_score(truth, predicted, labels=list("abc"), average="macro")
    assert found["balanced_accuracy"] == pytest.approx(recall)


def test_the_total_time_includes_the_topics_that_a_method_reads(corpus):
    plan = plan_of(kernels=["tmk", "tfidf-linear"], tunings=["tuned"], topics_see_test=True)
    [fit] = (chains.fit(job, corpus) for job in plan.topics.values())
    job = plan.evaluations[JOB]
    records = evaluation.evaluate(job, corpus, lambda _: fit, dict, seconds_of_fit=lambda _: 1e6)
    assert (records["costs"]["total_seconds"] // 1e6).tolist() == [1, 0, 1, 0]


def test_a_fit_to_other_documents_is_refused(corpus):
    plan = plan_of(topics_see_test=True)
    fit = chains.fit(plan.topics["toy/lda"], corpus.take(range(len(corpus))[::-1]))
    with pytest.raises(InputError, match="other documents"):
        evaluation.evaluate(plan.evaluations[JOB], corpus, lambda _: fit, dict)


def test_the_divergence_of_joined_blocks_is_their_weighted_mean(corpus):
    counts, shares = corpus.values[:20], np.random.default_rng(0).dirichlet(np.ones(5), 20)
    joined = js_divergence(combine_features([counts, shares], [1, 3]))
    assert joined == pytest.approx(js_divergence(counts) / 4 + js_divergence(shares) * 3 / 4)
    with pytest.raises(InputError, match=r"\[20, 19\] rows"):
        combine_features([counts, shares[1:]])


def test_a_chains_matrices_are_freed_without_the_garbage_collector(corpus, monkeypatch):
    made, alive, shared_pairs = [], [], evaluation.SharedPairs

    def watched(*arguments):
        alive.append(sum(one() is not None for one in made))
        pairs = shared_pairs(*arguments)
        made.append(weakref.ref(pairs))
        return pairs

    monkeypatch.setattr(evaluation, "SharedPairs", watched)
    plan = plan_of(kernels=["tmk", "rbf", "tmk+tfidf"], splits=4, chains=4, topics_see_test=True)
    gc.disable()
    try:
        run(corpus, plan)
    finally:
        gc.enable()
    assert alive == [0, 1, 1, 1]  # only the last chain's, which is about to be replaced
