import numpy as np
import pytest
from sklearn.base import clone
from sklearn.metrics.pairwise import laplacian_kernel
from sklearn.model_selection import GridSearchCV
from sklearn.svm import SVC

from topic_kernels import KernelRidgeClassifierCV, storage
from topic_kernels.errors import InputError
from topic_kernels.kernels.base import Kernel
from topic_kernels.kernels.registry import KERNELS, get_kernel, register_kernel
from topic_kernels.kernels.resolve import as_kernel
from topic_kernels.svm.estimators import KernelSVC, KernelSVCCV


def similarity(X, Y):
    return laplacian_kernel(X, Y, gamma=1.0)


@pytest.mark.parametrize("kernel", [similarity, "precomputed"])
def test_scikit_learns_search_scores_it_as_it_does_its_own(proportions, kernel):
    (X, y), (new, _) = proportions(30, 30, 30), proportions(20, 20, seed=1)
    if kernel == "precomputed":
        X, new = similarity(X, X), similarity(new, X)
    ours, peer = (
        GridSearchCV(model, {"C": [0.1, 10]}, cv=3, error_score="raise").fit(X, y)
        for model in (KernelSVC(kernel), SVC(kernel=kernel))
    )
    assert ours.cv_results_["mean_test_score"] == pytest.approx(peer.cv_results_["mean_test_score"])
    assert ours.predict(new).tolist() == peer.predict(new).tolist()


@pytest.mark.parametrize("options", [{}, {"search_rows": 60}, {"approximate": True}])
def test_every_form_of_one_kernel_gives_one_model(proportions, options):
    (X, y), (new, _) = proportions(30, 30, 30), proportions(20, 20, seed=1)
    options = options | {"param_grid": {"C": [0.1, 10]}, "scale": False}
    fixed = {"kernel_params": {"sigma2": 1}}
    expected = KernelSVCCV("laplacian", **fixed, **options).fit(X, y).decision_function(new)
    for model, train, test in [
        (KernelSVCCV(get_kernel("laplacian"), **fixed, **options), X, new),
        (KernelSVCCV(similarity, **options), X, new),
        (KernelSVCCV("precomputed", **options), similarity(X, X), similarity(new, X)),
    ]:
        assert model.fit(train, y).decision_function(test) == pytest.approx(expected, abs=0.02)


def test_a_precomputed_model_is_stored_without_its_matrix(proportions, tmp_path):
    X, y = proportions(100, 100)
    gram = similarity(X, X)
    model = KernelSVCCV("precomputed").fit(gram, y)
    storage.save(tmp_path / "model", "model", model)
    assert (tmp_path / "model").stat().st_size < gram.nbytes / 10
    loaded = storage.load(tmp_path / "model", "model")
    assert loaded.predict(gram[:50]).tolist() == model.predict(gram[:50]).tolist()


def test_a_built_in_kernel_object_is_saved_by_name(tmp_path):
    storage.save(tmp_path / "m", "model", clone(KernelSVC(get_kernel("tmk"))))
    assert storage.load(tmp_path / "m", "model").kernel == "tmk"


class Places:
    """Rows that are only places in a shared matrix."""

    def __init__(self, places):
        self.places, self.shape = places, (len(places), 8)

    def __len__(self):
        return len(self.places)

    def __getitem__(self, chosen):
        return Places(self.places[chosen])


class Unchanged:
    def fit(self, rows):
        return self

    def transform(self, rows):
        return rows


def test_a_kernel_on_views_takes_any_indexable_rows(proportions):
    X, y = proportions(30, 30)
    gram, rows = similarity(X, X), Places(np.arange(60))

    def pairwise(first, second):
        return gram[np.ix_(first.places, (second or first).places)]

    shared = Kernel("shared", "views", lambda _: Unchanged(), pairwise)
    expected = KernelSVCCV(similarity).fit(X, y).decision_function(X)
    assert KernelSVCCV(shared).fit(rows, y).decision_function(rows) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("kernel", "message"),
    [
        ("precomputed", r"must be square, but X has shape \(20, 8\)"),
        (lambda X, Y: X, "gave shape"),
        (lambda X, Y: X @ Y.T * np.nan, "gave NaN"),
        (np.eye(20), "not a ndarray"),
    ],
)
def test_a_wrong_kernel_is_refused(proportions, kernel, message):
    with pytest.raises(InputError, match=message):
        KernelSVC(kernel).fit(*proportions(10, 10))


@pytest.mark.parametrize("kernel", [similarity, as_kernel(similarity)])
def test_a_kernel_is_saved_once_it_is_registered(proportions, tmp_path, monkeypatch, kernel):
    X, y = proportions(20, 20)
    model = clone(KernelSVCCV(kernel)).fit(X, y)
    with pytest.raises(InputError, match="register_kernel"):
        storage.save(tmp_path / "model", "model", model)
    assert not list(tmp_path.iterdir())
    monkeypatch.setattr(KERNELS, "_entries", dict(KERNELS._entries))
    register_kernel(as_kernel(kernel))
    storage.save(tmp_path / "model", "model", model)
    loaded = storage.load(tmp_path / "model", "model")
    assert loaded.kernel == "similarity"
    assert loaded.decision_function(X) == pytest.approx(model.decision_function(X))


def lopsided(X, Y):
    Y = X if Y is None else Y
    return similarity(X, Y) + X[:, :1] * Y[:, 1]


@pytest.mark.parametrize("estimator", [KernelSVC, KernelSVCCV, KernelRidgeClassifierCV])
@pytest.mark.parametrize("kernel", [lopsided, Kernel("own", pairwise=lopsided), "precomputed"])
@pytest.mark.parametrize("approximate", [False, True])
def test_a_kernel_that_is_not_symmetric_is_refused(proportions, estimator, kernel, approximate):
    X, y = proportions(60, 60)
    with pytest.raises(InputError, match=r"is not symmetric: for the training rows \d+ and \d+"):
        estimator(kernel, approximate=approximate).fit(
            lopsided(X, X) if kernel == "precomputed" else X, y
        )


def test_rounding_in_a_kernel_is_no_asymmetry(proportions):
    X, y = proportions(30, 30)
    noise = np.random.default_rng(0).normal(scale=1e-6, size=(60, 60))
    assert KernelSVC("precomputed").fit(similarity(X, X) + noise, y).converged_
