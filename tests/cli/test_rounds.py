"""Rounds of labelling, the accuracy on their random rows, and the shares."""

import io
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from topic_kernels.cli import suggesting
from topic_kernels.data.builtin import planted, planted_sets
from topic_kernels.topics import cvb

CORPUS = planted(classes=3, per_class=70, separation=2)
TRUTH = dict(zip(CORPUS.ids, CORPUS.labels.tolist(), strict=True))
SUGGEST = "suggest posts.csv --out labels.csv --count 30"
SHARES = "shares posts.csv --labels labels.csv --out shares"
HOSTILE = "=<script>alert(1)</script>"


@pytest.fixture(autouse=True)
def posts(tmp_path):
    days = pd.date_range("2024-01-01", periods=len(CORPUS), freq="6h").strftime("%d/%m/%Y")
    table = pd.DataFrame({"id": CORPUS.ids, "text": CORPUS.texts, "date": days})
    table["desk"] = np.tile(["nörd", HOSTILE], len(CORPUS) // 2)
    table.to_csv(tmp_path / "posts.csv", index=False)
    return table


def read(name, **options):
    return pd.read_csv(name, dtype=str, keep_default_na=False, **options)


def type_labels(truth=TRUTH):
    rows = read("labels.csv")
    rows.assign(label=rows["id"].map(truth)).to_csv("labels.csv", index=False)


def test_rounds_keep_what_a_spreadsheet_saved_and_reuse_the_topics(tmk, monkeypatch):
    tmk(SUGGEST)
    first = read("labels.csv")
    assert list(first) == ["id", "text", "label", "chosen", "round", "date", "desk"]
    assert first["chosen"].value_counts().to_dict() == {"random": 15, "varied": 15}
    assert set(first["desk"]) == {"nörd", f"'{HOSTILE}"}
    typed = first.assign(label=first["id"].map(TRUTH), note=' sure; "très"\nsûr ')
    typed = typed.sort_values("text")[["note", *first]]
    typed.to_csv("labels.csv", index=False, sep=";", encoding="cp1252")
    monkeypatch.delattr(cvb, "fit")
    tmk(SUGGEST)
    second = read("labels.csv", sep=";", encoding="cp1252")
    kept = list(typed.columns.drop("chosen"))
    assert second[kept].head(30).to_numpy().tolist() == typed[kept].to_numpy().tolist()
    assert second["chosen"][30:].value_counts().to_dict() == {"random": 15, "uncertain": 15}
    assert second["id"].is_unique
    assert "On the 15 random rows" in tmk.said
    second.assign(label=second["id"].map(TRUTH)).to_csv("labels.csv", index=False)
    tmk(SUGGEST)
    assert re.search(r"moved it by [-+]\d", tmk.said)


def test_a_file_that_is_saved_meanwhile_or_is_not_ours_is_left_alone(tmk, monkeypatch):
    Path("labels.csv").write_text("name,note\na,b\n")
    assert "not a file of rows to label" in tmk(SUGGEST, fails=True)
    Path("labels.csv").unlink()
    rows_to_label = suggesting._rows_to_label

    def while_someone_saves(*given):
        Path("labels.csv").write_text("typed")
        return rows_to_label(*given)

    monkeypatch.setattr(suggesting, "_rows_to_label", while_someone_saves)
    assert "was saved while" in tmk(SUGGEST, fails=True)
    assert Path("labels.csv").read_text() == "typed"


def test_labels_for_other_documents_are_refused(tmk, posts):
    tmk(SUGGEST)
    type_labels()
    posts.assign(text=posts["text"].to_numpy()[::-1]).to_csv("posts.csv", index=False)
    assert "other texts than the data" in tmk(SHARES, fails=True)
    posts.assign(id="x" + posts["id"]).to_csv("posts.csv", index=False)
    assert "ids that match no document" in tmk(SUGGEST, fails=True)


def test_train_scores_the_random_rows_alone_and_names_those_that_were_skipped(tmk):
    tmk(SUGGEST)
    type_labels()
    rows = read("labels.csv")
    rows.loc[rows.index[rows["chosen"] == "random"][:3], "label"] = ""
    rows.to_csv("labels.csv", index=False)
    for line in "posts.csv --labels labels.csv", "labels.csv":
        tmk(f"train {line} --out model.tmk")
        assert "On the 12 random rows" in tmk.said
        assert "3 of the 15 random rows have no label" in tmk.said


def test_shares_by_group_and_by_month(tmk, posts):
    for _ in range(2):
        tmk(SUGGEST)
        type_labels()
    tmk(f"{SHARES} --by desk")
    assert "more random labels would halve" in tmk.said
    shares = pd.read_csv("shares/shares.csv", keep_default_na=False)
    assert set(shares["group"]) == {"", "nörd", f"'{HOSTILE}"}
    assert shares["share"].between(shares["low"], shares["high"]).all()
    whole = shares[shares["group"] == ""]
    assert whole["share"].to_numpy() == pytest.approx(1 / 3, abs=0.15)
    assert "<script>alert" not in Path("shares/report.html").read_text(encoding="utf-8")
    labelled = read("shares/labelled.csv")
    assert list(labelled) == [*posts, "label", "labelled_by", "probability"]
    assert labelled["labelled_by"].value_counts().to_dict() == {"model": 150, "person": 60}
    assert (labelled["label"] == CORPUS.labels).mean() > 0.8
    tmk(f"{SHARES} --by date")
    assert set(read("shares/shares.csv")["group"]) == {"", "2024-01", "2024-02"}
    posts.assign(date=["03/04/2024", "05/06/2024"] * 105).to_csv("posts.csv", index=False)
    assert "--date-order" in tmk(f"{SHARES} --by date", fails=True)
    tmk(f"{SHARES} --by date --date-order mdy")
    assert set(read("shares/shares.csv")["group"]) == {"", "2024-03", "2024-05"}


def test_labels_of_unknown_origin_get_an_interval_only_if_declared_random(tmk):
    assert "fewer than two classes" in tmk("shares posts.csv --out shares", fails=True)
    pd.DataFrame([*TRUTH.items()][::5], columns=["id", "label"]).to_csv("labels.csv", index=False)
    tmk(SHARES)
    assert pd.read_csv("shares/shares.csv")["low"].isna().all()
    tmk(f"{SHARES} --labels-are-random")
    assert pd.read_csv("shares/shares.csv")["low"].notna().all()


def test_shares_of_several_labels(tmk):
    corpus = planted_sets()
    pd.DataFrame({"id": corpus.ids, "text": corpus.texts}).to_csv("posts.csv", index=False)
    for _ in range(2):
        tmk(SUGGEST)
        type_labels(dict(zip(corpus.ids, corpus.labels.shown(), strict=True)))
    tmk(SHARES)
    shares = pd.read_csv("shares/shares.csv", index_col="class")["share"]
    truth = {name: size / len(corpus) for name, size in corpus.labels.sizes().items()}
    assert shares.to_dict() == pytest.approx(truth, abs=0.15)


def test_predict_keeps_the_columns_of_its_input(tmk, posts):
    posts.assign(label=CORPUS.labels).to_csv("known.csv", index=False)
    tmk("train known.csv --out model.tmk --kernel naive-bayes")
    posts.assign(score="007").to_csv("new.csv", index=False)
    answers = read(io.StringIO(tmk("predict model.tmk new.csv --keep-columns --verbatim")))
    assert list(answers) == [*posts, "score (2)", "predicted", "score", "flag"]
    assert answers[list(posts)].to_numpy().tolist() == posts.to_numpy().tolist()
    assert set(answers["score (2)"]) == {"007"}
