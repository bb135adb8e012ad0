"""The record of how a user's file was read."""

from dataclasses import dataclass, field

from topic_kernels.storage import storable


@storable("file", "rows", "unlabelled", "of_unknown_classes", "text_columns", "warnings")
@dataclass
class FurtherFile:
    """A file of test rows or of unlabelled ones, whose rows follow those of the training file."""

    file: str
    rows: int
    unlabelled: int
    of_unknown_classes: int = 0
    text_columns: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


@storable(
    *("format", "encoding", "delimiter", "sheet", "columns", "text_columns", "label_column"),
    *("id_column", "context_column", "first_index", "blank_rows", "skipped_files", "hidden"),
    *("warnings", "classes_set_aside", "test", "added"),
    *("partition", "labels_guessed", "test_left_out", "label_columns", "several_labels"),
)
@dataclass
class Origin:
    """What the reader understood, and what it set aside. A built-in data set has no `format`.

    Attributes:
        columns: all of a table's columns, or the variables of an NPZ or MAT file.
        first_index: the number of a LibSVM file's first column.
        hidden: some of the hidden files and folders that were skipped.
        classes_set_aside: the classes that were too small, and whose rows are now unlabelled.
        test, added: the files of test rows and of unlabelled rows, if any were given.
        partition: the column, keys or folders that may mark rows as a test set.
        labels_guessed: neither an option nor a telling name chose `label_column`.
        test_left_out: how many rows were dropped because the partition marks them so.
        label_columns: in place of `label_column`, a column of 0 and 1 for each label.
        several_labels: the option of that name, if it was given.
    """

    format: str | None = None
    encoding: str | None = None
    delimiter: str | None = None
    sheet: str | None = None
    columns: list[str] = field(default_factory=list)
    text_columns: list[str] = field(default_factory=list)
    label_column: str | None = None
    id_column: str | None = None
    context_column: str | None = None
    first_index: int | None = None
    blank_rows: int = 0
    skipped_files: int = 0
    hidden: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    classes_set_aside: list[str] = field(default_factory=list)
    test: FurtherFile | None = None
    added: FurtherFile | None = None
    partition: str | None = None
    labels_guessed: bool = False
    test_left_out: int = 0
    label_columns: list[str] = field(default_factory=list)
    several_labels: str | None = None
