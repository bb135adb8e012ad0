"""Files that are either whole or absent, their hashes, and the user's cache of them."""

import hashlib
import json
import os
import socket
import stat
import uuid
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

import psutil
from platformdirs import user_cache_path

_PARTIAL = f".partial-{hashlib.sha256(socket.gethostname().encode()).hexdigest()[:6]}-"


@contextmanager
def atomic(path: str | Path) -> Iterator[Path]:
    """Yield a scratch path with the same ending, which replaces `path` if the block succeeds.

    A symbolic link stays a link, and a file that is replaced keeps its group and its permissions.
    """
    target = Path(os.path.realpath(path))
    target.parent.mkdir(parents=True, exist_ok=True)
    _remove_abandoned(target.parent)
    name = f"{_PARTIAL}{os.getpid()}-{uuid.uuid4().hex[:8]}{Path(path).suffix}"
    scratch, replaced = target.with_name(name), target.stat() if target.is_file() else None
    try:
        if replaced:
            scratch.touch(0o600)  # what may be private is not readable meanwhile
        yield scratch
        if replaced:
            with suppress(OSError):  # some file systems have neither
                scratch.chmod(stat.S_IMODE(replaced.st_mode))
                os.chown(scratch, -1, replaced.st_gid)
        scratch.replace(target)
    except OSError as error:
        # A full disk names no file, and the scratch file's name would mean nothing to a user.
        if error.errno and error.filename in (None, scratch, str(scratch)):
            error.filename = str(path)
        raise
    finally:
        scratch.unlink(missing_ok=True)


def _remove_abandoned(folder: Path) -> None:
    """The scratch files of this machine's processes that were killed."""
    for path in folder.glob(f"{_PARTIAL}*"):
        process = path.name.removeprefix(_PARTIAL).partition("-")[0]
        if process.isdigit() and not psutil.pid_exists(int(process)):
            with suppress(OSError):
                path.unlink()


@contextmanager
def atomic_files(folder: Path, names: Sequence[str]) -> Iterator[dict[str, Path]]:
    """As `atomic`, for several files: none is replaced until the block has written them all."""
    with ExitStack() as stack:
        yield {name: stack.enter_context(atomic(folder / name)) for name in reversed(names)}


def write_text(path: str | Path, text: str) -> None:
    with atomic(path) as scratch:
        scratch.write_text(text, encoding="utf-8", newline="")


def write_json(path: str | Path, value: Any) -> None:
    write_text(path, json.dumps(value, indent=1, ensure_ascii=False) + "\n")


def read_json(path: str | Path) -> Any:
    return json.loads(Path(path).read_text(encoding="utf-8"))


def sha256(path: str | Path) -> str:
    with Path(path).open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


# Files in the user's cache folder, which spare a second command some work. Any may be missing.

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
