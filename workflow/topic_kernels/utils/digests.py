"""Numbers made from content: digests that recognise a text without holding it, and seeds."""

import hashlib
import json
import re
from collections.abc import Iterable

import numpy as np

from topic_kernels.utils.arrays import Array


def digests(contents: Iterable[str | bytes]) -> Array:
    """64 bits of BLAKE2b for each. Stored models hold them, so the function must never change."""
    fresh, joined = hashlib.blake2b(digest_size=8).copy, []  # quicker than setting up each anew
    for content in contents:
        state = fresh()
        state.update(content.encode("utf-8", "replace") if isinstance(content, str) else content)
        joined.append(state.digest())
    return np.frombuffer(b"".join(joined), dtype="<u8")


def masked(word: str) -> str:
    """What a model keeps in place of a word that could give a document away."""
    return f"#{digests([word])[0]:016x}"


def is_masked(word: str) -> bool:
    return re.fullmatch("#[0-9a-f]{16}", word) is not None


def derive_seed(master: int, *coordinates: str | int) -> int:
    """A 31-bit seed, which every library here accepts."""
    digest = hashlib.sha256(json.dumps([master, *coordinates]).encode()).digest()
    return int.from_bytes(digest[:4], "big") >> 1
