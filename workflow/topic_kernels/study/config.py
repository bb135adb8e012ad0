"""From the files and the settings that a user gives to a checked `Config`."""

import json
import re
from pathlib import Path
from typing import Any

import yaml
from pydantic import ValidationError

from topic_kernels import plugins
from topic_kernels.errors import InputError, unknown
from topic_kernels.study import references
from topic_kernels.study.schema.base import UnknownKey, listed
from topic_kernels.study.schema.study import Config
from topic_kernels.utils.source import PACKAGE

# A wheel carries the workflow inside the package; a checkout has the package inside the workflow.
PROJECT = PACKAGE / "project" if (PACKAGE / "project").is_dir() else PACKAGE.parents[1]
# Stored studies of format 2 have these keys. Neither had any effect on a result.
_RETIRED_KEYS = ("batches", "aliases")
ENDING = "-test"  # of the data set and the experiments that a `test` file adds
# Every training row is trained on, and every test row is tested once.
_GIVEN_TEST = {"sampling": "given", "chains": 1, "topics_see_test": False}


def read_yaml(path: Path) -> Any:
    try:
        return yaml.load(path.read_bytes(), getattr(yaml, "CSafeLoader", yaml.SafeLoader))
    except (OSError, yaml.YAMLError) as error:
        raise InputError(f"{path} cannot be read as YAML: {error}") from error


def locate(path: str, folder: str = ".") -> Path:
    """A file that a config names: in the working folder, or else among the project's own."""
    own = Path(folder, path)
    return own if own.exists() or not (PROJECT / path).exists() else PROJECT / path


def resolve(given: dict[str, Any], folder: str = ".") -> Config:
    """The whole config, with its files included, its code registered and every name checked.

    One that lists no `experiments` is a change to the papers' config. Included files, and code
    that is named as `module:name`, are looked for in `folder` first.
    """
    whole = _with_included(given, folder)
    if "experiments" not in whole:
        whole = merged(_with_included({"include": "config/config.yaml"}, folder), whole)
    config = _validated({key: value for key, value in whole.items() if key not in _RETIRED_KEYS})
    _add_test_experiments(config)
    config = _with_plugins_registered(config, folder)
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


def _with_included(given: Any, folder: str, within: tuple[Path, ...] = ()) -> dict[str, Any]:
    """A file's own keys win, then those of its first include. `within` are the files around it."""
    place = within[-1] if within else "The config"
    if not isinstance(given, dict):
        raise InputError(f"{place} must hold keys with their values, as in `seed: 1`.")
    config = dict(given)
    for name in listed(config.pop("include", [])):
        if not isinstance(name, str):
            raise InputError(f"{place} includes {name!r}. List the names of files in `include`.")
        file = locate(name, folder).resolve()
        if file in within:
            circle = " includes ".join(map(str, [*within[within.index(file) :], file]))
            raise InputError(f"{circle}, which has no end. Remove one of these from `include`.")
        config = merged(_with_included(read_yaml(file), folder, (*within, file)), config)
    return config


def _add_test_experiments(config: Config) -> None:
    """Move `test` from data set D to a copy called D-test, and run experiment E on it as E-test.

    The test rows are in the copy alone, so they cannot touch the scores of D. A config that has
    been through this is left as it is.
    """
    datasets, experiments = config.datasets, config.experiments
    copies = {name + ENDING for name in datasets}
    tested = [name for name, entry in datasets.items() if entry.test and name not in copies]
    for name in tested:
        datasets[name + ENDING] = datasets[name].model_copy(deep=True)
        datasets[name].test = None
    for name, experiment in list(experiments.items()):
        runs = [
            run.model_copy(update=_GIVEN_TEST | {"dataset": [dataset + ENDING]})
            for run in experiment.runs
            for dataset in run.dataset
            if dataset in tested
        ]
        if runs:
            experiments.setdefault(name + ENDING, experiment.model_copy(update={"runs": runs}))


def _with_plugins_registered(config: Config, folder: str) -> Config:
    """Register each `module:name`, list it under `register`, and use its entry's name instead."""
    runs = [
        run for name, one in config.experiments.items() if one.runs for run in config.runs_of(name)
    ]
    named = [[run.features, *run.kernels] for run in runs]
    options = [option for choice in config.choices.values() for option in choice.options.values()]
    named += [[*option.kernels.values(), *option.features.values()] for option in options]
    named += [[spec.kind] for spec in config.specs.values()]
    addresses = [*config.plugins, *plugins.ADDRESS.findall(json.dumps(named))]
    names = {address: plugins.register(address, folder).name for address in addresses}

    def renamed(value: Any) -> Any:
        if isinstance(value, dict):
            return {renamed(key): renamed(item) for key, item in value.items()}
        if isinstance(value, list):
            return [renamed(item) for item in value]
        if isinstance(value, str):
            return plugins.ADDRESS.sub(lambda found: names.get(found[0], found[0]), value)
        return value

    return _validated(renamed(config.plain()) | {"register": list(names)}) if names else config


def _validated(given: dict[str, Any]) -> Config:
    try:
        return Config.model_validate(given)
    except ValidationError as failure:
        # A value that may be of several types fails as each. The deepest failure says the most.
        error = max(failure.errors(), key=lambda one: (_is_of_a_key(one), len(one["loc"])))
    place, context = _place(error["loc"], given), error.get("ctx", {})
    choices = re.findall(r"[\w-]{2,}(?<!\bor)", context.get("expected", ""))
    match error["type"]:
        case _ if _is_of_a_key(error):
            raise unknown(f"key in the config at {place}:", *context["error"].args)
        case "literal_error":
            raise unknown(f"name in the config at {place}:", error["input"], choices)
        case "union_tag_invalid":
            kinds = re.findall(r"[\w-]+", context["expected_tags"])
            raise unknown(f"name in the config at {place}:", context["tag"], kinds)
        case "union_tag_not_found":
            problem = f"Add the key {context['discriminator']}"
        case "missing":
            problem = f"Add the key {error['loc'][-1]!r}"
        case "value_error":
            problem = str(context["error"])
        case "string_pattern_mismatch":
            problem = f"A name that goes into file names or prose must match {context['pattern']}"
        case _:
            problem = f"{error['input']!r} will not do. {error['msg']}"
    raise InputError(f"In the config at {place}: {problem}.")


def _is_of_a_key(error: Any) -> bool:
    return isinstance(error.get("ctx", {}).get("error"), UnknownKey)


def _place(location: tuple[str | int, ...], given: Any) -> str:
    """The keys that lead to an error, without the names of types that pydantic puts among them."""
    if location[:1] in [("tables",), ("figures",), ("claims",)]:
        location = (*location[:2], *location[3:])  # the kind, which may also be the name of a key
    keys = []
    for key in location:
        children = dict(enumerate(given)) if isinstance(given, list) else given
        if isinstance(children, dict) and key in children:
            keys.append(str(key))
            given = children[key]
    return ".".join(keys) or "the top level"
