"""From a checked config to the jobs that it asks for. No experiment is known here by name."""

import hashlib
import json
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from itertools import product
from typing import Any

from topic_kernels.errors import InputError
from topic_kernels.study.names import ingredients_of_run

LOADING_KEYS = ("loader", "path", "options", "text", "min_class_size")
SAMPLING_KEYS = ("sampling", "train", "test", "splits")
Job = dict[str, Any]  # plain values: Snakemake compares them to decide what to rerun


@dataclass(frozen=True)
class Plan:
    """The jobs of each stage, by the name that their files carry.

    Attributes:
        corpora: by data set.
        splittings: every way in which each corpus will be split.
        topics: by "data set/fit".
        evaluations: by "experiment/data set/features", with ".variant" where there is one, and
            "/number" where each split is a job.
        tables, figures, claims: the config's entries whose experiments are to run.
    """

    corpora: dict[str, Job] = field(default_factory=dict)
    splittings: dict[str, list[Job]] = field(default_factory=dict)
    topics: dict[str, Job] = field(default_factory=dict)
    evaluations: dict[str, Job] = field(default_factory=dict)
    tables: dict[str, Job] = field(default_factory=dict)
    figures: dict[str, Job] = field(default_factory=dict)
    claims: dict[str, Job] = field(default_factory=dict)

    def evaluations_of(self, experiments: Collection[str]) -> list[str]:
        return [key for key, job in self.evaluations.items() if job["experiment"] in experiments]

    def splittings_of(self, fit: str) -> list[Job]:
        return self.splittings.get(self.topics[fit]["corpus"], [])

    def summarised_fits(self) -> dict[str, str]:
        """For each "data set/features", the fit to all documents, or else the first split's."""
        names = {key: key.partition(".")[0] for key in self.topics}
        first = {name: key for key, name in reversed(names.items())}
        return {name: name if name in self.topics else first[name] for name in names.values()}


def active(config: dict[str, Any], section: str) -> dict[str, Any]:
    """A section's entries, without those marked `extra` unless the config asks for extras."""
    entries = config[section].items()
    return {name: entry for name, entry in entries if config["extras"] or not entry.get("extra")}


def make_plan(config: dict[str, Any]) -> Plan:
    plan = Plan()
    experiments = active(config, "experiments")
    runs: dict[str, Job] = {}
    for experiment, entry in experiments.items():
        for run in runs_of(entry, config["protocol"]):
            key = f"{experiment}/{run['dataset']}/{run['features']}"
            key += f".{run['variant']}" if run["variant"] else ""
            if key in runs:
                raise InputError(
                    f"experiments.{experiment} runs {run['features']} on {run['dataset']} twice. "
                    "Give one of the two a `variant` name."
                )
            runs[key] = _evaluation(config, plan, experiment, run)
            plan.evaluations.update(_jobs_of(key, runs[key]))
    for section in ("tables", "figures", "claims"):
        for name, entry in active(config, section).items():
            if experiments.keys() >= set(experiments_of(entry)):
                getattr(plan, section)[name] = entry
    for entry in (*plan.tables.values(), *plan.figures.values()):
        for corpus in entry.get("datasets", ()):
            _corpus_job(config, plan, corpus)
        for fit in entry.get("topics", ()):
            if fit not in plan.summarised_fits():
                _topic_job(config, plan, *fit.split("/"))
    return plan


def experiments_of(entry: dict[str, Any]) -> list[str]:
    """The experiments that a table, a figure or a claim reads."""
    return listed(
        entry["where"]["experiment"] if "statement" in entry else entry.get("experiments", [])
    )


def runs_of(experiment: dict[str, Any], protocol: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """One run for each data set and features, with the settings that it inherits filled in."""
    shared = {key: value for key, value in experiment.items() if key in protocol}
    for run in experiment["runs"]:
        settings = {"variant": "", **protocol, **shared, **run}
        fixed_size = settings["sampling"] in ("folds", "given")
        settings["train"] = [None] if fixed_size else listed(settings["train"])
        if settings["sampling"] != "per-class":
            settings["test"] = None
        if settings["sampling"] == "given":
            settings["splits"] = 1
        for dataset, features in product(listed(run["dataset"]), listed(run["features"])):
            yield {**settings, "dataset": dataset, "features": features}


def listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _corpus_job(config: dict[str, Any], plan: Plan, corpus: str) -> Job:
    entry = config["datasets"][corpus]
    loading = {key: entry[key] for key in LOADING_KEYS if key in entry}
    return plan.corpora.setdefault(corpus, {"entry": loading, "seed": config["seed"]})


def _topic_job(
    config: dict[str, Any], plan: Plan, corpus: str, name: str, held_out: Job | None = None
) -> str:
    """Plan a fit to all documents, or to all but the test rows of the split `held_out`."""
    _corpus_job(config, plan, corpus)
    key = f"{corpus}/{name}"
    if held_out:
        key += f".{_digest({**held_out, 'number': None})}-{held_out['number']}"
    plan.topics[key] = {
        "corpus": corpus,
        "name": name,
        "entry": _without_title(config["features"][name]),
        "pruning": config["datasets"][corpus]["pruning"],
        "seed": config["seed"],
        "held_out": held_out,
    }
    return key


def _evaluation(config: dict[str, Any], plan: Plan, experiment: str, run: dict[str, Any]) -> Job:
    dataset = config["datasets"][run["dataset"]]
    corpus = dataset.get("of", run["dataset"])
    entry = config["datasets"][corpus]
    _corpus_job(config, plan, corpus)
    task = {"name": run["dataset"], "task": dataset.get("task"), "repeats": entry["repeats"]}
    splitting = {"task": task, "sampling": {key: run[key] for key in SAMPLING_KEYS}}
    if splitting not in plan.splittings.setdefault(corpus, []):
        plan.splittings[corpus].append(splitting)

    entries = ingredients_of_run(run, config["features"])
    models = [name for name, features in entries.items() if "model" in features]
    fits = []
    for size, number in product(run["train"], range(run["splits"])):
        held_out = None if run["topics_see_test"] else splitting | {"size": size, "number": number}
        fits.append({name: _topic_job(config, plan, corpus, name, held_out) for name in models})
    return run | {
        "experiment": experiment,
        "corpus": corpus,
        "task": task,
        "text": entry["text"],
        "entries": {name: _without_title(features) for name, features in entries.items()},
        "seed": config["seed"],
        "fits": fits,
    }


def _jobs_of(key: str, run: Job) -> dict[str, Job]:
    """A job covers as many splits as it has `fits`, from `first_split` on."""
    if not run["job_per_split"]:
        return {key: run | {"first_split": 0}}
    return {
        f"{key}/{number}": run | {"first_split": number, "fits": [fits]}
        for number, fits in enumerate(run["fits"])
    }


def _without_title(entry: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in entry.items() if key != "title"}


def _digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:6]
