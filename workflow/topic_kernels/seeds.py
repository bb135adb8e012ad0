"""Seeds that depend on a job's own coordinates, and so not on what else runs, or when."""

import hashlib
import json


def derive_seed(master: int, *coordinates: str | int) -> int:
    """A 31-bit seed, which every library here accepts."""
    digest = hashlib.sha256(json.dumps([master, *coordinates]).encode()).digest()
    return int.from_bytes(digest[:4], "big") >> 1
