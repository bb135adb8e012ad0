import numpy as np
import pytest

from topic_kernels.errors import InputError
from topic_kernels.topics.ragged import from_gensim


def test_topics_that_gensim_leaves_out_become_zeros():
    models = pytest.importorskip("gensim.models")
    corpus = [[(0, 90)], [(1, 90)], [(2, 90)]]
    model = models.LdaModel(corpus, num_topics=5, id2word=dict(enumerate("abc")), random_state=0)
    proportions = from_gensim(model[corpus], 5)
    assert proportions.shape == (3, 5)
    assert (proportions == 0).any(axis=1).all()
    np.testing.assert_allclose(proportions.sum(axis=1), 1, atol=0.02)


def test_an_empty_list_keeps_its_row():
    assert from_gensim(iter([[], [(1, 1.0)]]), 2).tolist() == [[0, 0], [0, 1]]


@pytest.mark.parametrize(
    "row", [[(2, 1.0)], [(-1, 1.0)], [(0.5, 1.0)], [(0, np.nan)], [(0, 0.5), (0, 0.5)], (0, 1.0)]
)
def test_a_bad_row_is_named(row):
    with pytest.raises(InputError, match="Row 1"):
        from_gensim([[(0, 1.0)], row], 2)
