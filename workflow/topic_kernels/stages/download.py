"""Make sure that a data set's files are at hand, and note which they are."""

from topic_kernels.data.download import fetch
from topic_kernels.files import sha256, write_json


def run(source: str, manifest: str, downloads: str, mirror: str | None, receipt: str) -> None:
    # The files are not the job's outputs: Snakemake would delete one that was put there by hand.
    files = fetch(source, manifest, downloads, mirror)
    write_json(receipt, {path.name: sha256(path) for path in files})
