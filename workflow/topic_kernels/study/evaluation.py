"""One job of an experiment: every method on some splits of one data set."""

import json
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import groupby, product
from typing import Any, Self, cast

import numpy as np
import pandas as pd

from topic_kernels.classifiers.base import FitReport, Surface
from topic_kernels.corpus import Corpus
from topic_kernels.errors import InputError
from topic_kernels.features.feature_set import FeatureSet
from topic_kernels.features.topic_fit import TopicFit
from topic_kernels.labels import Labels
from topic_kernels.model.method import Method, Sharing
from topic_kernels.model.recipe import Recipe
from topic_kernels.model.training import search_seed
from topic_kernels.scores import measures_of
from topic_kernels.study.evidence import Pool
from topic_kernels.study.jobs import Arm, EvaluationJob, SplitJob
from topic_kernels.study.matching import method_of
from topic_kernels.study.records import KEY, RECORD_FILES, FitKey, Records
from topic_kernels.study.sharing import SharedPairs
from topic_kernels.study.splits import Split, check_sizes, make_split, rows_apart_from_test
from topic_kernels.utils.arrays import Indices

# Shared matrices may take half of memory_gb, and only while a fit's own leave room for that.
SHARED_SHARE = 0.5
BYTES_PER_TRAINING_PAIR = 32
_ONE_ROW = ("scores", "costs", "evidence")  # the tables with one row for each fit

Columns = dict[str, Any]


@dataclass(frozen=True)
class Outcome:
    """One fit's columns of each table. Times are kept apart, so that the scores repeat exactly.

    `surfaces` has arrays over the search's grid, and `predictions` arrays over the test rows.
    """

    key: FitKey
    scores: Columns
    costs: Columns
    evidence: Columns
    surfaces: Columns
    predictions: Columns

    @classmethod
    def recorded(cls, records: Records, key: FitKey, arm: Arm) -> Self:
        """The outcome that a job's tables hold for the key's split and method."""
        parts: dict[str, Columns] = {}
        for name, table in records.items():
            for column in ("split", "train_size", "variant", "kernel", "tuning"):
                table = table[table[column] == key[column]]
            table = table.drop(columns=KEY)
            if name in _ONE_ROW:
                [parts[name]] = table.to_dict("records")
            else:
                parts[name] = {c: table[c].to_numpy() for c in table} if len(table) else {}
        if not arm.has_spectrum:
            parts["scores"].pop("min_eigenvalue", None)
        return cls(key, **parts)


def evaluate(
    job: EvaluationJob,
    corpus: Corpus,
    open_fit: Callable[[str], TopicFit],
    open_records: Callable[[str], Records],
    earlier: Callable[[FitKey, SplitJob, int], Outcome | None] = lambda *_: None,
    seconds_of_fit: Callable[[str], float] = lambda _: 0.0,
) -> Records:
    """Carry out a job of the plan.

    Args:
        open_fit: gives a topic model by its key in the plan.
        open_records: gives the records of an earlier job, which has made some of the same fits.
        earlier: gives what this job found before for a key, split and arm, if it still holds.
        seconds_of_fit: gives the CPU time that a topic model took, by its key.
    """
    run, trial, lenders = job.run, _Trial(job, corpus), cache(open_records)
    outcomes: dict[tuple[int | None, int, int], Outcome] = {}
    recipes = job.recipes()
    for planned, split, features, share in trial.splits(open_fit):
        for place, (arm, recipe) in enumerate(zip(run.arms, recipes, strict=True)):
            named = method_of(run, arm) | {"train_size": len(split.train), "split": split.number}
            key = cast(FitKey, {column: named[column] for column in KEY})
            if loan := planned.borrowed.get(place):
                theirs: FitKey = {**key, "kernel": loan.kernel, "variant": loan.variant}
                outcome = replace(Outcome.recorded(lenders(loan.job), theirs, arm), key=key)
            elif found := earlier(key, planned, place):
                outcome = found
            else:
                chain = planned.chain if recipe.topic_models else None
                outcome = trial.outcome(key, recipe, split, chain, features, share)
                fits = (planned.fits[name] for name in recipe.topic_models)
                outcome.costs["total_seconds"] += sum(map(seconds_of_fit, fits))
                print(*key.values(), f"{outcome.costs['fit_seconds']:.2f} s", flush=True)
            outcomes[split.size, split.number, place] = outcome
    order = product(job.splits, range(len(run.arms)))
    ordered = [outcomes[one.size, one.number, place] for one, place in order]
    return {name: _table(ordered, name) for name in RECORD_FILES}


