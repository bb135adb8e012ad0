"""A checked config as typed records. config/README.md explains each key."""

from collections.abc import Iterator
from dataclasses import dataclass, fields
from itertools import product
from typing import Any, Self

from topic_kernels.classifiers.base import Settings
from topic_kernels.features.base import FeatureSpec
from topic_kernels.features.blocks import BLOCKS
from topic_kernels.features.registry import FEATURES
from topic_kernels.features.topics import TOPICS
from topic_kernels.storage import storable
from topic_kernels.study.entries import Entries, experiments_of, listed
from topic_kernels.study.splits import Sampling


@storable
@dataclass(frozen=True)
class Dataset:
    """An entry under `datasets`. One that is `of` another has that one's way of loading.

    Attributes:
        corpus: the name of the data set whose documents it labels: its own, or that of `of`.
        loading: the keys that say how those documents are read, for `load_dataset`.
    """

    name: str
    corpus: str
    task: str | None
    repeats: bool
    pruning: dict[str, Any]
    loading: dict[str, Any]


@storable
@dataclass(frozen=True)
class Run:
    """One data set and its features in an experiment, with every inherited setting filled in."""

    experiment: str
    dataset: str
    features: str
    variant: str
    kernels: list[str]
    tunings: list[str]
    sampling: Sampling
    settings: Settings
    topics_see_test: bool
    chains: int
    evidence_rows: int
    job_per_split: bool
    optional: bool = False


@dataclass(frozen=True)
class Config:
    """A study. Without `extras`, whatever is marked `extra` is left out of `runs` and the outputs.

    Attributes:
        runs: those that are not extra come first.
        tables, figures, claims: as their schemas describe them.
        plain: the whole config as `resolve` gave it, which the report and the provenance quote.
    """

    results: str
    seed: int
    redraw_from: str | None
    batches: int | None
    register: list[str]
    datasets: dict[str, Dataset]
    features: dict[str, FeatureSpec]
    runs: list[Run]
    tables: Entries
    figures: Entries
    claims: Entries
    plain: dict[str, Any]

    @classmethod
    def of(cls, plain: dict[str, Any]) -> Self:
        def active(section: str) -> Entries:
            entries = plain[section].items()
            return {name: one for name, one in entries if plain["extras"] or not one.get("extra")}

        experiments = sorted(active("experiments").items(), key=lambda e: bool(e[1].get("extra")))
        extras = {name for name, experiment in experiments if experiment.get("extra")}
        claims = {
            name: {"family": "extra" if extras & set(experiments_of(claim)) else "main"} | claim
            for name, claim in active("claims").items()
        }
        runs = [run for name, one in experiments for run in runs_of(name, one, plain["protocol"])]
        return cls(
            results=plain["results"],
            seed=plain["seed"],
            redraw_from=plain["redraw_from"],
            batches=plain["batches"],
            register=plain["register"],
            datasets={name: _dataset(name, plain["datasets"]) for name in plain["datasets"]},
            features={name: feature_spec(entry) for name, entry in plain["features"].items()},
            runs=[run for run in runs if _is_wanted(run, plain)],
            tables=active("tables"),
            figures=active("figures"),
            claims=claims,
            plain=plain,
        )


def feature_spec(entry: dict[str, Any]) -> FeatureSpec:
    options, context = entry.get("options", {}), entry.get("context", False)
    if "model" in entry:
        return FeatureSpec(TOPICS.name, options, (), (), tuple(listed(entry["model"])), context)
    if "blocks" in entry:
        blocks = entry["blocks"]
        return FeatureSpec(BLOCKS.name, options, tuple(blocks), tuple(blocks.values()), (), context)
    parts = tuple(listed(entry.get("of", [])))
    return FeatureSpec(entry.get("kind") or entry["take"], options, parts, (), (), context)


def runs_of(name: str, experiment: dict[str, Any], protocol: dict[str, Any]) -> Iterator[Run]:
    """An experiment's runs, one for each data set and features."""
    for run in experiment["runs"]:
        keys = {"variant": "", **protocol, **experiment, **run}
        kind = keys["sampling"]
        sampling = Sampling(
            kind,
            train=(None,) if kind in ("folds", "given") else tuple(listed(keys["train"])),
            test=keys["test"] if kind == "per-class" else None,
            splits=1 if kind == "given" else keys["splits"],
        )
        settings = Settings(**{field.name: keys[field.name] for field in fields(Settings)})
        keys |= {"experiment": name, "sampling": sampling, "settings": settings}
        for dataset, features in product(listed(run["dataset"]), listed(run["features"])):
            keys |= {"dataset": dataset, "features": features}
            yield Run(**{field.name: keys[field.name] for field in fields(Run)})


def _is_wanted(run: Run, plain: dict[str, Any]) -> bool:
    if run.features in plain["without"]:
        return False
    entry = plain["features"].get(run.features, {"kind": run.features})
    installed = FEATURES[feature_spec(entry).kind].installed
    return not run.optional or installed is None or installed()


def _dataset(name: str, entries: Entries) -> Dataset:
    corpus = entries[name].get("of", name)
    entry = entries[corpus]
    loading_keys = ("loader", "path", "unlabelled", "test", "options", "text", "min_class_size")
    loading = {key: entry[key] for key in loading_keys if key in entry}
    task = entries[name].get("task")
    return Dataset(name, corpus, task, entry["repeats"], entry["pruning"], loading)
