"""Reading a user's corpus, in whichever format it was saved."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from topic_kernels.corpus import Corpus, Origin
from topic_kernels.errors import InputError, listed
from topic_kernels.labels import Labels
from topic_kernels.readers import (
    counts,
    exports,
    folders,
    label_file,
    records,
    side_files,
    variables,
)
from topic_kernels.readers.columns import Roles
from topic_kernels.readers.delimited import delimited_table
from topic_kernels.readers.form import Form
from topic_kernels.readers.formats import identify
from topic_kernels.readers.labels import Classes, label_array
from topic_kernels.readers.options import ReadOptions
from topic_kernels.readers.reading import Reading
from topic_kernels.readers.sources import Source
from topic_kernels.readers.table import Table
from topic_kernels.readers.tabular import table_corpora
from topic_kernels.readers.workbooks import workbook_table

_DEFAULTS = ReadOptions()
_TABLES = {
    **dict.fromkeys(["csv", "tsv", "lines"], delimited_table),
    "xlsx": workbook_table,
    "jsonl": records.jsonl_table,
    "json": records.json_table,
    "parquet": records.parquet_table,
    "arff": records.arff_table,
    "fasttext": records.fasttext_table,
}
_MATRICES = {
    **dict.fromkeys(["ldac", "libsvm"], counts.read_pairs),
    **dict.fromkeys(["uci", "mtx"], counts.read_matrix_market),
    **dict.fromkeys(["npz", "mat"], variables.read_variables),
    "mallet": counts.read_mallet,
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
    corpus = _whole(Path(path), reading)
    labels = Classes(options.labels or str(path), reading).settle(corpus.labels)
    if need_labels and not labels.labelled.any():
        remedy = "Leave out --no-labels." if options.no_labels else _how_to_label(reading.origin)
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
    if options.labels is None and options.vocabulary is None:
        parts = _corpora(Path(path), reading, batch_size)
    else:
        parts = iter([_whole(Path(path), reading)])
    batches = (
        part.take(range(start, min(start + batch_size, len(part))))
        for part in parts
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


def _whole(path: Path, reading: Reading) -> Corpus:
    options = reading.options
    if options.labels is not None:  # --label-column then means a column of that file
        reading.options = replace(options, label_column=None)
    [corpus] = _corpora(path, reading, None)
    reading.options = options
    if options.labels is not None:
        corpus = _with_labels(corpus, options.labels, reading)
    if options.vocabulary is not None:
        corpus = side_files.with_vocabulary(corpus, options.vocabulary, reading)
    return corpus


def _corpora(path: Path, reading: Reading, batch_size: int | None) -> Iterator[Corpus]:
    """Batches from tables and folders, and one corpus from any other format."""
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
        return iter(
            [replace(corpus, labels=Labels.none(len(corpus))) if options.no_labels else corpus]
        )
    if source and origin.format in _TABLES:
        return table_corpora(_table(source, reading), reading, batch_size)
    rows = folders.documents(source or path, *folders.depths(source or path, reading), reading)
    if batch_size is None:
        rows = iter(sorted(rows, key=lambda row: row[1][0].split("/")))
    table = Table(str(path), "file", ["id", "label", "text", "folder"], rows)
    roles = Roles(
        [2], id=0, label=None if options.no_labels else 1, part=3 if origin.partition else None
    )
    return table_corpora(table, reading, batch_size, roles)


def _table(source: Source, reading: Reading) -> Table:
    return exports.as_meant(_TABLES[str(reading.origin.format)](source, reading))


def _with_labels(corpus: Corpus, path: str, reading: Reading) -> Corpus:
    """Labels by id if the file has ids, and otherwise in order."""
    wanted = reading.options.label_column
    own = Reading(ReadOptions(label_column=wanted))
    source, labels = identify(Source.at(path), own), None
    if own.origin.format in ("npz", "mat"):
        labels = variables.read_labels(source, own)
    elif own.origin.format in _TABLES:
        table_of = _TABLES[own.origin.format]
        if label_file.is_label_file((table := _table(source, own)).columns):
            labels, tasks = label_file.labels_and_choices(table, corpus, reading)
            corpus = replace(corpus, tasks=corpus.tasks | tasks)
        elif len(table.columns) > 1:
            labels = side_files.by_id(table, corpus, reading)
        if labels is None and table_of is not delimited_table:
            rows = table_of(source, Reading(ReadOptions(header=False))).rows
            labels = side_files.in_order([cells[-1] for _, cells in rows], len(corpus), wanted)
    if labels is None:
        labels = side_files.in_order(side_files.side_lines(path), len(corpus), wanted)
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
