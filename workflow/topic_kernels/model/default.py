"""The default classifier: which views suit a corpus, fitting it, and saying what it chose."""

from dataclasses import replace
from typing import Any

import numpy as np

from topic_kernels.classifiers.base import Settings
from topic_kernels.classifiers.ridge.entries import AUTO
from topic_kernels.classifiers.ridge.terms import shares_of
from topic_kernels.corpus import UNLABELLED, Corpus
from topic_kernels.data.text import Tokenizer, frequent_columns
from topic_kernels.features.base import FeatureSpec
from topic_kernels.features.chains import learn_topics
from topic_kernels.features.feature_set import FeatureSet
from topic_kernels.model.method import Labelled, Method
from topic_kernels.model.recipe import Recipe
from topic_kernels.model.sizing import SWEEPS, chain_sizes, pruning_for
from topic_kernels.seeds import derive_seed
from topic_kernels.study.splits import Task, refuse_small_classes

NAME = "data"
ENSEMBLE = "ensemble"
MOST_CHARACTERS = 20_000_000  # in all texts; past this, character n-grams cost more than they give
_VIEWS = {"ensemble": "topics", "raw": "words", "characters": "character n-grams"}


def default_method(corpus: Corpus) -> tuple[str, str]:
    """The features and the kernel of the default, with the views that apply to the corpus."""
    if corpus.kind != "counts":
        return "raw", f"{AUTO.name}/{'rbf' if corpus.counted().min() < 0 else 'tmk'}"
    has_topics = len(frequent_columns(corpus.counted(), **pruning_for(corpus, len(corpus)))) >= 2
    if corpus.texts is None:
        return (ENSEMBLE, f"{AUTO.name}/tmk+tfidf") if has_topics else ("raw", f"{AUTO.name}/tfidf")
    if not has_topics:
        return "words", f"{AUTO.name}/cosine+cosine@characters"
    if sum(map(len, corpus.texts)) > MOST_CHARACTERS:
        return ENSEMBLE, f"{AUTO.name}/tmk+cosine@words"
    return ENSEMBLE, AUTO.name


def train_default(
    corpus: Corpus,
    tokenizer: Tokenizer | None,
    *,
    title: str,
    seed: int,
    class_weight: Any = None,
    n_jobs: int | None = None,
) -> Method:
    """Fit the default to every labelled row of a counted corpus. Its views learn from all rows."""
    task = Task.of(corpus, title)
    if corpus.texts is not None:  # stop words or digits alone are enough for the other views
        written = np.array([bool(text.strip()) for text in corpus.texts])
        groups = np.where(corpus.empty(), np.arange(len(corpus)), task.groups)
        task = replace(task, usable=(task.labels != UNLABELLED) & written, groups=groups)
    refuse_small_classes(title, task.class_sizes(), 1, "")
    specs = {
        f"lda{size}": FeatureSpec("topics", {"n_topics": size, "sweeps": SWEEPS}, models=("lda",))
        for size in chain_sizes(corpus)
    }
    specs[ENSEMBLE] = FeatureSpec("ensemble", parts=tuple(specs))
    settings = Settings(options={AUTO.name: {"class_weight": class_weight}})
    recipe = Recipe.of(*default_method(corpus), specs, settings)
    features = FeatureSet(
        corpus, recipe.specs, {}, tokenizer, pruning_for(corpus, len(corpus)), name=NAME, seed=seed
    )
    learn_topics([features[name] for name in recipe.topic_models], n_jobs)
    rows = np.flatnonzero(task.usable)
    train = Labelled(rows, task.labels[rows], task.groups[rows])
    search_seed = derive_seed(seed, "search", NAME, 0)
    return Method.fit(recipe, features, train, tuned=True, seed=search_seed, to_store=True)


def choice_of(method: Method) -> str:
    """What a fitted default chose, in a sentence."""
    report = method.report
    if len(method.inputs) == 1:
        chosen = f"It uses the kernel {method.inputs[0].kernel}"
    else:
        names = [_VIEWS.get(one.features, one.features) for one in method.inputs]
        shares = zip(names, shares_of(report.params), strict=True)
        *others, last = [f"{name} at {share:.3g}" for name, share in shares]
        chosen = f"It weighs {', '.join(others)} and {last}"
    return (
        f"{chosen}, with a ridge penalty of {report.params['alpha']:g}, and was right on "
        f"{report.cv_score:.1%} of the training rows that it left out."
    )
