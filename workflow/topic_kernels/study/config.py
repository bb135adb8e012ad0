"""Checking a config against the schema, and filling in what it leaves out."""

import copy
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import yaml
from jsonschema import Draft202012Validator, ValidationError
from referencing import Registry, Resource

from topic_kernels.data.loaders import LOADERS
from topic_kernels.errors import InputError, unknown
from topic_kernels.study.names import BUILT_IN_FEATURES, ingredients_of_run, parts_of, terms_of
from topic_kernels.study.plan import listed, runs_of
from topic_kernels.study.source import PACKAGE, parameters_of
from topic_kernels.topics.catalog import MODELS

# A wheel carries the workflow inside the package; a checkout has the package inside the workflow.
PROJECT = PACKAGE / "project" if (PACKAGE / "project").is_dir() else PACKAGE.parents[1]
SCHEMAS = PROJECT / "workflow" / "schemas"


def read_yaml(path: Path) -> Any:
    try:
        return yaml.load(path.read_bytes(), getattr(yaml, "CSafeLoader", yaml.SafeLoader))
    except (OSError, yaml.YAMLError) as error:
        raise InputError(f"{path} cannot be read as YAML: {error}") from error


def locate(path: str) -> Path:
    """A file that a config names: in the working folder, or else among the project's own."""
    return Path(path) if Path(path).exists() or not (PROJECT / path).exists() else PROJECT / path


def resolve(given: dict[str, Any]) -> dict[str, Any]:
    """The whole config. One that lists no `experiments` is a change to the papers' config."""
    config = copy.deepcopy(dict(given))
    if "experiments" not in config:
        config = merged(read_yaml(locate("config/config.yaml")), config)
    for path in listed(config.pop("include", [])):
        config = merged(read_yaml(locate(path)), config)
    schemas = {path.name: read_yaml(path) for path in SCHEMAS.glob("*.schema.yaml")}
    _validate(config, schemas)
    _fill_defaults(config, schemas)
    _check_references(config, schemas["config.schema.yaml"]["$defs"]["kernel"]["enum"])
    _check_options(config)
    return config


def typed(setting: Any) -> Any:
    """Settings from Snakemake's --config, which leaves `true`, and anything nested, as text.

    >>> typed({"extras": "true", "protocol": {"train": ["10", "20"], "multiclass": "ovr"}})
    {'extras': True, 'protocol': {'train': [10, 20], 'multiclass': 'ovr'}}
    """
    if isinstance(setting, dict):
        return {key: typed(value) for key, value in setting.items()}
    if isinstance(setting, list):
        return [typed(value) for value in setting]
    if isinstance(setting, str) and re.fullmatch(
        r"true|false|null|-?(0|[1-9]\d*)(\.\d+)?", setting
    ):
        return yaml.safe_load(setting)
    return setting


def merged(base: Any, changes: Any) -> Any:
    if not (isinstance(base, dict) and isinstance(changes, dict)):
        return changes
    return base | {key: merged(base.get(key), value) for key, value in changes.items()}


def _validate(config: dict[str, Any], schemas: dict[str, Any]) -> None:
    resources = [(name, Resource.from_contents(schema)) for name, schema in schemas.items()]
    validator = Draft202012Validator(
        schemas["config.schema.yaml"], registry=Registry().with_resources(resources)
    )
    if errors := list(validator.iter_errors(config)):
        # A misspelt key is often a missing one too, and the spelling is the more useful news.
        raise _explained(max(errors, key=lambda error: error.validator == "additionalProperties"))


def _fill_defaults(config: dict[str, Any], schemas: dict[str, Any]) -> None:
    schema = schemas["config.schema.yaml"]
    rules = schema["$defs"]
    config.update(_defaults(schema) | config)
    config["protocol"] = _defaults(rules["protocol"]) | config["protocol"]
    config["report"] = _defaults(schemas["report.schema.yaml"]) | config["report"]
    sections = {"datasets": rules["dataset"], "features": rules["features"]}
    sections |= {f"{one}s": schemas[f"{one}.schema.yaml"] for one in ("table", "figure", "claim")}
    for section, rule in sections.items():
        for name, entry in config[section].items():
            title = {"title": name} if "title" in rule.get("properties", {}) else {}
            config[section][name] = title | _defaults(rule) | entry
    for entry in config["datasets"].values():
        for key in ("text", "pruning"):
            entry[key] = _defaults(rules[key]) | config[key] | entry[key]
    for entry in config["features"].values():
        if "model" in entry:
            entry["model"] = listed(entry["model"])


