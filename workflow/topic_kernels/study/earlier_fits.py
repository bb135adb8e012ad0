"""The fits that a job made when it last ran, so that adding a kernel fits only that kernel.

Snakemake removes a job's outputs before it runs again, so a copy is kept in the run's cache.
"""

import shutil
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from topic_kernels.errors import InputError
from topic_kernels.files import read_json, write_json
from topic_kernels.study.folder import RECORD_FILES, RunFolder
from topic_kernels.study.jobs import Loan, SplitJob, digest
from topic_kernels.study.outcomes import Outcome, Records
from topic_kernels.study.runs import EvaluationJob


@dataclass
class EarlierFits:
    """`code` has a digest of the code behind each of the run's arms."""

    folder: RunFolder
    job: EvaluationJob
    code: list[str]

    def outcome(self, key: dict[str, Any], split: SplitJob, place: int) -> Outcome | None:
        """That of the arm at `place` on this split, unless what it rests on has changed."""
        prints, records = self._kept
        if records is None or self._print(split, place) not in prints:
            return None
        arm = self.job.run.arms[place]
        own = Loan(self.job.key, arm.kernel, arm.variant)
        return records.outcome(key, own, with_spectrum=arm.has_spectrum)

    def keep(self) -> None:
        """Call it when the job has written its records."""
        self._index.unlink(missing_ok=True)
        self._index.parent.mkdir(parents=True, exist_ok=True)
        for file in RECORD_FILES.values():
            shutil.copyfile(self.folder.evaluation(self.job.key) / file, self._index.parent / file)
        places = range(len(self.job.run.arms))
        prints = [self._print(split, place) for split in self.job.splits for place in places]
        write_json(self._index, {"state": self._state(), "fits": prints})

    @property
    def _index(self) -> Path:
        return self.folder.kept_fits(self.job.key) / "fits.json"

    @cached_property
    def _kept(self) -> tuple[set[str], Records | None]:
        """Nothing, if nothing has changed: the job was then forced, and is meant to fit anew."""
        with suppress(OSError, ValueError, InputError):
            if (index := read_json(self._index))["state"] != self._state():
                return set(index["fits"]), Records.read(self._index.parent)
        return set(), None

    def _state(self) -> str:
        lent = [self.folder.evaluation(key) / "scores.csv" for key in self.job.lenders()]
        return digest([self.job, self.code, list(map(_version, lent))])

    @cached_property
    def _arms(self) -> list[str]:
        job, corpus = self.job, _version(self.folder.corpus(self.job.corpus))
        run = replace(job.run, kernels=[], tunings=[], arms=[], derived={})
        shared = digest([run, job.splitting, job.pruning, job.seed, corpus])
        each = zip(job.run.arms, job.recipes(), self.code, strict=True)
        return [digest([shared, arm, recipe.specs, code]) for arm, recipe, code in each]

    def _print(self, split: SplitJob, place: int) -> str:
        keys = [split.fits[name] for name in self._models[place]]
        topics = [(key, _version(self.folder.fit(key))) for key in keys]
        return digest([self._arms[place], split.size, split.number, topics])

    @cached_property
    def _models(self) -> list[list[str]]:
        return [recipe.topic_models for recipe in self.job.recipes()]


def _version(path: Path) -> tuple[int, int]:
    return path.stat().st_mtime_ns, path.stat().st_size
