"""A file's bytes and lines, whatever its packing and encoding, and the limits on its size."""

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
from dataclasses import dataclass, replace
from pathlib import Path, PurePath
from typing import IO, Any

import chardet

from topic_kernels.errors import InputError

# The limits are far above real use, so that a wrong file is refused before it fills memory.

MAX_BYTES = 8 * 2**30
MAX_DOCUMENT_CHARACTERS = 32 * 2**20
MAX_LABEL_CHARACTERS = 500
MAX_FILES = 2_000_000
MAX_MATRIX_ROWS = 10_000_000
MAX_MATRIX_COLUMNS = 5_000_000
MAX_DENSE_CELLS = 250_000_000

# Text packs 3 to 10 times over. Past ALWAYS_UNPACKED bytes, far more than that is refused.
MAX_PACKING_RATIO = 200
ALWAYS_UNPACKED = 256 * 2**20


def check_size(name: str, unpacked: int, packed: int, files: int = 1) -> None:
    if files > MAX_FILES:
        raise InputError(f"{name} has over {MAX_FILES:,} files, the limit. Take a sample.")
    if unpacked > MAX_BYTES:
        raise InputError(
            f"{name} holds over {MAX_BYTES / 2**30:g} GiB, the limit. Split it, or take a sample."
        )
    if unpacked > max(ALWAYS_UNPACKED, MAX_PACKING_RATIO * packed):
        raise InputError(
            f"{name} unpacks to over {MAX_PACKING_RATIO} times its size, the limit. "
            "If it really is a corpus, unpack it first."
        )


def check_shape(name: str, rows: int, columns: int) -> None:
    if rows > MAX_MATRIX_ROWS or columns > MAX_MATRIX_COLUMNS:
        raise InputError(
            f"{name} has {rows:,} rows and {columns:,} columns; the limits are "
            f"{MAX_MATRIX_ROWS:,} and {MAX_MATRIX_COLUMNS:,}. Check its word numbers, or prune it."
        )


def empty(name: str) -> InputError:
    return InputError(f"{name} is empty. Check the path, or save the data again.")


def too_long(place: str) -> InputError:
    return InputError(
        f"{place} is over {MAX_DOCUMENT_CHARACTERS:,} characters long, the limit. "
        "Split it into shorter documents."
    )


_DAMAGE = (OSError, EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, tarfile.TarError)
_UNPACKERS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"\xfd7zXZ\x00": lzma.open,
    **{b"BZh%d1AY&SY" % level: bz2.open for level in range(1, 10)},
}
# With no list at all, chardet takes some English tables for exotic code pages.
_WESTERN = [
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"),
    *("cp1252", "latin-1"),
]
_OTHERS = [
    *(f"cp{page}" for page in (1250, 1251, *range(1253, 1258), 874, 932, 949)),
    *("koi8-r", "gb18030", "big5hkscs"),
]
_TELLING_BYTES = 6  # with fewer beyond ASCII, "café" fits a Greek code page just as well
_BLOCK = 2**20


