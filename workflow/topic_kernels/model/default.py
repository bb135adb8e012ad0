"""The recipe for a user's corpus: the default, or whatever part of a method the user names."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from topic_kernels.classifiers.base import Settings
from topic_kernels.classifiers.ridge.entries import AUTO
from topic_kernels.corpus import Corpus
from topic_kernels.data.text import WordLimits, frequent_columns
from topic_kernels.errors import InputError, unknown
from topic_kernels.features.base import FeatureSpec
from topic_kernels.features.embeddings import EMBEDDINGS
from topic_kernels.features.registry import standalone_features
from topic_kernels.features.topics import ENSEMBLE, TOPICS
from topic_kernels.kernels.sums import shares_of
from topic_kernels.model.method import Method
from topic_kernels.model.recipe import Recipe, parse, reads_words
from topic_kernels.scores import share_interval

# The topics, words and settings that suit a user's corpus. `train` and `compare` share them.

NAME = "data"  # of the data set, from which the seeds derive
LARGE = 20_000
# From so many documents: the numbers of topics that are worth trying.
TOPIC_COUNTS = [(LARGE, [50]), (1000, [50, 20]), (200, [20, 10]), (0, [10])]
# From so many documents: an ensemble's numbers of topics, and more for when most have no label.
CHAINS = [
    (1000, [50, 20, 100], [10, 35, 70]),
    (200, [20, 10, 50], [5, 15, 35]),
    (0, [10, 5, 20], []),
]


def chain_names(corpus: Corpus) -> list[str]:
    """The chains of the default's ensemble. With few labels it has more sizes, and two of each."""
    usual, more = next((usual, more) for least, usual, more in CHAINS if len(corpus) >= least)
    if corpus.labels.labelled.mean() >= 0.5:
        return [f"lda{size}" for size in usual]
    twins = ["", "-2"] if len(corpus) < LARGE else [""]
    return [f"lda{size}{twin}" for twin in twins for size in usual + more]


def topic_counts_for(documents: int) -> list[int]:
    """The numbers of topics that are worth trying, the likeliest to suit first."""
    return next(counts for least, counts in TOPIC_COUNTS if documents >= least)


def pruning_for(corpus: Corpus, documents: int | None = None) -> WordLimits:
    """A config's `pruning`: the words that are too rare or too common to help a topic model."""
    documents = documents or len(corpus)
    return {
        "min_documents": 1 if documents < 200 else 2 if documents < 2000 else 5,
        "max_share": 1.0 if documents < 200 or corpus.texts is None else 0.5,
        "max_words": 30_000,
    }


def settings_for(corpus: Corpus) -> Settings:
    """Searches weigh all classes alike, and take a sample of a large corpus."""
    if corpus.labels.several:
        return Settings(multiclass="ovr", search_rows=1500)
    classes = len(corpus.labels.sizes())
    return Settings(
        class_weight="balanced", scoring="f1_macro", search_rows=max(1500, 20 * classes)
    )


def features_named(name: str, corpus: Corpus) -> dict[str, FeatureSpec]:
    """What a name such as lda50, plsi20, hdp, mc2 or ensemble stands for, and its parts."""
    if name == ENSEMBLE.name:
        chains = [features_named(chain, corpus) for chain in chain_names(corpus)]
        parts = {part: spec for chain in chains for part, spec in chain.items()}
        return parts | {name: FeatureSpec(ENSEMBLE.name, parts=tuple(parts))}
    if sized := re.fullmatch(r"(lda|plsi)([1-9]\d*)(-\d+)?", name):
        options = {"n_topics": int(sized[2])} | ({"backend": "cvb"} if sized[1] == "lda" else {})
        return {name: FeatureSpec(TOPICS.name, options, models=(sized[1],))}
    if name in ("hdp", "hlda", "mc2"):
        context = name == "mc2" and corpus.context is not None
        return {name: FeatureSpec(TOPICS.name, models=(name,), context=context)}
    if name in standalone_features():
        return {}
    models = ["lda20", "lda50", "plsi50", "hdp", "hlda", "mc2"]
    raise unknown("--features", name, [*standalone_features(), ENSEMBLE.name, *models])


FEWEST_LEFT_OUT = 8  # an interval on fewer rows covers most accuracies
_OWN_FEATURES = {"fisher-hlda": "hlda", "fisher-plsi": "plsi50"}
_OWN_KERNELS = dict.fromkeys(("words", "pairs", "characters", "lsa", "embeddings"), "ridge/cosine")
_VIEWS = {
    "ensemble": "topics",
    "raw": "words",
    "pairs": "pairs of words",
    "characters": "character n-grams",
}


def default_recipe(corpus: Corpus, embeddings: str | None = None) -> Recipe:
    """Kernel ridge on the views that apply to a counted corpus, and on a transformer's if named."""
    recipe = recipe_named(*_default_names(corpus), corpus)
    return with_embeddings(recipe, embeddings) if embeddings else recipe


