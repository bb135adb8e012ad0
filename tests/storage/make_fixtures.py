"""Writes the files of one format, and what its release answered with them. All data is synthetic.

Run it with that release on the path: PYTHONPATH=<its checkout>/workflow python make_fixtures.py
Format 1 is from commit 0e52edf, format 2 from a8f788b, and format 3 from 4ee1b29.
"""

import contextlib
import io
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import yaml
from scipy import sparse

import topic_kernels as tk
from topic_kernels import storage
from topic_kernels.cli.main import tmk
from topic_kernels.data.builtin import planted
from topic_kernels.kernels.registry import get_kernel, kernel_names
from topic_kernels.topics.base import TopicModel

FOLDER = Path(__file__).resolve().parent / f"format{storage.FORMAT_VERSION}"
FEATURES = {
    "lda": {"model": "lda", "options": {"n_topics": 3, "sweeps": 30}},
    "either": {"model": ["hdp", "direct-hdp"], "options": {"sweeps": 30}},
    "mc2": {"model": "mc2", "context": True, "options": {"sweeps": 30}},
    "dirichlet": {"of": "lda", "take": "dirichlet"},
    "alpha": {"of": "lda", "take": "alpha-score"},
    "gamma": {"of": "lda", "take": "gamma-score", "options": {"steps": 1}},
    "joined": {"blocks": {"raw": 1, "lda": 2, "context": 1}},
}
MODELS = {
    "either": {"features": "either", "kernels": ["chi2"]},
    "mc2-tags": {"features": "mc2", "kernels": ["tmk"], "multiclass": "ovr"},
    "dirichlet": {"features": "dirichlet", "kernels": ["linear"], "scale": False},
    "alpha": {"features": "alpha", "kernels": ["spline"]},
    "gamma": {"features": "gamma", "kernels": ["poly"]},
    "joined": {"features": "joined", "kernels": ["tmk"], "approximate": True},
    "context": {"features": "context", "kernels": ["tmk-unscaled"]},
    "views": {"features": "lda", "kernels": ["fisher+rbf@raw+tfidf"], "ngrams": 2},
    "ngrams": {"features": "raw", "kernels": ["naive-bayes"], "ngrams": 3},
    "majority": {"features": "raw", "kernels": ["majority"]},
}

if storage.FORMAT_VERSION >= 2:
    FEATURES["ensemble"] = {"kind": "ensemble", "of": ["lda", "either"]}
    FEATURES["lsa3"] = {"kind": "lsa", "options": {"dimensions": 3}}
    MODELS |= {
        "ensemble": {"features": "ensemble", "kernels": ["ridge/tmk+cosine@words"]},
        "primal": {"features": "lda", "kernels": ["auto"], "approximate": True, "landmarks": 16},
        "lsa": {"features": "lsa3", "kernels": ["ridge/cosine"]},
        "characters": {"features": "characters", "kernels": ["cosine"]},
        "tfidf-linear": {"features": "raw", "kernels": ["tfidf-linear"], "ngrams": 2},
    }


@storage.storable
class FirstWords(TopicModel):
    """A user's own topic model, in which each of the first words is a topic."""

    def __init__(self, n_topics=2):
        self.n_topics = n_topics

    def _fit(self, counts):
        self.components_ = np.eye(self.n_topics, counts.shape[1])
        self._smoothing = 0.5

    def _proportions(self, counts):
        weights = counts @ self.components_.T + self._smoothing
        return weights / weights.sum(axis=1, keepdims=True)


def write_estimators():
    labels = np.arange(18) % 3
    counts = np.random.default_rng(0).poisson(1 + 6 * np.eye(3)[labels].repeat(2, axis=1))
    lda, few = tk.LDA(3, sweeps=30), {"sweeps": 20}
    transformers = {
        "lda": lda,
        "lda-gensim": tk.LDA(3, backend="gensim", passes=2),
        "hdp": tk.HDP(**few),
        "direct-hdp": tk.DirectHDP(initial_topics=4, **few),
        "hlda": tk.HLDA(**few),
        "plsi": tk.PLSI(3),
        "mc2": tk.MC2(initial_topics=4, **few),
        "fisher-scores": tk.FisherScores(lda),
        "tmk-features": tk.TMKFeatures(landmarks=5, random_state=0),
        "own": FirstWords(),
    }
    for name, model in transformers.items():
        write_estimator(name, model.fit(counts), counts, model.transform(counts))

    cases = {
        "search": (tk.KernelSVCCV(param_grid={"C": [1, 8]}), counts),
        "approximate": (tk.KernelSVC(approximate=True, landmarks=9), counts),
        "sparse": (tk.KernelSVC("rbf", scale=False, multiclass="ovr"), sparse.csr_array(counts)),
        "sum": (tk.KernelSVC("tmk+tfidf"), tk.Views([lda.transform(counts), counts])),
    }
    if storage.FORMAT_VERSION >= 2:
        ensemble = tk.TopicEnsemble([2, 3], **few).fit(counts)
        write_estimator("ensemble", ensemble, counts, ensemble.transform(counts))
        cases["ridge"] = (tk.KernelRidgeClassifierCV(), counts)
        cases["primal"] = (tk.KernelRidgeClassifierCV(approximate=True, landmarks=16), counts)
    if storage.FORMAT_VERSION >= 3:
        cases["hinge"] = (tk.KernelRidgeClassifierCV(loss="hinge", landmarks=16), counts)
        several = tk.KernelRidgeClassifierCV().fit(counts, counts[:, ::2] > 2)
        write_estimator("several", several, counts, several.decision_function(counts))
    for name in kernel_names():
        rows = counts
        if get_kernel(name).needs == "fisher":
            model = transformers.get(name.removeprefix("fisher-"), lda)
            rows = tk.FisherScores(model, output="rows").fit_transform(counts)
        cases[f"svc-{name}"] = (tk.KernelSVC(name), rows)
    for name, (model, rows) in cases.items():
        write_estimator(name, model.fit(rows, labels), rows, model.decision_function(rows))
    measured = tk.KernelSVC(diagnostics=True, class_weight={"a": 2, "b": 1})
    table = pd.DataFrame(counts).add_prefix("word")
    measured.fit(table, pd.Series(np.where(labels, "a", "b"), dtype=object))
    write_estimator("named", measured, counts, measured.decision_function(table))
    write_estimator("unfitted", tk.KernelSVCCV("rbf", cv=4), None, None)


