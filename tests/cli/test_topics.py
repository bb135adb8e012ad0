import json
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from topic_kernels.cli import exploring
from topic_kernels.data import builtin

QUICK = "--topics 4 --chains 2 --cores 1"
MARKUP = '<script>alert("x")</script>'


def read(path):
    return pd.read_csv(path, dtype=str, keep_default_na=False)


@pytest.fixture
def posts(tmp_path):
    corpus = builtin.planted(per_class=20, separation=4)
    table = pd.DataFrame({"id": corpus.ids, "text": corpus.texts, "label": corpus.labels})
    table.drop(columns="label").to_csv(tmp_path / "posts.csv", index=False)
    return table


def test_every_row_gets_proportions_in_order_and_text_stays_text(tmk, posts):
    odd = pd.DataFrame({"id": ["=1+1", MARKUP, MARKUP], "text": ["", MARKUP, posts["text"][0]]})
    pd.concat([posts, odd.assign(label=MARKUP)]).to_csv("odd.csv", index=False)
    tmk(f"topics odd.csv --out t {QUICK} --id-column id")
    table = read("t/proportions.csv").set_index("id").astype(float)
    assert table.index.tolist() == [*posts["id"], "'=1+1", MARKUP, MARKUP]
    assert np.allclose(table.sum(axis=1), 1, atol=1e-4)
    assert table.iloc[-1].tolist() == table.iloc[0].tolist()
    assert json.loads(Path("t/topics.json").read_text())["without_words"] == 1
    page = Path("t/report.html").read_text()
    assert "&lt;script&gt;alert" in page
    assert "<script>alert" not in page
    assert 'id="classes"' in page


@pytest.mark.slow
def test_suggested_documents_train_a_model_once_labelled_and_are_then_kept(tmk, posts):
    line = f"topics posts.csv --out t {QUICK} --suggest 32"
    tmk(line)
    suggested = read("t/to-label.csv")
    assert (suggested["id"].nunique(), set(suggested["label"])) == (32, {""})
    assert 'id="classes"' not in Path("t/report.html").read_text()

    typed = suggested.assign(label=suggested["id"].map(posts.set_index("id")["label"]))
    typed.to_csv("t/to-label.csv", index=False)
    tmk(line)
    assert read("t/to-label.csv")[["id", "label"]].head(32).equals(typed[["id", "label"]])
    tmk("train t/to-label.csv --out model --kernel naive-bayes --unlabelled posts.csv")
    tmk("predict model posts.csv --out labelled.csv")
    assert (read("labelled.csv")["predicted"] == posts["label"]).mean() > 0.85


@pytest.mark.slow
def test_labelled_documents_are_not_suggested(tmk, posts):
    posts.loc[::8, "label"] = ""
    posts.to_csv("some.csv", index=False)
    tmk(f"topics some.csv --out t {QUICK} --suggest 50")
    rows = read("t/to-label.csv")
    assert set(rows["id"][rows["label"] == ""]) == set(posts["id"][::8])
    assert dict(rows[["id", "label"]].to_numpy()) == dict(posts[["id", "label"]].to_numpy())


@pytest.mark.slow
def test_embeddings_place_the_map_and_leave_the_topics(tmk, posts, monkeypatch):
    class Lengths:
        """A transformer that knows only whether a text's length is odd."""

        model = "lengths"

        def fit(self, corpus):
            return self

        def transform(self, corpus):
            noise = np.random.default_rng(0).normal(0, 0.01, (len(corpus), 2))
            return np.eye(2)[[len(text) % 2 for text in corpus.texts]] + noise

    monkeypatch.setattr(exploring.SentenceEmbeddings, "named", lambda name: Lengths())
    tmk(f"topics posts.csv --out plain {QUICK}")
    tmk(f"topics posts.csv --out t {QUICK} --embeddings")
    assert read("t/proportions.csv").equals(read("plain/proportions.csv"))
    page = Path("t/report.html").read_text()
    points = np.array(re.findall(r'cx="(\d+)" cy="(\d+)"', page), dtype=float)
    nearest = np.linalg.norm(points[:, None] - points, axis=2).argsort(axis=1)[:, 1]
    odd = posts["text"].str.len().to_numpy() % 2
    assert (odd[nearest] == odd).all()
    assert "sentence embeddings, from lengths" in page


def test_counts_need_no_texts(tmk):
    Path("few.ldac").write_text("".join(f"2 {n % 3}:{n + 1} 3:1\n" for n in range(6)))
    tmk(f"topics few.ldac --out t {QUICK} --suggest 2")
    assert read("t/to-label.csv").shape == (2, 5)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("text\nred fox\nred fox\n", "at least two different documents"),
        ("a,b\n0.5,-1.5\n0.1,2.5\n", "topics need texts or word counts"),
    ],
)
def test_bad_input_leaves_nothing(tmk, content, message):
    Path("bad.csv").write_text(content)
    assert message in tmk(f"topics bad.csv --out t {QUICK}", fails=True)
    assert not Path("t").exists()


def test_a_failure_while_writing_leaves_no_file(tmk, posts, monkeypatch):
    def full(*_):
        raise OSError("No space left on device")

    monkeypatch.setattr(exploring, "write_json", full)
    assert "No space" in tmk(f"topics posts.csv --out t {QUICK}", fails=True)
    assert not list(Path("t").iterdir())
