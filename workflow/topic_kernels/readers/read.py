"""Reading a user's corpus, in whichever format it was saved."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path

from topic_kernels.corpus import UNLABELLED, Corpus
from topic_kernels.errors import InputError
from topic_kernels.readers import counts, members
from topic_kernels.readers.folders import DATA_SUFFIXES, folder_corpora, is_content
from topic_kernels.readers.formats import detect_format
from topic_kernels.readers.labels import Spellings
from topic_kernels.readers.mallet import read_mallet
from topic_kernels.readers.notes import Notes, listed
from topic_kernels.readers.options import ReadOptions
from topic_kernels.readers.side_files import with_labels, with_vocabulary
from topic_kernels.readers.sources import Source, TextFile, suffix_of
from topic_kernels.readers.tabular import TABLE_FORMATS, open_table, table_corpora
from topic_kernels.readers.variables import read_variables

_DEFAULTS = ReadOptions()
_MATRIX_READERS = {
    "ldac": counts.read_pairs,
    "libsvm": counts.read_pairs,
    "uci": counts.read_uci,
    "mtx": counts.read_matrix_market,
    "mallet": read_mallet,
}
# Options that would change the result if they applied, so ignoring them would mislead.
_APPLIES_TO = {
    "text_column": TABLE_FORMATS,
    "context_column": TABLE_FORMATS,
    "id_column": (*TABLE_FORMATS, "npz", "mat"),
    "label_column": (*TABLE_FORMATS, "npz", "mat"),
    "transpose": ("mtx", "npz", "mat"),
    "variable": ("npz", "mat"),
    "first_index": ("ldac", "libsvm"),
    "sheet": ("xlsx",),
}


def read_corpus(
    path: str | Path, options: ReadOptions = _DEFAULTS, *, need_labels: bool = True
) -> Corpus:
    """All the documents at `path`, with `notes` on how they were understood.

    Texts are returned uncounted. Rows without a label stay, as `UNLABELLED`; `need_labels` refuses
    a corpus in which every row is such.
    """
    notes = Notes()
    corpus = _whole(Path(path), options, notes, need_labels, ())
    if need_labels and (corpus.labels == UNLABELLED).all():
        raise InputError(f"{path} has no labels. {_how_to_label(notes)}")
    if corpus.texts is not None and not any(corpus.texts):
        notes.warn("Every text is empty." + " Check --text-column." * bool(notes.columns))
    labels = Spellings(options.label_case, notes).settle(corpus.labels)
    return replace(corpus, labels=labels, notes=notes.as_json())


def stream_corpus(
    path: str | Path,
    options: ReadOptions = _DEFAULTS,
    *,
    batch_size: int,
    preferred_columns: Sequence[str] = (),
    preferred_first_index: int | None = None,
) -> Iterator[Corpus]:
    """The documents in order, at most `batch_size` at a time, with labels if there are any.

    `preferred_columns` are the texts or features of training, taken if the table has them, and
    `preferred_first_index` is where its LibSVM file started counting. Ids are unique only within
    a batch. Each batch has its own `context_vocabulary`. Its `notes` cover all that has been read
    so far, so the last batch has every warning.
    """
    if batch_size < 1:
        raise InputError(f"The batch size is {batch_size}. Make it 1 or more.")
    notes = Notes(first_index=preferred_first_index)
    if options.labels is None and options.vocabulary is None:
        parts = _corpora(Path(path), options, notes, batch_size, False, preferred_columns)
    else:
        parts = iter([_whole(Path(path), options, notes, False, preferred_columns)])
    batches = (
        part.take(range(start, min(start + batch_size, len(part))))
        for part in parts
        for start in range(0, len(part), batch_size)
    )
    spellings = Spellings(options.label_case, notes)
    batch = next(batches, None)
    while batch is not None:
        following = next(batches, None)  # so that the notes are complete with the last batch
        yield replace(batch, labels=spellings.settle(batch.labels), notes=notes.as_json())
        batch = following


def input_files(path: str | Path, options: ReadOptions = _DEFAULTS) -> list[Path]:
    """Every file that the reading depends on. Hidden files in folders are not among them."""
    path = Path(path)
    files = [path]
    if path.is_dir():
        files = [
            file
            for file in members.walk(path)
            if file.is_file() and not members.is_hidden(file.name)
        ]
    return files + [Path(file) for file in (options.labels, options.vocabulary) if file]


def _whole(
    path: Path, options: ReadOptions, notes: Notes, need_labels: bool, preferred: Sequence[str]
) -> Corpus:
    # With a file of labels, --label-column means a column of that file.
    own = replace(options, label_column=None) if options.labels else options
    [corpus] = _corpora(path, own, notes, None, need_labels, preferred)
    if options.labels is not None:
        corpus = with_labels(corpus, options.labels, options, notes)
    if options.vocabulary is not None:
        corpus = with_vocabulary(corpus, options.vocabulary, options, notes)
    return corpus


def _corpora(
    path: Path,
    options: ReadOptions,
    notes: Notes,
    batch_size: int | None,
    need_labels: bool,
    preferred: Sequence[str],
) -> Iterator[Corpus]:
    """Batches from tables and folders, and one corpus from any other format."""
    if path.is_dir():
        notes.format = "folder"
        _check_options(str(path), options, notes)
        files = partial(members.folder_members, path)
        return folder_corpora(str(path), files, options, notes, batch_size)
    source = _identify(Source.at(path), options, notes)
    _check_options(source.name, options, notes)
    if notes.format == "archive":
        packed = partial(members.archive_members, source)
        return folder_corpora(source.name, packed, options, notes, batch_size)
    if notes.format in ("npz", "mat"):
        return iter([read_variables(source, options, notes)])
    if notes.format in _MATRIX_READERS:
        file = TextFile.of(source, options.encoding, notes)
        return iter([_MATRIX_READERS[notes.format](file, options, notes)])
    table = open_table(source, options, notes, preferred)
    return table_corpora(
        table, options, notes, batch_size=batch_size, need_labels=need_labels, preferred=preferred
    )


def _identify(source: Source, options: ReadOptions, notes: Notes) -> Source:
    """Note the format. An archive of a single data file stands for that file."""
    if options.format == "folder":
        raise InputError(f"{source.name} is a file, not a folder. Leave out --format.")
    notes.format = options.format or detect_format(source)
    if notes.format == "archive":
        found = list(islice(filter(is_content, members.archive_members(source)), 2))
        if len(found) == 1 and found[0].open and options.format is None:
            parts = found[0].parts
            if len(parts) == 1 or suffix_of(parts[-1]) in DATA_SUFFIXES:
                source = members.member_source(source, parts)
                notes.format = detect_format(source)
    return source


def _check_options(name: str, options: ReadOptions, notes: Notes) -> None:
    for option, formats in _APPLIES_TO.items():
        if getattr(options, option) != getattr(_DEFAULTS, option) and notes.format not in formats:
            raise InputError(
                f"--{option.replace('_', '-')} does not apply to {name}, whose format is "
                f"{notes.format}. Leave it out, or check --format."
            )


def _how_to_label(notes: Notes) -> str:
    if notes.label_column is not None:
        return f"Fill in {notes.label_column!r}, or choose another column with --label-column."
    if notes.format in ("folder", "archive"):
        return "Put the files in two or more folders, one for each class, or give --labels."
    if len(notes.columns) > 1:
        return (
            f"Name one of {listed(notes.columns, shown=30)} with --label-column, "
            "or give a file of them with --labels."
        )
    return "Give a file of them, one a line, with --labels."
