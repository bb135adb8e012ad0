"""MC2 and DirectHDP as estimators, on planted corpora."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse, stats
from sklearn import config_context
from sklearn.metrics import adjusted_rand_score
from sklearn.model_selection import cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import check_estimator

from tests.topics.synthetic import planted_clusters
from topic_kernels import storage
from topic_kernels.errors import InputError
from topic_kernels.topics import mc2
from topic_kernels.topics.base import DegenerateFitWarning
from topic_kernels.topics.mc2 import MC2, DirectHDP

TOPICS = np.kron(np.eye(5), np.full(6, 1 / 6))
WEIGHTS = np.array([[6, 3, 1, 0, 0], [0, 6, 3, 1, 0], [0, 0, 6, 3, 1], [3, 0, 0, 1, 6]]) / 10
TAGS = np.kron(np.eye(4), np.full(3, 1 / 3))


def planted(length, seed=0, documents=160):
    rng = np.random.default_rng(seed)
    clusters = rng.integers(len(WEIGHTS), size=documents)
    counts = rng.multinomial(length, WEIGHTS[clusters] @ TOPICS)
    return counts, rng.multinomial(4, TAGS[clusters]), clusters


@pytest.fixture(scope="module")
def model():
    counts, tags, _ = planted(60)
    return MC2(sweeps=150).fit(counts, context=tags)


def test_planted_clusters_and_their_word_distributions_are_recovered(model):
    clusters = planted(60)[2]
    assert adjusted_rand_score(clusters, model.clusters_) > 0.97
    for cluster, weights in enumerate(WEIGHTS):
        found = model.sample_proportions_[clusters == cluster].mean(axis=0) @ model.components_
        assert np.abs(found - weights @ TOPICS).sum() / 2 < 0.08
    assert model.trace_[-1, 1] > model.trace_[0, 1]
    assert model.history_[-1].tolist() == [150, model.n_clusters_, model.n_topics_]
    assert (np.diff(np.bincount(model.clusters_)) <= 0).all()


@pytest.mark.parametrize("estimator", [MC2, DirectHDP])
@pytest.mark.slow
def test_planted_topics_are_recovered_from_a_start_with_one(estimator):
    """Topics are identifiable only from many different mixtures of them."""
    rng = np.random.default_rng(0)
    weights = np.repeat(rng.dirichlet(np.full(5, 0.2), 30), 5, axis=0)
    counts = rng.multinomial(40, weights @ TOPICS)
    fitted = estimator(sweeps=900, initial_topics=1).fit(counts)
    distances = np.abs(TOPICS[:, None] - fitted.components_).sum(axis=2) / 2
    assert distances.min(axis=1).max() < 0.15
    assert np.abs(fitted.transform(counts)[:, distances.argmin(axis=1)] - weights).mean() < 0.05


def test_clusters_grow_from_a_start_with_one():
    counts, _, clusters = planted(60)
    fitted = MC2(sweeps=150, initial_clusters=1).fit(counts)
    assert adjusted_rand_score(clusters, fitted.clusters_) > 0.95


@pytest.mark.slow
def test_any_start_finds_the_ten_clusters_of_data_from_the_model():
    counts, tags, clusters = planted_clusters(documents=200, length=60, tags=4)
    fits = [
        MC2(sweeps=150, initial_clusters=start).fit(counts, context=tags)
        for start in (1, 10, 20, 60)
    ]
    found = [fit.n_clusters_ for fit in fits]
    assert max(*found, 10) - min(*found, 10) <= 2
    assert min(adjusted_rand_score(clusters, fit.clusters_) for fit in fits) > 0.9


@pytest.mark.slow
def test_context_helps_short_documents_even_when_some_is_missing():
    counts, tags, clusters = planted(4)
    some = tags * (np.arange(len(tags)) % 3 > 0)[:, None]
    shuffled = np.random.default_rng(0).permutation(tags)
    full, partial, none, useless = (
        adjusted_rand_score(clusters, MC2(sweeps=90).fit(counts, context=context).clusters_)
        for context in (tags, some, None, shuffled)
    )
    assert full > 0.9
    assert full > partial > none + 0.15
    assert full > useless + 0.4


def test_new_documents_find_their_cluster_by_words_or_by_tags(model):
    counts, tags, clusters = planted(60, seed=1)
    for found in model.predict_cluster(counts), model.predict_cluster(0 * counts, context=tags):
        assert adjusted_rand_score(clusters, found) > 0.97
    from_tags = model.transform(0 * counts, context=tags) @ model.components_
    assert np.abs(from_tags - WEIGHTS[clusters] @ TOPICS).sum(axis=1).mean() / 2 < 0.1


def test_features_of_fitted_documents_are_near_their_sampled_topic_counts(model):
    counts, tags, _ = planted(60)
    gaps = np.abs(model.transform(counts, context=tags) - model.sample_proportions_).sum(axis=1)
    assert gaps.mean() / 2 < 0.1


def test_inference_for_one_token_is_close_to_the_exact_posterior():
    """The mean-field bound is tight where, as here, the priors are heavy."""
    topics = np.array([[0.7, 0.3], [0.2, 0.8]])
    posterior = mc2.ClusterPosterior(
        popularity=np.array([5.0, 2.0, 1.5]),
        topic_priors=np.array([[900.0, 100], [200, 1800], [500, 500]]),
        tag_priors=np.array([[0.5, 2.5], [4.5, 1.5], [0.5, 0.5]]),
    )
    by_tags = stats.dirichlet_multinomial.pmf([2, 1], posterior.tag_priors, 3)
    means = posterior.topic_priors / posterior.topic_priors.sum(axis=1, keepdims=True)
    joint = (posterior.popularity * by_tags)[:, None] * means * topics[:, 1]
    best, shares = posterior.infer(sparse.csr_array([[0.0, 1]]), sparse.csr_array([[2, 1]]), topics)
    assert best == [joint.sum(axis=1)[:-1].argmax()]
    np.testing.assert_allclose(shares[0], joint.sum(axis=0) / joint.sum(), atol=1e-3)


def test_a_document_gets_the_same_answer_alone_or_in_any_batch(model, monkeypatch):
    counts, tags, _ = planted(5, seed=2, documents=12)
    counts[:2], tags[1:4] = 0, 0
    together = model.transform(counts, context=tags)
    alone = [model.transform(counts[[j]], context=tags[[j]])[0] for j in range(len(counts))]
    np.testing.assert_array_equal(together, alone)
    np.testing.assert_allclose(together.sum(axis=1), 1)
    np.testing.assert_array_equal(together[1:4], model.transform(counts[1:4]))
    monkeypatch.setattr(mc2, "BLOCK", 100)
    np.testing.assert_allclose(together, model.transform(counts, context=tags), atol=1e-12)


def test_the_seed_alone_decides_the_fit_whatever_holds_the_counts():
    counts, tags, _ = planted(10, documents=30)
    counts[0], tags[:2] = 0, 0
    first = MC2(sweeps=12).fit(counts, context=tags).transform(counts, context=tags)
    for holder in pd.DataFrame, sparse.coo_matrix:
        again = MC2(sweeps=12).fit_transform(holder(counts), context=holder(tags))
        np.testing.assert_array_equal(first, again)
    other = MC2(sweeps=12, random_state=1).fit_transform(counts, context=tags)
    assert not np.array_equal(first, other)


def test_a_pipeline_routes_the_context():
    counts, tags, clusters = planted(2, documents=60)
    with config_context(enable_metadata_routing=True):
        features = MC2(sweeps=60).set_fit_request(context=True).set_transform_request(context=True)
        pipeline = make_pipeline(features, KNeighborsClassifier(3))
        scores = cross_val_score(pipeline, counts, clusters, params={"context": tags}, cv=2)
    assert scores.mean() > 0.8


def test_a_saved_model_gives_the_same_features(model, tmp_path):
    counts, tags, _ = planted(20, seed=3, documents=10)
    for fitted, extra in (model, {"context": tags}), (DirectHDP(sweeps=20).fit(counts), {}):
        storage.save(tmp_path / "model", "model", fitted)
        loaded = storage.load(tmp_path / "model", "model")
        np.testing.assert_array_equal(
            loaded.transform(counts, **extra), fitted.transform(counts, **extra)
        )


@pytest.mark.parametrize(
    ("context", "message"),
    [
        (np.ones((3, 12)), "3 rows for 2 documents"),
        (np.ones((2, 5)), "5 tags, but the model was fitted with 12"),
        ([[1, 0], [0, -1]], r"Row 1 \(from 0\) of the context has -1"),
        ([[0.5, 0], [0, 1]], r"Row 0 \(from 0\) of the context has 0.5"),
        ([[1, 0], [0, np.nan]], "row of zeros where it is missing"),
        (["cat", "dog"], "cannot be read"),
        ([[1e12, 0], [0, 1]], "the limit"),
    ],
)
def test_bad_context_is_refused(model, context, message):
    with pytest.raises(InputError, match=message):
        model.transform(np.ones((2, 30)), context=context)


@pytest.mark.parametrize("name", sorted(MC2().get_params().keys() - {"random_state"}))
def test_bad_parameters_are_refused_by_name(name):
    with pytest.raises(InputError, match=f"{name} is 0"):
        MC2(**{name: 0}).fit(np.ones((4, 3)))


@pytest.mark.parametrize("estimator", [MC2, DirectHDP])
def test_corpora_without_topics_are_refused_or_warned_of(estimator):
    with pytest.raises(InputError, match="empty"):
        estimator().fit(np.zeros((4, 3)))
    with pytest.warns(DegenerateFitWarning, match="only 1 topic"):
        assert estimator(sweeps=1).fit_transform([[0, 1]]).tolist() == [[1]]


def test_a_collapsed_concentration_is_warned_of():
    with pytest.warns(DegenerateFitWarning, match="collapsed"):
        DirectHDP(sweeps=300).fit(np.tile(np.eye(6) * 20, (20, 1)))


@pytest.mark.filterwarnings("ignore::UserWarning")  # the checks pass fractions, and tiny corpora
@pytest.mark.parametrize("estimator", [MC2, DirectHDP])
@pytest.mark.slow
def test_scikit_learn_conventions(estimator):
    results = check_estimator(estimator(sweeps=3, initial_topics=3), on_fail=None)
    assert results
    assert [result for result in results if result["status"] == "failed"] == []
