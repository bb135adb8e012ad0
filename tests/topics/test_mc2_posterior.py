"""The sampler against the exact posterior of a corpus small enough to enumerate."""

import inspect
import math
from collections import Counter
from functools import cache, reduce
from itertools import combinations

import numpy as np
import pytest
from scipy import integrate, sparse, stats

from topic_kernels.topics import mc2_clusters, mc2_sampler

pytestmark = pytest.mark.slow

COUNTS = np.array([[2, 0, 0], [1, 0, 0], [0, 2, 0], [0, 1, 0]])
TAGS = np.array([[2, 0], [0, 0], [0, 1], [1, 1]])
WORDS = np.array([0, 0, 0, 1, 1, 1])
DOCUMENTS = np.array([0, 0, 1, 2, 2, 3])
PRIORS = mc2_sampler.Priors(word=0.2, tag=0.4, shape=2.0, rate=2.0)
ALONE = (0, 1, 2, 3)
BATCHES = 40
LIMIT = 4.5  # standard errors


def partitions(n):
    if n == 1:
        return [(0,)]
    return [(*rest, last) for rest in partitions(n - 1) for last in range(max(rest) + 2)]


def rising(a, n):
    return math.prod(a + i for i in range(n))


def sequence_probability(counts, prior):
    return math.prod(rising(prior, n) for n in counts) / rising(prior * len(counts), sum(counts))


@cache
def stirling(n):
    """Unsigned Stirling numbers of the first kind: the ways to seat n customers at t tables."""
    return reduce(np.convolve, ([i, 1] for i in range(n)), np.ones(1))


@cache
def over_prior(power, sizes):
    """E[c^power / prod(rising(c, size))] under a concentration's Gamma prior."""
    density = stats.gamma(PRIORS.shape, scale=1 / PRIORS.rate).pdf

    def integrand(c):
        return density(c) * c**power / math.prod(rising(c, size) for size in sizes)

    return integrate.fixed_quad(integrand, 0, 25, n=200)[0]


def moments(power, sizes):
    return np.array([over_prior(power, sizes), over_prior(power + 1, sizes)])


def joint(clusters, topics):
    """The probability of a state and the data, and the means of alpha, v and eta given both."""
    clusters, topics = np.array(clusters), np.array(topics)
    n_clusters, n_topics = clusters.max() + 1, topics.max() + 1
    rest, ways = 1.0, np.ones(1)  # ways[t]: over all seatings with t tables
    for k in range(n_clusters):
        rest *= math.factorial(np.sum(clusters == k) - 1)
        rest *= sequence_probability(TAGS[clusters == k].sum(axis=0), PRIORS.tag)
    for m in range(n_topics):
        rest *= sequence_probability(np.bincount(WORDS[topics == m], minlength=3), PRIORS.word)
        seatings = reduce(np.convolve, map(stirling, np.bincount(clusters[DOCUMENTS[topics == m]])))
        ways = np.convolve(
            ways, [n * math.factorial(max(t - 1, 0)) for t, n in enumerate(seatings)]
        )
    sizes = tuple(sorted(np.bincount(clusters[DOCUMENTS])))
    franchise = sum(
        ways[t] * np.outer(moments(t, sizes), moments(n_topics, (t,))) for t in np.flatnonzero(ways)
    )
    seating = moments(n_clusters, (len(clusters),))
    means = (
        seating[1] / seating[0],
        *(np.array([franchise[1, 0], franchise[0, 1]]) / franchise[0, 0]),
    )
    return rest * seating[0] * franchise[0, 0], means


@cache
def events(clusters, topics):
    """Which documents share a cluster, which tokens share a topic, and both at once."""
    shared_cluster = [a == b for a, b in combinations(clusters, 2)]
    shared_topic = [a == b for a, b in combinations(topics, 2)]
    both = [
        clusters[DOCUMENTS[a]] == clusters[DOCUMENTS[b]] and topics[a] == topics[b]
        for a, b in combinations(range(len(topics)), 2)
    ]
    return (*shared_cluster, *shared_topic, *both, len(set(clusters)), len(set(topics)))


