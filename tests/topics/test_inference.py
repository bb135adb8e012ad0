from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import optimize, special

from tests.topics.synthetic import overlapping_topics
from topic_kernels.errors import InputError
from topic_kernels.topics.inference import (
    _digamma,
    expected_log,
    fold_in,
    log_likelihood,
    lower_bound,
    mean_field,
)

seeds = st.integers(0, 10_000)


def test_digamma_agrees_with_scipy():
    points = np.geomspace(1e-12, 1e15, 500)
    ours = [_digamma(x) for x in points]
    np.testing.assert_allclose(ours, special.digamma(points), rtol=1e-13, atol=1e-14)


def test_fold_in_finds_the_optimum_that_a_general_optimiser_does():
    counts, topics, prior = overlapping_topics(documents=3)

    def loss(logits, row):
        theta = special.softmax(logits)
        return -row @ np.log(theta @ topics) - prior @ np.log(theta)

    best = [special.softmax(optimize.minimize(loss, np.zeros(4), args=(r,)).x) for r in counts]
    np.testing.assert_allclose(fold_in(counts, topics, prior), best, atol=1e-5)


def test_empty_documents_and_impossible_words_give_the_prior():
    topics, prior = np.array([[0.9, 0.1, 0], [0.2, 0.8, 0]]), np.array([1.0, 3.0])
    counts = np.array([[0, 0, 0], [0, 0, 5]])
    np.testing.assert_allclose(fold_in(counts, topics, prior), [[0.25, 0.75]] * 2)
    gamma = mean_field(counts, topics, prior)
    np.testing.assert_allclose(gamma, [prior, prior])
    np.testing.assert_allclose(lower_bound(counts, topics, prior, gamma), 0, atol=1e-12)


@pytest.mark.parametrize("scale", [1e-8, 1e12])
def test_extreme_counts_and_priors_lose_no_token(scale):
    counts, topics, prior = overlapping_topics()
    gamma = mean_field(counts * scale, topics, prior * 1e-9)
    np.testing.assert_allclose((gamma - prior * 1e-9).sum(axis=1), counts.sum(axis=1) * scale)


@given(seeds)
def test_the_bound_never_falls(seed):
    problem = overlapping_topics(seed=seed)
    bounds = [lower_bound(*problem, mean_field(*problem, steps=steps)) for steps in range(12)]
    assert np.diff(bounds, axis=0).min() > -1e-10
    assert (bounds[-1] > bounds[0]).any()


@given(seeds)
def test_the_bound_is_equation_9(seed):
    counts, topics, alpha = overlapping_topics(documents=1, seed=seed)
    gamma = mean_field(counts, topics, alpha, steps=2)
    logs = special.digamma(gamma[0]) - special.digamma(gamma.sum())
    phi = special.softmax(logs + np.log(topics.T), axis=1)

    def dirichlet(a):
        return special.gammaln(a.sum()) - special.gammaln(a).sum() + (a - 1) @ logs

    tokens = counts[0] @ (phi * (logs + np.log(topics.T) - np.log(phi))).sum(axis=1)
    expected = dirichlet(alpha) - dirichlet(gamma[0]) + tokens
    assert lower_bound(counts, topics, alpha, gamma)[0] == pytest.approx(expected, rel=1e-11)


@given(seeds)
def test_the_bound_lies_just_below_the_exact_marginal_likelihood(seed):
    _, topics, alpha = overlapping_topics(topics=2, words=3, seed=seed)
    words, exact = [0, 0, 1, 2, 2], 0.0
    for assigned in product(range(2), repeat=len(words)):
        chance = special.beta(*alpha + np.bincount(assigned, minlength=2)) / special.beta(*alpha)
        exact += chance * topics[assigned, words].prod()
    problem = np.bincount(words)[None], topics, alpha
    assert 0 < np.log(exact) - lower_bound(*problem, mean_field(*problem))[0] < 2


def test_gamma_agrees_with_gensim():
    models = pytest.importorskip("gensim.models")
    counts, topics, prior = overlapping_topics()
    model = models.LdaModel(
        num_topics=4,
        id2word=dict(enumerate("abcdefghijklmno")),
        alpha=prior + 1,
        iterations=5000,
        gamma_threshold=1e-10,
        random_state=0,
        dtype=np.float64,
    )
    model.expElogbeta = topics
    theirs, _ = model.inference([list(enumerate(row)) for row in counts])
    np.testing.assert_allclose(mean_field(counts, topics, prior + 1), theirs, atol=1e-4)


def test_expected_log_is_the_mean_of_draws():
    gamma = np.array([0.7, 2.0, 5.0])
    draws = np.random.default_rng(0).dirichlet(gamma, 50_000)
    np.testing.assert_allclose(expected_log(gamma), np.log(draws).mean(axis=0), atol=0.03)


def test_mismatched_shapes_are_refused():
    counts, topics, prior = overlapping_topics()
    with pytest.raises(InputError, match="vocabulary"):
        fold_in(counts[:, 1:], topics, prior)
    with pytest.raises(InputError, match="4 positive numbers"):
        fold_in(counts, topics, -prior)
    with pytest.raises(InputError, match="12 x 4 weights"):
        log_likelihood(counts, np.ones((2, 4)), topics)
