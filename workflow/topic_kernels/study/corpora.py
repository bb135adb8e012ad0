"""The corpora of a run. A user's documents are never copied into it, so that it can be shared."""

from functools import lru_cache
from pathlib import Path

from topic_kernels import storage
from topic_kernels.corpus import Corpus
from topic_kernels.data.catalog import load_dataset
from topic_kernels.data.fingerprints import fingerprints
from topic_kernels.errors import InputError
from topic_kernels.study.jobs import CorpusJob


def save_corpus(path: Path, corpus: Corpus, job: CorpusJob) -> None:
    """Of a user's corpus, this keeps only how to read it again."""
    own = (job.name, job.loading, job.seed, job.files)
    storage.save(path, "corpus", own if "path" in job.loading else corpus)


def open_corpus(path: Path) -> Corpus:
    return _opened(path, path.stat().st_mtime_ns)


@lru_cache(maxsize=2)  # a worker's next job is often on the same corpus
def _opened(path: Path, _written: int) -> Corpus:
    stored = storage.load(path, "corpus")
    if isinstance(stored, Corpus):
        return stored
    name, loading, seed, files = stored
    if fingerprints(loading) != files:
        raise InputError(f"{loading['path']} has changed during the run. Run the command again.")
    return load_dataset(name, loading, [], seed)
