"""Hashes of the files that a config's data set names.

They decide when a corpus is read again. Snakemake's own test would miss a file replaced by an older
one, and would read braces in a user's path as wildcards.
"""

import hashlib
from pathlib import Path
from typing import Any

from topic_kernels.files import sha256


def fingerprints(entry: dict[str, Any]) -> dict[str, str]:
    """By name, for those that exist. A folder has one hash, of its files' names and contents."""
    named = [entry.get("path"), entry["text"]["stop_words"]]
    named += [entry["options"].get(key) for key in ("labels", "vocabulary", "communities")]
    paths = [Path(name) for name in named if isinstance(name, str)]
    hashes = {path.name: sha256(path) for path in paths if path.is_file()}
    if "path" in entry and paths[0].is_dir():
        from topic_kernels.readers.read import input_files

        files = sorted(input_files(paths[0]))
        listing = repr([(file.relative_to(paths[0]).as_posix(), sha256(file)) for file in files])
        hashes[paths[0].name] = hashlib.sha256(listing.encode()).hexdigest()
    return hashes
