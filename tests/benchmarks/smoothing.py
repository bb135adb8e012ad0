"""What smoothing over neighbours gains with few labels, on training documents only.

Run as `TMK_MIRROR=DIR python -m tests.benchmarks.smoothing [CORPUS ...]`. Of up to 5,000 documents,
a fifth is new to the model. No official test set is read, nor a test row of `few-labels`.
"""

import sys
from dataclasses import replace

import numpy as np
import pandas as pd

from tests.benchmarks.posts import mirrored, reddit
from topic_kernels.corpus import Corpus
from topic_kernels.data import benchmarks, reuters
from topic_kernels.data.text import Tokenizer, count_corpus
from topic_kernels.labels import Labels
from topic_kernels.model.default import default_recipe
from topic_kernels.model.method import Method
from topic_kernels.model.task import Task
from topic_kernels.model.training import learn_features
from topic_kernels.study.splits import Sampling, make_split, rows_apart_from_test

CORPORA = ("reuters", "reddit", "ohsumed", "20newsgroups", "banking77", "trec", "mr")
DRAWS = 4
FEW_LABELS, SEED = Sampling("pool", (5, 10, 25, 50, 100), None, 4), 2027  # as in config.yaml
FIRST_TEST_STORY = 14_826  # of ModApte, and so of R8


def training_documents(name):
    if name in ("reddit", "reuters"):
        corpus = reddit() if name == "reddit" else reuters.load(mirrored(name))
        task = Task.of(count_corpus(corpus, Tokenizer()), name)
        rows = rows_apart_from_test(task, make_split(task, FEW_LABELS, 5, 0, SEED))
        rows = [row for row in rows if name == "reddit" or int(corpus.ids[row]) < FIRST_TEST_STORY]
    else:
        corpus = benchmarks.load(name, mirrored(name))
        rows = np.flatnonzero(~corpus.given_test())
    rows = np.intersect1d(rows, corpus.copies()[~corpus.empty()])
    return corpus.take(np.random.default_rng(1).permutation(rows)[:5000])


def labelled_rows(labels, per_class, seed):
    """So many of each class; or with None, one of each and nine a class that are drawn blindly."""
    order = np.random.default_rng([seed, per_class or 0]).permutation(len(labels))
    even = np.concatenate([order[labels[order] == name][: per_class or 1] for name in set(labels)])
    return np.unique(even if per_class else np.append(even, order[: 9 * len(even)]))


def trials(name):
    corpus = training_documents(name)
    n, labels = len(corpus) * 4 // 5, np.asarray(corpus.labels)
    old = count_corpus(Corpus(corpus.ids[:n], Labels.none(n), texts=corpus.texts[:n]), Tokenizer())
    recipe, task = default_recipe(old), replace(Task.of(old, name), labels=labels[:n])
    features, new = learn_features(old, recipe, seed=0), None
    for per_class in (5, 10, None):
        for draw in range(DRAWS):
            train = labelled_rows(labels[:n], per_class, draw)
            method = Method.fit(recipe, features, task, train, tuned=True, seed=draw)
            new = new or method.features_of(corpus.texts[n:])
            before, after = (
                np.mean(one.predictions_of(new).labels == labels[n:])
                for one in (replace(method, smoothing=None), method)
            )
            yield {
                "labels": per_class or "uneven",
                "smoothed": method.smoothing is not None,
                "before": before,
                "gain": after - before,
                "estimate less truth": method.report.cv_score - after,
                "the same before": method.classifier.best_score_ - before,
            }


if __name__ == "__main__":
    for name in sys.argv[1:] or CORPORA:
        means = pd.DataFrame(trials(name)).groupby("labels", sort=False).mean()
        print(f"{name}, in percent\n{(100 * means).round(1).to_string()}\n", flush=True)
