"""Fitting several topic models of one corpus at once."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from topic_kernels.features.base import View
from topic_kernels.features.topic_fit import fit_topics
from topic_kernels.parallel import in_parallel

FEWEST_TOKENS = 50_000  # with fewer, starting a process takes longer than a chain


def learn_topics(views: Sequence[View], n_jobs: int | None) -> None:
    """Fit the views' topic models on up to `n_jobs` cores, as each would have fitted its own."""
    if not views or views[0].corpus.counted().sum() < FEWEST_TOKENS:
        return
    views = sorted(views, key=lambda view: -view.spec.options.get("n_topics", 0))  # slowest first
    counts = replace(views[0].corpus, texts=None)
    jobs = [partial(fit_topics, counts, v.spec, v.pruning, v.seed, v.seen) for v in views]
    for view, fit in zip(views, in_parallel("Fitting the topics", jobs, n_jobs), strict=True):
        view.learned = fit