def write_estimator(name, model, rows, answer):
    storage.save(FOLDER / f"{name}.npz", "estimator", [model, rows, answer], compress=True)


def write_models(scratch):
    corpus = planted(classes=3, per_class=8, topics=3, words=12, length=15, separation=4, tags=2)
    names = np.array(corpus.context_vocabulary)
    tags = [" ".join(names[row > 0]) for row in corpus.context.toarray()]
    posts = pd.DataFrame({"text": corpus.texts, "label": corpus.labels, "tags": tags})
    posts.to_csv(scratch / "posts.csv", index=False)
    new = posts.drop(columns="label")[::4]
    pd.concat([new, new[:1].assign(text="unheard")]).to_csv(FOLDER / "texts.csv", index=False)
    for name, run in MODELS.items():
        dataset = {"path": "posts.csv", "options": {"context_column": "tags"}}
        experiments = {"one": {"runs": [{"dataset": "posts", **run}]}}
        config = {"datasets": {"posts": dataset}, "features": FEATURES, "experiments": experiments}
        (scratch / "config.yaml").write_text(yaml.safe_dump(config, sort_keys=False))
        options = ["--config", scratch / "config.yaml"]
        write_model(name, scratch / "posts.csv", options, "texts.csv", "--context-column", "tags")
    if storage.FORMAT_VERSION >= 2:
        write_model("default", scratch / "posts.csv", ["--text-column", "text"], "texts.csv")
        write_text_classifier()

    values = np.random.default_rng(0).normal(size=(24, 3)).round(2)
    table = pd.DataFrame(values, columns=list("xyz")).assign(label=np.where(values[:, 0] > 0, 1, 2))
    table.to_csv(scratch / "vectors.csv", index=False)
    table[list("zyx")][:6].to_csv(FOLDER / "numbers.csv", index=False)
    write_model("vectors", scratch / "vectors.csv", [], "numbers.csv")


def write_text_classifier():
    """Its texts hold what ways of splitting words disagree on."""
    texts = [
        *(
            "Zoë's cat isn’t purring :-)",
            "l'eau du chat, 3 cats & a dog_house",
            "猫が好きです。東京の猫",
        ),
        *(
            "ŞARKI İstanbul'da ＣＡＴ 🐈‍⬛",
            "shares fell 2.5% (see www.example.org)",
            "株価が下がりました",
        ),
        *("we'll sell co-op shares &amp; bonds", "हिन्दी शेयर ตลาดหุ้น ﬁnance"),
    ]
    model = tk.TopicClassifier().fit(texts, [1] * 4 + [2] * 4)
    new = [f"{one} {other[:6]}" for one, other in zip(texts, texts[::-1], strict=True)]
    storage.save(
        FOLDER / "topic-classifier.npz",
        "estimator",
        [model, new, model.predict_proba(new)],
        compress=True,
    )


def write_model(name, data, options, new, *reading):
    model = FOLDER / f"{name}.tmk"
    tmk([*map(str, ["train", data, "--out", model, *options])], standalone_mode=False)
    if storage.FORMAT_VERSION >= 2:
        reading = (*reading, "--probabilities", "--explain")
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        tmk(["predict", str(model), str(FOLDER / new), *reading], standalone_mode=False)
    model.with_suffix(".csv").write_text(printed.getvalue())


if __name__ == "__main__":
    FOLDER.mkdir()  # a released format's files are never written again
    write_estimators()
    with tempfile.TemporaryDirectory() as folder:
        write_models(Path(folder))
