"""A run of an experiment, and the job that evaluates it."""

from dataclasses import dataclass
from typing import Any

from topic_kernels.classifiers.base import Settings
from topic_kernels.features.base import FeatureSpec
from topic_kernels.model.recipe import Recipe
from topic_kernels.study.jobs import SplitJob, Splitting
from topic_kernels.study.splits import Sampling


@dataclass(frozen=True)
class Run:
    """One data set and its features in an experiment, with every inherited setting filled in."""

    experiment: str
    dataset: str
    features: str
    variant: str
    sampling: Sampling
    settings: Settings
    kernels: list[str]
    tunings: list[str]
    topics_see_test: bool
    chains: int
    evidence_rows: int
    job_per_split: bool
    optional: bool


@dataclass(frozen=True)
class EvaluationJob:
    """Every kernel of a run, on some or all of its splits.

    Attributes:
        pruning: the data set's key of that name.
        specs: the features that its kernels read, and their parts.
    """

    key: str
    run: Run
    corpus: str
    splitting: Splitting
    pruning: dict[str, Any]
    specs: dict[str, FeatureSpec]
    seed: int
    splits: list[SplitJob]

    def recipes(self) -> list[Recipe]:
        run = self.run
        return [Recipe.of(run.features, kernel, self.specs, run.settings) for kernel in run.kernels]

    def fits(self) -> list[str]:
        return sorted({key for split in self.splits for key in split.fits.values()})

    def lenders(self) -> list[str]:
        return sorted({key for split in self.splits for key in split.borrowed.values()})

    def count_fits(self) -> int:
        methods = len(self.run.kernels) * len(self.run.tunings)
        return sum(methods - len(split.borrowed) for split in self.splits)
