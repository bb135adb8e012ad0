"""The stages that lead from data to scores.

A stage is a function with the name of its rule. It is given the files to `read`, the files to
`write`, and its job's settings by name.
"""

import shutil
import time
from contextlib import suppress
from dataclasses import replace
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Any

from topic_kernels import storage
from topic_kernels.corpus import Corpus
from topic_kernels.data.catalog import describe, load_dataset
from topic_kernels.data.download import Sources
from topic_kernels.data.own_files import fingerprints
from topic_kernels.errors import InputError
from topic_kernels.runner.workers import Files
from topic_kernels.study import chains, evaluation
from topic_kernels.study.evaluation import Outcome
from topic_kernels.study.jobs import EvaluationJob, SplitJob, digest
from topic_kernels.study.records import (
    JOINED_RECORDS,
    RECORD_FILES,
    FitKey,
    Records,
    read_records,
    read_table,
    write_table,
)
from topic_kernels.study.splits import check_sizes
from topic_kernels.utils.files import read_json, sha256, write_json


def download(_read: Files, write: Files, sources: Sources) -> None:
    # The files are not the job's outputs: Snakemake would delete one that was put there by hand.
    write_json(write["receipt"], {path.name: sha256(path) for path in sources.fetch()})


def corpus(
    _read: Files,
    write: Files,
    name: str,
    loading: dict[str, Any],
    seed: int,
    hashes: dict[str, str],
    sources: Sources | None,
) -> None:
    """`hashes` are those of the user's own files, and decide whether the job reruns."""
    files = sources.fetch() if sources else []
    loaded = load_dataset(name, loading, files, seed)
    summary = describe(loaded) | {"files": hashes | {path.name: sha256(path) for path in files}}
    print(", ".join(f"{summary[key]} {key}" for key in ("documents", "empty", "repeated")))
    # A run can be shared, so of a user's documents it keeps only how to read them again.
    kept = (name, loading, seed, hashes) if "path" in loading else loaded
    storage.save(write["corpus"], "corpus", kept)
    write_json(write["summary"], summary)


def open_corpus(path: Path) -> Corpus:
    return _opened(path, _version(path))


@lru_cache(maxsize=2)  # a worker's next job is often on the same corpus
def _opened(path: Path, _written: tuple[int, int]) -> Corpus:
    stored = storage.load(path, "corpus")
    if isinstance(stored, Corpus):
        return stored
    name, loading, seed, hashes = stored
    if fingerprints(loading) != hashes:
        raise InputError(f"{loading['path']} has changed during the run. Run the command again.")
    return load_dataset(name, loading, [], seed)


def _version(path: str | Path) -> tuple[int, int]:
    status = Path(path).stat()
    return status.st_mtime_ns, status.st_size


def topics(read: Files, write: Files, job: chains.TopicJob) -> None:
    documents = open_corpus(read["corpus"])
    for splitting in job.splittings:  # a class that is too small is refused before the fit
        task = replace(splitting, repeats=False).task_of(documents)  # sizes need no repeats
        check_sizes(task, splitting.sampling)
    began = time.process_time()
    fitted = chains.fit(job, documents)
    seconds = time.process_time() - began
    storage.save(write["fit"], "topic model", fitted)
    write_json(write["summary"], chains.summarise(job, fitted, documents, seconds))


def evaluate(read: Files, write: Files, job: EvaluationJob, code: list[str], kept: str) -> None:
    """`code` has a digest of the code behind each arm, and `kept` is where the job's fits stay."""
    earlier = EarlierFits(job, code, Path(kept), read)
    fits = dict(zip(job.fits(), read.each("fits"), strict=True))
    summaries = dict(zip(job.fits(), read.each("summaries"), strict=True))

    def lent(key: str) -> Records:
        place = job.lenders().index(key)
        return {name: read_table([read.each(name)[place]]) for name in RECORD_FILES}

    records = evaluation.evaluate(
        job,
        open_corpus(read["corpus"]),
        open_fit=lambda key: storage.load(fits[key], "topic model"),
        open_records=lent,
        earlier=earlier.outcome,
        seconds_of_fit=cache(lambda key: read_json(summaries[key])["seconds"]),
    )
    for name, table in records.items():
        write_table(write[name], [table])
    earlier.keep(write)


class EarlierFits:
    """The fits that a job made when it last ran, so that adding a kernel fits only that kernel.

    Snakemake removes a job's outputs before it runs again, so a copy is kept in the run's cache.
    Each fit is known by a fingerprint of all that it rests on.
    """

    def __init__(self, job: EvaluationJob, code: list[str], folder: Path, read: Files) -> None:
        self.job, self.folder = job, folder
        self.state = digest([job, code, list(map(_version, read.each("scores")))])
        self.chains = dict(zip(job.fits(), map(_version, read.each("fits")), strict=True))
        run = replace(job.run, kernels=[], arms=[], derived={})
        shared = digest([run, job.splitting, job.pruning, job.seed, _version(read["corpus"])])
        self.recipes = job.recipes()
        each = zip(job.run.arms, self.recipes, code, strict=True)
        self.arms = [digest([shared, arm, recipe.specs, own]) for arm, recipe, own in each]

    def outcome(self, key: FitKey, split: SplitJob, place: int) -> Outcome | None:
        """That of the arm at `place` on this split, unless what it rests on has changed."""
        prints, records = self._kept
        if self._print(split, place) not in prints:
            return None
        return Outcome.recorded(records, key, self.job.run.arms[place])

    def keep(self, written: Files) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        for name, file in RECORD_FILES.items():
            shutil.copyfile(written[name], self.folder / file)
        places = range(len(self.arms))
        index = {
            "state": self.state,
            "files": [sha256(written[name]) for name in RECORD_FILES],
            "fits": [self._print(split, place) for split in self.job.splits for place in places],
        }
        write_json(self.folder / "fits.json", index)

    @cached_property
    def _kept(self) -> tuple[set[str], Records]:
        """Nothing, if nothing has changed: the job was then forced, and is meant to fit anew."""
        with suppress(OSError, ValueError, KeyError, InputError):
            index = read_json(self.folder / "fits.json")
            hashes = [sha256(self.folder / file) for file in RECORD_FILES.values()]
            if index["state"] != self.state and index["files"] == hashes:
                records = {name: read_records([self.folder], name) for name in RECORD_FILES}
                return set(index["fits"]), records
        return set(), {}

    def _print(self, split: SplitJob, place: int) -> str:
        keys = [split.fits[name] for name in self.recipes[place].topic_models]
        used = [(key, self.chains[key]) for key in keys]
        return digest([self.arms[place], split.size, split.number, used])


def scores(read: Files, write: Files) -> None:
    for name in JOINED_RECORDS:
        write_table(write[name], [read_table(read.each(name))])
