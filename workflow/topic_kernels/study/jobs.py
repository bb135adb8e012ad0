"""A run of an experiment, and the job that evaluates it."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any

from pydantic import BaseModel

from topic_kernels.classifiers.base import Settings
from topic_kernels.data.text import WordLimits
from topic_kernels.features.base import FeatureSpec
from topic_kernels.model.recipe import Recipe
from topic_kernels.study.splits import Sampling, Splitting


@dataclass(frozen=True)
class Arm:
    """One method of a run: its names in scores.csv, and what is fitted under those names."""

    kernel: str
    tuning: str
    variant: str
    fitted_features: str
    fitted_kernel: str
    settings: Settings

    def recipe(self, specs: Mapping[str, FeatureSpec]) -> Recipe:
        return Recipe.of(self.fitted_features, self.fitted_kernel, specs, self.settings)

    @property
    def has_spectrum(self) -> bool:
        return self.fitted_kernel in self.settings.spectrum


@dataclass(frozen=True)
class Run:
    """One data set and its features in an experiment, with every inherited setting filled in.

    Attributes:
        arms: each of `kernels` with each tuning, or else those under other readings.
        rereads: in that case, the experiment whose methods they are.
        derived: the features that those readings make of the config's.
    """

    experiment: str
    dataset: str
    features: str
    variant: str
    sampling: Sampling
    settings: Settings
    kernels: list[str]
    topics_see_test: bool
    chains: int
    evidence_rows: int
    job_per_split: bool
    optional: bool
    arms: list[Arm]
    rereads: str = ""
    derived: dict[str, FeatureSpec] = field(default_factory=dict)


@dataclass(frozen=True)
class Loan:
    """The earlier job that makes a fit, and the names under which it records it."""

    job: str
    kernel: str
    variant: str


@dataclass(frozen=True)
class SplitJob:
    """One split of an evaluation.

    Attributes:
        size, number: as for a `Split`.
        chain: the number of its topic chain, if splits share chains.
        fits: the key of each topic model's job, by the name of its features.
        borrowed: the fits that earlier jobs make alike, by their place among the run's arms.
    """

    size: int | None
    number: int
    chain: int | None
    fits: dict[str, str]
    borrowed: dict[int, Loan]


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
    pruning: WordLimits
    specs: dict[str, FeatureSpec]
    seed: int
    splits: list[SplitJob]

    def recipes(self) -> list[Recipe]:
        return [arm.recipe(self.specs) for arm in self.run.arms]

    def fits(self) -> list[str]:
        return sorted({key for split in self.splits for key in split.fits.values()})

    def lenders(self) -> list[str]:
        return sorted({loan.job for split in self.splits for loan in split.borrowed.values()})

    def count_fits(self) -> int:
        return sum(len(self.run.arms) - len(split.borrowed) for split in self.splits)


def digest(record: Any, *, ordered: bool = False) -> str:
    """A short hash of a record's compared fields, and of its keys' order if that is `ordered`."""

    def plain(value: Any) -> Any:
        if hasattr(value, "__dataclass_fields__"):
            return {f.name: plain(getattr(value, f.name)) for f in fields(value) if f.compare}
        if isinstance(value, BaseModel):
            return plain(value.model_dump(mode="json"))
        if isinstance(value, float) and value.is_integer():  # a config may hold 2 or 2.0
            return int(value)
        if isinstance(value, dict):
            keys = value if ordered else sorted(value, key=str)
            return [[str(key), plain(value[key])] for key in keys]
        return [plain(item) for item in value] if isinstance(value, list | tuple) else value

    return hashlib.sha256(json.dumps(plain(record)).encode()).hexdigest()[:16]
