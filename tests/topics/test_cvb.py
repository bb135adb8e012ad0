import tracemalloc

import numpy as np
import pytest
from scipy import sparse

from tests.topics.synthetic import overlapping_topics, planted_topics
from topic_kernels import LDA
from topic_kernels.errors import InputError
from topic_kernels.topics import cvb, inference


def plain_pass(rows, shares, alpha, eta):
    """The update as the module states it, with every count added up afresh."""
    documents, words = rows.nonzero()
    for document in range(rows.shape[0]):
        sizes = shares.sum(axis=0) + rows.shape[1] * eta
        for entry in np.flatnonzero(documents == document):
            shares[entry] = 0
            in_word = shares[words == words[entry]].sum(axis=0) + eta
            in_document = shares[documents == document].sum(axis=0) + alpha
            weights = in_word * in_document / sizes
            shares[entry] = rows.data[entry] * weights / weights.sum()


@pytest.mark.parametrize("n_topics", [1, 3, 8, 19])
def test_a_pass_is_the_plain_update_even_of_fractional_counts(n_topics):
    generator = np.random.default_rng(n_topics)
    rows = sparse.csr_array(overlapping_topics()[0] * generator.uniform(0.2, 3, (12, 15)))
    block = cvb.Block(rows, np.full((15, n_topics), 0.05), alpha=0.3, eta=0.05)
    block.start_in(generator.integers(n_topics, size=rows.nnz))
    expected = block.shares[:, :n_topics].astype(float)
    for _ in range(3):
        block.update()
        plain_pass(rows, expected, 0.3, 0.05)
    assert block.shares[:, :n_topics] == pytest.approx(expected, abs=1e-3)


def test_its_fold_in_is_that_of_the_other_back_ends():
    counts, topics, prior = overlapping_topics()
    counts = sparse.csr_array(counts)
    expected = inference.fold_in(counts, topics, prior, steps=3)
    assert cvb.fold_in(counts, topics, prior, steps=3) == pytest.approx(expected, abs=1e-5)


def test_it_stops_when_it_has_settled_or_when_it_is_told():
    counts = planted_topics()[0]
    assert 3 < len(LDA(3, backend="cvb").fit(counts).trace_) < 50
    assert len(LDA(3, backend="cvb", passes=3).fit(counts).trace_) == 3


def test_within_a_small_budget_it_still_finds_the_planted_topics():
    counts, topics, _ = planted_topics(documents=3000, topics=3, words_each=60, length=200)
    counts, peaks = sparse.csr_array(counts, dtype=float), []
    LDA(3, backend="cvb").fit(counts[:10])
    for memory_gb in 1, 0.002:
        tracemalloc.start()
        fit = cvb.fit(counts, 3, alpha=0.1, eta=0.01, passes=100, memory_gb=memory_gb, seed=0)
        peaks.append(tracemalloc.get_traced_memory()[1] / 2**30)
        tracemalloc.stop()
        assert np.abs(fit.topics[:, None] - topics).sum(axis=2).min(axis=0).max() < 0.1
    assert peaks[1] < 0.003 < peaks[0] / 3


def test_a_budget_that_holds_no_document_is_refused():
    with pytest.raises(InputError, match="do not fit into memory_gb=1e-06"):
        LDA(3, backend="cvb", memory_gb=1e-6).fit(planted_topics()[0])
