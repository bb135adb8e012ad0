"""Checks that every name in a config leads somewhere: to another entry, or into a registry."""

import json
from collections.abc import Iterable
from typing import Any

from topic_kernels import plugins
from topic_kernels.classifiers.registry import CLASSIFIERS
from topic_kernels.data.loaders import LOADERS
from topic_kernels.errors import InputError, unknown
from topic_kernels.features.registry import FEATURES, standalone_features
from topic_kernels.kernels.registry import KERNELS
from topic_kernels.model.names import parse
from topic_kernels.model.recipe import Recipe
from topic_kernels.source import parameters_of
from topic_kernels.study.entries import experiments_of
from topic_kernels.study.settings import Run, feature_spec, runs_of
from topic_kernels.topics.catalog import MODELS


def with_plugins_registered(config: dict[str, Any], folder: str) -> dict[str, Any]:
    """Register each `module:name`, list it under `register`, and use its entry's name instead."""
    runs = [run for experiment in config["experiments"].values() for run in experiment["runs"]]
    naming = [config["protocol"], *config["experiments"].values(), *runs]
    named = [keys.get(key) for keys in naming for key in ("kernels", "features")]
    named += [entry.get("kind") for entry in config["features"].values()]
    addresses = [*config["register"], *plugins.ADDRESS.findall(json.dumps(named))]
    names = {address: plugins.register(address, folder).name for address in addresses}

    def renamed(value: Any) -> Any:
        if isinstance(value, dict):
            return {renamed(key): renamed(item) for key, item in value.items()}
        if isinstance(value, list):
            return [renamed(item) for item in value]
        if isinstance(value, str):
            return plugins.ADDRESS.sub(lambda found: names.get(found[0], found[0]), value)
        return value

    return renamed(config) | {"register": list(names)} if names else config


def check(config: dict[str, Any]) -> None:
    datasets = config["datasets"]
    corpora = [name for name, entry in datasets.items() if "of" not in entry]
    for name, entry in datasets.items():
        _require(f"datasets.{name}", "data set", [entry.get("of", name)], corpora)
        _require(f"datasets.{name}.options", "key", entry["options"], _reading_options(entry))
    models = _check_features(config["features"])
    for name, experiment in config["experiments"].items():
        for run in runs_of(name, experiment, config["protocol"]):
            _check_run(f"experiments.{name}", run, config)
    fits = [f"{corpus}/{model}" for corpus in corpora for model in models]
    for section in ("tables", "figures", "claims"):
        for name, entry in config[section].items():
            place = f"{section}.{name}"
            _require(place, "experiment", experiments_of(entry), config["experiments"])
            _require(place, "data set", entry.get("datasets", ()), corpora)
            _require(place, "topic model", entry.get("topics", ()), fits)


def _reading_options(entry: dict[str, Any]) -> set[str]:
    if "path" in entry:
        return set(parameters_of("topic_kernels.readers.options", "ReadOptions"))
    if "loader" in entry:
        return set(parameters_of(*LOADERS[entry["loader"]][:2])) - {"files"}
    return set()


def _check_features(entries: dict[str, Any]) -> list[str]:
    """Returns the topic models' names. Parts must come earlier, which rules out a cycle."""
    earlier = [name for name in standalone_features() if name not in entries]
    models: list[str] = []
    for name, entry in entries.items():
        place, spec = f"features.{name}", feature_spec(entry)
        _require(place, "kind of features", [spec.kind], FEATURES)
        kind = FEATURES[spec.kind]
        if not (spec.parts or spec.models or spec.kind in standalone_features()):
            raise InputError(f"In the config at {place}: say what it is made from, with `of`.")
        allowed = {"topics": models, "features": earlier}.get(kind.reads, [])
        _require(place, "earlier features", spec.parts, allowed)
        if len(spec.parts) > 1 and "take" in entry:
            raise InputError(f"In the config at {place}: `take` reads one model. Name one in `of`.")
        _require(place, "model", spec.models, MODELS)
        if spec.context and spec.models != ("mc2",):
            raise InputError(f"In the config at {place}: only mc2 reads context. Remove `context`.")
        accepted = [set(parameters_of(*MODELS[model])) - {"random_state"} for model in spec.models]
        for keys in accepted or [set(kind.options)]:
            _require(f"{place}.options", "key", spec.options, keys)
        earlier.append(name)
        if spec.models:
            models.append(name)
    return models


def _check_run(place: str, run: Run, config: dict[str, Any]) -> None:
    specs = {name: feature_spec(entry) for name, entry in config["features"].items()}
    _require(place, "data set", [run.dataset], config["datasets"])
    _require(f"{place}.grid", "kernel", run.settings.grid, {*KERNELS, *CLASSIFIERS, *run.kernels})
    _require(f"{place}.spectrum", "kernel", run.settings.spectrum, {*KERNELS, *CLASSIFIERS})
    _require(f"{place}.options", "classifier", run.settings.options, CLASSIFIERS)
    for name, options in run.settings.options.items():
        _require(f"{place}.options.{name}", "key", options, CLASSIFIERS[name].options)
    for kernel in run.kernels:
        try:
            _, terms = parse(kernel)
        except InputError as problem:
            raise InputError(f"In the config at {place}: {problem}") from None
        named = [run.features, *(term.features for term in terms if term.features)]
        _require(place, "features", named, {*specs, *standalone_features()})
        used = Recipe.of(run.features, kernel, specs, run.settings).specs.values()
        if not run.topics_see_test and any(FEATURES[one.kind].fitted_rows_only for one in used):
            raise InputError(
                f"In the config at {place}: only fitted documents have a Gibbs sample. "
                "Set topics_see_test: true, or use other features."
            )


def _require(place: str, what: str, names: Iterable[str], known: Iterable[str]) -> None:
    known = list(known)
    for name in names:
        if name not in known:
            raise unknown(f"{what} in the config at {place}:", name, known)
