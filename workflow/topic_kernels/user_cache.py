"""Files in the user's cache folder, which spare a second command some work. Any may be missing."""

import hashlib
import json
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path

CACHE_BYTES = 2**30  # for each kind


def cached_path(kind: str, key: Any) -> Path:
    """The file for a key of JSON values."""
    name = hashlib.sha256(json.dumps(key).encode()).hexdigest()[:32]
    return user_cache_path("topic-kernels") / kind / f"{name}.cached"


def keep(path: Path, write: Callable[[Path], object]) -> None:
    """Write the file if that is possible, for this user alone, and let the oldest ones go."""
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.parent.chmod(0o700)  # texts can be guessed from their features
        write(path)
        path.chmod(0o600)
        room = CACHE_BYTES
        for kept in sorted(path.parent.glob("[!.]*"), key=lambda one: -one.stat().st_mtime_ns):
            if (room := room - kept.stat().st_size) < 0:
                kept.unlink()
