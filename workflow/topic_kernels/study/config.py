"""Checking a config against the schema, and filling in what it leaves out."""

import copy
import re
from pathlib import Path
from typing import Any

import yaml
from jsonschema import Draft202012Validator, ValidationError
from referencing import Registry, Resource

from topic_kernels.errors import InputError, unknown
from topic_kernels.source import PACKAGE
from topic_kernels.study.entries import experiments_of, listed
from topic_kernels.study.given_test import add_test_experiments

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


def resolve(given: dict[str, Any], folder: str = ".") -> dict[str, Any]:
    """The whole config as plain values, checked and with every default filled in.

    One that lists no `experiments` is a change to the papers' config. Code that the config names
    as `module:name` is imported from `folder`, or else from Python's path.
    """
    from topic_kernels.study import references  # late: the registries are slow to load

    config = copy.deepcopy(dict(given))
    if "experiments" not in config:
        config = merged(read_yaml(locate("config/config.yaml")), config)
    config = _with_included(config)
    schemas = {path.name: read_yaml(path) for path in SCHEMAS.glob("*.schema.yaml")}
    _validate(config, schemas)
    _fill_defaults(config, schemas)
    add_test_experiments(config)
    config = references.with_plugins_registered(config, folder)
    references.check(config)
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


def _with_included(config: dict[str, Any]) -> dict[str, Any]:
    """The project's files gain entries over time, which a copy of an older config cannot run."""
    offered = []
    for file in map(locate, listed(config.pop("include", []))):
        included = read_yaml(file)
        if file.resolve().is_relative_to(PROJECT / "config"):
            offered += [
                (section, name, experiments_of(entry))
                for section in ("tables", "figures", "claims")
                for name, entry in included.get(section, {}).items()
                if name not in (config.get(section) or ())
            ]
        config = merged(included, config)
    for section, name, needed in offered:
        if not set(needed) <= set(config["experiments"] or ()):
            del config[section][name]
    return config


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
