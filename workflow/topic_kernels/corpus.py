"""The one type that every reader returns."""

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any, Literal

import numpy as np
from scipy import sparse

from topic_kernels.arrays import Array, Indices, Matrix, Sparse
from topic_kernels.errors import InputError
from topic_kernels.labels import UNLABELLED as UNLABELLED
from topic_kernels.labels import Labels
from topic_kernels.origin import Origin
from topic_kernels.storage import storable

Kind = Literal["counts", "proportions", "vectors"]


@storable(
    *("ids", "labels", "values", "kind", "vocabulary", "texts", "context", "context_vocabulary"),
    *("tasks", "origin", "repeated_ids", "image_shape"),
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
        tasks: other labellings of the same rows, by name.
        repeated_ids: the id that a row had in its file, by its name in `ids`, where they differ.
        origin: how the file was read.
        image_shape: the height and width, if the values are pixels.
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
        """A mask of the rows with nothing in them."""
        return np.asarray((self.counted() != 0).sum(axis=1)).ravel() == 0

    def copies(self) -> Indices:
        """For each row, the first row with the same values: itself, unless it is a repeat."""
        values = self.counted()
        keys: list[Hashable]
        if sparse.issparse(values):
            rows = values.sorted_indices()
            spans = zip(rows.indptr[:-1], rows.indptr[1:], strict=True)
            keys = [(rows.indices[a:b].tobytes(), rows.data[a:b].tobytes()) for a, b in spans]
        else:
            keys = [row.tobytes() for row in values]
        first: dict[Hashable, int] = {}
        return np.array([first.setdefault(key, row) for row, key in enumerate(keys)], dtype=np.intp)

    def summary(self) -> dict[str, Any]:
        """The counts that a reader of the results needs, as JSON values."""
        empty, read = self.empty(), asdict(self.origin)
        # A file's record is given in full, but for the parts that only some options add.
        always = set(read) - {"classes_set_aside", "test", "added"} if self.origin.format else ()
        return {
            "documents": len(self),
            "unlabelled": int((~self.labels.labelled).sum()),
            "classes": self.labels.sizes(),
            "kind": self.kind,
            "vocabulary": int(self.counted().shape[1]),
            "tokens": int(self.counted().sum()) if self.kind == "counts" else None,
            "empty": int(empty.sum()),
            "repeated": int(((self.copies() != np.arange(len(self))) & ~empty).sum()),
            **{key: value for key, value in read.items() if value or key in always},
            **({"image_shape": self.image_shape} if self.image_shape else {}),
        }
