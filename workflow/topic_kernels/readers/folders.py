"""A folder of text files for each class, on disk or in an archive."""

import io
import re
from collections.abc import Iterator
from itertools import islice, takewhile

from topic_kernels.corpus import UNLABELLED, Corpus
from topic_kernels.errors import InputError
from topic_kernels.readers import limits
from topic_kernels.readers.labels import label_array, unique_ids
from topic_kernels.readers.members import Member, Members, is_hidden
from topic_kernels.readers.notes import Notes
from topic_kernels.readers.options import ReadOptions
from topic_kernels.readers.sources import Source, TextFile, is_binary, parsing, suffix_of

DATA_SUFFIXES = frozenset(
    [".csv", ".tsv", ".xlsx", ".jsonl", ".ndjson", ".parquet", ".npz", ".npy", ".mat", ".mtx"]
)
_BINARY_SUFFIXES = frozenset(
    [".pdf", ".doc", ".docx", ".odt", ".xls", ".png", ".jpg", ".jpeg", ".gif", ".zip", ".tar"]
)
_HIDDEN_NAMES = 20
_ABOUT = re.compile(r"(readme|licen[cs]e|copying|citation)(\.\w+)?", re.IGNORECASE)
_SPLIT = re.compile(r"(.*[-_ ])?(train(ing)?|test(ing)?|val(id(ation)?)?|dev)", re.IGNORECASE)


def is_content(member: Member) -> bool:
    """Whether a file is more than what systems and publishers put beside the data."""
    return bool(member.parts) and not member.hidden and not _ABOUT.fullmatch(member.parts[-1])


def folder_corpora(
    name: str, members: Members, options: ReadOptions, notes: Notes, batch_size: int | None
) -> Iterator[Corpus]:
    """One corpus of all the files, in order of name, if `batch_size` is None."""
    documents = _documents(name, members, options, notes)
    batch = list(islice(documents, batch_size))
    if not batch:
        raise InputError(
            f"{name} holds no text files ({notes.skipped_files:,} others were skipped). Give a "
            "folder of plain text files for each class or, for a table, the path of the file."
        )
    while batch:
        if batch_size is None:
            batch.sort(key=lambda document: document[0].split("/"))
        ids, labels, texts = zip(*batch, strict=True)
        yield Corpus(unique_ids(ids, notes), label_array(name, labels), texts=list(texts))
        batch = list(islice(documents, batch_size))


def _may_be_text(member: Member) -> bool:
    other = suffix_of(member.parts[-1]) in DATA_SUFFIXES | _BINARY_SUFFIXES
    return member.open is not None and not other


def _depths(members: Members, notes: Notes) -> tuple[int, int]:
    """How many folders wrap everything, and how many lie above the classes."""
    folders = {m.parts[:-1] for m in members() if is_content(m) and _may_be_text(m)}
    levels = zip(*folders, strict=False)
    wrappers = len(list(takewhile(lambda level: len(set(level)) == 1, levels)))
    inner = [folder[wrappers:] for folder in folders if folder[wrappers:]]
    if inner and all(_SPLIT.fullmatch(f[0]) for f in inner) and any(len(f) > 1 for f in inner):
        notes.warn(
            "The training and test folders were pooled, and the folders in them taken as the "
            "classes. To use only one, give its path."
        )
        return wrappers, wrappers + 1
    return wrappers, wrappers


def _documents(
    name: str, members: Members, options: ReadOptions, notes: Notes
) -> Iterator[tuple[str, str, str]]:
    wrappers, depth = _depths(members, notes)
    encodings = set()
    for member in members():
        path = "/".join(member.parts)
        if not is_content(member):
            notes.skipped_files += 1
            if member.parts and not member.hidden:
                notes.warn("Files about the corpus were skipped: {}.", path)
            hidden = next(filter(is_hidden, member.parts), None)
            if hidden and hidden not in notes.hidden and len(notes.hidden) < _HIDDEN_NAMES:
                notes.hidden.append(hidden)
            continue
        text = _text(f"{name}/{path}", member, options, notes) if _may_be_text(member) else None
        if text is None:
            notes.skipped_files += 1
            notes.warn("Files that are not plain text were skipped: {}.", path)
            continue
        encodings.add(str(notes.encoding))
        notes.encoding = ", ".join(sorted(encodings))
        label = member.parts[depth] if len(member.parts) > depth + 1 else UNLABELLED
        yield "/".join(member.parts[wrappers if notes.format == "archive" else 0 :]), label, text


def _text(name: str, member: Member, options: ReadOptions, notes: Notes) -> str | None:
    assert member.open
    longest = limits.MAX_DOCUMENT_CHARACTERS
    if member.size > 4 * longest:
        raise limits.too_long(name)
    with parsing(name), member.open() as stream:
        data = stream.read()
    source = Source(name, len(data), lambda: io.BytesIO(data))
    if is_binary(source.head()):
        return None
    text = TextFile.of(source, options.encoding, notes).read()
    if len(text) > longest:
        raise limits.too_long(name)
    return text.strip()
