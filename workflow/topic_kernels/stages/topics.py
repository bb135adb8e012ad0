"""Fit one topic model to one corpus."""

from typing import Any

import numpy as np

from topic_kernels import storage
from topic_kernels.arrays import Indices
from topic_kernels.corpus import Corpus
from topic_kernels.files import write_json
from topic_kernels.seeds import derive_seed
from topic_kernels.study.fitting import fit_topics, summarise
from topic_kernels.study.splits import Task, check_sizes, make_splits


def run(
    job: dict[str, Any],
    splittings: list[dict[str, Any]],
    corpus_file: str,
    fit_file: str,
    summary_file: str,
) -> None:
    corpus = storage.load(corpus_file, "corpus")
    for splitting in splittings:  # a class that is too small is refused before the fit, not after
        task = Task.of(corpus, **splitting["task"] | {"repeats": False})
        check_sizes(task, splitting["sampling"])
    rows = rows_to_fit(job, corpus)
    seed = derive_seed(job["seed"], "topics", job["corpus"], job["name"])
    fit = fit_topics(corpus, job["entry"], job["pruning"], seed, rows)
    storage.save(fit_file, "topic model", fit)
    write_json(summary_file, summarise(fit, corpus, rows) | {"seed": seed})


def rows_to_fit(job: dict[str, Any], corpus: Corpus) -> Indices | None:
    """All but the held-out split's test rows and their repeats; None for all."""
    if not (held_out := job["held_out"]):
        return None
    task = Task.of(corpus, **held_out["task"])
    splits = make_splits(task, held_out["sampling"], job["seed"])
    split = next(s for s in splits if (s.size, s.number) == (held_out["size"], held_out["number"]))
    return np.flatnonzero(~np.isin(task.groups, task.groups[split.test]))
