import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from sklearn.svm import SVC

from tests.topics.synthetic import planted_hlda, planted_tree
from topic_kernels import storage
from topic_kernels.errors import InputError
from topic_kernels.kernels.fisher import KERNELS, factored_gram
from topic_kernels.topics.fisher import fisher_rows
from topic_kernels.topics.hlda import HLDA
from topic_kernels.topics.lda import LDA
from topic_kernels.topics.plsi import PLSI

TRAIN, TEST = slice(0, 80), slice(80, None)
PARTS = {"fisher-topics": (1, 0), "fisher-words": (0, 1)}


@pytest.fixture(scope="module")
def rows():
    """For each kernel, rows whose last two are an empty document and one of an unseen word."""
    counts = np.pad(planted_tree()[0], ((0, 2), (0, 1)))
    counts[-1, -1] = 3
    models = {
        "fisher": LDA(5, sweeps=30),
        "fisher-hlda": HLDA(alpha=10, eta=1),
        "fisher-plsi": PLSI(5),
    }
    made = {name: fisher_rows(model.fit(counts[TRAIN]), counts) for name, model in models.items()}
    return {name: made.get(name, made["fisher"]) for name in KERNELS}


def gram(name, train, others=None, weight=0.5):
    kernel = KERNELS[name]
    metric = kernel.preparation(False).fit(train)
    prepared = metric.transform(train)
    pair = (prepared, None) if others is None else (metric.transform(others), prepared)
    return kernel.function(kernel.pairwise(*pair), **{} if name in PARTS else {"weight": weight})


def explicit_parts(name, rows):
    """The two feature vectors of every document, written out in full."""
    mixing = rows.mixing
    words = np.einsum("dk,dw->dkw", rows.topic_factors, rows.word_factors.toarray())
    if name != "fisher-identity":
        tokens = (words * rows.topics)[TRAIN].sum(axis=(0, 2))
        words = words * np.sqrt(rows.topics / (tokens[:, None] + 1))
        if rows.family == "lda":
            mixing = (mixing - mixing[TRAIN].mean(axis=0)) / mixing[TRAIN].std(axis=0)
        else:
            mixing = mixing / np.sqrt(mixing[TRAIN].sum(axis=0) + 1)
    for part in (mixing, words.reshape(len(rows), -1)):
        squares = (part**2).sum(axis=1, keepdims=True)
        if name == "fisher-information":
            squares = squares[TRAIN].mean()
        yield part / np.sqrt(np.where(squares > 0, squares, 1))


@given(st.integers(1, 150), st.integers(1, 150), st.integers(1, 9), st.floats(0, 1))
def test_the_factored_product_equals_the_explicit_one(height, width, n_topics, density):
    generator = np.random.default_rng(height)
    coupling = generator.random((n_topics, 6))
    left, right = (
        (
            generator.random((n, n_topics)),
            sparse.random_array((n, 6), density=density, rng=generator).tocsr(),
        )
        for n in (height, width)
    )
    a, b = (np.einsum("dk,dw->dkw", t, r.toarray()) for t, r in (left, right))
    for ours, other in (
        (factored_gram(left, right, coupling), b),
        (factored_gram(left, None, coupling), a),
    ):
        np.testing.assert_allclose(ours, np.einsum("akw,bkw->ab", a * coupling, other), atol=1e-12)


@pytest.mark.parametrize("name", KERNELS)
def test_the_kernel_equals_the_explicit_computation(name, rows):
    mixing, words = explicit_parts(name, rows[name])
    of_mixing, of_words = PARTS.get(name, (1 / 3, 2 / 3))
    expected = of_mixing * mixing @ mixing.T + of_words * words @ words.T
    train, test = rows[name][TRAIN], rows[name][TEST]
    assert np.isfinite(expected).all()
    np.testing.assert_allclose(gram(name, train), expected[TRAIN, TRAIN], atol=1e-10)
    np.testing.assert_allclose(gram(name, train, test), expected[TEST, TRAIN], atol=1e-10)


@pytest.mark.parametrize("name", KERNELS)
def test_the_kernel_is_positive_semidefinite(name, rows):
    for weight in KERNELS[name].grid(None, 5).get("weight", [None]):
        matrix = gram(name, rows[name], weight=weight)
        np.testing.assert_array_equal(matrix, matrix.T)
        assert np.linalg.eigvalsh(matrix).min() > -1e-10


@pytest.mark.parametrize("name", KERNELS)
def test_degenerate_training_rows_give_finite_values(name, rows):
    for train in ([0], [0, 0, 0], [-2, -2]):
        assert np.isfinite(gram(name, rows[name][train], rows[name])).all()


def test_the_hlda_kernel_falls_with_distance_in_a_planted_tree():
    counts, leaves = planted_tree()
    matrix = gram("fisher-hlda", fisher_rows(planted_hlda(), counts))
    same_leaf, same_branch = leaves[:, None] == leaves, leaves[:, None] // 2 == leaves // 2
    siblings = matrix[same_branch & ~same_leaf]
    assert np.quantile(matrix[same_leaf], 0.01) > np.quantile(siblings, 0.99)
    assert siblings.mean() > 2 * matrix[~same_branch].mean() > 0


def test_the_kernel_of_a_fitted_hlda_separates_a_planted_hierarchy(rows):
    leaves, tree = planted_tree()[1], rows["fisher-hlda"][:120]
    machine = SVC(kernel="precomputed").fit(gram("fisher-hlda", tree[TRAIN]), leaves[TRAIN])
    assert machine.score(gram("fisher-hlda", tree[TRAIN], tree[TEST]), leaves[TEST]) > 0.95


def test_rows_are_picked_like_an_array_and_share_the_topics(rows):
    whole = rows["fisher"]
    assert whole.shape == (122, 5)
    for key in (np.array([3, 1]), slice(3, 0, -2), (np.array([3, 1]), ...)):
        assert whole[key].topics is whole.topics
        np.testing.assert_array_equal(whole[key].mixing, whole.mixing[[3, 1]])
        assert (whole[key].word_factors != whole.word_factors[[3, 1]]).nnz == 0


def test_rows_and_metric_can_be_stored(rows, tmp_path):
    kernel, whole = KERNELS["fisher"], rows["fisher"]
    storage.save(tmp_path / "rows.npz", "model", (kernel.preparation(False).fit(whole), whole))
    metric, loaded = storage.load(tmp_path / "rows.npz", "model")
    parts = kernel.pairwise(metric.transform(loaded), None)
    np.testing.assert_allclose(kernel.function(parts, weight=0.5), gram("fisher", whole))


def test_wrong_input_says_what_to_do(rows):
    with pytest.raises(InputError, match=r"not ndarray.*FisherScores\(LDA\(\), output='rows'\)"):
        gram("fisher", np.ones((3, 4)))
    with pytest.raises(InputError, match="kernel='fisher-plsi'"):
        gram("fisher-hlda", rows["fisher-plsi"])
    other = fisher_rows(LDA(5, sweeps=1).fit(np.eye(57)), np.eye(57))
    with pytest.raises(InputError, match="another topic model"):
        gram("fisher", rows["fisher"], other)
    with pytest.raises(InputError, match="weight is -1"):
        gram("fisher", rows["fisher"], weight=-1)


@pytest.mark.slow
def test_the_kernels_load_no_topic_model():
    code = "import sys, topic_kernels.kernels.fisher; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stdout
    assert b"topic_kernels.kernels.fisher" in loaded
    assert b"topic_kernels.topics" not in loaded
