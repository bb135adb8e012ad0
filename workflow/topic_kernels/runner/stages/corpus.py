"""Read and count a data set."""

from topic_kernels.data.catalog import describe, load_dataset
from topic_kernels.data.download import fetch
from topic_kernels.study.corpora import save_corpus
from topic_kernels.study.folder import RunFolder
from topic_kernels.study.jobs import CorpusJob
from topic_kernels.utils.files import sha256, write_json


def run(folder: RunFolder, job: CorpusJob) -> None:
    files = []
    if job.source:
        files = fetch(job.source, job.sources.manifest, job.sources.downloads, job.sources.mirror)
    corpus = load_dataset(job.name, job.loading, files, job.seed)
    hashes = job.files | {path.name: sha256(path) for path in files}
    summary = describe(corpus) | {"files": hashes}
    print(", ".join(f"{summary[key]} {key}" for key in ("documents", "empty", "repeated")))
    save_corpus(folder.corpus(job.name), corpus, job)
    write_json(folder.corpus_summary(job.name), summary)
