"""A sweep of the MC2 sampler against a sweep of tomotopy's LDA with as many topics."""

import os
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from scipy import sparse
from threadpoolctl import threadpool_limits

from tests.benchmarks.timing import Row, in_turn
from topic_kernels.data.images import load_nuswide
from topic_kernels.topics.gibbs import Chain
from topic_kernels.topics.mc2 import MC2, group_documents
from topic_kernels.topics.mc2_sampler import Priors, Sampler

WARM_UP = 50  # sweeps of each kind, so that the state timed has a fit's many clusters


def corpus():
    if mirror := os.environ.get("TMK_MIRROR"):
        images = load_nuswide(sorted((Path(mirror) / "nuswide").glob("*.mat")))
        return "NUS-WIDE", images.counted(), images.context
    rng = np.random.default_rng(0)
    clusters = rng.integers(300, size=2050)
    words = rng.dirichlet(np.full(20, 0.5), 300) @ rng.dirichlet(np.full(500, 0.1), 20)
    tags = rng.dirichlet(np.full(1000, 0.02), 300)
    counts, context = rng.multinomial(427, words[clusters]), rng.multinomial(12, tags[clusters])
    return "synthetic data of NUS-WIDE's size", sparse.csr_array(counts), sparse.csr_array(context)


def against_lda(task, sweep, sampler, counts):
    peer = Chain("LDA", counts, k=sampler.n_topics, seed=0).model
    peer.train(10, workers=1)
    # Six at a time: each call to tomotopy has a cost of its own, and MC2's sweeps come in pairs.
    ours, theirs = in_turn(
        lambda: [sweep() for _ in range(6)], lambda: peer.train(6, workers=1), rounds=4
    )
    return Row(task, "tomotopy LDA", ours / 6, theirs / 6, 1 / 3)


def measure() -> Iterator[Row]:
    name, counts, context = corpus()
    defaults = MC2()
    priors = Priors(defaults.word_prior, defaults.tag_prior, shape=1.0, rate=1.0)
    sampler = Sampler(counts, context, priors, defaults.initial_topics, seed=0)
    with threadpool_limits(1):
        for _ in range(WARM_UP):
            sampler.sweep_topics()
        task = f"DirectHDP sweep, {name}, {sampler.n_topics} topics"
        alone = against_lda(task, sampler.sweep_topics, sampler, counts)
        group_documents(sampler, context)
        for _ in range(WARM_UP):
            sampler.sweep()
        task = f"MC2 sweep, {name}, {sampler.n_topics} topics, {sampler.n_clusters} clusters"
        full = against_lda(task, sampler.sweep, sampler, counts)
    yield from (full, alone)
