"""Make sure that a data set's files are at hand, and note which they are."""

from topic_kernels.data.download import fetch
from topic_kernels.study.folder import RunFolder
from topic_kernels.study.jobs import DownloadJob
from topic_kernels.utils.files import sha256, write_json


def run(folder: RunFolder, job: DownloadJob) -> None:
    # The files are not the job's outputs: Snakemake would delete one that was put there by hand.
    files = fetch(job.source, job.sources.manifest, job.sources.downloads, job.sources.mirror)
    write_json(folder.receipt(job.source), {path.name: sha256(path) for path in files})
