"""Features that are the corpus's own: its values, and its tags."""

from scipy import sparse

from topic_kernels.arrays import Matrix
from topic_kernels.features.base import Features, View
from topic_kernels.registry import look


def _tags(view: View) -> Matrix:
    """The context, with a last column for "no tags" so that every row is a distribution."""
    context = view.corpus.context
    assert context is not None
    untagged = (context.sum(axis=1) == 0).reshape(-1, 1)
    return sparse.hstack([context, sparse.csr_array(untagged)], format="csr")


RAW = Features("raw", lambda view: view.corpus.counted(), **look("Raw", "#888888", "s"))
CONTEXT = Features("context", _tags, reads="context", **look("Tags only", "#CC79A7", "v"))
