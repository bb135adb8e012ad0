"""Probabilities and explanations of a stored model, whatever its classifier."""

import re
from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from scipy.special import softmax

from topic_kernels.classifiers.base import Settings, scores_of
from topic_kernels.classifiers.calibration import Calibration
from topic_kernels.corpus import Corpus
from topic_kernels.data.text import Tokenizer, count_corpus
from topic_kernels.errors import InputError
from topic_kernels.features.base import FeatureSpec
from topic_kernels.features.feature_set import FeatureSet
from topic_kernels.model import explanation
from topic_kernels.model.method import HeldOutFeatures, Method, load_model
from topic_kernels.model.recipe import Recipe
from topic_kernels.model.task import Task
from topic_kernels.scores import Scores

CLASSES = np.array(["art", "law", "sea"])
WORDS = np.array([[f"{name}{a}{b}" for a in "bcdfg" for b in "aeiouy"] for name in CLASSES])
LDA = FeatureSpec("topics", {"n_topics": 3, "sweeps": 40}, models=("lda",))
SPECS = {"lda": LDA, "other": LDA, "both": FeatureSpec("ensemble", parts=("lda", "other"))}
METHODS = [
    ("lda", "tmk"),
    ("lda", "rbf"),
    ("lda", "fisher"),
    ("both", "ridge/tmk+tfidf"),
    ("both", "auto"),
    ("raw", "naive-bayes"),
    ("raw", "tfidf-linear"),
]


def documents(n, seed):
    """Synthetic texts that mix all three classes' words, and favour their own."""
    rng, codes = np.random.default_rng(seed), np.arange(n) % 3
    mixes = [rng.dirichlet(0.5 + np.eye(3)[code]) for code in codes]
    words = [WORDS[rng.choice(3, 25, p=mix), rng.integers(30, size=25)] for mix in mixes]
    return [" ".join(text) for text in words], CLASSES[codes]


def fitted(corpus, features, kernel, *, tuned=False, to_store=True):
    recipe = Recipe.of(features, kernel, SPECS, Settings())
    pruning = {"min_documents": 1, "max_share": 1}
    views = FeatureSet(corpus, recipe.specs, pruning=pruning)
    task, rows = Task.of(corpus, "data"), np.arange(len(corpus))
    return Method.fit(recipe, views, task, rows, tuned=tuned, seed=0, to_store=to_store)


def corpus_of(texts, labels):
    ids = [f"doc{row}" for row in range(len(texts))]
    return count_corpus(Corpus(ids, np.array(labels), texts=texts), Tokenizer())


@cache
def model(features, kernel):
    return fitted(corpus_of(*documents(300, 0)), features, kernel, tuned=True)


def lead(method, texts, label):
    logs, own = np.log(method.predict_proba(texts)), method.classes_ == label
    return logs[:, own][:, 0] - logs[:, ~own].max(axis=1)


def without(text, words):
    return " ".join(word for word in text.split() if word not in words)


@pytest.mark.parametrize("names", [*METHODS, ("raw", "majority")])
@pytest.mark.slow
def test_probabilities_are_calibrated_and_favour_the_predicted_label(names, tmp_path):
    model(*names).save(tmp_path / "model.tmk")
    method, (texts, labels) = load_model(tmp_path / "model.tmk"), documents(900, 1)
    probabilities, predicted = method.predict_proba(texts), method.predict(texts)
    assert probabilities.sum(axis=1) == pytest.approx(1)
    assert method.classes_[probabilities.argmax(axis=1)].tolist() == predicted.tolist()
    assert probabilities.max(axis=1).mean() == pytest.approx(np.mean(predicted == labels), abs=0.1)
    assert method.predict_proba([]).shape == (0, 3)


def test_the_calibration_recovers_a_known_softmax():
    rng = np.random.default_rng(0)
    scores = rng.normal(size=(6000, 4))
    truth = softmax(2 * scores, axis=1)
    codes = (truth.cumsum(axis=1) < rng.random((6000, 1))).sum(axis=1)
    stretched = Scores.of(1000 * scores)
    found = Calibration.fit(stretched, codes).probabilities(stretched)
    assert np.abs(found - truth).mean() < 0.01


def test_a_classifier_that_memorises_is_not_trusted():
    texts, labels = documents(90, 0)
    shuffled = np.random.default_rng(0).permutation(labels)
    method = fitted(corpus_of(texts * 3, np.tile(shuffled, 3)), "raw", "tfidf-linear")
    assert np.mean(method.predict(texts) == shuffled) > 0.85
    assert method.predict_proba(documents(90, 1)[0]).max(axis=1).mean() < 0.5


def test_topics_forget_the_words_of_held_out_documents():
    texts, labels = documents(60, 0)
    texts[0] += " zebra" * 3
    corpus, pruning = corpus_of(texts, labels), {"min_documents": 1, "max_share": 1}
    features = FeatureSet(corpus, {"lda": LDA}, pruning=pruning)
    before = features["lda"].learned.model.components_.copy()
    unseen = HeldOutFeatures(features).features(np.array([0]))["lda"]
    kept = unseen.learned.model.components_.sum(axis=0) / before.sum(axis=0)
    rare = np.array(corpus.vocabulary) == "zebra"
    assert kept[rare] < 0.05
    assert kept[~rare].min() > 0.5
    assert unseen.rows.shape == (1, 3)
    assert np.array_equal(features["lda"].learned.model.components_, before)


