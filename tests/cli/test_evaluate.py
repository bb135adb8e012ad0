import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from topic_kernels import load_model
from topic_kernels.data import builtin
from topic_kernels.model import scorecard

STORED = Path(__file__).parent / "stored"
MARKUP = '<script>alert("x")</script>'


@pytest.fixture
def posts(tmk):
    corpus = builtin.planted(per_class=30, separation=1)
    table = pd.DataFrame({"text": corpus.texts, "label": "all alike", "desk": corpus.labels})
    table.index = [f"post {row}" for row in table.index]
    table[::2].to_csv("train.csv", index_label="id")
    table[1::2].to_csv("test.csv", index_label="id")
    tmk("train train.csv --out model --kernel naive-bayes --label-column desk")
    return table


def test_the_scores_are_those_of_predict_on_the_column_of_training(tmk, posts, monkeypatch):
    monkeypatch.setattr(scorecard, "BATCH_ROWS", 7)
    found = json.loads(tmk("evaluate model test.csv --json"))
    tmk("predict model test.csv --out labelled.csv")
    right = pd.read_csv("labelled.csv")["predicted"].to_numpy() == posts["desk"][1::2].to_numpy()
    assert 0.4 < found["accuracy"] == right.mean() < 1
    assert (found["documents"], found["in_training"], found["majority_accuracy"]) == (60, 0, 0.25)
    assert f"{100 * right.mean():.1f}% (95% interval" in tmk("evaluate model test.csv")


def test_python_gets_the_scores_that_the_command_prints(tmk, posts):
    summary = scorecard.evaluate(load_model("model"), "test.csv").summary()
    assert json.loads(json.dumps(summary)) == json.loads(tmk("evaluate model test.csv --json"))


def test_odd_rows_are_counted_and_their_text_stays_text(tmk, posts):
    texts = [posts["text"].iloc[0].upper() + " ", "words", MARKUP, posts["text"].iloc[1]]
    labels = [posts["desk"].iloc[0], "", MARKUP, posts["desk"].iloc[1]]
    odd = pd.DataFrame({"id": ["a", "b", MARKUP, "d"], "text": texts, "label": labels})
    odd.to_csv("odd.csv", index=False)
    found = json.loads(tmk("evaluate model odd.csv --json --out e"))
    assert [found[key] for key in ("documents", "unlabelled", "in_training")] == [4, 1, 1]
    assert (found["unknown_classes"], found["no_known_words"]) == ({MARKUP: 1}, 1)
    assert json.loads(Path("e/evaluation.json").read_text()) == found
    page = Path("e/report.html").read_text()
    assert "also in the training data: 1" in page
    assert "&lt;script&gt;alert" in page
    assert "<script>alert" not in page


def test_rows_of_numbers_are_recognised_in_any_order_of_columns(tmk):
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(40, 3)), columns=["a", "b", "c"])
    table["label"] = np.where(table["a"] > 0, "up", "down")
    table[:30].to_csv("train.csv", index=False)
    table.iloc[25:, ::-1].to_csv("test.csv", index=False)
    tmk("train train.csv --out model --kernel linear --tuning default")
    assert json.loads(tmk("evaluate model test.csv --json --out e"))["in_training"] == 5


def test_a_model_of_format_1_says_what_it_cannot_tell(tmk):
    model = STORED / "format1-tfidf-linear.tmk"
    labels = pd.read_csv(model.with_suffix(".csv"))["predicted"].to_numpy()
    pd.read_csv(STORED / "texts.csv").assign(label=labels).to_csv("old.csv", index=False)
    found = json.loads(tmk(f"evaluate '{model}' old.csv --json --out e"))
    assert [found[key] for key in ("accuracy", "in_training", "calibration_error")] == [
        1,
        None,
        None,
    ]
    assert "no reliability diagram" in Path("e/report.html").read_text()


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("evaluate model bare.csv --out e", "no labelled rows"),
        ("evaluate model test.csv --out e --label-column nowhere", "nowhere"),
        ("evaluate model test.csv --out model", "is a file"),
        ("evaluate test.csv model --out e", "not a topic-kernels model"),
    ],
)
def test_bad_input_leaves_nothing(tmk, posts, line, message):
    posts[["text"]].to_csv("bare.csv", index=False)
    assert message in tmk(line, fails=True)
    assert not Path("e").exists()