@cache
def exact_means(each_alone):
    weights, values = [], []
    for clusters in [ALONE] if each_alone else partitions(len(COUNTS)):
        for topics in partitions(len(WORDS)):
            weight, (alpha, v, eta) = joint(clusters, topics)
            weights.append(weight)
            values.append([*events(clusters, topics), 1.0 if each_alone else alpha, v, eta])
    return np.average(values, axis=0, weights=weights)


def start():
    return mc2_sampler.Sampler(sparse.csr_array(COUNTS), sparse.csr_array(TAGS), PRIORS, 2, seed=0)


def whole(sampler):
    sampler.sweep()


def alone(sampler):
    sampler.sweep_topics()


# Each move below runs with as few others as the chain needs, or they would hide its faults.
def gibbs(sampler):
    sampler.sweep_topics()
    sampler.sweep_clusters(sampler.evidence(with_topics=True))
    sampler.draw_alpha()


def jumps(sampler):
    """Few jumps move anything in so small a corpus, so a fault in them needs many to show."""
    gibbs(sampler)
    evidence = sampler.evidence(with_topics=False)
    for _ in range(10):
        sampler.jump(evidence, sampler.draw_psi())


def holding(sampler):
    sampler.sweep_topics()
    sampler.attempts = 8
    sampler.regroup(sampler.evidence(with_topics=True))
    sampler.draw_alpha()


def redrawing(sampler):
    sampler.sweep_topics()
    sampler.attempts = 6
    sampler.regroup_redrawing(sampler.evidence(with_topics=False), sampler.draw_psi())
    sampler.draw_alpha()


