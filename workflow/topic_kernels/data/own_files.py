"""The user's own files that a config's data set names: their documents, and their hashes.

The stages reach the readers through this module alone, so that editing a reader reruns only the
data sets that are a user's files.
"""

import hashlib
from pathlib import Path
from typing import Any

from topic_kernels.corpus import Corpus
from topic_kernels.readers.options import ReadOptions
from topic_kernels.readers.read import (
    input_files,
    read_corpus,
    with_test_rows,
    with_unlabelled,
    without_test_rows,
)
from topic_kernels.utils.files import sha256


def read_own(entry: dict[str, Any], *, need_labels: bool, keep_cells: bool) -> Corpus:
    path, reading = Path(entry["path"]), ReadOptions(**entry["options"])
    corpus = read_corpus(path, reading, need_labels=need_labels, keep_cells=keep_cells)
    if need_labels:
        corpus = without_test_rows(corpus, path)
    if entry.get("test"):
        corpus = with_test_rows(corpus, path, Path(entry["test"]), reading)
    if entry.get("unlabelled"):
        corpus = with_unlabelled(corpus, path, Path(entry["unlabelled"]), reading)
    return corpus


def fingerprints(entry: dict[str, Any]) -> dict[str, str]:
    """A hash for each file that exists, under its role and name: two roles may share a name.

    They decide when a corpus is read again. Snakemake's own test would miss a file replaced by an
    older one, and would read braces in a user's path as wildcards.
    """
    named = {"data": entry.get("path"), "stop words": entry["text"]["stop_words"]}
    named |= {key: entry.get(key) for key in ("unlabelled", "test")}
    named |= {key: entry["options"].get(key) for key in ("labels", "vocabulary", "communities")}
    paths = {role: Path(name) for role, name in named.items() if isinstance(name, str)}
    return {
        f"{path.name} ({role})": _hash(path)
        for role, path in paths.items()
        if path.is_file() or (role in ("data", "unlabelled", "test") and path.is_dir())
    }


def _hash(path: Path) -> str:
    """A folder has one hash, of its files' names and contents."""
    if path.is_file():
        return sha256(path)
    files = sorted(input_files(path))
    listing = repr([(file.relative_to(path).as_posix(), sha256(file)) for file in files])
    return hashlib.sha256(listing.encode()).hexdigest()
