"""Finding a data set's files: in the mirror, then among earlier downloads, then at each address."""

import bz2
import csv
import gzip
import lzma
import time
import zipfile
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pooch
import requests
from urllib3 import Retry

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
    urls: tuple[str, ...]


class _Failed(Exception):
    """An address will not give the file, however often it is asked."""


def read_manifest(manifest: Path, dataset: str) -> list[list[Source]]:
    """The data set's editions, each a list of files. Any one whole edition will do."""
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


def fetch(
    dataset: str,
    manifest: str | Path,
    downloads: str | Path,
    mirror: str | Path | None = None,
    *,
    timeout: float = 30,
    attempts: int = 3,
) -> list[Path]:
    """The checked files of one edition of `dataset`, downloading those that are not at hand."""
    folders = [Path(folder, dataset) for folder in (mirror, downloads) if folder]
    editions = read_manifest(Path(manifest), dataset)
    found = [[_find(source, folders) for source in edition] for edition in editions]
    for paths in found:
        if all(paths):
            return [path for path in paths if path]
    problems = []
    for edition, paths in zip(editions, found, strict=True):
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
        try:
            _transfer(url, source, target, timeout, attempts)
        except (_Failed, requests.HTTPError) as failure:
            reasons.append(f"{url}: {failure}")
        except requests.RequestException:
            reasons.append(f"{url}: no connection, or it stalled or was cut short")
        except ValueError:  # pooch's word for another hash
            reasons.append(f"{url}: wrong SHA-256")
        else:
            return target
    raise InputError(
        f"Could not get {source.file} ({'; '.join(reasons) or 'it has no address'}). "
        f"Put it at {target} by hand."
    )


def _transfer(url: str, source: Source, target: Path, timeout: float, attempts: int) -> None:
    def inspect(response: requests.Response, **_: Any) -> None:
        if response.status_code in PASSING_STATUSES:
            time.sleep(min(Retry().get_retry_after(response.raw) or 0, LONGEST_WAIT_SECONDS))
        elif not response.ok:
            raise _Failed(f"HTTP {response.status_code}")
        elif not (response.is_redirect or _can_be_checked(source, response)):
            raise _Failed("neither the server nor the manifest gives its size or SHA-256")
        if target.suffix in (".gz", ".tgz"):  # some servers call the file's own gzip an encoding
            response.raw.headers.discard("Content-Encoding")

    downloader = pooch.HTTPDownloader(
        chunk_size=2**16,
        timeout=timeout,
        headers={"Accept-Encoding": "identity"},
        hooks={"response": inspect},
    )
    with atomic(target) as scratch, progress(source.file):
        hashes, urls = {scratch.name: source.sha256}, {scratch.name: url}
        store = pooch.Pooch(scratch.parent, "", hashes, urls, retry_if_failed=attempts - 1)
        store.fetch(scratch.name, downloader=downloader)
        if not _is_intact(scratch, source):
            raise _Failed("cut short, or another file")


def _can_be_checked(source: Source, response: requests.Response) -> bool:
    """Whether anything would tell a whole body from one that was cut short."""
    is_archive = Path(source.file).suffix in (".zip", *_DECOMPRESSORS)
    marks_its_end = "Content-Length" in response.headers or response.raw.chunked
    return bool(source.sha256 or source.size or is_archive or marks_its_end)