def test_the_winner_is_the_likeliest_even_at_a_tie_or_with_a_lower_value():
    scores = Scores(np.array([[1.0, 1, 0], [2, 0, 1]]), np.array([1, 2]), np.array([0.0, -1]))
    for calibration in (Calibration(), Calibration(0, 1, 1)):
        assert calibration.probabilities(scores).argmax(axis=1).tolist() == [1, 2]


def test_the_default_calibration_is_the_softmax():
    values = np.random.default_rng(0).normal(0, 5, (50, 4))
    assert Calibration().probabilities(Scores.of(values)) == pytest.approx(softmax(values, axis=1))


def test_a_classifier_without_scores_is_told_what_to_add():
    class Plain:
        classes_ = CLASSES

    with pytest.raises(InputError, match=r"Plain needs .* scores\(rows\)"):
        scores_of(Plain(), np.ones((1, 2)))


@pytest.mark.parametrize("n", [3, 4, 9])
def test_a_few_rows_give_modest_probabilities(n):
    texts, labels = documents(n, 0)
    method = fitted(corpus_of(texts, labels), "raw", "tfidf")
    assert 1 / 3 < method.predict_proba(texts).max() < 0.99


def test_an_older_model_says_to_train_again():
    older = replace(model("lda", "tmk"), calibration=None, neighbours=None)
    for ask in (older.predict_proba, older.explain):
        with pytest.raises(InputError, match="Train it again"):
            ask(["artba"])


@pytest.mark.parametrize("names", METHODS)
@pytest.mark.slow
def test_the_named_evidence_matters_more_than_other_evidence(names):
    method, (texts, _) = model(*names), documents(15, 2)
    rng, named, other = np.random.default_rng(0), [], []
    for text, why in zip(texts, method.explain(texts), strict=True):
        assert why.label == method.predict([text])[0]
        assert why.words
        assert bool(why.topics) == (names[0] != "raw")
        whole = lead(method, [text], why.label)[0]
        for evidence in why.words + why.topics:
            left = lead(method, [without(text, evidence.removed)], why.label)[0]
            assert whole - left == pytest.approx(evidence.weight, abs=1e-6)
        words = [evidence.name for evidence in why.words]
        for removed in [words, *(topic.removed for topic in why.topics[:1])]:
            rest = sorted(set(text.split()) - set(removed))
            rivals = rng.permutation(rest)[: len(removed)].tolist()
            left = lead(method, [without(text, removed), without(text, rivals)], why.label)
            named.append(whole - left[0])
            other.append(whole - left[1])
    assert np.mean(np.greater(named, other)) > 0.9
    assert np.mean(named) > np.mean(other) + 0.5


def test_a_topic_is_named_by_its_top_words():
    [why] = model("both", "ridge/tmk+tfidf").explain(["Seaba, SEACE seadi seafo. lawba"])
    assert why.label == "sea"
    assert re.fullmatch(r"(sea\w\w ?){5}", why.topics[0].name)
    assert why.topics[0].removed == ("seaba", "seace", "seadi", "seafo")
    assert len(why.topics) == 1  # the second chain's copy of that topic is not named again


@pytest.mark.parametrize("names", METHODS)
def test_a_training_document_is_its_own_nearest(names):
    texts, _ = documents(300, 0)
    found = model(*names).explain([texts[7], "", "unknown"])
    assert found[0].nearest[0] == "doc7"
    assert [(why.words, why.topics, why.nearest) for why in found[1:]] == [([], [], [])] * 2


def test_the_words_of_a_long_text_are_found_in_groups():
    filler = [f"filler{number}" for number in range(10 * explanation.TRIALS)]
    text = " ".join([*filler[:400], "lawba", *filler[400:], "lawce"])
    [why] = model("raw", "naive-bayes").explain([text])
    assert {evidence.name for evidence in why.words} == {"lawba", "lawce"}


def test_rows_of_numbers_are_explained_by_their_columns():
    values = np.random.default_rng(0).normal(size=(90, 3))
    ids, labels = list(map(str, range(90))), np.where(values[:, 1] > 0, "up", "down")
    corpus = Corpus(ids, labels, values, "vectors", ["x", "height", "z"])
    [why] = fitted(corpus, "raw", "linear").explain([[1, 2, -1]])
    assert (why.label, why.words[0].name, why.topics) == ("up", "height", [])


@pytest.mark.parametrize("kernel", ["naive-bayes", "tfidf-linear"])
def test_a_classifier_of_words_says_when_there_are_none(kernel):
    with pytest.raises(InputError, match="the texts have none besides stop words"):
        fitted(corpus_of(["🙂", "the 🙁"], ["glad", "sad"]), "raw", kernel)
