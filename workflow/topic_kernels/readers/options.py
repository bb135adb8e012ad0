"""How to read a corpus, for the cases that the reader cannot tell by itself."""

import codecs
from dataclasses import dataclass, field, fields
from typing import Any

from topic_kernels.errors import InputError, unknown

FORMATS = (
    *("csv", "tsv", "xlsx", "jsonl", "json", "parquet", "lines", "folder", "archive"),
    *("ldac", "uci", "mtx", "libsvm", "npz", "mat", "mallet", "fasttext", "arff"),
)
_DELIMITERS = {"tab": "\t", "\\t": "\t", "comma": ",", "semicolon": ";", "pipe": "|", "space": " "}


def _flag(help: str, metavar: str | None = None, *, default: object = None, **more: object) -> Any:
    """A field, with what `click.option` takes for its flag, and its `choices` if it has any."""
    return field(default=default, metadata={"help": help, "metavar": metavar, **more})


@dataclass(frozen=True)
class ReadOptions:
    """Each field is a config key and a `--flag` of the same name. None leaves it to the reader.

    Columns and sheets are given by name or by 1-based position. In NPZ and MAT files, the columns
    of labels and ids are variables. docs/formats.md says more of each option.
    """

    text_column: tuple[str | int, ...] = _flag(
        "The texts, by name or 1-based position. Repeat it to join columns.", "COLUMN", default=()
    )
    label_column: str | int | tuple[str | int, ...] | None = _flag(
        "The classes. Repeat it for a column of 0 and 1 for each label.", "COLUMN", multiple=True
    )
    id_column: str | int | None = _flag("The name of each row.", "COLUMN")
    context_column: str | int | None = _flag("Tags, for MC2.", "COLUMN")
    labels: str | None = _flag("Labels: one a line, or a table of ids and labels.", "FILE")
    vocabulary: str | None = _flag("The names of a matrix's columns, one a line.", "FILE")
    format: str | None = _flag(f"One of: {', '.join(FORMATS)}.", "NAME", choices=FORMATS)
    content: str | None = _flag("What the file holds.", choices=("text", "counts", "features"))
    encoding: str | None = _flag("Such as cp1252 or shift_jis. UTF-8 is read regardless.", "NAME")
    delimiter: str | None = _flag("A character, or tab, comma, semicolon, pipe, space.", "CHAR")
    quotes: str | None = _flag(
        "How cells are quoted. With none, quotes are ordinary characters.",
        choices=("standard", "single", "none"),
    )
    sheet: str | int | None = _flag("The sheet of a workbook.", "SHEET")
    header: bool | None = _flag("Whether the first row names the columns.")
    decimal: str | None = _flag("The decimal mark.", choices=(".", ","))
    label_case: str | None = _flag(
        "For labels that differ only in case.  [default: merge]", choices=("keep", "merge")
    )
    variable: str | None = _flag("The matrix in an NPZ or MAT file.", "NAME")
    transpose: bool = _flag("The matrix has a column for each document.", default=False)
    first_index: int | None = _flag("The first word's number in LDA-C or LibSVM: 0 or 1.", type=int)
    missing_label: tuple[str, ...] = _flag(
        "A label, such as NA, that means no label. With '', there is none.", "LABEL", default=()
    )
    several_labels: str | None = _flag(
        "Of several labels in a row: all, the first, none, or one name.",
        choices=("all", "first", "skip", "whole"),
    )
    no_labels: bool = _flag("No column or folder holds labels.", default=False)
    split: str | None = _flag("Ignore a partition that marks rows as a test set.", choices=("all",))

    def __post_init__(self) -> None:
        for name in ("text_column", "missing_label"):
            object.__setattr__(self, name, _as_tuple(getattr(self, name)))
        columns = self.label_columns
        one_or_several = columns[0] if len(columns) == 1 else columns or None
        object.__setattr__(self, "label_column", one_or_several)
        if columns[1:] and self.labels is not None:
            raise InputError("A file of --labels has one --label-column. Leave the others out.")
        if self.no_labels and self.label_column is not None and self.labels is None:
            raise InputError("--no-labels contradicts --label-column. Leave one out.")
        for option in fields(self):
            choices, given = option.metadata.get("choices"), getattr(self, option.name)
            if choices and given not in (None, *choices):
                raise unknown(f"--{option.name.replace('_', '-')}", given, choices)
        if self.first_index not in (None, 0, 1):
            raise InputError(f"--first-index is {self.first_index!r}. Give 0 or 1.")
        if self.delimiter is not None:
            delimiter = _DELIMITERS.get(self.delimiter.lower(), self.delimiter)
            if len(delimiter) != 1 or delimiter in '"\r\n':
                raise InputError(
                    f"--delimiter is {self.delimiter!r}. Give one character other than a quote, "
                    "or tab, comma, semicolon, pipe or space."
                )
            object.__setattr__(self, "delimiter", delimiter)
        if self.encoding is not None:
            try:
                " ".encode(self.encoding)
            except LookupError:
                raise InputError(
                    f"Unknown --encoding {self.encoding!r}. Try utf-8, utf-16, cp1252, cp1251, "
                    "shift_jis or gb18030."
                ) from None
            object.__setattr__(self, "encoding", codecs.lookup(self.encoding).name)

    @property
    def label_columns(self) -> tuple[str | int, ...]:
        return _as_tuple(self.label_column)


def _as_tuple(given: Any) -> tuple[str | int, ...]:
    return (given,) if isinstance(given, str | int) else tuple(given or ())
