"""Finding a data set's files: in the mirror, then among earlier downloads, then at each address."""

import bz2
import csv
import gzip
import lzma
import shutil
import time
import zipfile
import zlib
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

import requests
from urllib3 import Retry
from urllib3.exceptions import HTTPError, InvalidHeader

from topic_kernels.errors import InputError, unknown
from topic_kernels.utils.files import atomic, sha256
from topic_kernels.utils.progress import progress

LONGEST_WAIT_SECONDS = 300
PASSING_STATUSES = {408, 429, 500, 502, 503, 504}
_DECOMPRESSORS: dict[str, Callable[[Path], Any]] = {
    ".gz": gzip.open,
    ".tgz": gzip.open,
    ".xz": lzma.open,
    ".bz2": bz2.open,
}


@dataclass(frozen=True)
class Source:
    """One file. An archive that is not byte-stable has no hash, and is checked by unpacking it."""

    file: str
    size: int | None
    sha256: str | None
    urls: tuple[str, ...] = field(compare=False)


class _Failed(Exception):
    """One attempt at a file has failed. `wait` is the pause before the next, or None to give up."""

    def __init__(self, reason: str, wait: float | None = 0) -> None:
        super().__init__(reason)
        self.wait = wait


def read_manifest(manifest: Path, dataset: str) -> list[list[Source]]:
    """The data set's editions, each a list of files. Any one whole edition will do."""
    if not manifest.is_file():
        raise InputError(f"{manifest} is missing. Check `sources` in the config.")
    with manifest.open(encoding="utf-8-sig", newline="") as stream:
        rows = list(csv.DictReader(stream))
    editions: dict[str, list[Source]] = {}
    for row in rows:
        if row["dataset"] == dataset:
            size = int(row["bytes"]) if row["bytes"] else None
            source = Source(row["file"], size, row["sha256"] or None, tuple(row["urls"].split()))
            editions.setdefault(row.get("edition", ""), []).append(source)
    if not editions:
        raise unknown(f"data set in {manifest}:", dataset, {row["dataset"] for row in rows})
    return list(editions.values())


@dataclass(frozen=True)
class Sources:
    """A data set's editions, and the folders that may hold them. Downloads go to the last.

    Where a file is found changes no result, so neither folders nor addresses are compared.
    """

    editions: list[list[Source]]
    folders: list[str] = field(compare=False)

    @classmethod
    def of(
        cls, dataset: str, manifest: Path, downloads: str | Path, mirror: str | Path | None = None
    ) -> Self:
        folders = [str(Path(folder, dataset)) for folder in (mirror, downloads) if folder]
        return cls(read_manifest(manifest, dataset), folders)

    def fetch(self, *, timeout: float = 30, attempts: int = 3) -> list[Path]:
        """The checked files of one edition, downloading those that are not at hand."""
        folders = list(map(Path, self.folders))
        found = [[_find(source, folders) for source in edition] for edition in self.editions]
        for paths in found:
            if all(paths):
                return [path for path in paths if path]
        problems = []
        for edition, paths in zip(self.editions, found, strict=True):
            try:
                return [
                    path or _download(source, folders, timeout, attempts)
                    for source, path in zip(edition, paths, strict=True)
                ]
            except InputError as problem:
                problems.append(problem)
        raise problems[0]


def _find(source: Source, folders: list[Path]) -> Path | None:
    paths = (folder / source.file for folder in folders)
    return next((path for path in paths if path.is_file() and _is_intact(path, source)), None)


def _is_intact(path: Path, source: Source) -> bool:
    if source.sha256:
        return sha256(path) == source.sha256
    size = path.stat().st_size
    return size > 0 and source.size in (None, size) and _unpacks(path)


def _unpacks(path: Path) -> bool:
    """Whether an archive passes its own checksums. Any other file has none to fail."""
    try:
        if path.suffix == ".zip":
            with zipfile.ZipFile(path) as archive:
                return archive.testzip() is None
        if path.suffix in _DECOMPRESSORS:
            with _DECOMPRESSORS[path.suffix](path) as stream:
                while stream.read(2**20):
                    pass
    except (EOFError, OSError, lzma.LZMAError, zipfile.BadZipFile, zlib.error):
        return False
    return True


def _download(source: Source, folders: list[Path], timeout: float, attempts: int) -> Path:
    target = folders[-1] / source.file
    fault = "has the wrong SHA-256" if source.sha256 else "is not whole"
    reasons = [
        f"{folder / source.file} {fault}, so it is cut short or another file"
        for folder in folders
        if (folder / source.file).is_file()
    ]
    for url in source.urls:
        for attempt in range(1, attempts + 1):
            try:
                _transfer(url, source, target, timeout)
                return target
            except _Failed as failure:
                if failure.wait is None or attempt == attempts:
                    reasons.append(f"{url}: {failure}")
                    break
                time.sleep(min(max(failure.wait, attempt), LONGEST_WAIT_SECONDS))
    raise InputError(
        f"Could not get {source.file} ({'; '.join(reasons) or 'it has no address'}). "
        f"Put it at {target} by hand."
    )


def _transfer(url: str, source: Source, target: Path, timeout: float) -> None:
    headers = {"Accept-Encoding": "identity"}
    with atomic(target) as scratch, progress(source.file):
        try:
            with requests.get(url, headers=headers, stream=True, timeout=timeout) as response:
                if not response.ok:
                    raise _Failed(f"HTTP {response.status_code}", _pause(response))
                if not _can_be_checked(source, response):
                    reason = "neither the server nor the manifest gives its size or SHA-256"
                    raise _Failed(reason, wait=None)
                # Some servers call the file's own gzip an encoding.
                response.raw.decode_content = target.suffix not in (".gz", ".tgz")
                with scratch.open("wb") as stream:
                    shutil.copyfileobj(response.raw, stream)
        except (requests.RequestException, HTTPError):
            raise _Failed("no connection, or it stalled or was cut short") from None
        if not _is_intact(scratch, source):
            raise _Failed("wrong SHA-256" if source.sha256 else "cut short, or another file")


def _pause(response: requests.Response) -> float | None:
    """The seconds that a busy server asks for. None if asking again would not help."""
    if response.status_code not in PASSING_STATUSES:
        return None
    try:
        return Retry().get_retry_after(response.raw) or 0
    except (InvalidHeader, OverflowError, ValueError):  # it is neither seconds nor a date
        return 0


def _can_be_checked(source: Source, response: requests.Response) -> bool:
    """Whether anything would tell a whole body from one that was cut short."""
    is_archive = Path(source.file).suffix in (".zip", *_DECOMPRESSORS)
    marks_its_end = "Content-Length" in response.headers or response.raw.chunked
    return bool(source.sha256 or source.size or is_archive or marks_its_end)
