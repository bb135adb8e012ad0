"""Telling a file's format, by what is in it before its name."""

import json
import re

from topic_kernels.errors import InputError
from topic_kernels.readers.counts import fields_of
from topic_kernels.readers.numbers import is_number
from topic_kernels.readers.reading import Reading
from topic_kernels.readers.sources import Source, open_zip, suffix_of

_HEAD = 2**18
_BINARY = {
    "parquet": rb"PAR1.*\0",
    "npz": rb"\x93NUMPY",
    "mat": rb"MATLAB \d\.\d MAT-file|# Created by Octave",
    "archive": rb"(?=.{0,256}\0).{257}ustar",
}
_STARTS = {
    "mtx": r"(?i)%%matrixmarket",
    "mallet": r"#doc\s+(name|source)",
    "arff": r"(?i)(%.*\n)*@relation\s.*\n(%.*\n)*@attribute\s",
    "uci": r"\d+\n\d+\n\d+\n\d+[ \t]+\d+[ \t]+\d+(\n|$)",
}
_SUFFIXES = {
    **{".ldac": "ldac", ".lda-c": "ldac", ".uci": "uci", ".arff": "arff"},
    **{".svm": "libsvm", ".libsvm": "libsvm", ".svmlight": "libsvm", ".mtx": "mtx", ".mm": "mtx"},
}
# Structured files that would otherwise pass for a document on each line: ending, and start.
_UNREAD = {
    "a list of references": (
        r"ris|nbib|enw|bib", r"TY  - |PMID- \d|%0 \w.*\n%|FN .*\nVR |(%.*\n)*@\w+\{[^\s,]*,\n"
    ),
    "YAML": (r"ya?ml", r"%YAML|(---\n)?(version: .*\n)?nlu:\n"),
    "XML or HTML": (r"xml|x?html?|sgml?|rss", r"(?i)<\?xml|<!doctype|<html"),
    "a mailbox": (r"mbox|eml", r"From \S+ +\w{3} \w{3} +\d+ \d\d:"),
    "subtitles": (r"srt|vtt", r"WEBVTT|1\n\d\d:\d\d:\d\d,\d+ -->"),
    "annotated tokens": (r"conllu?", r"-DOCSTART-|# (sent_id|newdoc)"),
    "SQL": (r"sql", r"(--.*\n)*(CREATE TABLE|INSERT INTO) \S+ (\(|VALUES)"),
    "settings or code": (r"toml|ini|ipynb", r"(?!)"),
}  # fmt: skip
_PAIR = re.compile(r"\S+:[-+]?[.\d][-+.\deE]*")


def identify(source: Source, reading: Reading) -> Source:
    """Note the file's format, in which "csv" is any delimited or plain text. Text is decoded."""
    options, origin = reading.options, reading.origin
    origin.format = options.format or _binary_format(source)
    if origin.format in (*_BINARY, "xlsx"):
        return source
    source = source.decoded(options.encoding)
    if source.encoding is None and suffix_of(source.name) == ".mat":  # version 4 has no signature
        origin.format = "mat"
        return source
    if source.encoding is None or source.head().startswith((b"%PDF-", b"{\\rtf")):
        raise InputError(
            f"{source.name} is neither text nor a format that can be read. Save it as CSV, XLSX, "
            "JSON Lines or Parquet. If it is text, give its --encoding."
        )
    note_encoding(source, reading)
    origin.format = options.format or _text_format(source)
    return source


def note_encoding(source: Source, reading: Reading) -> None:
    known = set(filter(None, (reading.origin.encoding or "").split(", ")))
    reading.origin.encoding = ", ".join(sorted(known | {str(source.encoding)}))


def _binary_format(source: Source) -> str | None:
    head = source.head()
    if head.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(
            f"{source.name} is an old Office file, or has a password. "
            "Save it as XLSX or CSV, without one."
        )
    if not head.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        return next((name for name, start in _BINARY.items() if re.match(start, head, re.S)), None)
    with open_zip(source) as archive:
        members = archive.namelist()
    if "xl/workbook.xml" in members:
        return "xlsx"
    if "[Content_Types].xml" in members or {"mimetype", "content.xml"} <= set(members):
        raise InputError(f"{source.name} is an office file but not XLSX. Save it as XLSX or CSV.")
    return "npz" if members and all(name.endswith(".npy") for name in members) else "archive"


def _text_format(source: Source) -> str:
    text, suffix = source.text(_HEAD, "replace"), suffix_of(source.name)
    lines = [line.strip() for line in text.split("\n") if line.strip()]
    if len(text) >= _HEAD - 1 and len(lines) > 1:
        lines.pop()  # cut short
    if not lines:
        raise InputError(f"{source.name} is empty. Check the path, or save the data again.")
    if suffix in _SUFFIXES:
        return _SUFFIXES[suffix]
    top, lines = "\n".join(lines), lines[:200]
    for kind, (endings, start) in _UNREAD.items():
        if re.fullmatch(endings, suffix[1:]) or (
            suffix not in (".csv", ".tsv") and re.match(start, top)
        ):
            raise InputError(
                f"{source.name} is {kind}, which is not read. Export a table with a row for each "
                "document, as CSV, XLSX or JSON Lines. If each line is one, give --format lines."
            )
    for name, start in _STARTS.items():
        if re.match(start, top):
            return name
    if suffix in (".jsonl", ".ndjson"):
        return "json" if re.match(r"\[\s*\{", top) else "jsonl"
    if suffix == ".json" or re.match(r'\{\s*"|\[\s*\{', top):
        if _is_record(lines[0]) and (len(lines) > 1 or suffix != ".json"):
            return "jsonl"
        if suffix not in (".csv", ".tsv"):
            return "json"
    tagged = sum(bool(re.search(r"^__label__[^\s,]+,?\s|\s__label__\S+$", line)) for line in lines)
    if tagged > len(lines) / 2 and re.search(r"(?<!\S)__label__", lines[0]):
        return "fasttext"
    rows = [fields for line in lines if (fields := fields_of(line))]
    paired = sum(len(row) > 1 and all(map(_PAIR.fullmatch, row[1:])) for row in rows)
    if paired > sum(len(row) > 1 for row in rows) / 2 and suffix != ".csv":
        counted = sum(row[0] == str(len(row) - 1) for row in rows)
        return "ldac" if counted > 0.7 * len(rows) else "libsvm"
    return "mallet" if _is_doc_topics([line.split("\t") for line in lines]) else "csv"


def _is_record(line: str) -> bool:
    try:
        return isinstance(json.loads(line, strict=False), dict)
    except (ValueError, RecursionError):
        return False


def _is_doc_topics(rows: list[list[str]]) -> bool:
    """Rows counted from 0, each with a name of its own and then proportions."""
    return (
        all(len(row) > 3 and row[0] == str(number) for number, row in enumerate(rows))
        and len({row[1] for row in rows}) == len(rows)
        and not re.fullmatch(r"\d[.,]\d+\S*", rows[0][1])
        and all(map(is_number, rows[0][2:]))
        and not rows[0][-1].isdigit()
    )
