from dataclasses import replace

import numpy as np
import pytest
from scipy import sparse
from scipy.spatial.distance import cdist

from tests.topics.synthetic import planted_topics
from topic_kernels.corpus import Corpus
from topic_kernels.labels import Labels
from topic_kernels.model import survey as surveying
from topic_kernels.model.rounds import varied_rows
from topic_kernels.model.survey import lay_out, matched_overlaps, survey_corpus


@pytest.fixture(autouse=True)
def no_pruning(monkeypatch):
    monkeypatch.setattr(surveying, "pruning_for", lambda *_: {"min_documents": 1, "max_share": 1.0})


def corpus_of(counts):
    rows, columns = np.shape(counts)
    words = [str(column) for column in range(columns)]
    ids = [str(row) for row in range(rows)]
    return Corpus(ids, np.full(rows, ""), sparse.csr_array(counts), vocabulary=words)


@pytest.fixture
def clusters():
    classes = np.repeat([0, 1, 2], [60, 25, 5])
    random = np.random.default_rng(0)
    return np.array([random.dirichlet(1 + 40 * np.eye(3)[one]) for one in classes]), classes


def test_planted_topics_recur_and_lead_their_documents(monkeypatch):
    counts, topics, proportions = planted_topics()
    monkeypatch.setattr(surveying, "MOST_FITTED", len(counts) - 10)
    survey = survey_corpus(corpus_of(counts), 3, 3, seed=0)
    order = [topics[:, int(topic.words[0])].argmax() for topic in survey.topics]
    assert np.abs(survey.proportions - proportions[:, order]).mean() < 0.03
    assert survey.fitted == len(counts) - 10
    shares = [topic.share for topic in survey.topics]
    assert shares == sorted(shares, reverse=True)
    for topic, planted in zip(survey.topics, order, strict=True):
        assert topic.chains == 3
        assert proportions[topic.typical, planted].min() > 0.8


def test_a_topic_lists_only_words_that_it_has():
    survey = survey_corpus(corpus_of(np.eye(3, dtype=int) * 5), 10, 2, seed=0)
    empty = [topic for topic in survey.topics if not topic.words]
    assert empty
    assert all(topic.coherence is None and not topic.typical for topic in empty)


def test_topics_are_paired_in_any_order_and_only_once():
    one = np.eye(3)
    other = np.array([[0, 1, 0], [0.9, 0.1, 0], [0.8, 0, 0.2]])
    overlaps = matched_overlaps([one, other])
    assert overlaps[0, 1] == pytest.approx([0.9, 1, 0.2])
    assert overlaps[1, 0] == pytest.approx([1, 0.9, 0.2])


def test_a_small_cluster_gets_a_suggestion_too(clusters):
    positions, classes = clusters
    assert sorted(classes[varied_rows(positions, np.arange(90), 3, seed=0)]) == [0, 1, 2]


def test_coinciding_documents_still_give_the_number_asked_for():
    rows = varied_rows(np.full((9, 2), 0.5), np.arange(2, 9), 4, seed=0)
    assert len(set(rows) & set(range(2, 9))) == 4


def test_neighbours_on_the_map_are_alike(clusters):
    positions, classes = clusters
    places = lay_out(positions, cdist(positions, positions), seed=0)
    distances = np.linalg.norm(places[:, None] - places, axis=2) + 9 * np.eye(90)
    assert (classes[distances.argmin(axis=1)] == classes).all()


def test_a_topic_s_word_lies_in_its_largest_cluster_and_not_between_two():
    random = np.random.default_rng(0)
    centres, sizes = [0.1, 0.9, 0.5, 0.5, 0.5], [22, 18, 6, 60, 3]
    points = np.repeat(centres, sizes)[:, None] + random.normal(0, 0.02, (sum(sizes), 2))
    clusters = surveying.clusters_of(points, np.repeat([1, 1, 1, 2, 3], sizes))
    assert list(clusters) == [2, 1]
    assert clusters[1] == pytest.approx([0.1, 0.1], abs=0.06)


def test_a_row_with_several_labels_counts_for_each_class():
    labels = Labels.of_sets([["a"], ["a", "b"], None])
    corpus = replace(corpus_of(np.eye(3, dtype=int) * 5), labels=labels)
    survey = survey_corpus(corpus, 2, 1, seed=0)
    a, b = survey.classes(5)
    assert (a.label, a.documents, b.documents) == ("a", 2, 1)
    assert a.shares == pytest.approx(survey.proportions[:2].mean(axis=0))


def test_a_signature_is_a_topics_own_word_and_not_one_that_all_share():
    topics = np.array([[0.5, 0.4, 0.05, 0.05], [0.6, 0.01, 0.3, 0.09], [0.6, 0.01, 0.01, 0.38]])
    assert surveying.signature_words(topics, np.full(3, 1 / 3)).tolist() == [1, 2, 3]


def test_a_topic_of_one_long_document_is_marked():
    counts = np.random.default_rng(0).poisson(2, (40, 30))
    counts[:, 20:], counts[0] = 0, np.repeat([0, 30], [20, 10])
    survey = survey_corpus(corpus_of(counts), 2, 2, seed=0)
    assert [topic.is_from_a_handful for topic in survey.topics] == [False, True]
