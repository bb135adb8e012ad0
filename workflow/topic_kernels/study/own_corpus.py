"""The study of a user's corpus: the config that `tmk compare` designs, writes and runs."""

import hashlib
import json
import os
import re
import warnings
from collections import Counter
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import yaml

from topic_kernels.corpus import Corpus
from topic_kernels.errors import InputError
from topic_kernels.features.base import FeatureSpec
from topic_kernels.model.default import (
    LARGE,
    NAME,
    default_recipe,
    features_named,
    pruning_for,
    settings_for,
    topic_counts_for,
)
from topic_kernels.model.task import Task, refuse_small_classes
from topic_kernels.study.config import ENDING

TEST_TABLE = "leaderboard-test"
EXPERIMENT = "compare"
SMALLEST_CLASS = 4  # one document to test, and one for each fold of the search
MOST_CLASSES = 200
SLOW = 2000  # from so many documents, a fold takes far longer than starting a job
DISTRIBUTION_KERNELS = ["tmk", "hellinger", "rbf", "linear"]
_FOLDS = (
    "The documents are cut into {folds} folds. Each method is tested on each fold in turn, after "
    "being trained and tuned on the other folds. "
)
_DEFAULT = {
    "title": "What the default is",
    "text": "The default is what tmk train fits when you name no method. It is kernel ridge "
    "regression. For texts, it weighs their topics, words, pairs of words and characters by how "
    "well each predicts your labels. The Topic Model Kernel (TMK) compares two documents' topics, "
    "and TF-IDF compares their words.",
}
_MEANINGS = {
    "macro_f1": "Macro F1 gives every class the same weight, and is 100% when every document gets "
    "its own label.",
    "micro_f1": "Micro F1 counts every label of every document alike, and is 100% when each "
    "document gets all of its labels and no other.",
}

Entry = dict[str, Any]  # a mapping of a config, such as a data set's
Written = Mapping[str, object]  # one that is only written out


def _outputs(measure: str, models: list[str], *, has_test_set: bool) -> Written:
    """The config's `tables`, `figures` and `report`. The first of `models` has its words shown."""
    scored = {"experiments": [EXPERIMENT], "measure": measure}
    tables = {
        "leaderboard": {"kind": "leaderboard", "title": "Leaderboard", **scored},
        "per-class": {
            "kind": "per-class",
            "title": "The recommended method on each class",
            "caption": "Precision is the share of a class's predictions that are right. Recall is "
            "the share of its documents that are found. F1 is their harmonic mean.",
            **scored,
        },
        "corpus": {"kind": "datasets", "title": "The corpus", "datasets": [NAME]},
    }
    figures = {
        "leaderboard": {"kind": "leaderboard", "title": "Scores with their intervals", **scored},
        "confusion": {
            "kind": "confusion",
            "title": "Which classes the recommended method confuses",
            "caption": "Each row shows how the documents of one class were labelled, in percent. "
            "Right answers lie on the diagonal.",
            **scored,
        },
    }
    if measure == "micro_f1":  # with several labels a row, none is mistaken for another
        del figures["confusion"]
    sections = [
        {
            "title": "How the methods compare",
            "text": _FOLDS + _MEANINGS[measure],
            "remarks": [_DEFAULT],
            "show": ["leaderboard"],
        },
        {"title": "Class by class", "show": ["per-class", *figures.keys() & {"confusion"}]},
        {"title": "Topics", "show": ["top-words"]},
    ]
    if models:
        caption = "These topics were fitted without the documents of the first fold."
        topics = {"kind": "top-words", "topics": [f"{NAME}/{models[0]}"], "caption": caption}
        tables["top-words"] = {"title": "The likeliest words of each topic", **topics}
        figures["top-words"] = {"title": "The largest topics", **topics}
    if has_test_set:
        tables[TEST_TABLE] = {
            "kind": "test-set",
            "title": "Scores on the test set",
            "experiments": [EXPERIMENT, EXPERIMENT + ENDING],
            "datasets": [NAME + ENDING],
            "measure": measure,
        }
    appendix = {"title": "The corpus and the searches", "appendix": True, "show": ["corpus"]}
    report = {
        "recommend": "leaderboard",
        "sections": [*sections, appendix | {"surfaces": {EXPERIMENT: ""}}],
        "numbers": {"folds": {"setting": "protocol.splits"}},
    }
    return {"tables": tables, "figures": figures, "report": report}


