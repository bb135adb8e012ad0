"""What every topic model promises."""

from importlib.util import find_spec

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.base import clone
from sklearn.utils.estimator_checks import check_estimator

from tests.topics.synthetic import planted_topics
from topic_kernels import storage
from topic_kernels.errors import InputError
from topic_kernels.topics.hdp import HDP
from topic_kernels.topics.hlda import HLDA
from topic_kernels.topics.lda import LDA
from topic_kernels.topics.mc2 import MC2, DirectHDP
from topic_kernels.topics.plsi import PLSI
from topic_kernels.topics.quality import held_out_likelihood

pytestmark = pytest.mark.filterwarnings(
    "ignore::topic_kernels.topics.base.DegenerateFitWarning", "ignore:.*whole counts"
)

MODELS = {
    "lda": LDA(3, sweeps=40),
    "lda-cvb": LDA(3, backend="cvb", passes=8),
    "lda-gensim": LDA(3, backend="gensim", passes=8),
    "hdp": HDP(sweeps=40),
    "direct-hdp": DirectHDP(sweeps=40),
    "hlda": HLDA(sweeps=40),
    "plsi": PLSI(3, iterations=40),
    "mc2": MC2(sweeps=40),
}
if not find_spec("gensim"):
    del MODELS["lda-gensim"]
EMPTY_ROWS, UNUSED_COLUMN = [0, 7], 2


@pytest.fixture(scope="module")
def counts():
    counts = np.insert(planted_topics()[0], UNUSED_COLUMN, 0, axis=1)
    counts[EMPTY_ROWS] = 0
    return counts


@pytest.fixture(scope="module", params=MODELS)
def model(request, counts):
    return clone(MODELS[request.param]).fit(counts)


def test_topics_and_proportions_are_distributions(model, counts):
    assert model.components_.shape == (model.n_topics_, counts.shape[1])
    assert model.prior_.shape == (model.n_topics_,)
    assert model.components_.min() > 0
    assert model.prior_.min() > 0
    np.testing.assert_allclose(model.components_.sum(axis=1), 1)
    for proportions in (model.transform(counts), model.sample_proportions_):
        assert proportions.shape == (len(counts), model.n_topics_)
        assert proportions.min() >= 0
        np.testing.assert_allclose(proportions.sum(axis=1), 1)


def test_rows_and_columns_keep_their_places(model, counts):
    filled = counts.any(axis=1)
    block = np.delete(np.arange(counts.shape[1]), UNUSED_COLUMN).reshape(3, -1)
    for proportions in (model.transform(counts), model.sample_proportions_):
        expected = proportions @ model.components_
        agree = expected[:, block].sum(axis=2).argmax(1) == counts[:, block].sum(axis=2).argmax(1)
        assert agree[filled].mean() > 0.85
    np.testing.assert_allclose(
        model.components_[:, UNUSED_COLUMN], model.components_.min(1), atol=1e-3
    )


def test_an_empty_document_gets_the_prior(model, counts):
    prior = model.prior_ / model.prior_.sum()
    if isinstance(model, MC2):  # its prior is a mixture over the fitted clusters
        prior = model.transform(np.zeros((1, counts.shape[1])))[0]
    np.testing.assert_allclose(model.transform(counts)[EMPTY_ROWS], [prior, prior])


def test_a_document_gets_the_same_answer_in_any_batch(model, counts):
    together = model.transform(counts)
    np.testing.assert_allclose(model.transform(counts[::-1])[::-1], together, atol=1e-12)
    np.testing.assert_allclose(model.transform(counts[5:6]), together[5:6], atol=1e-12)


def test_the_seed_alone_decides_the_fit(model, counts):
    for same in (sparse.coo_matrix(counts), pd.DataFrame(counts)):
        np.testing.assert_array_equal(clone(model).fit(same).components_, model.components_)
    other = clone(model).set_params(random_state=1).fit(counts)
    assert not np.array_equal(other.trace_, model.trace_)


def test_the_fit_improves_and_generalises(model):
    steps, likelihood = model.trace_.T
    assert (np.diff(steps) > 0).all()
    assert likelihood[0] < likelihood[-1] < 0
    new = np.insert(planted_topics(seed=1)[0], UNUSED_COLUMN, 0, axis=1)
    assert held_out_likelihood(model, new, seed=0) > np.log(1 / 24) + 0.5


def test_a_stored_model_gives_the_same_answers(model, counts, tmp_path):
    storage.save(tmp_path / "model.npz", "model", model)
    loaded = storage.load(tmp_path / "model.npz", "model")
    np.testing.assert_array_equal(loaded.transform(counts), model.transform(counts))


@pytest.mark.parametrize(
    "awkward",
    [np.ones((1, 1)), np.array([[0, 3], [0, 0]]), np.eye(3), np.eye(3) * 1e-3, np.eye(3) * 1e15],
    ids=["one token", "one document with words", "one word each", "fractions", "huge"],
)
def test_awkward_counts_are_fitted_or_refused_plainly(model, awkward):
    try:
        proportions = clone(model).fit_transform(awkward)
    except InputError:
        return
    np.testing.assert_allclose(proportions.sum(axis=1), np.ones(len(awkward)))


def test_a_corpus_without_words_is_refused(model):
    with pytest.raises(InputError):
        clone(model).fit(np.zeros((4, 5)))


@pytest.mark.parametrize("bad", [-1, float("nan"), float("inf"), "many"])
def test_bad_parameters_are_refused_by_name(model, counts, bad):
    unread = {
        "tomotopy": {"passes", "memory_gb"},
        "cvb": {"sweeps"},
        "gensim": {"sweeps", "memory_gb"},
    }.get(getattr(model, "backend", None), set())
    for name in model.get_params().keys() - {"random_state", "backend"} - unread:
        with pytest.raises(InputError, match=name):
            clone(model).set_params(**{name: bad}).fit(counts)


@pytest.mark.parametrize("name", MODELS)
@pytest.mark.slow
def test_scikit_learn_accepts_the_estimator(name):
    model = clone(MODELS[name])
    brief = model.get_params().keys() & {"sweeps", "passes", "iterations"}
    check_estimator(model.set_params(**dict.fromkeys(brief, 2)), on_skip=None)
