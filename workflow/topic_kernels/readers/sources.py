"""A file's bytes and lines, whatever it is compressed with and whatever its encoding."""

import bz2
import codecs
import gzip
import io
import lzma
import re
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePath
from typing import IO, Any

from topic_kernels.errors import InputError
from topic_kernels.readers import limits
from topic_kernels.readers.notes import Notes

DAMAGE = (OSError, EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, tarfile.TarError)

_CHUNK = 2**20
_UNPACKERS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"\xfd7zXZ\x00": lzma.open,
    **{b"BZh%d1AY&SY" % level: bz2.open for level in range(1, 10)},
}
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8",
}
_UTF8_CHARACTER = re.compile(rb"[\xc2-\xdf][\x80-\xbf]|[\xe0-\xf4][\x80-\xbf]{2,3}")


@dataclass(frozen=True)
class Source:
    """A file on disk or in an archive, which can be opened again and again."""

    name: str
    size: int
    open_packed: Callable[[], AbstractContextManager[IO[bytes]]]

    @classmethod
    def at(cls, path: str | Path) -> "Source":
        file = Path(path)
        if not file.exists():
            raise InputError(f"{path}: no such file or folder. Check the path.")
        if not file.is_file():
            raise InputError(f"{path} is not an ordinary file. Save the data to a file first.")
        size = file.stat().st_size
        limits.check_size(str(path), size, size)
        return cls(str(path), size, lambda: file.open("rb"))

    @property
    def suffix(self) -> str:
        return suffix_of(self.name)

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        """The bytes, unpacked."""
        try:
            with ExitStack() as stack:
                stream = stack.enter_context(self.open_packed())
                start = stream.read(10)
                stream.seek(0)
                for magic, unpack in _UNPACKERS.items():
                    if start.startswith(magic):
                        unpacked = stack.enter_context(unpack(stream))
                        stream = io.BufferedReader(_Limited(unpacked, self))
                yield stream
        except DAMAGE as error:
            raise damaged(self.name, error) from error

    @contextmanager
    def open_seekable(self) -> Iterator[IO[bytes]]:
        with self.open() as stream:
            yield stream if stream.seekable() else io.BytesIO(stream.read())

    def head(self, size: int = 4096) -> bytes:
        with self.open() as stream:
            return stream.read(size)


class _Limited(io.RawIOBase):
    """A stream that stops with a message once it has unpacked too much."""

    def __init__(self, stream: Any, source: Source) -> None:
        self.stream, self.source, self.count = stream, source, 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        size: int = self.stream.readinto(buffer)
        self.count += size
        limits.check_size(self.source.name, self.count, self.source.size)
        return size


def suffix_of(name: str) -> str:
    """The ending that tells the format: ".csv" for "Posts.CSV.gz"."""
    return PurePath(re.sub(r"\.(gz|bz2|xz)$", "", name.lower())).suffix


def damaged(name: str, error: Exception) -> InputError:
    if isinstance(error, PermissionError):
        return InputError(f"{name} may not be read. Check its permissions, or close it elsewhere.")
    return InputError(f"{name} is damaged or cut short ({error}). Save or copy it again.")


@contextmanager
def parsing(name: str) -> Iterator[None]:
    """Report whatever another library's parser raises as damage: they have no one kind of error."""
    try:
        yield
    except (InputError, MemoryError):
        raise
    except Exception as error:
        raise damaged(name, error) from error


def check_zip(source: Source, archive: zipfile.ZipFile) -> None:
    """Refuse a ZIP file by its directory, before anything is unpacked."""
    members = archive.infolist()
    limits.check_size(source.name, sum(member.file_size for member in members), source.size)
    if any(member.flag_bits & 1 for member in members):
        raise InputError(f"{source.name} has a password. Save it again without one.")


