"""Finding a data set's files: in the mirror, then among earlier downloads, then at each address."""

import bz2
import csv
import gzip
import lzma
import zipfile
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import requests
from requests.adapters import HTTPAdapter
from urllib3 import Retry
from urllib3.exceptions import MaxRetryError

from topic_kernels.errors import InputError, unknown
from topic_kernels.files import atomic, sha256
from topic_kernels.progress import progress

CONNECT_SECONDS = 5
LONGEST_WAIT_SECONDS = 300
MAX_UNLISTED_BYTES = 4 * 2**30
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
    """An address did not give the file."""


class _CutShort(_Failed):
    """The body began but did not end, which another attempt may mend."""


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
    retry = Retry(
        total=attempts - 1,
        connect=0,  # with no network every file would fail alike, so that is reported at once
        status_forcelist=PASSING_STATUSES,
        raise_on_status=False,
        backoff_factor=0.5,
        retry_after_max=LONGEST_WAIT_SECONDS,
    )
    for url in source.urls:
        try:
            _transfer_whole(url, source, target, timeout, retry)
        except _Failed as failure:
            reasons.append(f"{url}: {failure}")
        else:
            return target
    raise InputError(
        f"Could not get {source.file} ({'; '.join(reasons) or 'it has no address'}). "
        f"Put it at {target} by hand."
    )


def _transfer_whole(url: str, source: Source, target: Path, timeout: float, retry: Retry) -> None:
    """urllib3 stops watching once the headers are in, so a broken body is reported to it here."""
    while True:
        try:
            return _transfer(url, source, target, timeout, retry)
        except _CutShort as failure:
            try:
                retry = retry.increment(error=failure)
            except MaxRetryError:
                raise failure from None
            retry.sleep()


def _transfer(url: str, source: Source, target: Path, timeout: float, retry: Retry) -> None:
    with requests.Session() as session:
        for scheme in ("http://", "https://"):
            session.mount(scheme, HTTPAdapter(max_retries=retry))
        try:
            response = session.get(
                url, stream=True, timeout=(min(CONNECT_SECONDS, timeout), timeout)
            )
        except requests.RequestException as error:
            raise _Failed("no connection, or no answer") from error
        with response:
            if not response.ok:
                raise _Failed(f"HTTP {response.status_code}")
            if not _can_be_checked(source, response):
                raise _Failed("neither the server nor the manifest gives its size or SHA-256")
            with atomic(target) as scratch:
                _save_body(response, source, scratch)
                if not _is_intact(scratch, source):
                    if source.sha256 and scratch.stat().st_size >= (source.size or 0):
                        raise _Failed("wrong SHA-256")
                    raise _CutShort("cut short, or another file")


def _can_be_checked(source: Source, response: requests.Response) -> bool:
    """Whether anything would tell a whole body from one that was cut short."""
    is_archive = Path(source.file).suffix in (".zip", *_DECOMPRESSORS)
    marks_its_end = "Content-Length" in response.headers or response.raw.chunked
    return bool(source.sha256 or source.size or is_archive or marks_its_end)


def _save_body(response: requests.Response, source: Source, path: Path) -> None:
    with path.open("wb") as stream, progress(source.file, source.size) as advance:
        try:
            for chunk in response.iter_content(2**16):
                advance(stream.write(chunk))
                if stream.tell() > (source.size or MAX_UNLISTED_BYTES):
                    raise _Failed("larger than the manifest allows")
        except requests.RequestException as error:
            raise _CutShort("stalled or cut short") from error
