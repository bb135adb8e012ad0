"""tmk train: fit one of the methods that tmk compare ranks, and store it."""

from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, cast

import numpy as np

from topic_kernels import plugins
from topic_kernels.classifiers.ridge.entries import AUTO
from topic_kernels.cli.inspecting import read_labelled, say
from topic_kernels.cli.options import (
    Request,
    as_argument,
    as_typed,
    dataset_entry,
    register_code,
    registered,
)
from topic_kernels.corpus import Corpus
from topic_kernels.data.text import WordLimits
from topic_kernels.errors import InputError, unknown
from topic_kernels.labels import Labels
from topic_kernels.model.default import (
    NAME,
    choice_of,
    completed_names,
    recipe_named,
    with_class_weight,
    with_embeddings,
)
from topic_kernels.model.method import Method
from topic_kernels.model.recipe import Recipe
from topic_kernels.model.sampling import RandomRows
from topic_kernels.model.training import fit_labels, learn_features, trainable
from topic_kernels.readers.label_file import draws_of
from topic_kernels.utils.progress import progress

if TYPE_CHECKING:  # only --config loads the studies
    from topic_kernels.study.schema.study import Config


class Choice(NamedTuple):
    """The options that name a method. Each is None unless it was given."""

    features: str | None
    kernel: str | None
    variant: str | None
    tuning: str | None
    class_weight: str | None


def train_model(request: Request, out: Path, choice: Choice, config_file: Path | None) -> None:
    entry, fitting = dataset_entry(request.data, request.flags), request.fitting()
    config, name, pruning, seed = None, NAME, None, fitting["seed"]
    if config_file:
        config, name, loading = _given_config(config_file)
        entry = _laid_over(loading, entry)
        pruning = cast(WordLimits, config.datasets[name].pruning.plain())
        seed = config.seed if request.seed is None else seed
    corpus = read_labelled(entry)
    recipe = _recipe(choice, corpus, config, fitting["embeddings"])
    recipe.check_labels(corpus.labels.several, entry["title"])
    was_chosen, is_default = bool((corpus.chosen() != "").any()), recipe.classifier is AUTO
    least, tuned = 1 if is_default else recipe.settings.folds, choice.tuning != "default"
    task = trainable(corpus, entry["title"], least, not config or config.datasets[name].repeats)

    what = "the default classifier" if is_default else f"{recipe.kernel} on {recipe.features}"
    say(f"Training {what}.")
    with progress("Training"):
        features = learn_features(
            corpus, recipe, seed=seed, name=name, pruning=pruning, n_jobs=fitting["n_jobs"]
        )
        model = fit_labels(features, recipe, task, tuned=tuned, leave_out_all=was_chosen)
        model.save(out)
    if was_chosen:
        chose = [choice_of(model, estimate=False)] if is_default else []
        say(" ".join([f"Wrote {out}.", *chose, *_on_random_rows(model, corpus)]).strip())
    elif (score := model.report.cv_score) is None:
        say(f"Wrote {out}.")
    else:
        searched = f"Its search reached a score of {score:.3f}."
        say(f"Wrote {out}. {choice_of(model) if is_default else searched}")
    trained, test = as_argument(out), "TEST"
    if corpus.origin.test_left_out:
        test = f"{as_argument(Path(entry['path']))} {as_typed(entry['options'])}".strip()
    say("Next, score it on labelled rows that it has not seen, or label new ones:")
    say(f"  tmk evaluate {trained} {test}{registered()}\n  tmk predict {trained} NEW{registered()}")


def _on_random_rows(model: Method, corpus: Corpus) -> list[str]:
    """Varied and uncertain rows are unlike the corpus, so they are not scored."""
    if not model.left_out:
        return [
            "Its search is no estimate of its accuracy, since not all rows were drawn at random."
        ]
    rows, scores = model.left_out
    given = np.array(corpus.labels, dtype=object)
    given[rows] = Labels.chosen(model.classes_, scores.winners)
    left_out = np.isin(np.arange(len(corpus)), rows)
    found = RandomRows.of(corpus.labels, given, left_out, draws_of(corpus))
    return [found.on_accuracy(), found.on_skipped()]


def _recipe(
    choice: Choice, corpus: Corpus, config: "Config | None", embeddings: str | None
) -> Recipe:
    """The method as the config runs it, or else under the protocol of the config's first run."""
    features, kernel = _registered(choice.features), _registered(choice.kernel)
    runs = [run for name in config.experiments for run in config.runs_of(name)] if config else []
    variants = {run.variant for run in runs}
    if choice.variant and choice.variant not in variants:
        raise unknown("--variant", choice.variant, variants)
    runs = [run for run in runs if run.variant == (choice.variant or min(variants))]
    if runs and not features:
        kernel = kernel or runs[0].kernels[0]
        features = next((run.features for run in runs if kernel in run.kernels), None)
    features, kernel = completed_names(features, kernel, corpus)
    own = (run for run in runs if run.features == features and kernel in run.kernels)
    settings = next(own, runs[0]).settings if runs else None
    recipe = recipe_named(features, kernel, corpus, config.specs if config else None, settings)
    if embeddings:
        recipe = with_embeddings(recipe, embeddings)
    return with_class_weight(recipe, choice.class_weight) if choice.class_weight else recipe


def _given_config(path: Path) -> tuple["Config", str, dict[str, Any]]:
    """The config, and the name and the entry of its one data set."""
    from topic_kernels.study.config import read_yaml, resolve
    from topic_kernels.study.own_corpus import located

    given = read_yaml(path)
    if isinstance(given, dict) and "experiments" in given:
        config = resolve(given, str(path.parent))
        own = [name for name, one in config.datasets.items() if one.path and not one.test]
        if len(own) == 1:
            return config, own[0], located(config.datasets[own[0]].loading, path.parent)
    raise InputError(
        f"{path} is not a config with experiments on one data set of your own. "
        "Give --config the config.yaml that tmk compare wrote."
    )


def _laid_over(configured: dict[str, Any], typed: dict[str, Any]) -> dict[str, Any]:
    """A config's data set, with the command line's path and flags in place of its own."""
    entry = configured | typed | {key: configured[key] | typed[key] for key in ("options", "text")}
    return entry | {"min_class_size": max(one["min_class_size"] for one in (configured, typed))}


def _registered(name: str | None) -> str | None:
    """The name, with each `module:name` in it imported and replaced by its entry's own name."""
    return name and plugins.ADDRESS.sub(lambda found: register_code(found[0]), name)
