"""A study's config.yaml, which `tmk compare` writes and its owner may then edit or move.

Its paths are relative to its folder, so that a study can move together with its data. Its first
line has two digests. One shows whether it was edited, and the other which options it came from.
"""

import hashlib
import json
import os
import re
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import yaml

from topic_kernels.errors import InputError

_HEADING = "# Written by tmk compare ({} {}). Edit it and run the command again: edits are kept.\n"
_WRITTEN = re.compile(r"# Written by tmk compare \((?P<body>\w+)(?: (?P<options>\w+))?\).*\n")
_PATHS = ("path", "unlabelled", "test", "labels", "vocabulary", "stop_words")
_AFRESH = "Move it away to start afresh, or give --out another folder."

Entry = dict[str, Any]


def is_edited(path: Path) -> bool:
    """Whether the file is there, and is not as `designed_text` gave it."""
    if not path.is_file():
        return False
    text = _read(path)
    written = _WRITTEN.match(text)
    return not written or written["body"] != _digest(text[written.end() :])


def designed_text(path: Path, config: dict[str, Any], entry: Entry, seed: int | None) -> str:
    """The text for a config that was designed from a command's data set `entry` and `seed`."""
    datasets = {
        name: _with_paths(dataset, lambda file: _relative(file, path.parent))
        for name, dataset in config["datasets"].items()
    }
    plain = json.loads(json.dumps(config | {"datasets": datasets}))  # or YAML would write aliases
    body = yaml.safe_dump(plain, sort_keys=False, allow_unicode=True, default_flow_style=None)
    return _HEADING.format(_digest(body), _options_digest(entry, seed)) + body


def kept_text(path: Path, config: Any, entry: Entry, seed: int | None) -> str:
    """The text of an edited `config`, changed only to follow files that have moved.

    Its edits win over the options that it was written for. Other options are refused where they
    contradict it.
    """
    text = _read(path)
    written = _WRITTEN.match(text)
    same_options = not written or written["options"] in (None, _options_digest(entry, seed))
    stated = _stated_settings(path, config)
    for key, wanted in _settings(entry, seed).items():
        found = stated.get(key)
        if _is_file(key, wanted):
            if found and (path.parent / found).exists():
                if (path.parent / found).samefile(wanted):
                    continue
            elif found and Path(found).name == Path(wanted).name:
                text = _replaced(text, found, _relative(wanted, path.parent))
                continue
        elif _as_words(found) == _as_words(wanted):
            continue
        elif same_options:
            warnings.warn(
                f"{path} sets {key} to {found!r}, and wins over {wanted!r}.", stacklevel=2
            )
            continue
        raise InputError(
            f"{path} was edited, and its {key} is {found!r}, but the command gives {wanted!r}. "
            "Make the two agree, move the config away to start afresh, or give another --out."
        )
    return text


def located(entry: Entry, folder: Path) -> Entry:
    """A data set's entry from a config in `folder`, with paths that hold from anywhere."""

    def absolute(name: str) -> str:
        return str((folder / name).absolute()) if (folder / name).exists() else name

    return _with_paths(entry, absolute)


def _stated_settings(path: Path, config: Any) -> dict[str, Any]:
    try:
        own = [dataset for dataset in config["datasets"].values() if "path" in dataset]
        stated = _settings(own[0], config.get("seed", 0))
        return stated | {"test": next((one["test"] for one in own if "test" in one), None)}
    except (AttributeError, LookupError, TypeError):
        raise InputError(f"{path} is not a config of tmk compare. {_AFRESH}") from None


def _settings(entry: Entry, seed: int | None) -> dict[str, Any]:
    """All that a command's arguments set, by name."""
    settings = entry.get("options", {}) | entry.get("text", {}) | {"seed": seed}
    settings |= {key: entry.get(key) for key in ("path", "unlabelled", "test")}
    if entry.get("min_class_size", 1) > 1:
        settings["min_class_size"] = entry["min_class_size"]
    return {key: value for key, value in settings.items() if value is not None}


def _options_digest(entry: Entry, seed: int | None) -> str:
    settings = _settings(entry, seed).items()
    return _digest(repr(sorted(pair for pair in settings if not _is_file(*pair))))


def _is_file(key: str, value: Any) -> bool:
    """A command gives files by absolute paths. Stop words may be a language instead."""
    return key in _PATHS and Path(value).is_absolute() and Path(value).exists()


def _with_paths(entry: Entry, convert: Callable[[str], str]) -> Entry:
    converted = dict(entry)
    for key, value in entry.items():
        if key in ("options", "text"):
            converted[key] = _with_paths(value, convert)
        elif key in _PATHS and isinstance(value, str):
            converted[key] = convert(value)
    return converted


def _relative(name: str, folder: Path) -> str:
    file = Path(name)
    if not file.is_absolute():
        return name
    return os.path.relpath(file.parent.resolve() / file.name, folder.resolve())


def _replaced(text: str, old: str, new: str) -> str:
    """The YAML with one value replaced wherever it stands, and its comments and layout kept."""
    for token in reversed(list(yaml.scan(text))):
        if isinstance(token, yaml.ScalarToken) and token.value == old:
            quoted = json.dumps(new, ensure_ascii=False)
            text = text[: token.start_mark.index] + quoted + text[token.end_mark.index :]
    return text


def _as_words(value: Any) -> list[str]:
    """A column is the same as 3, "3" or ["3"]."""
    return [str(one) for one in (value if isinstance(value, list) else [value])]


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8-sig", errors="replace")


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:10]
