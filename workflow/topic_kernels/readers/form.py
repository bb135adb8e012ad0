"""Moved to `reading`."""

from topic_kernels.readers.reading import Form, is_numbering

__all__ = ["Form", "is_numbering"]
