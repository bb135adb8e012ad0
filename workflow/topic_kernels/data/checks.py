"""What the loaders share: errors that name the file, and checks against published counts."""

import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from lzma import LZMAError
from pathlib import Path

from scipy.io.matlab import MatReadError

from topic_kernels.errors import InputError

REMEDY = "Delete or replace it, and run again."


@contextmanager
def reading(path: Path, what: str) -> Iterator[None]:
    """Turn whatever a damaged file raises into one message."""
    try:
        yield
    except InputError:
        raise
    except (
        EOFError,
        LookupError,
        LZMAError,
        MatReadError,
        OSError,
        TypeError,
        ValueError,
        tarfile.TarError,
        zipfile.BadZipFile,
        zlib.error,
    ) as error:
        raise InputError(f"{path} is cut short, or is not {what} ({error}). {REMEDY}") from error


def expect(where: Path, what: str, found: object, published: object) -> None:
    if found != published:
        raise InputError(f"{where}: found {found} {what}, but {published} are published. {REMEDY}")


def members(archive: Path, wanted: Callable[[str], bool]) -> Iterator[tuple[str, bytes]]:
    """The wanted files of a tar or zip archive, one at a time, without unpacking it."""
    if zipfile.is_zipfile(archive):
        with zipfile.ZipFile(archive) as zipped:
            yield from ((name, zipped.read(name)) for name in zipped.namelist() if wanted(name))
        return
    with tarfile.open(archive) as tarred:
        for member in tarred:
            if wanted(member.name) and (stream := tarred.extractfile(member)):
                yield member.name, stream.read()


def numbered(prefix: str, count: int) -> list[str]:
    return [f"{prefix}{number}" for number in range(1, count + 1)]


def named(files: Sequence[Path], name: str) -> Path:
    for path in files:
        if path.name == name:
            return path
    raise InputError(f"{name} is not among the data set's files. Add it to the manifest.")
