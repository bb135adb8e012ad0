"""One contract for every kernel, kind of features and classifier, the package's or a user's."""

import re
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from tests.model.trained import train
from topic_kernels import Classifier, InputError, Kernel, load_model, register_kernel
from topic_kernels.classifiers.registry import CLASSIFIERS
from topic_kernels.data import builtin
from topic_kernels.data.text import Tokenizer, count_corpus
from topic_kernels.features.registry import FEATURES
from topic_kernels.kernels.registry import KERNELS
from topic_kernels.study.config import PROJECT, resolve

MODELS = {
    "lda": {"model": "lda", "options": {"n_topics": 6, "sweeps": 60}},
    "hlda": {"model": "hlda", "options": {"sweeps": 40}},
    "plsi": {"model": "plsi", "options": {"n_topics": 6}},
}
CHANCE = 1 / 3
# What an entry needs beyond itself, or why no accuracy can be asked of it.
DOWNLOADS = {"embeddings"}
UNINFORMED = {"majority", "gamma-score"}


@pytest.fixture(scope="module")
def corpora():
    corpus = builtin.planted(classes=3, per_class=24, topics=6, words=60, separation=5, tags=3)
    corpus = count_corpus(corpus, Tokenizer())
    return corpus.take(range(0, 72, 2)), corpus.take(range(1, 72, 2))


def trained(corpus, features, kernel, entries=None):
    run = {"dataset": "toy", "features": features, "kernels": [kernel], "topics_see_test": True}
    config = {
        "datasets": {"toy": {"loader": "planted"}},
        "features": MODELS | (entries or {}),
        "experiments": {"one": {"runs": [run]}},
    }
    return train(corpus, resolve(config))


def check_contract(entry, model, new, path):
    assert entry.title
    assert re.fullmatch("#[0-9A-F]{6}", entry.colour)
    labels, margins, *_ = model.predictions(new)
    assert entry.name in UNINFORMED or np.mean(labels == new.labels) > CHANCE + 0.2
    model.save(path)
    stored = load_model(path)
    again, alone = stored.predictions(new), stored.predictions(new.take([5]))
    assert again.labels.tolist() == labels.tolist()
    assert again.margins == pytest.approx(margins)
    assert alone.margins == pytest.approx(margins[5:6], abs=1e-5)
    assert stored.report.params == model.report.params


@pytest.mark.parametrize("name", sorted(KERNELS.built_in))
@pytest.mark.slow
def test_every_kernel_keeps_the_contract(corpora, tmp_path, name):
    family = name.removeprefix("fisher-")
    model = trained(corpora[0], family if family in MODELS else "lda", name)
    check_contract(KERNELS[name], model, corpora[1], tmp_path / "model")


@pytest.mark.parametrize("name", sorted(CLASSIFIERS.built_in))
def test_every_classifier_keeps_the_contract(corpora, tmp_path, name):
    model = trained(corpora[0], "lda", name)
    check_contract(CLASSIFIERS[name], model, corpora[1], tmp_path / "model")


@pytest.mark.parametrize("name", sorted(FEATURES.built_in - DOWNLOADS))
def test_every_kind_of_features_keeps_the_contract(corpora, tmp_path, name):
    kind = FEATURES[name]
    parts = {"topics": {"of": "lda"}, "features": {"of": ["raw", "lda"]}}.get(kind.reads, {})
    entry = MODELS["lda"] if name == "topics" else {"kind": name, **parts}
    model = trained(corpora[0], "it", "rbf", {"it": entry})
    if kind.fitted_rows_only:
        with pytest.raises(InputError, match="Only the fitted documents"):
            model.predict(corpora[1])
    else:
        check_contract(kind, model, corpora[1], tmp_path / "model")


def test_a_built_in_name_cannot_be_taken_and_an_entry_must_be_whole():
    with pytest.raises(InputError, match="built in"):
        register_kernel(Kernel("tmk", pairwise=np.dot))
    with pytest.raises(InputError, match="letters, digits"):
        register_kernel(Kernel("a+b", pairwise=np.dot))
    with pytest.raises(InputError, match="needs pairwise"):
        Kernel("empty")
    with pytest.raises(InputError, match="not a Kernel"):
        register_kernel(Classifier("other", print))


@pytest.mark.slow
def test_a_model_names_the_users_kernel_that_it_needs_and_imports_nothing(corpora, tmp_path):
    page = (PROJECT / "docs" / "new-kernel.md").read_text()
    (tmp_path / "mine.py").write_text(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1])
    posts = pd.DataFrame({"text": corpora[0].texts, "label": corpora[0].labels})
    posts.to_csv(tmp_path / "posts.csv", index=False)

    def tmk(line):  # each in a new process, which has not registered the kernel
        command = [sys.executable, "-P", "-m", "topic_kernels", *line.split()]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)

    done = tmk("train posts.csv --out model --features lda6 --kernel mine:roots")
    assert done.returncode == 0, done.stderr
    with np.load(tmp_path / "model") as arrays:
        assert b"mine:" not in arrays["header"].tobytes()
    assert "needs the kernel 'roots'" in tmk("predict model posts.csv").stderr
    assert tmk("predict model posts.csv --register mine:roots --out new.csv").returncode == 0
    assert (pd.read_csv(tmp_path / "new.csv")["predicted"] == posts["label"]).mean() > 0.8
