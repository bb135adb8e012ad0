import io
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from topic_kernels.model.method import load_model

STORED = Path(__file__).parent / "stored"


def table_of(printed):
    return pd.read_csv(io.StringIO(printed), dtype=str, keep_default_na=False)


def test_probabilities_and_explanations_are_added_columns(tmk):
    others = ("red", "blue", "old", "young", "quick", "wild")
    texts = [f"{word} {other}" for word in ("fox", "jay") for other in others]
    posts = {"id": [f"@{row}" for row in range(12)], "text": texts, "label": ["=a"] * 6 + ["b"] * 6}
    pd.DataFrame(posts).to_csv("posts.csv", index=False)
    tmk("train posts.csv --out model --kernel naive-bayes")
    plain = table_of(tmk("predict model posts.csv"))
    full = table_of(tmk("predict model posts.csv --probabilities --explain"))
    assert list(plain) == ["id", "predicted", "score", "flag"]
    assert full[list(plain)].equals(plain)
    by_class = full[["probability_=a", "probability_b"]].astype(float).to_numpy()
    assert by_class == pytest.approx(load_model("model").predict_proba(texts), abs=1e-6)
    assert np.array_equal(full["probability"].astype(float), by_class.max(axis=1))
    assert full["words"].str[:5].tolist() == ["fox ("] * 6 + ["jay ("] * 6
    assert full["nearest"][0].startswith("'@0; ")


@pytest.mark.parametrize("flag", ["--probabilities", "--explain"])
def test_an_older_model_says_to_train_again(tmk, flag):
    files = f"'{STORED / 'format1-lda-tmk.tmk'}' '{STORED / 'texts.csv'}'"
    assert "Train it again" in tmk(f"predict {files} {flag} --out new.csv", fails=True)
    assert not Path("new.csv").exists()
