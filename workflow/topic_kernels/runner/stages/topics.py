"""Fit one chain of a topic model to one corpus."""

import time
from dataclasses import replace

from topic_kernels import storage
from topic_kernels.corpus import Corpus
from topic_kernels.features.topic_fit import TopicFit, fit_topics, topic_seed
from topic_kernels.study.corpora import open_corpus
from topic_kernels.study.folder import RunFolder
from topic_kernels.study.jobs import TopicJob
from topic_kernels.study.splits import check_sizes, make_split, rows_apart_from_test
from topic_kernels.study.topic_summary import summarise
from topic_kernels.utils.arrays import Indices
from topic_kernels.utils.files import write_json


def run(folder: RunFolder, job: TopicJob) -> None:
    corpus = open_corpus(folder.corpus(job.corpus))
    for splitting in job.splittings:  # a class that is too small is refused before the fit
        task = replace(splitting, repeats=False).task_of(corpus)  # sizes need no search for repeats
        check_sizes(task, splitting.sampling)
    rows, began = rows_to_fit(job, corpus), time.process_time()
    fitted = fit(job, corpus)
    facts = {"seed": _seed(job), "seconds": round(time.process_time() - began, 2)}
    storage.save(folder.fit(job.key), "topic model", fitted)
    write_json(folder.fit_summary(job.key), summarise(fitted, corpus, rows) | facts)


def fit(job: TopicJob, corpus: Corpus) -> TopicFit:
    return fit_topics(corpus, job.spec, job.pruning, _seed(job), rows_to_fit(job, corpus))


def rows_to_fit(job: TopicJob, corpus: Corpus) -> Indices | None:
    """All but the held-out split's test rows and their repeats; None for all."""
    if job.held_out is None:
        return None
    splitting, size, number = job.held_out
    task = splitting.task_of(corpus)
    return rows_apart_from_test(task, make_split(task, splitting.sampling, size, number, job.seed))


def _seed(job: TopicJob) -> int:
    return topic_seed(job.seed, job.corpus, job.name, job.chain)
