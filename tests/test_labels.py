import numpy as np
import pandas as pd
import pytest
from sklearn.dummy import DummyClassifier
from sklearn.model_selection import cross_val_score

from topic_kernels.corpus import Corpus
from topic_kernels.errors import InputError
from topic_kernels.labels import encode_labels
from topic_kernels.svm.estimators import KernelSVC, KernelSVCCV

PAIRS = [
    np.array([7, 3], dtype=object),
    np.array([2**70, 3], dtype=object),
    np.array([True, False], dtype=object),
    [1, "1"],
    ["b", "a"],
    pd.Series([2**60 + 1, 2**60], dtype="Int64"),
    pd.Series([2**63 + 1, 2], dtype="UInt64"),
    pd.Series([True, False], dtype="boolean"),
    pd.Series([2.0, 1.0], dtype="Float64"),
    pd.Series(["01", "NA"], dtype="string"),
    pd.Series([7, 3], dtype="int64[pyarrow]"),
    pd.Series([7, 3], dtype="category"),
    pd.Series([0.5, 0.25], dtype="category"),
    pd.Series(pd.cut([1, 9], 2)),
    pd.Series(pd.period_range("2020", periods=2, freq="Y")),
]


@pytest.mark.parametrize("estimator", [KernelSVC(), KernelSVCCV(param_grid={"sigma2": [1]})])
@pytest.mark.parametrize("pair", PAIRS)
def test_labels_come_back_as_given(estimator, pair):
    X, rows = np.eye(2)[[0, 1] * 3], [0, 1] * 3
    y = pair * 3 if isinstance(pair, list) else pair.take(rows)
    given = y if isinstance(y, list) else y.tolist()
    predicted = estimator.fit(X, y).predict(X).tolist()
    assert predicted == given
    assert list(map(type, predicted)) == list(map(type, given))
    assert estimator.score(X, y) == 1


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        (pd.Series([1, None], dtype="Int64"), "row 1 .* is missing"),
        (["a", np.nan], "row 1 .* is missing"),
        ([0.5, 1.0], "continuous"),
        ([np.inf, 1.0], "continuous"),
        (pd.Series([["a"], ["b"]]), "one label"),
        ([[1, 2], [3, 4]], "one label"),
        (None, "one label"),
    ],
)
def test_what_is_no_label_is_refused(labels, message):
    with pytest.raises(InputError, match=message):
        encode_labels(labels)


def test_the_labels_of_a_corpus_go_wherever_an_array_does():
    labels = Corpus(list("abcdef"), np.array(["x", "y"] * 3)).labels
    scores = cross_val_score(DummyClassifier(), np.ones((6, 1)), labels, cv=3)
    assert scores.tolist() == [0.5] * 3
    assert pd.DataFrame({"label": labels[::3]})["label"].tolist() == ["x", "y"]
    assert type(labels == "x") is np.ndarray
    assert labels.renamed({"y": ""}).labelled.tolist() == [True, False] * 3