def with_embeddings(recipe: Recipe, model: str) -> Recipe:
    """The default, with the sentence embeddings of this model as one more view."""
    if recipe.classifier is not AUTO:
        raise InputError(
            "--embeddings adds a view to the default classifier. Leave out --kernel and "
            "--features, or add +cosine@embeddings to the kernel."
        )
    kernel = recipe.kernel.partition("/")[2] or AUTO.kernel
    specs = recipe.specs | {EMBEDDINGS.name: FeatureSpec(EMBEDDINGS.name, {"model": model})}
    name = f"{AUTO.name}/{kernel}+cosine@{EMBEDDINGS.name}"
    return Recipe.of(recipe.features, name, specs, recipe.settings)


def completed_names(features: str | None, kernel: str | None, corpus: Corpus) -> tuple[str, str]:
    """The features and the kernel of a method. One name suggests the other; none, the default."""
    if not features and kernel in (None, AUTO.name):
        return _default_names(corpus)
    kernel = kernel or _OWN_KERNELS.get(features or "") or _usual_kernel(corpus)
    has_topics = corpus.kind == "counts" and not reads_words(kernel)
    usual = f"lda{topic_counts_for(len(corpus))[0]}" if has_topics else "raw"
    return features or _OWN_FEATURES.get(kernel, usual), kernel


def recipe_named(
    features: str,
    kernel: str,
    corpus: Corpus,
    specs: Mapping[str, FeatureSpec] | None = None,
    settings: Settings | None = None,
) -> Recipe:
    """The method that `tmk compare` ranks under these names. A config's values replace its own."""
    known = dict(specs or {})
    for name in (features, *(term.features for term in parse(kernel)[1])):
        if name and name not in known:
            known = features_named(name, corpus) | known
    return Recipe.of(features, kernel, known, settings or settings_for(corpus))


def with_class_weight(recipe: Recipe, class_weight: str | None) -> Recipe:
    """The same recipe with these weights, whether or not its classifier follows the protocol's."""
    settings, name = recipe.settings, recipe.classifier.name
    options = dict(settings.options)
    if "class_weight" in recipe.classifier.options:
        options[name] = options.get(name, {}) | {"class_weight": class_weight}
    return replace(recipe, settings=replace(settings, class_weight=class_weight, options=options))


def _usual_kernel(corpus: Corpus) -> str:
    return "rbf" if corpus.counted().min() < 0 else "tmk"


def _default_names(corpus: Corpus) -> tuple[str, str]:
    if corpus.kind != "counts":
        return "raw", f"{AUTO.name}/{_usual_kernel(corpus)}"
    if len(frequent_columns(corpus.counted(), **pruning_for(corpus))) < 2:  # too few for topics
        if corpus.texts is None:
            return "raw", f"{AUTO.name}/tfidf"
        return "words", f"{AUTO.name}/cosine+cosine@characters"
    if corpus.texts is None:
        return ENSEMBLE.name, f"{AUTO.name}/tmk+tfidf"
    return ENSEMBLE.name, AUTO.name


def choice_of(method: Method, *, estimate: bool = True) -> str:
    """What a fitted default chose, and how accurate it seems."""
    report = method.report
    ridge: Any = method.classifier
    if len(method.inputs) == 1:
        chosen = f"It uses the kernel {method.inputs[0].kernel}"
    else:
        names = [_VIEWS.get(one.features, one.features) for one in method.inputs]
        shares = zip(names, shares_of(report.params), strict=True)
        *others, last = [f"{name} at {share:.3g}" for name, share in shares]
        chosen = f"It weighs {', '.join(others)} and {last}"
    loss = {"squared": "least squares", "hinge": "the squared hinge"}[ridge.loss_]
    chosen += f", by {loss} with a penalty of {report.params['alpha']:g}."
    if strength := report.params.get("smoothing"):
        chosen += f" A document's neighbours have a share of {strength:g} in its scores."
    if not estimate:
        return chosen
    if method.schema.several and ridge.n_left_out_ >= FEWEST_LEFT_OUT:
        score = f"{ridge.best_score_:.1%}"
        return f"{chosen} Its micro F1 was {score} on the training rows that it left out."
    accuracy = ridge.best_score_ if report.cv_score is None else report.cv_score
    right = f"It was right on {accuracy:.1%} of the training rows that it left out"
    if ridge.n_left_out_ is None:
        return f"{chosen} {right}."
    if ridge.n_left_out_ < FEWEST_LEFT_OUT:
        return f"{chosen} There are too few labels to estimate its accuracy."
    low, high = share_interval(accuracy, ridge.n_left_out_)
    return f"{chosen} {right} (95% interval {low:.0%} to {high:.0%})."
