"""Moved to `read`."""

from topic_kernels.readers.read import with_test_rows, with_unlabelled, without_test_rows

__all__ = ["with_test_rows", "with_unlabelled", "without_test_rows"]
