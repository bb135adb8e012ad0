"""tmk train: fit one of the methods that tmk compare ranks, and store it."""

import zipfile
from pathlib import Path
from typing import Any

from topic_kernels.cli.inspecting import read_labelled, say
from topic_kernels.errors import InputError
from topic_kernels.own.design import NAME, design_study, named_features
from topic_kernels.own.model import train
from topic_kernels.study.config import read_yaml, resolve
from topic_kernels.study.names import BASELINES, BUILT_IN_FEATURES, terms_of
from topic_kernels.study.plan import runs_of

_OWN_FEATURES = {"fisher-hlda": "hlda", "fisher-plsi": "plsi50"} | dict.fromkeys(
    ("tfidf", *BASELINES), "raw"
)


def train_model(
    entry: dict[str, Any],
    out: Path,
    features: str | None,
    kernel: str | None,
    config_file: Path | None,
    seed: int,
) -> None:
    _check_target(out)
    if config_file:
        given = read_yaml(config_file)
        entry = resolve(given)["datasets"].get(NAME, {}) | {
            key: value for key, value in entry.items() if value not in ({}, 1)
        }
    corpus = read_labelled(entry)
    config = given if config_file else design_study(corpus, entry, seed)
    config["datasets"] = {NAME: entry}

    resolved = resolve(config)
    runs = [
        run for e in resolved["experiments"].values() for run in runs_of(e, resolved["protocol"])
    ]
    kernel = kernel or runs[0]["kernels"][0]
    features = features or _OWN_FEATURES.get(kernel, runs[0]["features"])
    known = config.setdefault("features", {})
    for name in {features, *(view for _, view in terms_of(kernel) if view)}:
        if name not in (*known, *BUILT_IN_FEATURES):
            known[name] = named_features(name, corpus)
    compared = (run for run in runs if run["features"] == features and kernel in run["kernels"])
    run = next(compared, runs[0]) | {"features": features, "kernels": [kernel]}

    say(f"Training {kernel} on {features}.")
    model, score = train(corpus, resolve(config), NAME, run)
    model.save(out)
    searched = "" if score is None else f" Its search reached {run['scoring']} {score:.3f}."
    say(f"Wrote {out}.{searched}")


def _check_target(out: Path) -> None:
    """Refuse before the training, and never replace anything but a model."""
    if not out.exists() or (out.is_file() and not out.stat().st_size):
        return
    if out.is_file() and zipfile.is_zipfile(out):
        with zipfile.ZipFile(out) as archive:
            if "header.npy" in archive.namelist():
                return
    raise InputError(f"{out} exists and is not a model. Give --out another file name.")
