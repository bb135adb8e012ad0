"""Chains side by side."""

import numpy as np
import pytest

from tests.topics.synthetic import planted_topics
from topic_kernels import InputError, TopicEnsemble, js_divergence, storage

COUNTS = planted_topics()[0]


@pytest.fixture(scope="module")
def ensemble():
    return TopicEnsemble([2, 3, 3]).fit(COUNTS)


def test_the_divergence_is_the_mean_of_the_chains(ensemble):
    rows = ensemble.transform(COUNTS)
    each = [js_divergence(member.transform(COUNTS)) for member in ensemble.members_]
    np.testing.assert_allclose(rows.sum(axis=1), 1)
    np.testing.assert_allclose(js_divergence(rows), np.mean(each, axis=0), atol=1e-9)
    assert len(ensemble.get_feature_names_out()) == rows.shape[1] == 8


def test_chains_differ_and_do_not_depend_on_their_neighbours(ensemble):
    _, first, second = ensemble.members_
    [alone] = TopicEnsemble([3]).fit(COUNTS).members_
    assert not np.array_equal(first.components_, second.components_)
    np.testing.assert_array_equal(alone.components_, first.components_)


def test_two_cores_give_the_result_and_the_warnings_of_one():
    options = {"n_topics": [2, 3, 3], "backend": "tomotopy", "sweeps": 10}
    with pytest.warns(UserWarning, match="whole counts"):
        parallel = TopicEnsemble(**options, n_jobs=2).fit(COUNTS * 1.0001)
    alone = TopicEnsemble(**options).fit(COUNTS)
    np.testing.assert_array_equal(parallel.transform(COUNTS), alone.transform(COUNTS))


def test_it_is_stored_whole(ensemble, tmp_path):
    storage.save(tmp_path / "model", "model", ensemble)
    opened = storage.load(tmp_path / "model", "model")
    np.testing.assert_array_equal(opened.transform(COUNTS), ensemble.transform(COUNTS))


@pytest.mark.parametrize("n_topics", [20, [], [5, 0], "20", [2.5]])
def test_bad_numbers_of_topics_are_refused(n_topics):
    with pytest.raises(InputError, match="n_topics is"):
        TopicEnsemble(n_topics).fit(COUNTS)
