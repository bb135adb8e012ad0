"""Limits on size, far above real use, so that a wrong file is refused before it fills memory."""

from topic_kernels.errors import InputError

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


def too_long(place: str) -> InputError:
    return InputError(
        f"{place} is over {MAX_DOCUMENT_CHARACTERS:,} characters long, the limit. "
        "Split it into shorter documents."
    )
