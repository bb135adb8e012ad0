"""Telling a file's format, by what is in it before its name."""

import json
import re
import zipfile

from topic_kernels.errors import InputError
from topic_kernels.readers.numbers import is_number
from topic_kernels.readers.sources import Source, is_binary, unicode_encoding

_HEAD_BYTES = 2**18
_MAGIC = {b"PAR1": "parquet", b"\x93NUMPY": "npz"}
_MATLAB = re.compile(rb"MATLAB \d\.\d MAT-file|# Created by Octave")
_SUFFIXES = {
    **{".ldac": "ldac", ".lda-c": "ldac", ".uci": "uci"},
    **{".svm": "libsvm", ".libsvm": "libsvm", ".svmlight": "libsvm", ".mtx": "mtx", ".mm": "mtx"},
}
_PAIR = re.compile(r"(\d+|qid):[-+.\deE]+")


def detect_format(source: Source) -> str:
    """One of `options.FORMATS`. "csv" stands for any delimited or plain text."""
    head = source.head(_HEAD_BYTES)
    if head.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        return _zipped_format(source)
    if head[257:262] == b"ustar" and b"\0" in head[:257]:
        return "archive"
    if _MATLAB.match(head):
        return "mat"
    if head.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(
            f"{source.name} is an old Office file, or has a password. "
            "Save it as XLSX or CSV, without one."
        )
    for magic, found in _MAGIC.items():
        if head.startswith(magic) and b"\0" in head:
            return found
    if is_binary(head[:4096]):
        if source.suffix == ".mat":
            return "mat"
        raise InputError(
            f"{source.name} is neither text nor a format that can be read. Save it as CSV, XLSX, "
            "JSON Lines or Parquet."
        )
    text = head.decode(unicode_encoding(head[:4096]) or "utf-8", errors="replace").lstrip("\ufeff")
    lines = [line.strip() for line in re.split(r"[\r\n]+", text) if line.strip()]
    if len(head) == _HEAD_BYTES and len(lines) > 1:
        lines.pop()  # cut short
    if not lines:
        raise InputError(f"{source.name} is empty. Check the path, or save the data again.")
    if source.suffix in (".jsonl", ".ndjson"):
        return "json" if re.match(r"\[\s*\{", "".join(lines[:2])) else "jsonl"
    return _SUFFIXES.get(source.suffix) or _text_format(lines[:200], source.suffix)


def _zipped_format(source: Source) -> str:
    with source.open_seekable() as stream, zipfile.ZipFile(stream) as archive:
        members = archive.namelist()
    if "xl/workbook.xml" in members:
        return "xlsx"
    if "[Content_Types].xml" in members or {"mimetype", "content.xml"} <= set(members):
        raise InputError(
            f"{source.name} is an office file other than XLSX. Save it as XLSX or CSV."
        )
    return "npz" if members and all(name.endswith(".npy") for name in members) else "archive"


def _text_format(lines: list[str], suffix: str) -> str:
    first = lines[0]
    if first.lower().startswith("%%matrixmarket"):
        return "mtx"
    if re.match(r"#doc\s+(name|source)", first):
        return "mallet"
    if suffix == ".json" or re.match(r'\{\s*"|\[\s*\{', "".join(lines[:2])):
        if _is_record(first) and (len(lines) > 1 or suffix != ".json"):
            return "jsonl"
        if suffix not in (".csv", ".tsv"):
            return "json"
    rows = [fields for line in lines if (fields := re.split(r"(?:^|\s)#", line)[0].split())]
    if [len(row) for row in rows[:4]] == [1, 1, 1, 3] and all(
        field.isdigit() for row in rows[:4] for field in row
    ):
        return "uci"
    paired = sum(len(row) > 1 and all(map(_PAIR.fullmatch, row[1:])) for row in rows)
    if paired > sum(len(row) > 1 for row in rows) / 2 and suffix != ".csv":
        counted = sum(row[0] == str(len(row) - 1) for row in rows)
        return "ldac" if counted > 0.7 * len(rows) else "libsvm"
    return "mallet" if _is_doc_topics(lines) else "csv"


def _is_record(line: str) -> bool:
    try:
        return isinstance(json.loads(line, strict=False), dict)
    except (ValueError, RecursionError):
        return False


def _is_doc_topics(lines: list[str]) -> bool:
    """Rows counted from 0, each with a name of its own and then proportions."""
    rows = [line.split("\t") for line in lines]
    return (
        all(len(row) > 3 and row[0] == str(number) for number, row in enumerate(rows))
        and len({row[1] for row in rows}) == len(rows)
        and not re.fullmatch(r"\d[.,]\d+\S*", rows[0][1])
        and all(map(is_number, rows[0][2:]))
        and not rows[0][-1].isdigit()
    )
