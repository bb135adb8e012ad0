"""Reading a user's corpus, in whichever format it was saved."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from topic_kernels.corpus import Corpus, Origin
from topic_kernels.errors import InputError, listed
from topic_kernels.labels import Labels
from topic_kernels.readers import folders, label_file, matrices, records
from topic_kernels.readers.columns import Roles, table_corpora
from topic_kernels.readers.delimited import delimited_table
from topic_kernels.readers.labels import Classes, by_id, in_order, is_our_own, label_array
from topic_kernels.readers.options import ReadOptions
from topic_kernels.readers.reading import Form, Reading
from topic_kernels.readers.sources import Source, empty, open_zip, stripped_lines, suffix_of
from topic_kernels.readers.table import Table, is_number
from topic_kernels.utils.spreadsheet import unescape_formula

_DEFAULTS = ReadOptions()
_TABLES = {
    **dict.fromkeys(["csv", "tsv", "lines"], delimited_table),
    **dict.fromkeys(["json", "jsonl"], records.json_table),
    "xlsx": records.workbook_table,
    "parquet": records.parquet_table,
    "arff": records.arff_table,
    "fasttext": records.fasttext_table,
}
_MATRICES = {
    **dict.fromkeys(["ldac", "libsvm"], matrices.read_pairs),
    **dict.fromkeys(["uci", "mtx"], matrices.read_matrix_market),
    **dict.fromkeys(["npz", "mat"], matrices.read_variables),
    "mallet": matrices.read_mallet,
}
# Options that would change the result if they applied, so ignoring them would mislead.
_APPLIES_TO = {
    **dict.fromkeys(["text_column", "context_column"], (*_TABLES,)),
    **dict.fromkeys(["id_column", "label_column"], (*_TABLES, "npz", "mat")),
    "transpose": ("mtx", "npz", "mat"),
    "variable": ("npz", "mat"),
    "first_index": ("ldac", "libsvm"),
    "sheet": ("xlsx",),
}


def read_corpus(
    path: str | Path,
    options: ReadOptions = _DEFAULTS,
    *,
    need_labels: bool = True,
    keep_cells: bool = False,
) -> Corpus:
    """All the documents at `path`, with a record of how they were understood.

    Texts are returned uncounted. Rows without a label stay, as `UNLABELLED`; `need_labels` refuses
    a corpus in which every row is such.
    """
    reading = Reading(options, need_labels, keep_cells=keep_cells)
    [corpus] = _corpora(Path(path), reading, None)
    labels = Classes(options.labels or str(path), reading).settle(corpus.labels)
    if need_labels and not labels.labelled.any():
        remedy = "Leave out --no-labels." if options.no_labels else _how_to_label(reading.origin)
        if options.labels is not None:
            path, remedy = options.labels, "Fill some in, or check --label-column."
        raise InputError(f"{path} has no labels. {remedy}")
    if corpus.texts is not None and not any(corpus.texts):
        reading.warn("Every text is empty. In a table, check --text-column.")
    if repeated := list(dict.fromkeys(corpus.repeated_ids.values())):
        reading.warn(
            f"Some ids repeat ({listed(repeated)}). "
            "Every row was kept, with #2, #3 and so on after its id."
        )
    return replace(corpus, labels=labels, origin=reading.record())


def stream_corpus(
    path: str | Path,
    options: ReadOptions = _DEFAULTS,
    *,
    batch_size: int,
    form: Form | None = None,
    need_labels: bool = False,
    keep_cells: bool = False,
) -> Iterator[Corpus]:
    """The documents in order, at most `batch_size` at a time, with labels if there are any.

    With the `form` of a training file, its columns are taken wherever this file has them. Ids are
    unique only within a batch. Each batch has its own `context_vocabulary`. Its `origin` covers all
    that has been read so far, so the last batch has every warning. With `need_labels`, a doubt
    about the labels is an error.
    """
    if form and form.content != "text":
        options = replace(options, content=options.content or form.content)
    reading = Reading(options, need_labels, form, keep_cells)
    batches = (
        part.take(range(start, min(start + batch_size, len(part))))
        for part in _corpora(Path(path), reading, batch_size)
        for start in range(0, len(part), batch_size)
    )
    classes, batch = Classes(str(path), reading), next(batches, None)
    while batch is not None:
        following = next(batches, None)  # so that the record is complete with the last batch
        yield replace(batch, labels=classes.settle(batch.labels), origin=reading.record())
        batch = following


def input_files(path: str | Path, options: ReadOptions = _DEFAULTS) -> list[Path]:
    """Every file that the reading depends on. Hidden files in folders are not among them."""
    files = folders.visible_files(Path(path)) if Path(path).is_dir() else [Path(path)]
    return files + [Path(file) for file in (options.labels, options.vocabulary) if file]


def _corpora(path: Path, reading: Reading, batch_size: int | None) -> Iterator[Corpus]:
    """Batches from tables and folders. Any other format, or one with side files, is read whole."""
    options = reading.options
    has_side_files = options.labels is not None or options.vocabulary is not None
    if options.labels is not None:  # --label-column then means a column of that file
        reading.options = replace(options, label_column=None)
    for corpus in _parts(path, reading, None if has_side_files else batch_size):
        reading.options = options
        if options.labels is not None:
            corpus = _with_labels(corpus, options.labels, reading)
        if options.vocabulary is not None:
            corpus = matrices.with_vocabulary(corpus, options.vocabulary, reading)
        yield corpus


def _parts(path: Path, reading: Reading, batch_size: int | None) -> Iterable[Corpus]:
    options, origin = reading.options, reading.origin
    if path.is_dir():
        source, origin.format = None, "folder"
    elif options.format == "folder":
        raise InputError(f"{path} is a file, not a folder. Leave out --format.")
    else:
        source = identify(Source.at(path), reading)
        if origin.format == "archive" and not options.format and (one := folders.only_file(source)):
            source = identify(one, reading)
    for option, formats in _APPLIES_TO.items():
        if getattr(options, option) != getattr(_DEFAULTS, option) and origin.format not in formats:
            raise InputError(
                f"--{option.replace('_', '-')} does not apply to {path}, whose format is "
                f"{origin.format}. Leave it out, or check --format."
            )
    if source and origin.format in _MATRICES:
        corpus = _MATRICES[origin.format](source, reading)
        return [replace(corpus, labels=Labels.none(len(corpus))) if options.no_labels else corpus]
    if source and origin.format in _TABLES:
        return table_corpora(_table(source, reading), reading, batch_size)
    rows = folders.documents(source or path, *folders.depths(source or path, reading), reading)
    if batch_size is None:
        rows = iter(sorted(rows, key=lambda row: row[1][0].split("/")))
    table = Table(str(path), "file", ["id", "label", "text", "folder"], rows)
    roles = Roles(
        [2], id=0, labels=[] if options.no_labels else [1], part=3 if origin.partition else None
    )
    return table_corpora(table, reading, batch_size, roles)


def _table(source: Source, reading: Reading) -> Table:
    table = _TABLES[str(reading.origin.format)](source, reading)
    table = replace(table, columns=label_file.usual_columns(table.columns))
    if not is_our_own(table.columns):
        return table
    # Without the apostrophes by which we guard spreadsheets.
    return replace(table, rows=((n, list(map(unescape_formula, row))) for n, row in table.rows))


def _with_labels(corpus: Corpus, path: str, reading: Reading) -> Corpus:
    """Labels by id if the file has ids, and otherwise in order."""
    wanted = next(iter(reading.options.label_columns), None)
    own = Reading(ReadOptions(label_column=wanted))
    source, labels = identify(Source.at(path), own), None
    if own.origin.format in ("npz", "mat"):
        labels = matrices.read_labels(source, own)
    elif own.origin.format in _TABLES:
        table_of = _TABLES[own.origin.format]
        if label_file.is_label_file((table := _table(source, own)).columns):
            labels, tasks = label_file.labels_and_choices(table, corpus, reading)
            corpus = replace(corpus, tasks=corpus.tasks | tasks)
        elif len(table.columns) > 1:
            labels = by_id(table, corpus, reading)
        if labels is None and table_of is not delimited_table:
            rows = table_of(source, Reading(ReadOptions(header=False))).rows
            labels = in_order([cells[-1] for _, cells in rows], len(corpus), wanted)
    if labels is None:
        labels = in_order(stripped_lines(path), len(corpus), wanted)
    if len(labels) != len(corpus):
        advice = "Give --labels one a line with no header, or a table with columns id and label."
        if corpus.values is not None and corpus.values.shape[1] == len(labels):
            advice = "If documents are the matrix's columns, give --transpose."
        raise InputError(
            f"{path} has {len(labels):,} labels, but there are {len(corpus):,} documents. {advice}"
        )
    reading.origin.label_column, reading.origin.labels_guessed = None, False
    return replace(corpus, labels=label_array(path, labels))


def _how_to_label(origin: Origin) -> str:
    if origin.label_column is not None:
        return f"Fill in {origin.label_column!r}, or choose another column with --label-column."
    if origin.format in ("folder", "archive"):
        return "Put the files in two or more folders, one for each class, or give --labels."
    if len(origin.columns) > 1:
        return (
            f"Name one of {listed(origin.columns, shown=30)} with --label-column, "
            "or give a file of them with --labels."
        )
    return "Give a file of them, one a line, with --labels. If it is a table, give --delimiter."


# Telling a file's format, by what is in it before its name.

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
        r"ris|nbib|enw|bib",
        r"TY  - |PMID- \d|%0 \w.*\n%|FN .*\nVR |(%.*\n)*@\w+\{[^\s,]*,\n"
        r"|(?=(.*\n){0,60}(TI|T1|%T) )(.*\n){0,60}(AU|A1|AB|%A|%X) ",  # a tag starts each line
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
    reading.note_encoding(source.encoding)
    origin.format = options.format or _text_format(source)
    return source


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
        raise empty(source.name)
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
    rows = [fields for line in lines if (fields := matrices.fields_of(line))]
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