def design_study(corpus: Corpus, dataset: Entry, seed: int) -> Entry:
    """Cross-validation that weighs classes alike, with an effort that follows the corpus's size."""
    several = corpus.labels.several
    sizes = _distinct_sizes(corpus, dataset["title"])
    documents, measure = sum(sizes.values()), "micro_f1" if several else "macro_f1"
    features, runs = _methods(corpus, documents)
    settings = settings_for(corpus)
    models = [name for name, entry in features.items() if "model" in entry]
    return {
        "title": f"Which method suits {dataset['title']}?",
        "results": ".",
        "seed": seed,
        "headline": "leaderboard",
        "datasets": {NAME: dataset},
        "pruning": pruning_for(corpus),
        "features": features,
        "protocol": {
            "sampling": "folds",
            "splits": min(5 if documents < LARGE else 3, *sizes.values()),
            "topics_see_test": False,
            "tunings": ["tuned"],
            **{key: getattr(settings, key) for key in ("scoring", "class_weight", "search_rows")},
        },
        "experiments": {EXPERIMENT: {"runs": runs}},
        **_outputs(measure, models, has_test_set="test" in dataset),
    }


def _distinct_sizes(corpus: Corpus, title: str) -> dict[str, int]:
    task = Task.of(corpus, title)
    if task.labels.several:  # no label needs rows in every fold, so all count as one class
        return {"": len(set(task.groups[task.usable].tolist()))}
    labels, groups = task.labels[task.usable].tolist(), task.groups[task.usable].tolist()
    pairs = set(zip(labels, groups, strict=True))
    # A text that is repeated under several labels can fall anywhere, so it counts for none.
    labellings = Counter(group for _, group in pairs)
    certain = Counter(label for label, group in pairs if labellings[group] == 1)
    sizes = {label: certain[label] for label in set(labels)}
    if len(sizes) > MOST_CLASSES:
        raise InputError(
            f"{title} has {len(sizes):,} classes, and the limit is {MOST_CLASSES}. Check "
            "--label-column, or set the rare classes aside with --min-class-size."
        )
    remedy = f"set them aside with --min-class-size {SMALLEST_CLASS}"
    refuse_small_classes(title, dict(sorted(sizes.items())), SMALLEST_CLASS, remedy)
    return sizes


def _methods(corpus: Corpus, documents: int) -> tuple[dict[str, Written], list[Written]]:
    """The config's `features`, and the runs. They always include the default."""
    default = default_recipe(corpus)
    specs: dict[str, FeatureSpec] = {}
    kernels: dict[str, list[str]] = {}
    if corpus.kind != "counts":
        signed = corpus.counted().min() < 0
        own = ["rbf", "linear", "poly"] if signed else [*DISTRIBUTION_KERNELS, "chi2", "poly"]
        kernels["raw"] = [*own, "majority"]
    else:
        names = [f"lda{count}" for count in topic_counts_for(len(corpus))]
        for name in [*names, *(["mc2"] if corpus.context is not None else [])]:
            specs |= features_named(name, corpus)
            kernels[name] = list(DISTRIBUTION_KERNELS)
        kernels[names[0]] += ["fisher", "tmk+tfidf"]
        kernels["raw"] = ["tfidf-linear", "naive-bayes", "majority"]
    specs |= features_named(default.features, corpus)
    kernels.setdefault(default.features, []).append(default.kernel)
    if corpus.labels.several:
        kernels["raw"] = [name for name in kernels["raw"] if name != "naive-bayes"]
    slowest = {next(iter(kernels)), default.features} - {"raw"} if documents >= SLOW else set()
    runs: list[Written] = [
        {"dataset": NAME, "features": name, "kernels": own}
        | ({"job_per_split": True} if name in slowest else {})
        for name, own in kernels.items()
    ]
    return {name: _entry(spec) for name, spec in specs.items()}, runs


def _entry(spec: FeatureSpec) -> Written:
    if spec.parts:
        return {"kind": spec.kind, "of": list(spec.parts), "title": "the ensemble"}
    if spec.context:
        return {"model": "mc2", "context": True, "title": "MC2"}
    title = f"{spec.options['n_topics']} LDA topics"
    return {"model": "lda", "options": spec.options, "title": title}


# A study's config.yaml, which `tmk compare` writes and its owner may then edit or move.
#
# Its paths are relative to its folder, so that a study can move together with its data. Its first
# line has two digests. One shows whether it was edited, and the other which options it came from.

_HEADING = "# Written by tmk compare ({} {}). Edit it and run the command again: edits are kept.\n"
_WRITTEN = re.compile(r"# Written by tmk compare \((?P<body>\w+)(?: (?P<options>\w+))?\).*\n")
_PATHS = ("path", "unlabelled", "test", "labels", "vocabulary", "stop_words")
_AFRESH = "Move it away to start afresh, or give --out another folder."


def is_edited(path: Path) -> bool:
    """Whether the file is there, and is not as `designed_text` gave it."""
    if not path.is_file():
        return False
    text = _read(path)
    written = _WRITTEN.match(text)
    return not written or written["body"] != _digest(text[written.end() :])


def designed_text(path: Path, config: Entry, entry: Entry, seed: int | None) -> str:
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
