"""From a checked config to the jobs that it asks for. No experiment is known here by name."""

import hashlib
import json
from collections.abc import Collection, Hashable
from dataclasses import asdict, dataclass, field, replace
from itertools import product
from typing import cast

from topic_kernels.data.text import WordLimits
from topic_kernels.errors import InputError
from topic_kernels.study.chains import HeldOut, TopicJob
from topic_kernels.study.jobs import Arm, EvaluationJob, Loan, Run, SplitJob, digest
from topic_kernels.study.matching import methods_of, unmatched
from topic_kernels.study.schema.claims import Claim
from topic_kernels.study.schema.figures import FigureEntry
from topic_kernels.study.schema.protocol import CLOSEST
from topic_kernels.study.schema.study import Config, Dataset
from topic_kernels.study.schema.tables import TableEntry
from topic_kernels.study.splits import Splitting


@dataclass(frozen=True)
class Plan:
    """The jobs of each stage, by the name that their files carry.

    Attributes:
        corpora: by data set.
        topics: by "data set/features", with an ending for a later chain or a held-out split.
        evaluations: by "experiment/data set/features", with ".variant" where there is one, and
            "/number" where each split is a job.
        tables, figures, claims: the config's entries whose scores are to be made.
        left_out: sentences on what a stored run could not give.
    """

    config: Config
    corpora: dict[str, Dataset] = field(default_factory=dict)
    topics: dict[str, TopicJob] = field(default_factory=dict)
    evaluations: dict[str, EvaluationJob] = field(default_factory=dict)
    tables: dict[str, TableEntry] = field(default_factory=dict)
    figures: dict[str, FigureEntry] = field(default_factory=dict)
    claims: dict[str, Claim] = field(default_factory=dict)
    left_out: list[str] = field(default_factory=list)
    _splittings: dict[str, list[Splitting]] = field(default_factory=dict)
    _fitted_by: dict[Hashable, Loan] = field(default_factory=dict)

    def evaluations_of(self, experiments: Collection[str], readings: Collection[str]) -> list[str]:
        """Those of some experiments, then those that reread them. `closest` needs every reading."""
        jobs, entries = self.evaluations.items(), self.config.experiments
        own = [key for key, job in jobs if job.run.experiment in experiments]
        return own + [
            key
            for key, job in jobs
            if job.run.rereads in experiments
            and job.run.experiment not in experiments
            and {CLOSEST, *entries[job.run.experiment].readings} & {*readings}
        ]

    def summarised_fits(self) -> dict[str, list[str]]:
        """For each "data set/features", its chains on all documents, or else one split's fit."""
        fits: dict[str, list[str]] = {}
        for job in sorted(self.topics.values(), key=lambda job: (bool(job.held_out), job.chain)):
            chains = fits.setdefault(f"{job.corpus}/{job.name}", [])
            if not (job.held_out and chains):
                chains.append(job.key)
        return fits

    def _add_corpus(self, name: str) -> list[Splitting]:
        self.corpora[name] = self.config.datasets[name]
        return self._splittings.setdefault(name, [])

    def _add_topics(
        self, corpus: str, name: str, chain: int = 0, held_out: HeldOut | None = None
    ) -> str:
        key = f"{corpus}/{name}"
        if held_out:
            key += f".{_split_name(*held_out)}"
        if chain:
            key += f".chain{chain}"
        config, splittings = self.config, self._add_corpus(corpus)
        spec, pruning = config.features[name].spec, _word_limits(config.datasets[corpus])
        self.topics[key] = TopicJob(
            key, corpus, name, chain, spec, pruning, config.seed, held_out, splittings
        )
        return key

    def _add_run(self, key: str, run: Run) -> None:
        dataset, features = self.config.datasets[run.dataset], self.config.specs | run.derived
        corpus = dataset.of or run.dataset
        documents = self.config.datasets[corpus]
        splitting = Splitting(run.dataset, dataset.task, documents.repeats, run.sampling)
        if splitting not in (splittings := self._add_corpus(corpus)):
            splittings.append(splitting)
        recipes = [arm.recipe(features) for arm in run.arms]
        specs = {name: spec for recipe in recipes for name, spec in recipe.specs.items()}
        models = [name for name, spec in specs.items() if spec.models]
        alike = [_what_decides(run, arm) for arm in run.arms]
        splits = []
        for size, number in product(run.sampling.train, range(run.sampling.splits)):
            chain = number % run.chains
            held_out = None if run.topics_see_test else HeldOut(splitting, size, number)
            if held_out and run.sampling.shares_test_rows:
                held_out = HeldOut(splitting, run.sampling.train[0], 0)
            shared = None if held_out and not run.sampling.shares_test_rows else chain
            fits = {name: self._add_topics(corpus, name, chain, held_out) for name in models}
            borrowed = {}
            for place, arm in enumerate([] if run.job_per_split else run.arms):
                used = tuple(fits[name] for name in recipes[place].topic_models)
                if loan := self._loan((alike[place], size, number, used), key, arm):
                    borrowed[place] = loan
            splits.append(SplitJob(size, number, shared, fits, borrowed))
        # A count kernel does not read the run's features, but must know what kind they are.
        needed = {*specs, *(name for recipe in recipes for name in recipe.named)}
        named = {name: spec for name, spec in features.items() if name in needed}
        pruning, seed = _word_limits(documents), self.config.seed
        job = EvaluationJob(key, run, corpus, splitting, pruning, named, seed, splits)
        if run.job_per_split:
            for number, split in enumerate(splits):
                part = f"{key}/{number}"
                self.evaluations[part] = replace(job, key=part, splits=[split])
        else:
            self.evaluations[key] = job

    def _loan(self, cell: Hashable, key: str, arm: Arm) -> Loan | None:
        """The earlier job that makes this very fit. If there is none, the job `key` makes it."""
        own = Loan(key, arm.kernel, arm.variant)
        loan = self._fitted_by.setdefault((cell, arm.has_spectrum), own)
        self._fitted_by.setdefault((cell, False), own)
        return None if loan.job == key else loan


