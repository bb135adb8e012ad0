"""A folder of text files for each class, on disk or in an archive. Nothing is ever extracted."""

import io
import os
import re
import stat
import tarfile
import unicodedata
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import islice, takewhile
from pathlib import Path
from typing import IO, NamedTuple

from topic_kernels.errors import InputError
from topic_kernels.labels import UNLABELLED
from topic_kernels.readers import names, sources
from topic_kernels.readers.reading import Reading
from topic_kernels.readers.sources import Source, open_zip, parsing, suffix_of
from topic_kernels.readers.table import Row

_DATA = re.compile(r"\.([ct]sv|xlsx|jsonl|ndjson|parquet|np[yz]|mat|mtx|arff)")
_NOT_TEXT = re.compile(rf"{_DATA.pattern}|\.(pdf|docx?|odt|rtf|xls|png|jpe?g|gif|zip|tar)")
_ABOUT = re.compile(r"(readme|licen[cs]e|copying|citation)(\.\w+)?", re.IGNORECASE)
_HIDDEN = re.compile(r"(?is)(\.|~\$).*|.*~|__macosx|__pycache__|thumbs\.db|desktop\.ini|icon\r")
_HIDDEN_NAMES = 20


class _Member(NamedTuple):
    """A file, which can be opened until the next one is asked for. Links and the like cannot."""

    parts: tuple[str, ...]
    size: int
    open: Callable[[], IO[bytes]] | None

    def hidden_part(self) -> str | None:
        return next(filter(_HIDDEN.fullmatch, self.parts), None)

    def is_content(self) -> bool:
        """Whether it is more than what systems and publishers put beside the data."""
        return bool(self.parts) and not (self.hidden_part() or _ABOUT.fullmatch(self.parts[-1]))

    def may_be_text(self) -> bool:
        return bool(self.open) and not _NOT_TEXT.fullmatch(suffix_of(self.parts[-1]))


def documents(place: Path | Source, wrappers: int, depth: int, reading: Reading) -> Iterator[Row]:
    """A row of id, label, text and top folder for each text file."""
    name, origin = place.name if isinstance(place, Source) else str(place), reading.origin
    number = 0
    for member in _members(place):
        path, hidden = "/".join(member.parts), member.hidden_part()
        if hidden and hidden not in origin.hidden and len(origin.hidden) < _HIDDEN_NAMES:
            origin.hidden.append(hidden)
        if not member.is_content():
            if member.parts and not hidden:
                reading.warn("Files about the corpus were skipped: {}.", path)
        elif (text := _text(f"{name}/{path}", member, reading)) is None:
            reading.warn("Files that are not plain text were skipped: {}.", path)
        else:
            number += 1
            label = member.parts[depth] if len(member.parts) > depth + 1 else UNLABELLED
            first = wrappers if origin.format == "archive" else 0
            yield number, ["/".join(member.parts[first:]), label, text, member.parts[wrappers]]
            continue
        origin.skipped_files += 1
    if not number:
        raise InputError(
            f"{name} holds no text files ({origin.skipped_files:,} others were skipped). Give a "
            "folder of plain text files for each class or, for a table, the path of the file."
        )


def only_file(archive: Source) -> Source | None:
    """The one data file in an archive, as a file in its own right."""
    found = list(islice(filter(_Member.is_content, _members(archive)), 2))
    parts = found[0].parts if len(found) == 1 and found[0].open else ()
    if not (len(parts) == 1 or (parts and _DATA.fullmatch(suffix_of(parts[-1])))):
        return None

    @contextmanager
    def opened() -> Iterator[IO[bytes]]:
        for member in _members(archive):
            if member.parts == parts and member.open:
                with parsing(archive.name):
                    stream = member.open()
                with stream:
                    yield stream
                return

    return Source("/".join([archive.name, *parts]), archive.size, opened)


def visible_files(folder: Path) -> list[Path]:
    return [file for file in _walk(folder) if file.is_file() and not _HIDDEN.fullmatch(file.name)]


def depths(place: Path | Source, reading: Reading) -> tuple[int, int]:
    """How many folders wrap everything, and how many lie above the classes."""
    folders = {m.parts[:-1] for m in _members(place) if m.is_content() and m.may_be_text()}
    wrappers = len(list(takewhile(lambda level: len(set(level)) == 1, zip(*folders, strict=False))))
    inner = [folder[wrappers:] for folder in folders if folder[wrappers:]]
    if any(len(f) > 1 for f in inner) and all(names.are_partitions(f[:1]) for f in inner):
        reading.origin.partition = "the top folders"
        return wrappers, wrappers + 1
    if names.are_partitions(list({folder[0] for folder in inner})):
        reading.warn("The folders were taken as classes, although they are named like partitions.")
    return wrappers, wrappers


