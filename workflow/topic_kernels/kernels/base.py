"""What a kernel is: the contract between the registry and the solvers."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal, Protocol, Self, TypeAlias

from topic_kernels.arrays import Floats

# A matrix, or any storable object with `shape` whose `rows[indices]` picks documents.
Rows: TypeAlias = Any
# One matrix, or a tuple of (tuples of) matrices for a kernel with several parts.
Pairwise: TypeAlias = Any
Params: TypeAlias = dict[str, float]
Grid: TypeAlias = dict[str, list[float]]


class Preparation(Protocol):
    """Checks rows, and learns from the training rows alone how to rescale them. Storable."""

    def fit(self, rows: Rows) -> Self: ...

    def transform(self, rows: Rows) -> Rows: ...


@dataclass(frozen=True)
class Kernel:
    """One entry of the registry.

    Attributes:
        name: as in configs and in `KernelSVC(kernel=...)`.
        needs: "distributions" (non-negative rows), "vectors" (any rows), "counts" (of words),
            "fisher" (a topic model's `FisherRows`) or "views" (`Views`, one for each term).
        preparation: makes an unfitted preparation. Its argument says whether "vectors" are
            scaled to [-1, 1], as LibSVM recommends; other kernels ignore it.
        pairwise: the costly, parameter-free part between two sets of prepared rows, or within
            the first when the second is None.
        function: `function(pairwise, **params)` is the Gram matrix. It never alters `pairwise`.
        defaults: parameters, from the training rows' pairwise part and their dimension.
        grid: the values to search, from the same two. C is the solver's, and not among them.
        definite: whether the SVM's dual is convex, so that every solver finds one optimum.
        c_factor: multiplies the default values of C in a search.
    """

    name: str
    needs: Literal["distributions", "vectors", "counts", "fisher", "views"]
    preparation: Callable[[bool], Preparation]
    pairwise: Callable[[Rows, Rows | None], Pairwise]
    function: Callable[..., Floats]
    defaults: Callable[[Pairwise, int], Params]
    grid: Callable[[Pairwise, int], Grid]
    definite: bool = True
    c_factor: float = 1.0
