import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from topic_kernels import InputError, KernelSVC, KernelSVCCV
from topic_kernels.kernels.registry import get_kernel
from topic_kernels.kernels.sums import Views
from topic_kernels.topics.fisher import fisher_rows
from topic_kernels.topics.plsi import PLSI


@pytest.fixture
def views():
    random = np.random.default_rng(0)
    words = sparse.csr_matrix(random.poisson(0.3, (90, 50)))
    return Views([random.dirichlet(np.ones(4), 90), words, random.normal(size=(90, 3))])


def training_gram(name, rows, **params):
    kernel = get_kernel(name)
    prepared = kernel.preparation(True).fit(rows).transform(rows)
    pairwise = kernel.pairwise(prepared, None)
    return kernel.function(pairwise, **kernel.defaults(pairwise, prepared.shape[1]) | params)


@pytest.mark.parametrize(
    ("weights", "shares"),
    [
        ({}, [1 / 3, 1 / 3, 1 / 3]),
        ({"weight": 1}, [1, 0, 0]),
        ({"weight": 0, "weight2": 0}, [0, 0, 1]),
        ({"weight": 0.2, "weight2": 0.25}, [0.2, 0.2, 0.6]),
    ],
)
def test_terms_have_unit_variance_and_their_shares(views, weights, shares):
    centring = np.eye(90) - 1 / 90
    expected = 0
    for name, view, share in zip(["tmk", "tfidf", "rbf"], views.views, shares, strict=True):
        term = training_gram(name, view)
        expected += share * term / (np.trace(centring @ term @ centring) / 90)
    np.testing.assert_allclose(training_gram("tmk+tfidf+rbf", views, **weights), expected)


def test_views_pick_the_same_documents_in_each(views):
    picked = views[np.array([7, 2])]
    assert (len(picked), picked.shape, views[10:15].shape) == (2, (2, 57), (5, 57))
    assert (picked.views[1] != views.views[1][[7, 2]]).nnz == 0
    framed = Views([pd.DataFrame(views.views[0]), views.views[2].tolist()])[np.array([7, 2])]
    np.testing.assert_array_equal(framed.views[0], picked.views[0])
    np.testing.assert_array_equal(framed.views[1], picked.views[2])


@pytest.mark.parametrize("useful", [0, 1])
def test_the_search_favours_the_view_that_holds_the_labels(useful):
    both = np.random.default_rng(0).normal(size=(2, 120, 5))
    search = KernelSVCCV(kernel="linear+linear", random_state=0)
    search.fit(Views(list(both)), both[useful].sum(axis=1) > 0)
    assert abs(search.best_params_["weight"] - (1 - useful)) <= 0.25


def test_a_sum_can_be_approximated(views):
    labels = views.views[2][:, 0] > 0
    model = KernelSVC(kernel="tmk+tfidf+rbf", approximate=True, random_state=0)
    assert model.fit(views[:70], labels[:70]).score(views[70:], labels[70:]) >= 0.8


@pytest.mark.parametrize("approximate", [False, True])
def test_a_fisher_kernel_can_be_a_term(approximate):
    labels = np.arange(80) % 2
    counts = np.random.default_rng(0).poisson(0.3 + 2 * np.eye(2).repeat(10, axis=1)[labels])
    rows = Views([fisher_rows(PLSI(2, random_state=0).fit(counts[:60]), counts), counts])
    model = KernelSVC("fisher-plsi+tfidf", kernel_params={"weight": 1}, approximate=approximate)
    assert model.fit(rows[:60], labels[:60]).score(rows[60:], labels[60:]) == 1


def test_mistakes_are_named(views):
    with pytest.raises(InputError, match=r"\[3, 4\] rows"):
        Views([np.ones((3, 2)), np.ones((4, 2))])
    with pytest.raises(InputError, match="2 terms, but there are 3 views"):
        training_gram("tmk+tfidf", views)
    with pytest.raises(InputError, match="weight2 must lie between 0 and 1"):
        training_gram("tmk+tfidf+rbf", views, weight2=1.5)
