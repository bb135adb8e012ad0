"""Models of older formats, of every kind, and what a loaded model takes from Python."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from topic_kernels import InputError, ReadOptions, load_model, read_corpus

FORMAT1 = Path(__file__).parent / "format1"


MODELS = sorted(FORMAT1.parent.glob("*/*.tmk"))


@pytest.mark.parametrize("path", MODELS, ids=lambda path: f"{path.parent.name}-{path.stem}")
@pytest.mark.slow
def test_an_older_model_answers_alike_and_again_once_saved_anew(path, tmp_path):
    old, expected = (
        load_model(path),
        pd.read_csv(path.with_suffix(".csv"), dtype={"predicted": str}),
    )
    old.save(tmp_path / "model")
    if old.schema.tokenizer:
        options = ReadOptions(text_column=["text"], context_column="tags")
        rows = read_corpus(path.with_name("texts.csv"), options, need_labels=False)
    else:
        rows = pd.read_csv(path.with_name("numbers.csv"))
    for model in (old, load_model(tmp_path / "model")):
        labels, margins, unknown, _ = model.predictions(rows)
        assert labels.tolist() == expected["predicted"].tolist()
        assert margins == pytest.approx(expected["score"], abs=2e-4)
        assert unknown.tolist() == expected["flag"].notna().tolist()
        if "probability" in expected:
            table = expected.filter(like="probability_").to_numpy()
            assert model.predict_proba(rows) == pytest.approx(table, abs=1e-4)
            reasons = model.explain(rows)
            assert ["; ".join(why.nearest) for why in reasons] == expected["nearest"].fillna(
                ""
            ).tolist()
            firsts = expected["words"].astype("string").fillna("").str.partition(" (")[0]
            assert [why.words[0].name if why.words else "" for why in reasons] == firsts.tolist()


def test_texts_may_come_in_any_container():
    model, table = load_model(FORMAT1 / "views.tmk"), pd.read_csv(FORMAT1 / "texts.csv")
    expected = pd.read_csv(FORMAT1 / "views.csv")["predicted"].tolist()
    texts = table["text"]
    for given in (texts, texts.tolist(), texts.to_numpy(), iter(texts), table, table[["text"]]):
        assert model.predict(given).tolist() == expected
    assert model.predict([]).shape == (0,)


def test_rows_are_matched_by_name_or_else_by_order():
    model, table = load_model(FORMAT1 / "vectors.tmk"), pd.read_csv(FORMAT1 / "numbers.csv")
    expected, ordered = model.predict(table).tolist(), table[list("xyz")].to_numpy()
    assert len(set(expected)) == 2
    for given in (ordered, ordered.tolist(), sparse.csr_matrix(ordered), table.assign(note="a")):
        assert model.predict(given).tolist() == expected


@pytest.mark.parametrize(
    ("model", "given", "message"),
    [
        ("views", "one text", r"\[text\]"),
        ("views", ["a text", None], "Row 1 .* not a text"),
        ("views", np.ones((2, 3)), "not a text"),
        ("vectors", ["a text"], "table of real numbers"),
        ("vectors", np.ones((2, 2)), "trained on 3 columns"),
    ],
)
def test_the_wrong_kind_of_rows_is_refused(model, given, message):
    with pytest.raises(InputError, match=message):
        load_model(FORMAT1 / f"{model}.tmk").predict(given)
