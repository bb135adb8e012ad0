"""Read and count a data set."""

from typing import Any

from topic_kernels import storage
from topic_kernels.data.catalog import describe, load_dataset
from topic_kernels.data.download import fetch
from topic_kernels.files import sha256, write_json


def run(
    name: str,
    job: dict[str, Any],
    manifest: str,
    downloads: str,
    mirror: str | None,
    corpus_file: str,
    summary_file: str,
) -> None:
    files = fetch(job["source"], manifest, downloads, mirror) if job["source"] else []
    corpus = load_dataset(name, job["entry"], files, job["seed"])
    hashes = job["files"] | {path.name: sha256(path) for path in files}
    summary = describe(corpus) | {"files": hashes}
    print(", ".join(f"{summary[key]} {key}" for key in ("documents", "empty", "repeated")))
    storage.save(corpus_file, "corpus", corpus)
    write_json(summary_file, summary)
