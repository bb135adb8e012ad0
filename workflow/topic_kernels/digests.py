"""Numbers that recognise a text, a term or a row without holding it."""

import hashlib
from collections.abc import Iterable

import numpy as np

from topic_kernels.arrays import Array


def digests(contents: Iterable[str | bytes]) -> Array:
    """64 bits of BLAKE2b for each. Stored models hold them, so the function must never change."""
    encoded = (one.encode(errors="replace") if isinstance(one, str) else one for one in contents)
    joined = b"".join(hashlib.blake2b(one, digest_size=8).digest() for one in encoded)
    return np.frombuffer(joined, dtype="<u8")