def _text(name: str, member: _Member, reading: Reading) -> str | None:
    if not (member.open and member.may_be_text()):
        return None
    longest, encoding = sources.MAX_DOCUMENT_CHARACTERS, reading.options.encoding
    if member.size > 4 * longest:
        raise sources.too_long(name)
    with parsing(name), member.open() as stream:
        data = stream.read()
    source = Source(name, len(data), partial(io.BytesIO, data))
    # A binary file stays one, whatever --encoding says of the texts beside it.
    source = source.decoded(None if b"\0" in data and "utf-16" not in str(encoding) else encoding)
    if source.encoding is None or data.startswith((b"%PDF-", b"{\\rtf")):
        return None
    reading.note_encoding(source.encoding)
    text = source.text(longest + 1)
    if len(text) > longest:
        raise sources.too_long(name)
    return text.strip()


def _members(place: Path | Source) -> Iterator[_Member]:
    """The files in order of name, except that a tar file's come in the order they are stored."""
    if isinstance(place, Path):
        members, name = _folder_members(place), str(place)
    else:
        members = _zip_members(place) if place.head().startswith(b"PK") else _tar_members(place)
        name = place.name
    total = 0
    for count, member in enumerate(members, 1):
        total += member.size
        sources.check_size(name, total, place.size if isinstance(place, Source) else total, count)
        yield member


def _walk(folder: Path, above: tuple[Path, ...] = ()) -> Iterator[Path]:
    """Every file in order of name, and each hidden folder in place of what is inside it."""
    if folder.resolve() in above:  # a link that leads back up
        return
    with parsing(str(folder)):
        entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
    for entry in entries:
        if entry.is_dir() and not _HIDDEN.fullmatch(entry.name):
            yield from _walk(Path(entry), (*above, folder.resolve()))
        else:
            yield Path(entry)


def _folder_members(folder: Path) -> Iterator[_Member]:
    for path in _walk(folder):
        parts = _parts(path.relative_to(folder).as_posix())
        size = path.stat().st_size if (ordinary := path.is_file()) else 0
        yield _Member(parts, size, partial(io.FileIO, path) if ordinary else None)


def _zip_members(source: Source) -> Iterator[_Member]:
    with open_zip(source) as archive:
        files = [info for info in archive.infolist() if not info.filename.endswith(("/", "\\"))]
        for info in sorted(files, key=_zip_parts):
            opener = None if stat.S_ISLNK(info.external_attr >> 16) else partial(archive.open, info)
            yield _Member(_zip_parts(info), info.file_size, opener)


def _zip_parts(info: zipfile.ZipInfo) -> tuple[str, ...]:
    name = info.filename
    if not info.flag_bits & 0x800:  # macOS writes UTF-8 without saying so
        raw = name.encode("cp437", errors="replace")
        name = raw.decode() if raw.decode(errors="ignore").encode() == raw else name
    return _parts(name)


def _tar_members(source: Source) -> Iterator[_Member]:
    with source.open() as stream, tarfile.open(fileobj=stream, mode="r|") as archive:

        def extracted(info: tarfile.TarInfo) -> IO[bytes]:
            return io.BytesIO((archive.extractfile(info) or io.BytesIO()).read())

        for info in archive:
            if not info.isdir():
                opener = partial(extracted, info) if info.isfile() else None
                yield _Member(_parts(info.name), info.size, opener)
        # tarfile stops quietly at a cut between members. A whole archive ends in zeros.
        if archive.fileobj.tell() < archive.offset + tarfile.BLOCKSIZE:
            raise EOFError("its end is missing")
        while stream.read(2**20):  # a compressed file's checksum comes last
            pass


def _parts(name: str) -> tuple[str, ...]:
    """A path's parts, in the same spelling whichever system wrote it."""
    if re.search("[\udc80-\udcff]", name):  # bytes that are not UTF-8
        name = name.encode(errors="surrogateescape").decode("cp1252", errors="replace")
    parts = unicodedata.normalize("NFC", name).replace("\\", "/").split("/")
    return tuple(part for part in parts if part not in ("", ".", ".."))