@dataclass(frozen=True)
class TextFile:
    source: Source
    encoding: str

    @classmethod
    def of(cls, source: Source, encoding: str | None, notes: Notes) -> "TextFile":
        notes.encoding = encoding or _detect_encoding(source, notes)
        return cls(source, notes.encoding)

    @property
    def name(self) -> str:
        return self.source.name

    def lines(self) -> Iterator[str]:
        """Each line with its ending, which is a line feed whatever the file has."""
        longest = limits.MAX_DOCUMENT_CHARACTERS
        # A lone carriage return ends a line only in a file that mostly has such endings.
        # Python and pandas leave one inside a text unquoted.
        start = self.source.head(2**16).replace(b"\0", b"")
        returns = len(re.findall(rb"\r(?![\r\n])", start))
        with self._open("strict", None if returns > start.count(b"\n") else "\n") as text:
            try:
                for number, line in enumerate(iter(lambda: text.readline(longest + 1), ""), 1):
                    if len(line) > longest:
                        raise limits.too_long(f"{self.name}, line {number}")
                    if "\r" in line:
                        line = line.rstrip("\r\n").replace("\r", " ") + "\n"
                    # Joined files have byte-order marks inside; DOS programs end with Ctrl-Z.
                    yield line.lstrip("\ufeff").rstrip("\x1a").replace("\0", "")
            except UnicodeError as error:
                raise self._undecodable() from error

    def read(self, characters: int = -1) -> str:
        with self._open("strict") as text:
            try:
                return text.read(characters).lstrip("\ufeff")
            except UnicodeError as error:
                raise self._undecodable() from error

    @contextmanager
    def _open(self, errors: str, newline: str | None = None) -> Iterator[IO[str]]:
        with (
            self.source.open() as stream,
            io.TextIOWrapper(stream, self.encoding, errors, newline) as text,
        ):
            yield text

    def _undecodable(self) -> InputError:
        number = 1
        with self._open("replace") as text:
            try:
                while chunk := text.read(_CHUNK):
                    before, found, _ = chunk.partition("\ufffd")
                    number += before.count("\n")
                    if found:
                        break
            except UnicodeError:  # UTF-16 without its byte-order mark
                pass
        return InputError(
            f"{self.name}, line {number}: this is not {self.encoding} text. "
            "Save the file as UTF-8, or name its encoding with --encoding."
        )


def unicode_encoding(head: bytes) -> str | None:
    """The encoding that a file's first bytes show, by a mark or by UTF-16's zero bytes."""
    for mark, encoding in _MARKS.items():
        if head.startswith(mark):
            return encoding
    even, odd = head[::2].count(0), head[1::2].count(0)
    if max(even, odd) > max(len(head) / 20, 10 * min(even, odd), 1):
        return "utf-16-le" if odd > even else "utf-16-be"
    return None


def is_binary(head: bytes) -> bool:
    if head.startswith((b"%PDF-", b"{\\rtf")):
        return True
    if head.startswith(tuple(_MARKS)) or b"\0" not in head:
        return False
    # Zeros alone prove little: fixed-width exports pad their texts with them.
    controls = len(re.findall(rb"[\x01-\x08\x0e-\x19]", head))
    return controls > len(head) / (5 if unicode_encoding(head) else 100) or not head.strip(b"\0")


def _detect_encoding(source: Source, notes: Notes) -> str:
    """UTF-8 if the whole file is valid as such, and Windows-1252 if it is plausible."""
    with source.open() as stream:
        chunk = stream.read(_CHUNK)
        if marked := unicode_encoding(chunk[:4096]):
            return marked
        decoder, earlier = codecs.getincrementaldecoder("utf-8")(), 0
        try:
            while chunk:
                earlier += len(chunk) - len(decoder.decode(chunk))
                chunk = stream.read(_CHUNK)
            decoder.decode(b"", final=True)
            return "utf-8"
        except UnicodeDecodeError:
            pass
    rest, valid = _UTF8_CHARACTER.subn(b"", chunk)
    if earlier + valid >= len(re.findall(rb"[\x80-\xff]", rest)):
        return "utf-8"  # with a flaw, which reading then reports by line
    # Western words have a few accented letters; other alphabets' words have nothing else.
    runs = [len(run) for run in re.findall(rb"[\x80-\xff]+", chunk)]
    if sum(run for run in runs if run > 3) > max(12, sum(runs) / 3):
        raise InputError(
            f"{source.name} is not in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8, or name "
            "its encoding with --encoding (such as cp1251, shift_jis or gb18030)."
        )
    notes.warn("Text that is not UTF-8 was read as Windows-1252. If it is not, give --encoding.")
    return "cp1252"
