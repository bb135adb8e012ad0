"""`tmk review` on synthetic posts, in which the wrong labels and the odd documents are known."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from topic_kernels import read_corpus
from topic_kernels.data import builtin
from topic_kernels.model.review import review_labels

CORPUS = builtin.planted(per_class=30, separation=4)
POSTS = pd.DataFrame({"id": CORPUS.ids, "text": CORPUS.texts, "label": CORPUS.labels})
CLASSES = sorted(set(POSTS["label"]))


def reviewed(tmk, posts, options=""):
    posts.to_csv("posts.csv", index=False)
    tmk(f"review posts.csv --out review.csv --cores 1 {options}")
    return pd.read_csv("review.csv", dtype=str, keep_default_na=False)


def test_wrong_labels_come_first_and_then_a_class_that_was_never_labelled(tmk):
    labels = POSTS["label"].where(POSTS["label"] != CLASSES[-1], "")
    labels[1::3] = ""
    wrong = labels.index[labels == CLASSES[0]][:3]
    labels[wrong] = CLASSES[1]
    POSTS[["id"]].assign(label=labels).to_csv("labels.csv", index=False)
    saved = Path("labels.csv").read_bytes()

    rows = reviewed(tmk, POSTS[["id", "text"]], "--labels labels.csv")
    assert list(rows) == ["id", "text", "label", "suggested", "reason"]
    assert set(rows["id"][:3]) == set(POSTS["id"][wrong])
    assert {*map(tuple, rows.iloc[:3, 2:].to_numpy())} == {(CLASSES[1], CLASSES[0], "label")}
    unlike = rows["id"][rows["reason"] == "unlike-any-class"]
    assert len(unlike) > 5
    assert (POSTS.set_index("id")["label"][unlike] == CLASSES[-1]).mean() > 0.5
    assert "told apart" not in tmk.said
    assert Path("labels.csv").read_bytes() == saved
    assert "is an input" in tmk("review posts.csv --labels labels.csv --out labels.csv", fails=True)


@pytest.mark.slow
def test_a_renamed_class_is_named_and_text_stays_text(tmk):
    renamed = (POSTS["label"] == CLASSES[0]) & (np.random.default_rng(0).random(len(POSTS)) < 0.5)
    posts = POSTS.assign(label=POSTS["label"].mask(renamed, "=new"), text="@" + POSTS["text"])
    rows = reviewed(tmk, posts)
    assert tmk.said.count("told apart") == 1
    assert f"'=new' and '{CLASSES[0]}'" in tmk.said
    assert "'=new" in set(rows["label"])
    assert rows["text"].str.startswith("'@").all()


@pytest.mark.slow
def test_python_reviews_rows_with_several_labels(tmk):
    corpus = builtin.planted_sets(documents=160)
    cells = corpus.labels.written().astype(object)
    row = int(np.argmax([len(one) == 1 for one in corpus.labels.sets()]))
    right, cells[row] = cells[row], "[]"
    pd.DataFrame({"text": corpus.texts, "desk": cells}).to_csv("posts.csv", index=False)
    first = review_labels(read_corpus("posts.csv"), n_jobs=1).rows.head(8).set_index("id")
    assert first.loc[str(row + 1), ["label", "suggested"]].tolist() == ["[]", right]


@pytest.mark.parametrize(("label", "message"), [("", "has no labels"), ("a", "fewer than two")])
def test_too_few_classes_leave_nothing(tmk, label, message):
    POSTS.assign(label=label).to_csv("posts.csv", index=False)
    assert message in tmk("review posts.csv --out review.csv", fails=True)
    assert not Path("review.csv").exists()
