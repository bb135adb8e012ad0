"""Smoothing over neighbours, on synthetic texts with five labels a class."""

import zipfile
from dataclasses import replace

import numpy as np
import pytest

from topic_kernels.classifiers.base import FitReport, Refits, Settings
from topic_kernels.data.builtin import planted
from topic_kernels.data.text import Tokenizer, count_corpus
from topic_kernels.features.base import FeatureSpec
from topic_kernels.features.feature_set import FeatureSet
from topic_kernels.labels import Labels
from topic_kernels.model import smoothing
from topic_kernels.model.default import choice_of, pruning_for
from topic_kernels.model.method import Method, load_model
from topic_kernels.model.recipe import Recipe
from topic_kernels.model.task import Task
from topic_kernels.study.sharing import SharedPairs

POSTS = planted(classes=4, per_class=250, topics=4, words=1500, length=12, separation=3)
OLD, NEW = (POSTS.take(np.flatnonzero((np.arange(1000) % 5 < 3) == old)) for old in (True, False))
TRAIN = np.arange(0, 600, 30)
LDA = FeatureSpec("topics", {"n_topics": 4, "backend": "cvb"}, models=("lda",))
SPECS = {"lda": LDA, "ensemble": FeatureSpec("ensemble", parts=("lda",))}
# The topics get no share, so whatever the unlabelled texts teach comes through the graph.
RECIPE = Recipe.of("ensemble", "auto", SPECS, Settings(grid={"auto": {"weight": [0.0]}}))


@pytest.fixture(scope="module")
def features():
    corpus = count_corpus(OLD, Tokenizer())
    return FeatureSet(corpus, RECIPE.specs, pruning=pruning_for(corpus)).fit()


def fitted(features, labels=OLD.labels, train=TRAIN, recipe=RECIPE):
    task = Task("posts", labels, labels.labelled, np.arange(len(labels)))
    return Method.fit(recipe, features, task, train, tuned=True, seed=0, to_store=True)


@pytest.fixture(scope="module")
def model(features):
    return fitted(features)


def test_new_documents_gain_and_the_summary_says_so(model):
    smoothed, plain = (
        np.mean(one.predict(NEW.texts) == NEW.labels)
        for one in (model, replace(model, smoothing=None))
    )
    assert smoothed > plain + 0.03
    rows, scores = model.left_out
    right = np.mean(model.classes_[scores.winners] == OLD.labels[rows])
    assert rows.tolist() == TRAIN.tolist()
    assert f"neighbours have a share of {model.report.params['smoothing']}" in choice_of(model)
    assert f"right on {right:.1%}" in choice_of(model)


def test_the_scores_are_those_of_the_formula(model, features):
    graph, nodes, step = smoothing._graph_of(features, "ensemble")
    strength, plain = model.report.params["smoothing"], replace(model, smoothing=None)
    spread = of_nodes = plain.scores_of(features).values[nodes]
    for _ in range(smoothing.STEPS):
        spread = (1 - strength) * of_nodes + strength * step @ spread
    new = model.features_of(NEW.texts)
    neighbours = graph.links(new, np.arange(len(NEW))) @ spread
    expected = (1 - strength) * plain.scores_of(new).values + strength * neighbours
    # The two differ by their calibration: one factor, and an offset for each class.
    ours, theirs = (one - one.mean(axis=0) for one in (model.scores_of(new).values, expected))
    np.testing.assert_allclose(ours / ours.std(), theirs / theirs.std(), atol=1e-4)


def test_a_left_out_row_hears_only_the_fit_that_left_it_out(features, monkeypatch):
    folds = np.arange(len(TRAIN)) % 4

    def refits(rows):  # whatever the document, a fit answers with its own number
        values = np.tile(np.eye(5, 4), (len(rows), 1, 1))
        return Refits(values, folds, folds, np.ones(len(folds)), 1.0, np.zeros(4))

    monkeypatch.setattr(smoothing, "STRENGTHS", (0.8,))
    rows, report = np.arange(len(OLD)), FitReport(refits=refits)
    _, report = smoothing.Smoothing.fit(features, "ensemble", rows, TRAIN, report)
    values = report.left_out[1].values
    np.testing.assert_allclose(values / values.max(), np.eye(4)[folds], atol=1e-4)


@pytest.mark.slow
def test_labels_without_meaning_are_not_foretold(features, monkeypatch):
    monkeypatch.setattr(smoothing, "STRENGTHS", (0.8,))
    shuffled = Labels(np.random.default_rng(0).permutation(OLD.labels))
    model = fitted(features, shuffled, np.arange(0, 600, 6))
    assert model.smoothing
    assert model.report.cv_score < 0.4
    assert model.predict_proba(NEW.texts).max(axis=1).mean() < 0.4


@pytest.mark.slow
def test_a_text_gets_one_answer_in_any_batch_and_from_the_stored_model(model, tmp_path):
    texts = [*NEW.texts[:300], OLD.texts[0], "", "unheard"]
    model.save(tmp_path / "model")
    stored, together = load_model(tmp_path / "model"), model.predict_proba(texts)
    alone = np.vstack([stored.predict_proba([text]) for text in texts[-6:]])
    np.testing.assert_allclose(alone, together[-6:], atol=1e-6)
    assert not stored.inputs[0].used
    assert stored.explain(texts[:1])[0].label == model.predict(texts[:1])[0]
    with zipfile.ZipFile(tmp_path / "model") as archive:
        content = b"".join(map(archive.read, archive.namelist()))
    assert not any(" ".join(text.split()[:3]).encode() in content for text in OLD.texts)


def test_the_graph_is_bounded_and_holds_no_row_that_may_not_be_learned_from(features, monkeypatch):
    monkeypatch.setattr(smoothing, "MOST_NODES", 520)
    graph, nodes, _ = smoothing._graph_of(replace(features, seen=np.arange(560)), "ensemble")
    assert 500 < len(graph.nodes) <= 520
    assert nodes.max() < 560


def test_it_needs_the_default_and_many_unlabelled_documents(features):
    ridge = Recipe.of("ensemble", "ridge/cosine@words", SPECS, Settings())
    assert fitted(features, recipe=ridge).smoothing is None
    assert fitted(replace(features, seen=np.arange(0, 600, 2))).smoothing is None
    report = FitReport(refits=pytest.fail)
    assert smoothing.Smoothing.fit(features, "ensemble", None, np.arange(301), report)[0] is None


@pytest.mark.slow
def test_a_study_s_shared_matrices_give_the_same_answers(model, features):
    pairs, others = SharedPairs(2**30), np.arange(1, 600, 7)
    pairs.begin_split(others)
    task = Task("posts", OLD.labels, OLD.labels.labelled, np.arange(len(OLD)))
    shared = Method.fit(RECIPE, features, task, TRAIN, tuned=True, seed=0, share=pairs.shared)
    _, margins = shared.answer(features, others, pairs.shared)
    np.testing.assert_allclose(margins, model.scores_of(features).margins[others], atol=1e-3)


def test_counts_without_texts_are_smoothed_too(features, monkeypatch):
    monkeypatch.setattr(smoothing, "STRENGTHS", (0.55,))
    counts = replace(features.corpus, texts=None)
    recipe = Recipe.of("ensemble", "auto/tmk+tfidf", SPECS, Settings())
    model = fitted(replace(features, corpus=counts, specs=recipe.specs), recipe=recipe)
    assert model.smoothing
    assert np.mean(model.predict(counts.values) == OLD.labels) > 0.7
