"""tmk train: fit one of the methods that tmk compare ranks, and store it."""

import zipfile
from pathlib import Path
from typing import Any

from topic_kernels.cli.inspecting import read_labelled, say
from topic_kernels.cli.options import with_absolute_paths
from topic_kernels.corpus import Corpus
from topic_kernels.errors import InputError, unknown
from topic_kernels.own.design import NAME, design_study, named_features
from topic_kernels.own.model import train
from topic_kernels.study.config import merged, read_yaml, resolve
from topic_kernels.study.names import BASELINES, BUILT_IN_FEATURES, terms_of
from topic_kernels.study.plan import runs_of

_OWN_FEATURES = {"fisher-hlda": "hlda", "fisher-plsi": "plsi50"} | dict.fromkeys(
    ("tfidf", *BASELINES), "raw"
)


def train_model(
    entry: dict[str, Any],
    out: Path,
    method: dict[str, str | None],
    config_file: Path | None,
    seed: int | None,
) -> None:
    """`method` has the features, kernel, variant and tuning, each None unless it was given."""
    _check_target(out)
    if config_file:
        config, name = _given_config(config_file, entry)
        corpus = read_labelled(config["datasets"][name])
    else:
        corpus, name = read_labelled(entry), NAME
        config = resolve(design_study(corpus, entry, 0))
    if seed is not None:
        config["seed"] = seed
    run = _chosen_run(config, method)
    config = resolve(merged(config, {"features": _undefined_features(config, run, corpus)}))

    say(f"Training {run['kernels'][0]} on {run['features']}.")
    model, score = train(corpus, config, name, run)
    model.save(out)
    searched = "" if score is None else f" Its search reached {run['scoring']} {score:.3f}."
    say(f"Wrote {out}.{searched}")


def _given_config(path: Path, entry: dict[str, Any]) -> tuple[dict[str, Any], str]:
    """The config, with the command line's path and flags laid over its one data set."""
    given = read_yaml(path)
    config = resolve(given) if isinstance(given, dict) and "experiments" in given else {}
    own = [name for name, dataset in config.get("datasets", {}).items() if "path" in dataset]
    if len(own) != 1:
        raise InputError(
            f"{path} is not a config with experiments on one data set of your own. "
            "Give --config the config.yaml that tmk compare wrote."
        )
    dataset = config["datasets"][own[0]]
    for part in ("options", "text"):
        dataset[part] = with_absolute_paths(dataset[part], path.parent) | entry[part]
    dataset.update(path=entry["path"], title=entry["title"])
    dataset["min_class_size"] = max(dataset["min_class_size"], entry["min_class_size"])
    return config, own[0]


def _chosen_run(config: dict[str, Any], method: dict[str, str | None]) -> dict[str, Any]:
    """The config's run of that method, or else its first run's protocol applied to the method."""
    experiments = config["experiments"].values()
    runs = [run for experiment in experiments for run in runs_of(experiment, config["protocol"])]
    variants = {run["variant"] for run in runs}
    variant = method["variant"] or min(variants)
    if variant not in variants:
        raise unknown("--variant", variant, variants)
    runs = [run for run in runs if run["variant"] == variant]
    kernel = method["kernel"] or runs[0]["kernels"][0]
    features = method["features"] or _OWN_FEATURES.get(kernel, runs[0]["features"])
    compared = (run for run in runs if run["features"] == features and kernel in run["kernels"])
    chosen = {"features": features, "kernels": [kernel], "tunings": [method["tuning"] or "tuned"]}
    return next(compared, runs[0]) | chosen


def _undefined_features(
    config: dict[str, Any], run: dict[str, Any], corpus: Corpus
) -> dict[str, Any]:
    names = {run["features"], *(view for _, view in terms_of(run["kernels"][0]) if view)}
    undefined = names - {*config["features"], *BUILT_IN_FEATURES}
    return {name: named_features(name, corpus) for name in sorted(undefined)}


def _check_target(out: Path) -> None:
    """Refuse before the training, and never replace anything but a model."""
    if not out.exists() or (out.is_file() and not out.stat().st_size):
        return
    if out.is_file() and zipfile.is_zipfile(out):
        with zipfile.ZipFile(out) as archive:
            if "header.npy" in archive.namelist():
                return
    raise InputError(f"{out} exists and is not a model. Delete it, or give --out another name.")
