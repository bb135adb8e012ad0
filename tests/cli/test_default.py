"""The default classifier, from the command line and from Python."""

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.metrics import log_loss

from topic_kernels import InputError, TopicClassifier, load_model
from topic_kernels.data.builtin import planted
from topic_kernels.topics import ensemble

CORPUS = planted(classes=3, per_class=60, topics=3, words=900, length=12, separation=3)
TEXTS, LABELS = np.array(CORPUS.texts), CORPUS.labels
FEW, MORE, NEW = slice(0, None, 30), slice(1, None, 2), slice(2, None, 4)


@pytest.fixture(scope="module")
def fitted():
    return TopicClassifier().fit(TEXTS[FEW], LABELS[FEW], unlabelled=TEXTS[MORE])


def test_the_command_fits_what_the_estimator_fits(tmk, fitted):
    pd.DataFrame({"label": LABELS[FEW], "text": TEXTS[FEW]}).to_csv("few.csv", index=False)
    pd.DataFrame({"text": TEXTS[MORE]}).to_csv("more.csv", index=False)
    tmk("train few.csv --unlabelled more.csv --out model.tmk")
    model = load_model("model.tmk")
    assert [one.features for one in model.inputs] == ["ensemble", "words", "pairs", "characters"]
    np.testing.assert_allclose(
        model.predictions(TEXTS[NEW]).margins, fitted.method_.predictions(TEXTS[NEW]).margins
    )


def test_unlabelled_texts_help_two_labels_per_class(fitted):
    alone = clone(fitted).fit(TEXTS[FEW], LABELS[FEW])
    helped, unaided = (log_loss(LABELS[NEW], m.predict_proba(TEXTS[NEW])) for m in (fitted, alone))
    assert helped < unaided
    assert fitted.summary_.endswith("There are too few labels to estimate its accuracy.")
    assert fitted.summary_.startswith("It weighs topics at")


@pytest.mark.slow
def test_two_cores_change_nothing(fitted, monkeypatch):
    monkeypatch.setattr(ensemble, "FEWEST_TOKENS", 0)
    parallel = TopicClassifier(n_jobs=2).fit(TEXTS[FEW], LABELS[FEW], unlabelled=TEXTS[MORE])
    np.testing.assert_array_equal(parallel.predict_proba(TEXTS), fitted.predict_proba(TEXTS))


def test_numbers_as_labels_keep_their_type_and_order():
    texts = ["the cat purrs", "a cat naps", "shares fell today", "shares rose"]
    model = TopicClassifier().fit(texts, [2, 2, 10, 10])
    assert model.predict(["shares", "cat"]).tolist() == [10, 2]
    assert model.predict_proba(["cat"]).argmax() == model.classes_.tolist().index(2)


def test_texts_of_stop_words_and_digits_are_learnt_without_topics():
    texts = ["yes 1", "yes 1 1", "no 7", "7 no no"]
    model = TopicClassifier().fit(texts, list("aabb"))
    assert model.predict(["1", "7"]).tolist() == ["a", "b"]


@pytest.mark.parametrize(
    ("labels", "message"),
    [(["a", "a"], "only one class"), (["a", ""], "label is empty"), (["a"], "but 1 labels")],
)
def test_bad_labels_are_refused(labels, message):
    with pytest.raises(InputError, match=message):
        TopicClassifier().fit(["cats purr", "shares fell"], labels)


@pytest.mark.parametrize(
    ("content", "shift", "kernel"),
    [("counts", 0, "auto/tmk+tfidf"), ("features", 0.5, "auto/tmk"), ("features", -3, "auto/rbf")],
)
def test_numbers_get_the_views_that_apply(tmk, content, shift, kernel):
    codes = np.arange(20) % 2
    rows = np.random.default_rng(0).poisson(1 + 9 * np.eye(2)[codes].repeat(3, axis=1)) + shift
    table = pd.DataFrame(rows, columns=list("pqrstu"))
    table.assign(label=np.array(["a", "b"])[codes]).to_csv("rows.csv", index=False)
    tmk(f"train rows.csv --content {content} --out model.tmk")
    model = load_model("model.tmk")
    assert model.kernel == kernel
    assert model.predict(table).tolist() == ["a", "b"] * 10


def test_the_default_can_weigh_classes_alike(tmk):
    pd.DataFrame({"label": LABELS[::9], "text": TEXTS[::9]}).to_csv("some.csv", index=False)
    tmk("train some.csv --class-weight balanced --out model.tmk")
    assert load_model("model.tmk").classifier.class_weight == "balanced"


def test_a_random_state_object_seeds_the_fit():
    models = [TopicClassifier(random_state=np.random.RandomState(1)) for _ in range(2)]
    first, second = (one.fit(TEXTS[FEW], LABELS[FEW]).predict_proba(TEXTS) for one in models)
    np.testing.assert_array_equal(first, second)
