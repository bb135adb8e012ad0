import numpy as np
import pytest

from tests.topics.synthetic import fitted, overlapping_topics, planted_topics
from topic_kernels.errors import InputError
from topic_kernels.topics.quality import coherence, diversity, held_out_likelihood


def test_coherence_agrees_with_gensim():
    gensim = pytest.importorskip("gensim")
    counts, topics, prior = overlapping_topics(documents=40)
    model = fitted(topics, prior)
    texts = [[str(word) for word in np.flatnonzero(row)] for row in counts]
    theirs = gensim.models.CoherenceModel(
        topics=model.top_words(5).astype(str).tolist(),
        texts=texts,
        dictionary=gensim.corpora.Dictionary(texts),
        coherence="c_npmi",
        window_size=100,
        processes=1,
    )
    expected = theirs.get_coherence_per_topic()
    np.testing.assert_allclose(coherence(model, counts, top=5), expected, atol=1e-9)


def test_coherence_is_finite_for_words_seen_always_or_never():
    model = fitted(np.kron(np.eye(2), [0.5, 0.5]))
    assert coherence(model, [[1, 2, 0, 1], [3, 1, 0, 0]], top=2).tolist() == [1, -1]
    assert coherence(fitted(np.ones((1, 1))), [[2]]).tolist() == [0]


def test_diversity_is_the_share_of_distinct_top_words():
    assert diversity(fitted(np.array([[0.5, 0.4, 0.1], [0.1, 0.4, 0.5]])), top=2) == 0.75


def test_held_out_likelihood_of_uniform_topics_is_known():
    model = fitted(np.full((2, 24), 1 / 24))
    assert held_out_likelihood(model, planted_topics()[0], 0) == pytest.approx(-np.log(24))


def test_held_out_tokens_are_hidden_from_inference():
    # With a topic for each word, seeing a document's one token would predict it almost surely.
    model = fitted(np.eye(4))
    assert held_out_likelihood(model, np.tile(np.eye(4), (9, 1)), 0) == pytest.approx(-np.log(4))
    with pytest.raises(InputError, match="No token"):
        held_out_likelihood(model, np.zeros((2, 4)), 0)
