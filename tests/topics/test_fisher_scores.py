import numpy as np
import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import check_estimator

from tests.topics.synthetic import fitted, overlapping_topics, planted_topics, planted_tree
from topic_kernels import storage
from topic_kernels.errors import InputError
from topic_kernels.svm.estimators import KernelSVC
from topic_kernels.topics.fisher import (
    FisherScores,
    alpha_score,
    dirichlet_parameters,
    fisher_rows,
    gamma_score,
)
from topic_kernels.topics.hlda import HLDA
from topic_kernels.topics.inference import lower_bound, mean_field
from topic_kernels.topics.lda import LDA
from topic_kernels.topics.plsi import PLSI

COUNTS, TOPICS, PRIOR = overlapping_topics(documents=5)
MODEL = fitted(TOPICS, PRIOR)


def gradient(function, point, step=1e-6):
    """Central differences of a value for each document, with the documents first."""
    nudges = step * np.eye(point.size).reshape(-1, *point.shape)
    slopes = [(function(point + nudge) - function(point - nudge)) / (2 * step) for nudge in nudges]
    return np.transpose(slopes).reshape(-1, *point.shape)


def best_bound(counts, topics, prior):
    return lower_bound(counts, topics, prior, mean_field(counts, topics, prior, tolerance=1e-13))


def beta_scores(rows):
    return np.einsum("dk,dw->dkw", rows.topic_factors, rows.word_factors.toarray())


def test_the_alpha_score_is_the_slope_of_the_bound():
    expected = gradient(lambda prior: best_bound(COUNTS, TOPICS, prior), PRIOR)
    np.testing.assert_allclose(alpha_score(MODEL, COUNTS), expected, atol=1e-4)
    np.testing.assert_array_equal(fisher_rows(MODEL, COUNTS).mixing, alpha_score(MODEL, COUNTS))


def test_the_beta_score_is_the_slope_of_the_bound():
    expected = gradient(lambda topics: best_bound(COUNTS, topics, PRIOR), TOPICS)
    np.testing.assert_allclose(beta_scores(fisher_rows(MODEL, COUNTS)), expected, 1e-4, 1e-5)


@pytest.mark.parametrize("steps", [0, 2, 5])
def test_the_gamma_score_is_the_slope_of_the_bound(steps):
    gamma = mean_field(COUNTS, TOPICS, PRIOR, steps=steps)
    expected = gradient(lambda d: lower_bound(COUNTS, TOPICS, PRIOR, gamma + d), np.zeros(4))
    assert np.abs(expected).max() > 0.01
    np.testing.assert_allclose(gamma_score(MODEL, COUNTS, steps), expected, atol=1e-6)


def test_the_gamma_score_vanishes_at_convergence_and_leaves_no_noise():
    gamma = dirichlet_parameters(MODEL, COUNTS)
    slope = gradient(lambda d: lower_bound(COUNTS, TOPICS, PRIOR, gamma + d), np.zeros(4))
    assert np.abs(slope).max() < 1e-5
    quick = fitted(TOPICS, PRIOR + 20)
    assert gamma_score(quick, COUNTS, steps=1).all()
    assert not gamma_score(quick, COUNTS, steps=15).any()


def test_the_plsi_scores_are_the_slope_of_the_likelihood():
    model = fitted(TOPICS, kind=PLSI)
    theta, rows = model.transform(COUNTS), fisher_rows(model, COUNTS)
    expected = gradient(lambda topics: (COUNTS * np.log(theta @ topics)).sum(axis=1), TOPICS)
    np.testing.assert_allclose(beta_scores(rows), expected, 1e-5, 1e-6)
    np.testing.assert_array_equal(rows.mixing, theta)


def test_the_hlda_scores_are_the_slope_of_the_bound_on_the_path():
    counts = planted_tree(documents=20)[0][:, ::4]
    model = HLDA(sweeps=20, alpha=5).fit(counts)
    (path,), rows = model.paths(counts[:1]), fisher_rows(model, counts[:1])
    expected = gradient(
        lambda topics: best_bound(counts[:1], topics[path], model.level_prior_), model.components_
    )
    np.testing.assert_allclose(beta_scores(rows), expected, 1e-4, 1e-5)
    np.testing.assert_array_equal(np.flatnonzero(rows.mixing), path)


@pytest.mark.filterwarnings("ignore:.*whole counts")
@pytest.mark.parametrize("output", ["alpha", "gamma", "dirichlet"])
def test_scikit_learn_accepts_the_transformer(output):
    check_estimator(FisherScores(LDA(3, sweeps=2), output=output), on_skip=None)


def test_a_stored_transformer_gives_the_same_scores(tmp_path):
    scores = FisherScores(LDA(3, sweeps=5), output="gamma", steps=1).fit(COUNTS)
    storage.save(tmp_path / "scores.npz", "model", scores)
    loaded = storage.load(tmp_path / "scores.npz", "model")
    np.testing.assert_array_equal(loaded.transform(COUNTS), gamma_score(scores.model_, COUNTS, 1))


def test_texts_are_classified_in_a_pipeline():
    counts, _, proportions = planted_topics()
    words = np.array([f"word{column}" for column in range(counts.shape[1])])
    texts = [" ".join(np.repeat(words, row)) for row in counts]
    labels = np.array(["ant", "bee", "cat"])[proportions.argmax(axis=1)]
    plain = make_pipeline(CountVectorizer(), LDA(3, sweeps=30), KernelSVC())
    assert cross_val_score(plain, texts, labels, cv=3).mean() > 0.9
    scores = FisherScores(LDA(sweeps=30), output="rows")
    fisher = make_pipeline(CountVectorizer(), scores, KernelSVC(kernel="fisher"))
    grid = {"fisherscores__model__n_topics": [3, 4]}
    assert (
        GridSearchCV(fisher, grid, cv=3, error_score="raise").fit(texts, labels).best_score_ > 0.9
    )


@pytest.mark.parametrize(
    ("scores", "message"),
    [
        (FisherScores(output="alfa"), "Did you mean 'alpha'"),
        (FisherScores(steps=500), "steps is 500"),
        (FisherScores("lda"), "Give a topic model"),
        (FisherScores(PLSI(2)), "output='rows'"),
    ],
)
def test_bad_settings_say_what_to_do(scores, message):
    with pytest.raises(InputError, match=message):
        scores.fit_transform(COUNTS)