def _defaults(schema: dict[str, Any]) -> dict[str, Any]:
    properties = schema.get("properties", {}).items()
    return {key: copy.copy(rule["default"]) for key, rule in properties if "default" in rule}


def _explained(error: ValidationError) -> InputError:
    place = ".".join(map(str, error.absolute_path)) or "the top level"
    rule: Any = error.schema
    instance: Any = error.instance
    if error.validator == "additionalProperties":
        stray = next(key for key in instance if key not in rule["properties"])
        return unknown(f"key in the config at {place}:", stray, rule["properties"])
    if error.validator == "enum":
        return unknown(f"name in the config at {place}:", instance, map(str, rule["enum"]))
    hint = f" {rule['description']}" if "description" in rule else ""
    return InputError(f"In the config at {place}: {error.message}.{hint}")


def _require(place: str, what: str, names: Iterable[str], known: Iterable[str]) -> None:
    known = list(known)
    for name in names:
        if name not in known:
            raise unknown(f"{what} in the config at {place}:", name, known)


def _check_references(config: dict[str, Any], kernels: list[str]) -> None:
    datasets = config["datasets"]
    corpora = [name for name, entry in datasets.items() if "of" not in entry]
    for name, entry in datasets.items():
        _require(f"datasets.{name}", "data set", [entry.get("of", name)], corpora)
    # Features are made from earlier ones only, which rules out a cycle.
    features, models = list(BUILT_IN_FEATURES), list[str]()
    for name, entry in config["features"].items():
        earlier = models if "of" in entry else features
        _require(f"features.{name}", "earlier features", parts_of(entry), earlier)
        features.append(name)
        models += [name] if "model" in entry else []
    for name, experiment in config["experiments"].items():
        place = f"experiments.{name}"
        for run in runs_of(experiment, config["protocol"]):
            terms = [term for kernel in run["kernels"] for term in terms_of(kernel)]
            _require(place, "data set", [run["dataset"]], datasets)
            _require(place, "features", [run["features"], *(v for _, v in terms if v)], features)
            _require(place, "kernel", [term for term, _ in terms], kernels)
            _require(f"{place}.grid", "kernel", run["grid"], {*kernels, *run["kernels"]})
            used = ingredients_of_run(run, config["features"]).values()
            if not run["topics_see_test"] and any(e.get("take") == "sample" for e in used):
                raise InputError(
                    f"In the config at {place}: only fitted documents have a Gibbs sample. "
                    "Set topics_see_test: true, or use other features."
                )
    for section in ("tables", "figures"):
        for name, entry in config[section].items():
            place = f"{section}.{name}"
            _require(place, "experiment", entry.get("experiments", ()), config["experiments"])
            _require(place, "data set", entry.get("datasets", ()), corpora)
            fits = [f"{corpus}/{model}" for corpus in corpora for model in models]
            _require(place, "topic model", entry.get("topics", ()), fits)
    for name, claim in config["claims"].items():
        experiments = listed(claim["where"]["experiment"])
        _require(f"claims.{name}", "experiment", experiments, config["experiments"])


def _check_options(config: dict[str, Any]) -> None:
    """`options` are the arguments of whatever they are handed to."""
    for name, entry in config["datasets"].items():
        known = []
        if "path" in entry:
            known = parameters_of("topic_kernels.readers.options", "ReadOptions")
        elif "loader" in entry:
            known = parameters_of(*LOADERS[entry["loader"]][:2])
        _require(f"datasets.{name}.options", "key", entry["options"], set(known) - {"files"})
    for name, entry in config["features"].items():
        place, models = f"features.{name}", entry.get("model", [])
        _require(place, "model", models, MODELS)
        if entry["context"] and models != ["mc2"]:
            raise InputError(f"In the config at {place}: only mc2 reads context. Remove `context`.")
        accepted = [set(parameters_of(*MODELS[model])) - {"random_state"} for model in models]
        for keys in accepted or [{"steps"} if entry.get("take") == "gamma-score" else set()]:
            _require(f"{place}.options", "key", entry["options"], keys)