@dataclass(frozen=True)
class Source:
    """A file on disk or in an archive, which can be opened again and again."""

    name: str
    size: int
    open_packed: Callable[[], AbstractContextManager[IO[bytes]]]
    encoding: str | None = None  # set by `decoded`; it stays None for a binary file

    @classmethod
    def at(cls, path: str | Path) -> "Source":
        file = Path(path)
        if not file.exists():
            raise InputError(f"{path}: no such file or folder. Check the path.")
        if not file.is_file():
            raise InputError(f"{path} is not an ordinary file. Save the data to a file first.")
        size = file.stat().st_size
        check_size(str(path), size, size)
        return cls(str(path), size, lambda: file.open("rb"))

    @contextmanager
    def open(self, *, seekable: bool = False) -> Iterator[IO[bytes]]:
        """The bytes, unpacked."""
        with parsing(self.name, _DAMAGE), ExitStack() as stack:
            stream = stack.enter_context(self.open_packed())
            start = stream.read(10)
            stream.seek(0)
            for magic, unpack in _UNPACKERS.items():
                if start.startswith(magic):
                    stream = io.BufferedReader(_Limited(stack.enter_context(unpack(stream)), self))
            yield io.BytesIO(stream.read()) if seekable and not stream.seekable() else stream

    def head(self, size: int = 4096) -> bytes:
        with self.open() as stream:
            return stream.read(size)

    def decoded(self, encoding: str | None) -> "Source":
        """This file as text: in UTF-8 if it is that, or else as given, or else as chardet finds."""
        sample = self._past_ascii()
        if _is_utf8(sample, damaged=not encoding):
            return replace(self, encoding="utf-8")
        telling = len(sample.translate(None, bytes(range(128)))) >= _TELLING_BYTES
        encoding = encoding or chardet.detect(
            sample,
            max_bytes=_BLOCK,
            include_encodings=_WESTERN + _OTHERS if telling else _WESTERN,
            prefer_superset=True,
            compat_names=False,
        ).get("encoding")
        return replace(self, encoding=encoding)

    def _past_ascii(self) -> bytes:
        """The bytes around the first that is not ASCII text. Earlier ones fit any encoding."""
        with self.open() as stream:
            while block := stream.read(_BLOCK):
                if not block.isascii() or b"\0" in block:
                    start = max(0, len(block) - len(block.lstrip(bytes(range(1, 128)))) - 1024)
                    return block[start - start % 4 :] + stream.read(_BLOCK)  # whole UTF-32 units
        return b""

    def text(self, characters: int = -1, errors: str = "strict") -> str:
        with self._open_text(errors, None) as text:
            return text.read(characters).lstrip("\ufeff")

    def lines(self) -> Iterator[str]:
        """Each line with its ending, which is a line feed whatever the file has."""
        longest = MAX_DOCUMENT_CHARACTERS
        # Excel for Mac ends each row with a lone carriage return, and so its first. Python and
        # pandas leave one inside a text unquoted, where it ends nothing.
        ends = re.findall(rb"\r*\n|\r", self.head(2**16).replace(b"\0", b""))
        returns = ends.count(b"\r")
        from_mac = returns > len(ends) / 2 or (returns > 2 and ends[0] == b"\r")
        with self._open_text("strict", None if from_mac else "\n") as text:
            for number, line in enumerate(iter(lambda: text.readline(longest + 1), ""), 1):
                if len(line) > longest:
                    raise too_long(f"{self.name}, line {number}")
                if "\r" in line:
                    line = line.rstrip("\r\n").replace("\r", " ") + "\n"
                # Joined files have byte-order marks inside; DOS programs end with Ctrl-Z.
                yield line.lstrip("\ufeff").rstrip("\x1a").replace("\0", "")

    @contextmanager
    def _open_text(self, errors: str, newline: str | None) -> Iterator[IO[str]]:
        remedy = f"is not {self.encoding} text. Save it as UTF-8, or give its --encoding."
        with (
            self.open() as stream,
            io.TextIOWrapper(stream, self.encoding, errors, newline) as text,
        ):
            try:
                yield text
            except UnicodeError as error:
                if errors != "strict":  # UTF-16 without its byte-order mark
                    raise InputError(f"{self.name} {remedy}") from error
                with self._open_text("replace", None) as marked:
                    number = next((n for n, line in enumerate(marked, 1) if "\ufffd" in line), 1)
                raise InputError(f"{self.name}, line {number} {remedy}") from error


class _Limited(io.RawIOBase):
    """A stream that stops with a message once it has unpacked too much."""

    def __init__(self, stream: Any, source: Source) -> None:
        self.stream, self.source, self.count = stream, source, 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        size: int = self.stream.readinto(buffer)
        self.count += size
        check_size(self.source.name, self.count, self.source.size)
        return size


def _is_utf8(sample: bytes, *, damaged: bool) -> bool:
    """With `damaged`, a few bad bytes pass, since a code page would make nonsense of the rest."""
    text = codecs.getincrementaldecoder("utf-8")("surrogateescape").decode(sample)
    bad = len(re.findall("[\udc80-\udcff]+", text))
    good = len(text) - len(re.sub("[^\x00-\x7f\udc80-\udcff]", "", text))
    return b"\0" not in sample and good > 0 and (not bad or (damaged and good >= 3 * bad - 2))


def suffix_of(name: str) -> str:
    """The ending that tells the format: ".csv" for "Posts.CSV.gz"."""
    return PurePath(re.sub(r"\.(gz|bz2|xz)$", "", name.lower())).suffix


@contextmanager
def parsing(name: str, kinds: tuple[type[Exception], ...] = (Exception,)) -> Iterator[None]:
    """Report what another library's parser raises as damage: they have no one kind of error."""
    try:
        yield
    except (InputError, MemoryError):
        raise
    except PermissionError as error:
        advice = "Check its permissions, or close it elsewhere."
        raise InputError(f"{name} may not be read. {advice}") from error
    except kinds as error:
        advice = "Save or copy it again."
        raise InputError(f"{name} is damaged or cut short ({error}). {advice}") from error


@contextmanager
def open_zip(source: Source) -> Iterator[zipfile.ZipFile]:
    """A ZIP file, checked by its directory before anything is unpacked."""
    with source.open(seekable=True) as file, parsing(source.name), zipfile.ZipFile(file) as archive:
        members = archive.infolist()
        unpacked = sum(member.file_size for member in members)
        check_size(source.name, unpacked, source.size, len(members))
        if any(member.flag_bits & 1 for member in members):
            raise InputError(f"{source.name} has a password. Save it again without one.")
        yield archive


def stripped_lines(path: str) -> list[str]:
    """The lines of a small file, such as one of labels or of words."""
    source = Source.at(path).decoded(None)
    return [line.strip() for line in replace(source, encoding=source.encoding or "utf-8").lines()]