def worst_error(step, sweeps):
    """The largest gap between the chain's means and the exact ones, in standard errors."""
    sampler, values = start(), []
    for _ in range(20 + sweeps):
        step(sampler)
        state = events(tuple(sampler.clusters.tolist()), tuple(sampler.topics.tolist()))
        values.append([*state, sampler.alpha, sampler.v, sampler.eta])
    batches = np.reshape(values[20:], (BATCHES, sweeps // BATCHES, -1)).mean(axis=1)
    errors = np.abs(batches.mean(axis=0) - exact_means(step is alone))
    return (errors / (stats.sem(batches) + 1e-9)).max()


def test_chain_matches_the_exact_posterior_while_its_tables_keep_filling(monkeypatch):
    monkeypatch.setattr(mc2_sampler, "SPARE", 1)
    assert worst_error(whole, 6000) < LIMIT


@pytest.mark.parametrize("step", [jumps, holding, redrawing])
def test_each_move_keeps_the_exact_posterior(step):
    assert worst_error(step, 2400) < LIMIT


def test_giving_up_on_a_redraw_keeps_the_exact_posterior(monkeypatch):
    """A corpus this small gives up only if the limit is tiny, which compiled code cannot see."""
    monkeypatch.setattr(mc2_clusters, "HOPELESS", 1.0)
    monkeypatch.setattr(mc2_clusters, "redraw", mc2_clusters.redraw.py_func)
    assert worst_error(redrawing, 2400) < LIMIT


def test_chain_with_each_document_alone_matches_the_exact_hdp_posterior():
    assert worst_error(alone, 8000) < LIMIT


MUTATIONS = {
    "nothing": (mc2_sampler, "draw_topics", "total = 0.0", "total = 0.0"),
    "token: word": (mc2_sampler, "draw_topics", "word_topic[word, m] + ", ""),
    "token: cluster's counts": (mc2_sampler, "draw_topics", "cluster_topic[cluster, topic] + ", ""),
    "token: 1/V of a new topic": (mc2_sampler, "draw_topics", " / n_words", ""),
    "tables: customers seated": (mc2_sampler, "draw_tables", " + seated", ""),
    "cluster: size": (mc2_sampler, "Sampler", "[0.0], 1.0", "[0.0], 0.0"),
    "cluster: tags": (mc2_sampler, "Sampler", "np.ones(n_tags)", "np.zeros(n_tags)"),
    "cluster: tag total": (mc2_sampler, "Sampler", ".tag], -1.0", ".tag], 0.0"),
    "cluster: topics": (mc2_sampler, "Sampler", "[:-1]), 1.0", "[:-1]), 0.0"),
    "cluster: token total": (mc2_sampler, "Sampler", "[self.v], -1.0", "[self.v], 0.0"),
    "jump: words": (mc2_clusters, "jump_clusters", "= _word_scores", "= 0 * _word_scores"),
    "jump: a token's word": (mc2_clusters, "jump_clusters", " * word_topic[words[i], m]", ""),
    "concentration: flips": (mc2_sampler, "Sampler", " - flips.sum()", ""),
}
RATIO_MUTATIONS = {
    "chance of the sides": (holding, "allocate", "log_ratio -= ", "_ = "),
    "merged cluster": (holding, "allocate", " - on_merged", ""),
    "choice of cluster": (holding, "propose", "other_clusters * ", ""),
    "choice of document": (holding, "propose", " / len(rest)", ""),
    "share of splits": (redrawing, "propose", "style.splits / ", "(1 - style.splits) / "),
    "lean": (redrawing, "allocate", "(on_first + lean if", "(on_first if"),
    "lead of the words": (redrawing, "redraw", "lead += gain if splitting else -gain", "pass"),
    "mass of the urns": (redrawing, "redraw", "masses[replaying]", "masses[drawing]"),
}


def mutated(module, name, term, replacement):
    original = getattr(module, name)
    source = inspect.getsource(getattr(original, "py_func", original)).removeprefix("@jit\n")
    assert term in source
    scope = dict(vars(module))
    exec(source.replace(term, replacement), scope)
    return scope[name]


@pytest.mark.parametrize("removed", MUTATIONS)
def test_removing_any_term_is_detected(removed, monkeypatch):
    monkeypatch.setattr(mc2_sampler, MUTATIONS[removed][1], mutated(*MUTATIONS[removed]))
    error = worst_error(jumps, 1200) if "jump" in removed else worst_error(gibbs, 800)
    assert (error > LIMIT) == (removed != "nothing")


@pytest.mark.parametrize("removed", RATIO_MUTATIONS)
def test_a_wrong_acceptance_ratio_is_detected(removed, monkeypatch):
    step, name, term, replacement = RATIO_MUTATIONS[removed]
    monkeypatch.setattr(mc2_clusters, name, mutated(mc2_clusters, name, term, replacement))
    assert worst_error(step, 800) > LIMIT


def test_trace_is_the_probability_of_drawing_the_tokens_one_by_one():
    sampler = start()
    for _ in range(5):
        sampler.sweep()
    seen, total = Counter(), 0.0
    for word, k, m in zip(WORDS, sampler.clusters[DOCUMENTS], sampler.topics, strict=True):
        topic = (seen["in", k, m] + sampler.v * sampler.weights[m]) / (seen["in", k] + sampler.v)
        given = (seen["of", m, word] + PRIORS.word) / (seen["of", m] + 3 * PRIORS.word)
        total += math.log(topic * given)
        seen.update([("in", k, m), ("in", k), ("of", m, word), ("of", m)])
    assert sampler.log_likelihood() == pytest.approx(total / len(WORDS))


@pytest.mark.parametrize("n_words", range(10))
def test_word_scores_are_sums_over_tokens(n_words):
    rng = np.random.default_rng(n_words)
    table = np.log(rng.random((12, 37))).astype(np.float32)
    words = np.repeat(rng.permutation(12)[:n_words], rng.integers(1, 4, n_words)).astype(np.int32)
    scores = mc2_clusters._word_scores(words, table)
    np.testing.assert_allclose(scores, table[words].sum(axis=0, dtype=np.float64), rtol=1e-6)
