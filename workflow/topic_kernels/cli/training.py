"""tmk train: fit one of the methods that tmk compare ranks, and store it."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from topic_kernels import plugins
from topic_kernels.classifiers.ridge.entries import AUTO
from topic_kernels.cli.inspecting import read_labelled, say
from topic_kernels.cli.options import as_argument
from topic_kernels.corpus import Corpus
from topic_kernels.data.text import Tokenizer
from topic_kernels.errors import InputError, unknown
from topic_kernels.features.registry import standalone_features
from topic_kernels.model.default import choice_of, default_method, train_default
from topic_kernels.model.names import parse, reads_words
from topic_kernels.model.training import train
from topic_kernels.progress import progress
from topic_kernels.study.compare.config_file import located
from topic_kernels.study.compare.design import design_study, named_features
from topic_kernels.study.config import merged, read_yaml, resolve
from topic_kernels.study.settings import Config, Run

_OWN_FEATURES = {"fisher-hlda": "hlda", "fisher-plsi": "plsi50"}
_OWN_KERNELS = dict.fromkeys(("words", "characters", "lsa", "embeddings"), "ridge/cosine")


def train_model(
    entry: dict[str, Any],
    out: Path,
    method: dict[str, str | None],
    config_file: Path | None,
    seed: int | None,
    *,
    class_weight: str | None = None,
    cores: int | None = None,
) -> None:
    """`method` has the features, kernel, variant and tuning, each None unless it was given."""
    if config_file:
        config, name = _given_config(config_file, entry)
        corpus = read_labelled(config["datasets"][name])
    else:
        corpus = read_labelled(entry)
        if _asks_for_default(method, corpus):
            _train_default(corpus, entry, out, seed or 0, class_weight, cores)
            return
        config = resolve(design_study(corpus, entry, 0))
    if class_weight:
        raise InputError(
            "--class-weight is for the default classifier. Other methods follow the config's "
            "class_weight, and weigh all classes alike without one."
        )
    if seed is not None:
        config["seed"] = seed
    method = method | {key: _registered(method[key]) for key in ("features", "kernel")}
    run = _chosen_run(Config.of(config | {"extras": True}).runs, method)
    defined = merged(config, {"features": _undefined_features(config, run, corpus)})
    config = resolve(defined, str(config_file.parent) if config_file else ".")

    say(f"Training {run.kernels[0]} on {run.features}.")
    with progress("Training"):
        model = train(corpus, Config.of(config), run, cores or -1)
        model.save(out)
    score = model.report.cv_score
    searched = "" if score is None else f" Its search reached a score of {score:.3f}."
    say(f"Wrote {out}.{searched}")
    _say_next_step(out)


def _say_next_step(model: Path) -> None:
    say("Next, score it on labelled rows that it has not seen, or label new ones:")
    say(f"  tmk evaluate {as_argument(model)} TEST\n  tmk predict {as_argument(model)} NEW")


def _asks_for_default(method: dict[str, str | None], corpus: Corpus) -> bool:
    """Whether the options name no method, or the default as `tmk compare` names it."""
    features, kernel = default_method(corpus)
    named = (method["features"], method["kernel"])
    is_default = named in [(None, None), (None, AUTO.name), (features, kernel)]
    return is_default and not method["variant"] and method["tuning"] != "default"


def _train_default(
    corpus: Corpus,
    entry: dict[str, Any],
    out: Path,
    seed: int,
    class_weight: str | None,
    cores: int | None,
) -> None:
    say("Training the default classifier.")
    with progress("Training"):
        model = train_default(
            corpus,
            None if corpus.texts is None else Tokenizer(**entry["text"]),
            title=entry["title"],
            seed=seed,
            class_weight=class_weight,
            n_jobs=cores or -1,
        )
        model.save(out)
    say(f"Wrote {out}. {choice_of(model)}")
    _say_next_step(out)


def _given_config(path: Path, entry: dict[str, Any]) -> tuple[dict[str, Any], str]:
    """The config, with the command line's path and flags laid over its one data set."""
    given = read_yaml(path)
    is_study = isinstance(given, dict) and "experiments" in given
    config = resolve(given, str(path.parent)) if is_study else {}
    own = [name for name, dataset in config.get("datasets", {}).items() if "path" in dataset]
    own = [name for name in own if "test" not in config["datasets"][name]]
    if len(own) != 1:
        raise InputError(
            f"{path} is not a config with experiments on one data set of your own. "
            "Give --config the config.yaml that tmk compare wrote."
        )
    dataset = config["datasets"][own[0]] = located(config["datasets"][own[0]], path.parent)
    for part in ("options", "text"):
        dataset[part] = dataset[part] | entry[part]
    dataset.update({key: entry[key] for key in ("path", "title", "unlabelled") if key in entry})
    dataset["min_class_size"] = max(dataset["min_class_size"], entry["min_class_size"])
    return config, own[0]


def _chosen_run(runs: list[Run], method: dict[str, str | None]) -> Run:
    """The config's run of that method, or else its first run's protocol applied to the method."""
    variants = {run.variant for run in runs}
    variant = method["variant"] or min(variants)
    if variant not in variants:
        raise unknown("--variant", variant, variants)
    runs = [run for run in runs if run.variant == variant]
    kernel = method["kernel"] or _OWN_KERNELS.get(method["features"] or "", runs[0].kernels[0])
    usual = "raw" if reads_words(kernel) else _OWN_FEATURES.get(kernel, runs[0].features)
    features = method["features"] or usual
    compared = (run for run in runs if run.features == features and kernel in run.kernels)
    tunings = [method["tuning"] or "tuned"]
    return replace(next(compared, runs[0]), features=features, kernels=[kernel], tunings=tunings)


def _undefined_features(config: dict[str, Any], run: Run, corpus: Corpus) -> dict[str, Any]:
    names = {run.features, *(term.features for term in parse(run.kernels[0])[1] if term.features)}
    undefined = names - {*config["features"], *standalone_features()}
    return {name: named_features(name, corpus) for name in sorted(undefined)}


def _registered(name: str | None) -> str | None:
    """The name, with each `module:name` in it imported and replaced by its entry's own name."""
    return name and plugins.ADDRESS.sub(lambda found: plugins.register(found[0]).name, name)
