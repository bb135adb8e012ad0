"""The files in a folder or an archive, seen alike. Nothing is ever extracted to disk."""

import io
import os
import stat
import tarfile
import unicodedata
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO, TypeAlias

from topic_kernels.errors import InputError
from topic_kernels.readers import limits
from topic_kernels.readers.sources import Source, check_zip, damaged, parsing

_SYSTEM_FILES = frozenset(["__macosx", "__pycache__", "thumbs.db", "desktop.ini", "icon\r"])


@dataclass(frozen=True)
class Member:
    """A file, which can be opened until the next one is asked for. Links and the like cannot."""

    parts: tuple[str, ...]
    size: int
    open: Callable[[], IO[bytes]] | None

    @property
    def hidden(self) -> bool:
        return any(map(is_hidden, self.parts))


Members: TypeAlias = Callable[[], Iterator[Member]]


def is_hidden(name: str) -> bool:
    return name.startswith((".", "~$")) or name.endswith("~") or name.lower() in _SYSTEM_FILES


def _parts(name: str) -> tuple[str, ...]:
    """A path's parts, in the same spelling whichever system wrote it."""
    raw = name.encode(errors="surrogateescape")
    try:
        name = raw.decode()
    except UnicodeDecodeError:
        name = raw.decode("cp1252", errors="replace")
    parts = unicodedata.normalize("NFC", name).replace("\\", "/").split("/")
    return tuple(part for part in parts if part not in ("", ".", ".."))


def walk(folder: Path, above: tuple[Path, ...] = ()) -> Iterator[Path]:
    """Every file in order of name, and each hidden folder in place of what is inside it."""
    if folder.resolve() in above:  # a link that leads back up
        return
    above = (*above, folder.resolve())
    try:
        entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
    except OSError as error:
        raise damaged(str(folder), error) from error
    for entry in entries:
        if entry.is_dir() and not is_hidden(entry.name):
            yield from walk(Path(entry), above)
        else:
            yield Path(entry)


def folder_members(folder: Path) -> Iterator[Member]:
    total = 0
    for count, path in enumerate(walk(folder), 1):
        parts = _parts(path.relative_to(folder).as_posix())
        size = path.stat().st_size if (ordinary := path.is_file()) else 0
        total += size
        _check(str(folder), count, total, total)
        yield Member(parts, size, partial(io.FileIO, path) if ordinary else None)


def archive_members(source: Source) -> Iterator[Member]:
    """A ZIP file's members in order of name, and a tar file's in the order they are stored."""
    return _zip_members(source) if source.head().startswith(b"PK") else _tar_members(source)


def _zip_members(source: Source) -> Iterator[Member]:
    with source.open_seekable() as stream, parsing(source.name), zipfile.ZipFile(stream) as archive:
        check_zip(source, archive)
        _check(source.name, len(archive.infolist()), 0, source.size)
        files = [info for info in archive.infolist() if not info.filename.endswith(("/", "\\"))]
        for info in sorted(files, key=_zip_parts):
            link = stat.S_ISLNK(info.external_attr >> 16)
            yield Member(
                _zip_parts(info), info.file_size, None if link else partial(archive.open, info)
            )


def _zip_parts(info: zipfile.ZipInfo) -> tuple[str, ...]:
    name = info.filename
    if not info.flag_bits & 0x800:  # macOS writes UTF-8 without saying so
        raw = name.encode("cp437", errors="replace")
        name = raw.decode() if raw.decode(errors="ignore").encode() == raw else name
    return _parts(name)


def _tar_members(source: Source) -> Iterator[Member]:
    total = 0
    with source.open() as stream, tarfile.open(fileobj=stream, mode="r|") as archive:
        for count, info in enumerate(archive, 1):
            total += info.size
            _check(source.name, count, total, source.size)
            if not info.isdir():
                opener = partial(_extracted, archive, info) if info.isfile() else None
                yield Member(_parts(info.name), info.size, opener)
        # tarfile stops quietly at a cut between members. A whole archive ends in zeros.
        if archive.fileobj.tell() < archive.offset + tarfile.BLOCKSIZE:
            raise EOFError("its end is missing")
        while stream.read(2**20):  # a compressed file's checksum comes last
            pass


def _extracted(archive: tarfile.TarFile, info: tarfile.TarInfo) -> IO[bytes]:
    return io.BytesIO((archive.extractfile(info) or io.BytesIO()).read())


def _check(name: str, files: int, unpacked: int, packed: int) -> None:
    limits.check_size(name, unpacked, packed)
    if files > limits.MAX_FILES:
        raise InputError(f"{name} has over {limits.MAX_FILES:,} files, the limit. Take a sample.")


def member_source(archive: Source, parts: tuple[str, ...]) -> Source:
    """One member of an archive as a file in its own right."""

    @contextmanager
    def opened() -> Iterator[IO[bytes]]:
        for member in archive_members(archive):
            if member.parts == parts and member.open:
                with parsing(archive.name):
                    stream = member.open()
                with stream:
                    yield stream
                return

    return Source("/".join([archive.name, *parts]), archive.size, opened)
