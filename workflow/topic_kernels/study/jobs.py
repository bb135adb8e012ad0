"""What each job of the workflow is told. It reruns when a compared field of its record changes."""

import hashlib
import json
from dataclasses import dataclass, field, fields
from typing import Any, NamedTuple

from pydantic import BaseModel

from topic_kernels.corpus import Corpus
from topic_kernels.data.text import WordLimits
from topic_kernels.features.base import FeatureSpec
from topic_kernels.model.task import Task
from topic_kernels.study.splits import Sampling


@dataclass(frozen=True)
class Splitting:
    """A labelling of a corpus, under its data set's name, and how it is split."""

    dataset: str
    task: str | None
    repeats: bool
    sampling: Sampling

    def task_of(self, corpus: Corpus) -> Task:
        return Task.of(corpus, self.dataset, self.task, self.repeats)


class HeldOut(NamedTuple):
    """One split, by its splitting, its training size and its number."""

    splitting: Splitting
    size: int | None
    number: int


@dataclass(frozen=True)
class TopicJob:
    """One chain of one topic model.

    Attributes:
        held_out: the split whose test rows the model must not see. None if it sees every document.
        splittings: every way in which the corpus will be split, to refuse a bad one early.
    """

    key: str
    corpus: str
    name: str
    chain: int
    spec: FeatureSpec
    pruning: WordLimits
    seed: int
    held_out: HeldOut | None
    splittings: list[Splitting] = field(compare=False)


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


def digest(record: Any) -> str:
    """A short hash of a record's compared fields."""

    def plain(value: Any) -> Any:
        if hasattr(value, "__dataclass_fields__"):
            return {f.name: plain(getattr(value, f.name)) for f in fields(value) if f.compare}
        if isinstance(value, BaseModel):
            return plain(value.model_dump(mode="json"))
        if isinstance(value, float) and value.is_integer():  # a config may hold 2 or 2.0
            return int(value)
        if isinstance(value, dict):
            return [[str(key), plain(value[key])] for key in sorted(value, key=str)]
        return [plain(item) for item in value] if isinstance(value, list | tuple) else value

    return hashlib.sha256(json.dumps(plain(record)).encode()).hexdigest()[:16]
