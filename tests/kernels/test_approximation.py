import numpy as np
import pytest
from scipy import sparse
from sklearn.utils.estimator_checks import check_estimator

from topic_kernels import InputError, js_divergence, storage, topic_model_kernel
from topic_kernels.kernels import approximation
from topic_kernels.kernels.approximation import TMKFeatures

X = np.random.default_rng(0).dirichlet(np.full(8, 0.5), 400)


def test_scikit_learn_conventions():
    # The checks generate rows of zeros, which only the unscaled divergence accepts.
    check_estimator(TMKFeatures(normalize=False), on_skip=None)


def test_exact_when_every_row_is_a_landmark_even_with_repeats():
    rows = np.vstack([X[:50], X[:10]])
    features = TMKFeatures(0.5).fit_transform(rows)
    np.testing.assert_allclose(features @ features.T, topic_model_kernel(rows), atol=1e-8)


def test_the_error_on_new_rows_falls_with_more_landmarks():
    errors = []
    for landmarks in 10, 50, 300:
        features = TMKFeatures(0.5, landmarks=landmarks, random_state=0).fit(X[:300])
        new = features.transform(X[300:])
        errors.append(np.abs(new @ new.T - topic_model_kernel(X[300:])).mean())
    assert errors[0] > 3 * errors[1] > 9 * errors[2]
    assert errors[2] < 0.001


def test_the_default_width_is_the_median_divergence():
    median = np.median(js_divergence(X[:30])[np.triu_indices(30, 1)])
    assert TMKFeatures().fit(X[:30]).sigma2_ == pytest.approx(median)


def test_chunks_sparsity_and_storage_change_nothing(monkeypatch, tmp_path):
    model = TMKFeatures(landmarks=20, random_state=0).fit(X)
    expected = model.transform(X)
    storage.save(tmp_path / "model", "model", model)
    monkeypatch.setattr(approximation, "CHUNK_ROWS", 33)
    loaded = storage.load(tmp_path / "model", "model")
    np.testing.assert_allclose(loaded.transform(sparse.csc_array(X)), expected, atol=1e-12)
    assert len(loaded.get_feature_names_out()) == 20
    with pytest.raises(InputError, match=r"zeros in data, row 400\b"):
        loaded.transform(np.vstack([X, np.zeros(8)]))


@pytest.mark.parametrize("option", [{"landmarks": 0}, {"landmarks": 2.5}, {"sigma2": -1}])
def test_bad_options_are_named(option):
    with pytest.raises(InputError, match=next(iter(option))):
        TMKFeatures(**option).fit(X[:5])
