from collections import Counter
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import entropy

from topic_kernels.errors import InputError
from topic_kernels.topics.clustering import cluster_scores


@given(st.lists(st.tuples(st.sampled_from("abc"), st.integers(0, 3)), max_size=30))
def test_scores_follow_their_definitions(rows):
    rows = [("a", 0), ("a", 0), ("b", 1), *rows]
    labels, clusters = zip(*rows, strict=True)
    pairs = np.array([(a[0] == b[0], a[1] == b[1]) for a, b in combinations(rows, 2)])
    precision, recall = pairs.all(axis=1).sum() / pairs.sum(axis=0)[::-1]
    first, second, both = (entropy(list(Counter(x).values())) for x in (labels, clusters, rows))
    commonest = [max(rows.count((label, k)) for label in "abc") for k in range(4)]
    assert cluster_scores(labels, clusters) == pytest.approx(
        {
            "nmi": 2 * (first + second - both) / (first + second),
            "purity": sum(commonest) / len(rows),
            "rand_index": np.mean(pairs[:, 0] == pairs[:, 1]),
            "f_score": 2 * precision * recall / (precision + recall),
        }
    )


@pytest.mark.parametrize("labels", [["x", "x", "y"], ["x", "y", "z"], ["x", "x", "x"]])
def test_the_same_partition_under_other_names_scores_one(labels):
    scores = cluster_scores(labels, [-ord(label) for label in labels])
    assert list(scores.values()) == pytest.approx([1, 1, 1, 1])


@pytest.mark.parametrize(("labels", "clusters"), [([1, 2], [1]), ([], []), ([[1]], [[1]])])
def test_mismatched_input_is_refused(labels, clusters):
    with pytest.raises(InputError, match="one of each"):
        cluster_scores(labels, clusters)
