"""What LDA, HDP, hLDA and pLSI each do beyond the common contract."""

import sys

import numpy as np
import pytest
from scipy import sparse
from sklearn.decomposition import NMF
from sklearn.metrics import adjusted_rand_score

from tests.topics.synthetic import planted_hlda, planted_topics, planted_tree
from topic_kernels.errors import InputError
from topic_kernels.topics import gibbs, hlda
from topic_kernels.topics.base import DegenerateFitWarning
from topic_kernels.topics.hdp import HDP
from topic_kernels.topics.hlda import HLDA
from topic_kernels.topics.lda import LDA
from topic_kernels.topics.plsi import PLSI


@pytest.mark.parametrize(
    "model",
    [LDA(3, sweeps=100), LDA(3, backend="cvb"), LDA(3, backend="gensim"), PLSI(3)],
    ids=repr,
)
def test_planted_topics_are_recovered(model):
    if getattr(model, "backend", None) == "gensim":
        pytest.importorskip("gensim")
    counts, topics, proportions = planted_topics()
    found = model.fit_transform(counts)
    order = (topics @ model.components_.T).argmax(axis=1)
    assert np.abs(model.components_[order] - topics).sum(axis=1).max() < 0.2
    assert np.abs(found[:, order] - proportions).mean() < 0.03


def test_without_gensim_its_back_end_says_what_is_missing(monkeypatch):
    monkeypatch.setitem(sys.modules, "gensim.models", None)
    with pytest.raises(InputError, match=r"needs gensim.*Use the tomotopy back end"):
        LDA(3, backend="gensim").fit(planted_topics()[0])


@pytest.mark.parametrize(("name", "settings"), [("LDA", {"k": 4}), ("HDP", {}), ("HLDA", {})])
def test_the_state_read_from_tomotopy_accounts_for_every_token(name, settings):
    counts = planted_topics()[0]
    counts[3] = 0
    chain = gibbs.Chain(name, sparse.csr_array(counts * 1.0), seed=0, **settings)
    chain.run(20)
    by_document = chain.topic_counts(chain.model.k)
    live = np.flatnonzero(by_document.any(axis=0))
    by_word = chain.word_counts(live.tolist())
    np.testing.assert_array_equal(by_document.sum(axis=1), counts.sum(axis=1))
    np.testing.assert_array_equal(by_word.sum(axis=0), counts.sum(axis=0))
    np.testing.assert_array_equal(by_word.sum(axis=1), by_document.sum(axis=0)[live])


def test_fractions_are_rounded_with_a_warning_and_no_word_is_lost():
    with pytest.warns(UserWarning, match="rounded"):
        rounded = LDA(2, sweeps=5).fit([[0.2, 2.6], [1.4, 0]])
    np.testing.assert_array_equal(rounded.trace_, LDA(2, sweeps=5).fit([[1, 3], [1, 0]]).trace_)


@pytest.mark.parametrize(
    ("model", "counts", "message"),
    [
        (LDA(backend="gensin"), np.eye(2), "Did you mean 'gensim'"),
        (LDA(40_000), np.eye(2), "n_topics is 40000"),
        (LDA(10_000), np.ones((2, 100_000)), "prune the vocabulary"),
        (LDA(), [[1, 1], [1, 1e9]], "row 1"),
        (HLDA(depth=1), np.eye(2), "depth is 1"),
        (HLDA(), [[1, 2], [0, 0]], "two or more"),
        (HLDA(depth=10, gamma=100), np.ones((5000, 1)), "Lower one of them"),
    ],
)
def test_what_tomotopy_cannot_take_is_refused(model, counts, message):
    with pytest.raises(InputError, match=message):
        model.fit(counts)


def test_runaway_growth_is_stopped(monkeypatch):
    monkeypatch.setattr(gibbs, "MAX_TOPICS", 30)
    with pytest.raises(InputError, match="Lower gamma"):
        HDP(alpha=100, gamma=100).fit(planted_topics()[0])


@pytest.mark.parametrize("planted", [4, 8])
def test_hdp_grows_to_cover_the_planted_topics(planted):
    counts, topics, _ = planted_topics(documents=40 * planted, topics=planted)
    model = HDP(sweeps=150, eta=0.1, initial_topics=2).fit(counts)
    assert planted <= (model.prior_ > 0.03).sum() <= 3 * planted
    assert ((topics > 0) @ model.components_.T).max(axis=1).min() > 0.5
    assert model.prior_.sum() == pytest.approx(model.alpha)
    assert (np.diff(model.prior_) <= 0).all()


def test_a_degenerate_hdp_says_what_to_change():
    with pytest.warns(DegenerateFitWarning, match="Raise gamma"):
        HDP(sweeps=20, initial_topics=1, gamma=1e-4).fit(np.full((10, 4), 5))
    with pytest.warns(DegenerateFitWarning, match="alpha=1e-05"):
        HDP(sweeps=20, alpha=1e-5).fit(planted_topics(topics=5)[0])


@pytest.fixture(scope="module")
def tree():
    return HLDA(alpha=10, eta=1).fit(planted_tree()[0])


def test_the_tree_is_consistent(tree):
    parents, levels, documents = tree.parents_, tree.levels_, tree.node_documents_
    assert (parents[0], levels[0], documents[0]) == (-1, 0, 120)
    assert (parents < np.arange(tree.n_topics_)).all()
    np.testing.assert_array_equal(levels[1:], levels[parents[1:]] + 1)
    below = np.bincount(parents[1:], documents[1:], minlength=tree.n_topics_)
    np.testing.assert_array_equal(below, np.where(levels < 2, documents, 0))


def test_new_documents_are_placed_on_their_planted_branches(tree):
    counts, leaves = planted_tree(seed=1)
    paths = tree.paths(counts)
    np.testing.assert_array_equal(tree.parents_[paths[:, 1:]], paths[:, :-1])
    np.testing.assert_array_equal(np.nonzero(tree.transform(counts))[1], paths.ravel())
    assert adjusted_rand_score(leaves, paths[:, 2]) > 0.9


def test_placement_finds_the_true_path_even_with_a_shortlist_of_two(monkeypatch):
    monkeypatch.setattr(hlda, "SHORTLIST", 2)
    counts, leaves = planted_tree()
    np.testing.assert_array_equal(planted_hlda().paths(counts)[:, 2], 3 + leaves)


def test_a_document_without_words_takes_the_busiest_path(tree):
    leaf = tree.paths(np.zeros((1, tree.n_features_in_)))[0, -1]
    assert tree.node_documents_[leaf] == tree.node_documents_[tree.levels_ == 2].max()


def test_plsi_climbs_to_the_likelihood_of_kullback_leibler_nmf():
    counts = planted_topics()[0]
    nmf = NMF(3, beta_loss="kullback-leibler", solver="mu", tol=1e-9, max_iter=2000, random_state=0)
    fitted = nmf.fit_transform(counts) @ nmf.components_
    chances = (fitted / fitted.sum(axis=1, keepdims=True))[counts > 0]
    likelihood = PLSI(3).fit(counts).trace_[:, 1]
    assert np.diff(likelihood).min() > -1e-12
    assert likelihood[-1] == pytest.approx(
        counts[counts > 0] @ np.log(chances) / counts.sum(), abs=1e-3
    )