class _Trial:
    """What all the fits of a job share."""

    def __init__(self, job: EvaluationJob, corpus: Corpus) -> None:
        self.job, self.corpus = job, corpus
        self.task = job.splitting.task_of(self.corpus)
        check_sizes(self.task, job.run.sampling)
        kind, test_only = job.run.sampling.kind, not job.run.topics_see_test
        self.pool = Pool.of(self.task, kind, job.seed, job.run.evidence_rows, test_only)
        self.ids = np.array(self.corpus.ids, dtype=object)
        self.seconds_of_view: dict[str, float] = {}

    @cached_property
    def copies(self) -> Indices:
        return self.corpus.copies()

    def splits(
        self, open_fit: Callable[[str], TopicFit]
    ) -> Iterator[tuple[SplitJob, Split, FeatureSet, Sharing | None]]:
        """Each split with its features. Splits that share a chain come together, and share more."""
        job, run, corpus = self.job, self.job.run, self.corpus
        specs = {name: spec for recipe in job.recipes() for name, spec in recipe.specs.items()}
        features = FeatureSet(corpus, specs, {}, job.pruning, None, job.corpus, job.seed)

        def sharing(one: SplitJob) -> tuple[str | int, ...]:
            if run.topics_see_test or run.sampling.shares_test_rows:
                return tuple(one.fits.values())
            return (job.splits.index(one),)

        for _, group in groupby(sorted(job.splits, key=sharing), key=sharing):
            planned = list(group)
            splits = [
                make_split(self.task, run.sampling, one.size, one.number, job.seed)
                for one in planned
            ]
            seen = None if run.topics_see_test else rows_apart_from_test(self.task, splits[0])
            if run.sampling.shares_test_rows and features.seen is not None:
                seen = features.seen  # so that what was learned from these rows is kept
            fits = {name: open_fit(key) for name, key in planned[0].fits.items()}
            for name, fit in fits.items():
                if fit.ids != corpus.ids:
                    raise InputError(f"{name} was fitted to other documents. Delete it and rerun.")
            features, pairs = features.with_topics(fits, seen), self._shared_pairs(splits)
            for one, split in zip(planned, splits, strict=True):
                pairs.begin_split(self._asked(split))
                room = BYTES_PER_TRAINING_PAIR * len(split.train) ** 2 <= pairs.memory_bytes
                exact = all(arm.settings.approximate is not True for arm in run.arms)
                yield one, split, features, pairs.shared if room and exact else None
            pairs.end_split()

    def outcome(
        self,
        key: FitKey,
        recipe: Recipe,
        split: Split,
        chain: int | None,
        features: FeatureSet,
        share: Sharing | None,
    ) -> Outcome:
        """Fit one method to a split's training rows, and test it on the others."""
        run, task = self.job.run, self.task
        dimension = 0
        for one in recipe.inputs:  # a view is made once, and counts for every method that reads it
            began = time.process_time()
            dimension += one.rows(features).shape[1]
            earlier = self.seconds_of_view.get(one.features, 0.0)
            self.seconds_of_view[one.features] = max(earlier, time.process_time() - began)
        seed = search_seed(self.job.seed, run.dataset, split.number)
        tuned = key["tuning"] == "tuned"
        began = time.process_time()
        method = Method.fit(
            recipe, features, task, split.train, tuned=tuned, seed=seed, share=share
        )
        fitted = time.process_time()
        predicted, margins = method.answer(features, split.test, share)
        costs = {"fit_seconds": fitted - began, "test_seconds": time.process_time() - fitted}
        views = {one.features for one in recipe.inputs}
        costs["total_seconds"] = sum(costs.values()) + sum(self.seconds_of_view[v] for v in views)

        held_out = self.pool.held_out(split)
        answers = np.empty(len(self.corpus), dtype=object)
        answers[split.test] = predicted
        if len(others := np.setdiff1d(held_out, split.test)):
            answers[others], _ = method.answer(features, others, share)
        evidence, evidence_columns = self.pool.record(split, answers[held_out])

        truth, facts = task.labels[split.test], _report_columns(method.report)
        costs["train_cpu_seconds"] = facts.pop("train_cpu_seconds", np.nan)
        setting = {
            "test_size": len(split.test),
            "train_per_class": split.size if run.sampling.kind in ("per-class", "pool") else None,
            "dimension": dimension,
            "multiclass": recipe.settings.multiclass,
            "chain": chain,
        }
        positive = self.job.splitting.task if self.job.splitting.task in method.classes_ else None
        scores = measures_of(truth, predicted, margins, positive)
        if run.sampling.kind == "given":
            new = ~np.isin(self.copies[split.test], self.copies[split.train])
            scores["test_repeats"] = int((~new).sum())
            right = (truth == predicted)[new]
            scores["accuracy_on_new_rows"] = right.mean() if new.any() else np.nan
        return Outcome(
            key,
            scores=scores | evidence_columns | setting | facts,
            costs=costs,
            evidence=evidence,
            surfaces=_surface_columns(method.report.surface),
            predictions={
                "id": self.ids[split.test],
                "label": Labels(truth).shown(),
                "predicted": Labels(predicted).shown(),
            },
        )

    def _asked(self, split: Split) -> Indices:
        return np.union1d(split.test, self.pool.held_out(split))

    def _shared_pairs(self, splits: list[Split]) -> SharedPairs:
        memory = SHARED_SHARE * self.job.run.settings.memory_gb * 2**30
        training = np.unique(np.concatenate([split.train for split in splits]))
        asked = [self._asked(split) for split in splits]
        together = np.unique(np.concatenate(asked))
        apart = sum(len(split.train) * len(rows) for split, rows in zip(splits, asked, strict=True))
        if len(training) * len(together) < apart:
            return SharedPairs(memory, together, len(training))
        return SharedPairs(memory)