def make_plan(config: Config) -> Plan:
    """The plan for a config that `resolve` has checked."""
    plan, runs, keys = Plan(config), config.runs, set()
    for run in runs:
        key = f"{run.experiment}/{run.dataset}/{run.features}"
        if run.variant:
            key += f".{run.variant}"
        if key in keys:
            raise InputError(
                f"experiments.{run.experiment} runs {run.features} on {run.dataset} twice. "
                "Give one of the two a `variant` name."
            )
        keys.add(key)
        plan._add_run(key, run)
    methods = methods_of(runs)
    for section in ("tables", "figures", "claims"):
        for name, entry in getattr(config, section).items():
            is_wanted = section == "claims" or config.asks_for(name, entry)
            if is_wanted and not unmatched(entry, methods):
                getattr(plan, section)[name] = entry
    for entry in (*plan.tables.values(), *plan.figures.values()):
        for corpus in entry.datasets:
            plan._add_corpus(corpus)
        for fit in entry.topics:
            if fit not in plan.summarised_fits():
                corpus, name = fit.split("/")
                plan._add_topics(corpus, name)
    return plan


def _word_limits(dataset: Dataset) -> WordLimits:
    return cast(WordLimits, dataset.pruning.plain())


def _split_name(splitting: Splitting, size: int | None, number: int) -> str:
    """Stored runs have this in their files' names, so it must not change."""
    sampling = asdict(splitting.sampling)
    task = {"name": splitting.dataset, "task": splitting.task, "repeats": splitting.repeats}
    sampling["sampling"] = sampling.pop("kind")
    split = {"task": task, "sampling": sampling, "size": size, "number": None}
    return f"{hashlib.sha256(json.dumps(split, sort_keys=True).encode()).hexdigest()[:6]}-{number}"


def _what_decides(run: Run, arm: Arm) -> str:
    """A hash of all that a fit depends on, but for its split and its topic models."""
    grid = {arm.fitted_kernel: arm.settings.grid.get(arm.fitted_kernel, {})}
    sampling = run.sampling
    folds = sampling.splits if sampling.kind == "folds" else 0
    return digest(
        [
            *(run.dataset, run.topics_see_test, run.evidence_rows),
            *(arm.fitted_features, arm.fitted_kernel, arm.tuning),
            replace(
                sampling, train=sampling.train if sampling.shares_test_rows else (), splits=folds
            ),
            replace(arm.settings, grid=grid, spectrum=[]),
        ]
    )
