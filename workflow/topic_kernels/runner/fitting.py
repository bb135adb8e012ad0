"""The stages that lead from data to scores.

A stage is a function with the name of its rule. It is given its job's settings, the files to
`read` and the files to `write`.
"""

import shutil
import time
from contextlib import suppress
from dataclasses import dataclass, replace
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
from topic_kernels.study.jobs import Loan, SplitJob, TopicJob, digest
from topic_kernels.study.outcomes import Columns, Outcome, Records
from topic_kernels.study.records import JOINED_RECORDS, RECORD_FILES, read_table, write_table
from topic_kernels.study.runs import EvaluationJob
from topic_kernels.study.splits import check_sizes
from topic_kernels.utils.files import read_json, sha256, write_json


def download(sources: Sources, _read: Files, write: Files) -> None:
    # The files are not the job's outputs: Snakemake would delete one that was put there by hand.
    write_json(write["receipt"], {path.name: sha256(path) for path in sources.fetch()})


@dataclass(frozen=True)
class CorpusJob:
    """One data set to read. `files` holds the hashes of the user's files, which decide a rerun."""

    name: str
    loading: dict[str, Any]
    seed: int
    files: dict[str, str]
    sources: Sources | None


def corpus(job: CorpusJob, _read: Files, write: Files) -> None:
    files = job.sources.fetch() if job.sources else []
    loaded = load_dataset(job.name, job.loading, files, job.seed)
    summary = describe(loaded) | {"files": job.files | {path.name: sha256(path) for path in files}}
    print(", ".join(f"{summary[key]} {key}" for key in ("documents", "empty", "repeated")))
    # A run can be shared, so of a user's documents it keeps only how to read them again.
    own = (job.name, job.loading, job.seed, job.files)
    storage.save(write["corpus"], "corpus", own if "path" in job.loading else loaded)
    write_json(write["summary"], summary)


def open_corpus(path: Path) -> Corpus:
    return _opened(path, _version(path))


@lru_cache(maxsize=2)  # a worker's next job is often on the same corpus
def _opened(path: Path, _written: tuple[int, int]) -> Corpus:
    stored = storage.load(path, "corpus")
    if isinstance(stored, Corpus):
        return stored
    name, loading, seed, files = stored
    if fingerprints(loading) != files:
        raise InputError(f"{loading['path']} has changed during the run. Run the command again.")
    return load_dataset(name, loading, [], seed)


def _version(path: str | Path) -> tuple[int, int]:
    status = Path(path).stat()
    return status.st_mtime_ns, status.st_size


def topics(job: TopicJob, read: Files, write: Files) -> None:
    documents = open_corpus(read["corpus"])
    for splitting in job.splittings:  # a class that is too small is refused before the fit
        task = replace(splitting, repeats=False).task_of(documents)  # sizes need no repeats
        check_sizes(task, splitting.sampling)
    rows, began = chains.rows_to_fit(job, documents), time.process_time()
    fitted = chains.fit(job, documents)
    facts = {"seed": chains.seed_of(job), "seconds": round(time.process_time() - began, 2)}
    storage.save(write["fit"], "topic model", fitted)
    write_json(write["summary"], chains.summarise(fitted, documents, rows) | facts)


@dataclass(frozen=True)
class ScoringJob:
    """An evaluation, a digest of the code behind each of its arms, and where it keeps its fits."""

    evaluation: EvaluationJob
    code: list[str]
    kept: str


def evaluate(scoring: ScoringJob, read: Files, write: Files) -> None:
    job, earlier = scoring.evaluation, EarlierFits(scoring, read)
    fits = dict(zip(job.fits(), read.each("fits"), strict=True))
    summaries = dict(zip(job.fits(), read.each("summaries"), strict=True))

    def lent(key: str) -> Records:
        place = job.lenders().index(key)
        return Records({name: read_table([read.each(name)[place]]) for name in RECORD_FILES})

    records = evaluation.evaluate(
        job,
        open_corpus(read["corpus"]),
        open_fit=lambda key: storage.load(fits[key], "topic model"),
        open_records=lent,
        earlier=earlier.outcome,
        seconds_of_fit=cache(lambda key: read_json(summaries[key])["seconds"]),
    )
    for name, table in records.tables.items():
        write_table(write[name], [table])
    earlier.keep(write)


class EarlierFits:
    """The fits that a job made when it last ran, so that adding a kernel fits only that kernel.

    Snakemake removes a job's outputs before it runs again, so a copy is kept in the run's cache.
    Each fit is known by a fingerprint of all that it rests on.
    """

    def __init__(self, scoring: ScoringJob, read: Files) -> None:
        self.job = job = scoring.evaluation
        self.folder = Path(scoring.kept)
        self.state = digest([job, scoring.code, list(map(_version, read.each("scores")))])
        self.chains = dict(zip(job.fits(), map(_version, read.each("fits")), strict=True))
        run = replace(job.run, kernels=[], tunings=[], arms=[], derived={})
        shared = digest([run, job.splitting, job.pruning, job.seed, _version(read["corpus"])])
        self.recipes = job.recipes()
        each = zip(job.run.arms, self.recipes, scoring.code, strict=True)
        self.arms = [digest([shared, arm, recipe.specs, code]) for arm, recipe, code in each]

    def outcome(self, key: Columns, split: SplitJob, place: int) -> Outcome | None:
        """That of the arm at `place` on this split, unless what it rests on has changed."""
        prints, records = self._kept
        if records is None or self._print(split, place) not in prints:
            return None
        arm = self.job.run.arms[place]
        own = Loan(self.job.key, arm.kernel, arm.variant)
        return records.outcome(key, own, with_spectrum=arm.has_spectrum)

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
    def _kept(self) -> tuple[set[str], Records | None]:
        """Nothing, if nothing has changed: the job was then forced, and is meant to fit anew."""
        with suppress(OSError, ValueError, KeyError, InputError):
            index = read_json(self.folder / "fits.json")
            hashes = [sha256(self.folder / file) for file in RECORD_FILES.values()]
            if index["state"] != self.state and index["files"] == hashes:
                return set(index["fits"]), Records.read(self.folder)
        return set(), None

    def _print(self, split: SplitJob, place: int) -> str:
        keys = [split.fits[name] for name in self.recipes[place].topic_models]
        used = [(key, self.chains[key]) for key in keys]
        return digest([self.arms[place], split.size, split.number, used])


def scores(_settings: None, read: Files, write: Files) -> None:
    for name in JOINED_RECORDS:
        write_table(write[name], [read_table(read.each(name))])
