"""Finding a data set's files: in the mirror, then among earlier downloads, then at each address."""

import csv
import time
from dataclasses import dataclass
from pathlib import Path

import requests

from topic_kernels.errors import InputError, unknown
from topic_kernels.files import atomic, sha256
from topic_kernels.progress import progress

CONNECT_SECONDS = 5
MAX_UNLISTED_BYTES = 4 * 2**30
PASSING_STATUSES = {408, 429, 500, 502, 503, 504}


@dataclass(frozen=True)
class Source:
    """One file. An archive that is not byte-stable has no hash: its loader checks its counts."""

    file: str
    size: int | None
    sha256: str | None
    urls: tuple[str, ...]


class _Failed(Exception):
    def __init__(self, reason: str, *, retry: bool) -> None:
        super().__init__(reason)
        self.retry = retry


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
    return source.sha256 is None or sha256(path) == source.sha256


def _download(source: Source, folders: list[Path], timeout: float, attempts: int) -> Path:
    target = folders[-1] / source.file
    reasons = [
        f"{folder / source.file} has the wrong SHA-256, so it is cut short or another file"
        for folder in folders
        if (folder / source.file).is_file()
    ]
    for url in source.urls:
        for attempt in range(1, attempts + 1):
            try:
                _transfer(url, source, target, timeout)
                return target
            except _Failed as failure:
                if not failure.retry or attempt == attempts:
                    reasons.append(f"{url}: {failure}")
                    break
                time.sleep(min(timeout, 0.5) * attempt)
    raise InputError(
        f"Could not get {source.file} ({'; '.join(reasons) or 'it has no address'}). "
        f"Put it at {target} by hand."
    )


def _transfer(url: str, source: Source, target: Path, timeout: float) -> None:
    try:
        response = requests.get(url, stream=True, timeout=(min(CONNECT_SECONDS, timeout), timeout))
    except requests.ReadTimeout as error:
        raise _Failed("no answer in time", retry=True) from error
    except requests.RequestException as error:
        # With no network every file would fail alike, so this is reported at once.
        raise _Failed("no connection", retry=False) from error
    with response:
        if not response.ok:
            status = response.status_code
            raise _Failed(f"HTTP {status}", retry=status in PASSING_STATUSES)
        with atomic(target) as scratch:
            _save_body(response, source, scratch)
            if not _is_intact(scratch, source):
                cut_short = scratch.stat().st_size < (source.size or 0)
                raise _Failed("cut short" if cut_short else "wrong SHA-256", retry=cut_short)


def _save_body(response: requests.Response, source: Source, path: Path) -> None:
    with path.open("wb") as stream, progress(source.file, source.size) as advance:
        try:
            for chunk in response.iter_content(2**16):
                advance(stream.write(chunk))
                if stream.tell() > (source.size or MAX_UNLISTED_BYTES):
                    raise _Failed("larger than the manifest allows", retry=False)
        except requests.RequestException as error:
            raise _Failed("stalled or cut short", retry=True) from error
