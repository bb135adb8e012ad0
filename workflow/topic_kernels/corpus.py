"""The one type that every reader returns."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from itertools import pairwise
from typing import Any, Literal

import numpy as np
import pandas as pd
from scipy import sparse

from topic_kernels.errors import InputError, shortened
from topic_kernels.labels import UNLABELLED as UNLABELLED
from topic_kernels.labels import Labels
from topic_kernels.storage import storable
from topic_kernels.utils.arrays import Array, Indices, Matrix, Sparse
from topic_kernels.utils.digests import digests

EXCERPT_LENGTH = 320
COUNTED_WORDS = 20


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
        labels_guessed: the labels' column has no telling name, and was the only one possible.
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


Kind = Literal["counts", "proportions", "vectors"]
_OPTIONAL = {"classes_set_aside", "test", "added", "label_columns", "several_labels"}


@storable(
    *("ids", "labels", "values", "kind", "vocabulary", "texts", "context", "context_vocabulary"),
    *("tasks", "origin", "repeated_ids", "image_shape", "tokenizer"),
)
@dataclass(frozen=True, eq=False)
class Corpus:
    """Documents or images, a row each.

    Attributes:
        ids: a unique name for each row.
        labels: each row's label. An array of strings will do.
        values: sparse counts or dense features; None while `texts` are not yet counted.
        kind: what `values` holds. "vectors" are any other features, such as pixels.
        vocabulary: a name for each column of `values`.
        texts: the documents themselves, if they are text.
        context: counts of each row's tags, for MC2; an empty row is missing context.
        tasks: other labellings of the same rows, by name. "part" marks a test set's rows "test",
            and "chosen" says how `tmk suggest` chose a row.
        repeated_ids: the id that a row had in its file, by its name in `ids`, where they differ.
        origin: how the file was read.
        image_shape: the height and width, if the values are pixels.
        tokenizer: the `Tokenizer` that counted the texts.
        cells: the table's own columns as text, if the reader was asked to keep them. They are not
            stored.
    """

    ids: list[str]
    labels: Labels
    values: Matrix | None = None
    kind: Kind = "counts"
    vocabulary: list[str] = field(default_factory=list)
    texts: list[str] | None = None
    context: Sparse | None = None
    context_vocabulary: list[str] = field(default_factory=list)
    tasks: dict[str, Array] = field(default_factory=dict)
    origin: Origin = field(default_factory=Origin)
    repeated_ids: dict[str, str] = field(default_factory=dict)
    image_shape: list[int] | None = None
    tokenizer: Any = None
    cells: pd.DataFrame | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "labels", Labels(self.labels))
        columns = {name: getattr(self, name) for name in ("labels", "values", "texts", "context")}
        for name, column in (columns | self.tasks).items():
            if column is None:
                continue
            rows = len(column) if isinstance(column, list) else column.shape[0]
            if rows != len(self):
                raise InputError(f"{len(self)} documents, but {rows} rows of {name}.")
        if len(set(self.ids)) < len(self):
            [(repeated, times)] = Counter(self.ids).most_common(1)
            raise InputError(f"The id {repeated!r} names {times} documents. Make the ids unique.")

    def __len__(self) -> int:
        return len(self.ids)

    def take(self, rows: Sequence[int] | Indices) -> "Corpus":
        """The given rows, with everything that belongs to them."""
        index = np.asarray(rows, dtype=np.intp)
        return replace(
            self,
            ids=[self.ids[row] for row in index],
            labels=Labels(self.labels[index]),
            values=None if self.values is None else self.values[index],
            texts=None if self.texts is None else [self.texts[row] for row in index],
            context=None if self.context is None else self.context[index],
            cells=None if self.cells is None else self.cells.iloc[index].reset_index(drop=True),
            tasks={name: labels[index] for name, labels in self.tasks.items()},
        )

    def typed_ids(self) -> list[str]:
        """Each row's id as its file had it, even where several rows share one."""
        return [self.repeated_ids.get(name, name) for name in self.ids]

    def counted(self) -> Matrix:
        """`values`, for code that cannot work without them."""
        if self.values is None:
            raise InputError("The texts are not counted yet. Call count_corpus first.")
        return self.values

    def empty(self) -> Array:
        """A mask of the rows with a blank text, or with no number but zero."""
        if self.texts is None:
            return self.all_zero()
        return np.array([not text.strip() for text in self.texts], dtype=bool)

    def all_zero(self) -> Array:
        """A mask of the rows without a value. A text of stop words or emoji is one."""
        return np.asarray((self.counted() != 0).sum(axis=1)).ravel() == 0

    def hashes(self) -> Array:
        """64 bits of each text, whatever its case and spacing; or else of each row's numbers."""
        if self.texts is not None:
            return digests(" ".join(text.casefold().split()) for text in self.texts)
        # Single precision, since a row may have been saved in another format.
        rows = sparse.csr_array(self.counted(), dtype=np.float32, copy=True)
        rows.sum_duplicates()
        rows.eliminate_zeros()
        columns, values = rows.indices.astype("<i8"), rows.data.astype("<f4")
        return digests(
            columns[a:b].tobytes() + values[a:b].tobytes() for a, b in pairwise(rows.indptr)
        )

    def copies(self) -> Indices:
        """For each row, the first with the same hash: itself, unless it is a repeat."""
        _, firsts, places = np.unique(self.hashes(), return_index=True, return_inverse=True)
        return np.where(self.empty(), np.arange(len(self)), firsts[places])

    def given_test(self) -> Array:
        """A mask of the rows that the data itself marks as its test set."""
        return self.tasks.get("part", np.full(len(self), "")) == "test"

    def chosen(self) -> Array:
        """How each row came to be in a file of `tmk suggest`, or "" if it did not."""
        return self.tasks.get("chosen", np.full(len(self), ""))

    def excerpt(self, row: int) -> str:
        """The start of a row's text; for counts, its commonest words; and for other numbers, ""."""
        if self.texts is not None:
            return shortened(self.texts[row], EXCERPT_LENGTH)
        if self.kind != "counts" or not self.vocabulary:
            return ""
        counts = sparse.csr_array(self.counted()[[row]])
        commonest = counts.indices[np.argsort(-counts.data, kind="stable")[:COUNTED_WORDS]]
        return shortened(", ".join(self.vocabulary[word] for word in commonest), EXCERPT_LENGTH)

    def text(self, row: int) -> str:
        """A row's whole text or, if it has none, its excerpt."""
        return self.excerpt(row) if self.texts is None else self.texts[row].strip()

    def summary(self) -> dict[str, Any]:
        """The counts that a reader of the results needs, as JSON values."""
        copies, read, labelled = self.copies(), asdict(self.origin), self.labels.labelled
        labellings = set(
            zip(copies[labelled].tolist(), self.labels[labelled].tolist(), strict=True)
        )
        # A file's record is given in full, but for the parts that only some options add.
        always = set(read) - _OPTIONAL if self.origin.format else ()
        return {
            "documents": len(self),
            "unlabelled": int((~labelled).sum()),
            "classes": self.labels.sizes(),
            "kind": self.kind,
            "vocabulary": int(self.counted().shape[1]),
            "tokens": int(self.counted().sum()) if self.kind == "counts" else None,
            "empty": int(self.empty().sum()),
            "repeated": int((copies != np.arange(len(self))).sum()),
            "conflicting": sum(n > 1 for n in Counter(row for row, _ in labellings).values()),
            "test_rows": int(self.given_test().sum()),
            **({"stop_words": self.tokenizer.language} if self.tokenizer else {}),
            **{key: value for key, value in read.items() if value or key in always},
            **({"image_shape": self.image_shape} if self.image_shape else {}),
            **(self._labels_per_row() if self.labels.several else {}),
        }

    def _labels_per_row(self) -> dict[str, object]:
        sizes = np.array(list(map(len, self.labels.sets())))[self.labels.labelled]
        counts = {
            "mean": float(sizes.mean()),
            "most": int(sizes.max()),
            "none": int(sum(sizes == 0)),
        }
        return {"several_labels": "all", "labels_per_row": counts}
