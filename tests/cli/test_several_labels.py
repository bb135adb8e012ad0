"""Several labels a row, from the file to the answers."""

import io
import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml
from scipy import sparse
from sklearn.metrics import f1_score

from topic_kernels import InputError, TopicClassifier, load_model
from topic_kernels.data.builtin import planted_sets

CASES = Path(__file__).parents[1] / "cases"
CORPUS = planted_sets(documents=260)
SETS, CLASSES = CORPUS.labels.sets(), list(CORPUS.labels.sizes())
TICKS = pd.DataFrame(CORPUS.labels.indicator(CLASSES).toarray(), columns=CLASSES)
TRAIN, TEST = slice(160), slice(160, None)


@pytest.fixture(autouse=True)
def files(tmp_path):
    table = pd.DataFrame({"text": CORPUS.texts, "label": list(map(",".join, SETS))})
    table[TRAIN].to_csv(tmp_path / "train.csv", index=False)
    table[TEST].to_csv(tmp_path / "test.csv", index=False)


def predicted(tmk, line):
    return pd.read_csv(io.StringIO(tmk(f"predict {line}")), keep_default_na=False)


@pytest.mark.parametrize(
    ("name", "documents", "labels", "with_none"),
    [
        ("one_hot.csv", 60, {"garden", "bikes", "baking"}, 20),
        ("intents_lists.json", 60, {"garden", "lost_item"}, 0),
        ("several_labels.tsv", None, {"0", "1"}, 0),
        ("label_lists.jsonl", None, {"garden", "sailing"}, 0),
    ],
)
def test_the_cases_train_with_no_options(tmk, name, documents, labels, with_none):
    summary = json.loads(tmk(f"inspect {CASES / name} --json"))
    assert summary["documents"] == (documents or summary["documents"])
    assert labels <= set(summary["classes"])
    assert (summary["unlabelled"], summary["labels_per_row"]["none"]) == (0, with_none)
    assert "several labels" in tmk(f"inspect {CASES / name}")
    tmk(f"train {CASES / name} --out model.tmk")
    assert json.loads(tmk(f"evaluate model.tmk {CASES / name} --json"))["micro_f1"] > 0.5


@pytest.mark.slow
@pytest.mark.parametrize(
    "method", ["", "--kernel tmk", "--kernel ridge/hellinger", "--kernel tfidf-linear"]
)
def test_evaluate_scores_what_predict_says_and_probabilities_hold(tmk, method):
    tmk(f"train train.csv --out model.tmk {method}")
    answers = predicted(tmk, "model.tmk test.csv --probabilities")
    given = answers["predicted"].str.get_dummies("|").reindex(columns=CLASSES)
    summary = json.loads(tmk("evaluate model.tmk test.csv --json"))
    for average in "micro", "macro":
        low, high = summary[f"{average}_f1_interval"]
        expected = f1_score(TICKS[TEST], given, average=average)
        assert 0.7 < low < summary[f"{average}_f1"] == pytest.approx(expected)
        assert expected < high
    chances = answers[[f"probability_{name}" for name in CLASSES]].to_numpy()
    assert chances.mean(axis=0) == pytest.approx(TICKS[TEST].mean().to_numpy(), abs=0.15)
    assert summary["calibration_error"] < 0.1
    labels = load_model("model.tmk").predict(CORPUS.texts[TEST])
    assert list(map("|".join, labels)) == answers["predicted"].tolist()


@pytest.mark.slow
def test_the_page_and_the_explanations_go_label_by_label(tmk):
    tmk("train train.csv --out model.tmk")
    assert "Micro F1" in tmk("evaluate model.tmk test.csv --out scored")
    page = Path("scored/report.html").read_text(encoding="utf-8")
    assert "This label was missed" in page
    assert "Confusion matrix" not in page
    pd.read_csv("test.csv").head(6).to_csv("few.csv", index=False)
    for row in predicted(tmk, "model.tmk few.csv --explain").itertuples():
        explained = [part.partition(":")[0] for part in row.words.split(" | ")]
        assert sorted(explained) == row.predicted.split("|")


def test_the_model_remembers_how_its_labels_were_written(tmk):
    tmk("train train.csv --out first.tmk --kernel tfidf-linear --several-labels first")
    assert "micro_f1" not in json.loads(tmk("evaluate first.tmk test.csv --json"))
    tmk("train train.csv --out all.tmk --kernel tfidf-linear")
    table = pd.read_csv("test.csv")
    table[~table["label"].str.contains(",")].to_csv("single.csv", index=False)
    assert json.loads(tmk("evaluate all.tmk single.csv --json"))["micro_f1"] > 0.7


@pytest.mark.slow
def test_a_method_for_one_label_is_refused_before_anything_runs(tmk):
    said = tmk("train train.csv --out model.tmk --kernel naive-bayes", fails=True)
    assert "several labels a row, which 'naive-bayes' cannot take" in said
    run = {"dataset": "posts", "features": "raw", "kernels": ["naive-bayes"]}
    config = {"results": "out", "datasets": {"posts": {"path": "train.csv"}}}
    Path("c.yaml").write_text(yaml.safe_dump(config | {"experiments": {"e": {"runs": [run]}}}))
    tmk("run --configfile c.yaml", fails=True)
    assert not Path("out/datasets").exists()


@pytest.mark.slow
def test_compare_ranks_by_micro_f1(tmk):
    printed = tmk("compare train.csv --test test.csv --out study")
    assert "Micro F1" in printed
    board = pd.read_csv("study/tables/leaderboard.csv", index_col="kernel")
    assert board.loc["majority", "standing"] == "worse"
    assert board.loc["auto", "low"] < board.loc["auto", "mean"] > 0.8
    assert pd.read_csv("study/tables/per-class.csv")["label"].tolist() == CLASSES
    tmk(Path("study/train.txt").read_text().removeprefix("tmk "))


@pytest.mark.slow
@pytest.mark.parametrize("form", [list, np.array, sparse.csr_array, pd.DataFrame])
def test_python_answers_in_the_form_that_it_was_given(form):
    y = SETS if form is list else form(TICKS.assign(never=0))
    model = TopicClassifier().fit(CORPUS.texts[TRAIN], y[TRAIN], unlabelled=CORPUS.texts[TEST][:5])
    answers = model.predict(CORPUS.texts[TEST])
    assert type(answers) is type(y)
    assert model.predict_proba(CORPUS.texts[TEST]).shape == (100, 4 if form is list else 5)
    assert model.score(CORPUS.texts[TEST], y[TEST]) > 0.5


def test_a_matrix_that_is_no_indicator_is_refused():
    with pytest.raises(InputError, match="row 1, column 0"):
        TopicClassifier().fit(["a b", "c d"], np.array([[0, 1], [2, 0]]))