def _report_columns(report: FitReport) -> Columns:
    """What was chosen and measured on the training rows alone."""
    columns: Columns = {
        "params": _as_json(report.params),
        "converged": report.converged,
        "approximate": report.approximate,
        "cv_score": np.nan if report.cv_score is None else report.cv_score,
    }
    if surface := report.surface:
        columns["edges"] = " ".join(surface.edges)
        columns["grid_average"] = np.mean(surface.scores)
        columns["grid_deviation"] = np.std(surface.scores)
    return columns | report.measures


def _surface_columns(surface: Surface | None) -> Columns:
    """Grids follow each split's scale, so `setting` is what matches points across splits."""
    if surface is None:
        return {}
    but_c = ({name: v for name, v in point.items() if name != "C"} for point in surface.points)
    settings = np.array([_as_json(point) for point in but_c])
    return {
        "C": np.array([point.get("C", np.nan) for point in surface.points], dtype=float),
        "setting": pd.factorize(settings)[0],
        "params": settings,
        "score": surface.scores,
        "converged": surface.converged,
    }


def _table(outcomes: Sequence[Outcome], name: str) -> pd.DataFrame:
    filled = [outcome for outcome in outcomes if getattr(outcome, name)]
    parts = [getattr(outcome, name) for outcome in filled]
    if name in _ONE_ROW or not parts:
        return pd.DataFrame([{**one.key, **getattr(one, name)} for one in filled])
    lengths = [len(next(iter(part.values()))) for part in parts]
    keys = pd.DataFrame([outcome.key for outcome in filled])
    columns = {column: np.concatenate([part[column] for part in parts]) for column in parts[0]}
    return keys.take(np.repeat(keys.index, lengths)).reset_index(drop=True).assign(**columns)


def _as_json(params: Mapping[str, float]) -> str:
    return json.dumps({name: float(f"{value:.6g}") for name, value in params.items()})
