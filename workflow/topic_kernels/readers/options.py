"""How to read a corpus, for the cases that the reader cannot tell by itself."""

import codecs
from dataclasses import dataclass

from topic_kernels.errors import InputError, unknown

FORMATS = (
    *("csv", "tsv", "xlsx", "jsonl", "json", "parquet", "lines", "folder", "archive"),
    *("ldac", "uci", "mtx", "libsvm", "npz", "mat", "mallet", "fasttext", "arff"),
)
CHOICES = {
    "format": FORMATS,
    "content": ("text", "counts", "features"),
    "decimal": (".", ","),
    "quotes": ("standard", "single", "none"),
    "label_case": ("keep", "merge"),
    "split": ("all",),
    "several_labels": ("all", "first", "skip", "whole"),
}
_DELIMITERS = {"tab": "\t", "\\t": "\t", "comma": ",", "semicolon": ";", "pipe": "|", "space": " "}


@dataclass(frozen=True)
class ReadOptions:
    """Each field is a config key and a `--flag` of the same name. None leaves it to the reader.

    Columns and sheets are given by name or by 1-based position.

    Attributes:
        text_column: the column of texts, or several, which are joined.
        label_column: the column of classes, or several columns of 0 and 1, one for each label;
            in NPZ and MAT files, the variable.
        id_column: the column that names each row; in NPZ and MAT files, the variable.
        context_column: a column of tags, for MC2.
        labels: a file of labels: one a line, or a table of ids and labels.
        vocabulary: a file that names the columns of counts or features, one a line.
        format: one of `FORMATS`.
        content: whether a table or matrix holds "text", "counts" or "features".
        encoding: any encoding that Python knows. A file in UTF-8 is read as such regardless.
        delimiter: one character, or tab, comma, semicolon, pipe or space.
        quotes: cells are quoted in the "standard" way, or with "single" quotes, or have "none".
        sheet: the sheet of a workbook.
        header: whether the table's first row names its columns.
        decimal: the decimal mark, "." or ",".
        label_case: "keep" apart labels that differ only in case, or "merge" them, as by default.
        variable: the matrix to take from an NPZ or MAT file.
        transpose: a matrix file has a column, not a row, for each document.
        first_index: the number, 0 or 1, of the first word in an LDA-C or LibSVM file.
        missing_label: labels, such as "NA", that stand for no label. With "", there are none.
        several_labels: of a row with several labels, take "all" or the "first", "skip" them, or
            take the "whole" cell as the name of one class. By default it is "all" if the cells
            look like lists.
        no_labels: no column or folder holds labels.
        split: "all" ignores a partition that marks some rows as a test set.
    """

    text_column: tuple[str | int, ...] = ()
    label_column: str | int | tuple[str | int, ...] | None = None
    id_column: str | int | None = None
    context_column: str | int | None = None
    labels: str | None = None
    vocabulary: str | None = None
    format: str | None = None
    content: str | None = None
    encoding: str | None = None
    delimiter: str | None = None
    quotes: str | None = None
    sheet: str | int | None = None
    header: bool | None = None
    decimal: str | None = None
    label_case: str | None = None
    variable: str | None = None
    transpose: bool = False
    first_index: int | None = None
    missing_label: tuple[str, ...] = ()
    several_labels: str | None = None
    no_labels: bool = False
    split: str | None = None

    def __post_init__(self) -> None:
        for name in ("text_column", "missing_label"):
            given = getattr(self, name)
            values = (given,) if isinstance(given, str | int) else tuple(given or ())
            object.__setattr__(self, name, values)
        columns = self.label_columns
        object.__setattr__(
            self, "label_column", columns if columns[1:] else next(iter(columns), None)
        )
        if columns[1:] and self.labels is not None:
            raise InputError("A file of --labels has one --label-column. Leave the others out.")
        if self.no_labels and self.label_column is not None and self.labels is None:
            raise InputError("--no-labels contradicts --label-column. Leave one out.")
        for name, choices in CHOICES.items():
            if getattr(self, name) not in (None, *choices):
                raise unknown(f"--{name.replace('_', '-')}", getattr(self, name), choices)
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
        given = self.label_column
        return (given,) if isinstance(given, str | int) else tuple(given or ())
