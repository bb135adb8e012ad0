"""The recipe for a user's corpus: the default, or whatever part of a method the user names."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from topic_kernels.classifiers.base import Settings
from topic_kernels.classifiers.ridge.entries import AUTO
from topic_kernels.corpus import Corpus
from topic_kernels.data.text import frequent_columns
from topic_kernels.errors import InputError
from topic_kernels.features.base import FeatureSpec
from topic_kernels.features.embeddings import EMBEDDINGS
from topic_kernels.features.topics import ENSEMBLE
from topic_kernels.kernels.sums import shares_of
from topic_kernels.measures import share_interval
from topic_kernels.model.method import Method
from topic_kernels.model.names import parse, reads_words
from topic_kernels.model.presets import features_named, pruning_for, settings_for, topic_counts_for
from topic_kernels.model.recipe import Recipe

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
    return features or _OWN_FEATURES.get(kernel) or _usual_features(kernel, corpus), kernel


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


def _usual_features(kernel: str, corpus: Corpus) -> str:
    has_topics = corpus.kind == "counts" and not reads_words(kernel)
    return f"lda{topic_counts_for(len(corpus))[0]}" if has_topics else "raw"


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
    """What a fitted default chose, and how accurate it seems, in two sentences."""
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
    if not estimate:
        return chosen
    if method.schema.several and ridge.n_left_out_ >= FEWEST_LEFT_OUT:
        score = f"{ridge.best_score_:.1%}"
        return f"{chosen} Its micro F1 was {score} on the training rows that it left out."
    return f"{chosen} {_estimate(ridge.best_score_, ridge.n_left_out_)}"


def _estimate(accuracy: float, rows: int | None) -> str:
    if rows is None:
        return f"It was right on {accuracy:.1%} of the training rows that it left out."
    if rows < FEWEST_LEFT_OUT:
        return "There are too few labels to estimate its accuracy."
    low, high = share_interval(accuracy, rows)
    return (
        f"It was right on {accuracy:.1%} of the training rows that it left out "
        f"(95% interval {low:.0%} to {high:.0%})."
    )
