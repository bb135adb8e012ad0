"""What a kernel is: the contract between the registry and the solvers."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import KW_ONLY, dataclass
from typing import Any, Literal, Protocol, Self, TypeAlias

import numpy as np

from topic_kernels.errors import InputError, unknown
from topic_kernels.kernels import preparations
from topic_kernels.registry import Entry
from topic_kernels.utils.arrays import Floats

# A matrix, or any storable object with `shape` whose `rows[indices]` picks documents.
Rows: TypeAlias = Any
# One matrix, or a tuple of (tuples of) matrices for a kernel with several parts.
Pairwise: TypeAlias = Any
Params: TypeAlias = dict[str, float]
Grid: TypeAlias = dict[str, list[float]]
GivenGrid: TypeAlias = Mapping[str, Iterable[float | str]]  # a user may also write "median"


class Preparation(Protocol):
    """Checks rows, and learns from the training rows alone how to rescale them. Storable."""

    def fit(self, rows: Rows) -> Self: ...

    def transform(self, rows: Rows) -> Rows: ...


def _not_given(*_: Any) -> Any:
    raise NotImplementedError


def _no_parameters(_pairwise: Pairwise, _dimension: int) -> dict[str, Any]:
    return {}


@dataclass(frozen=True)
class Kernel(Entry):
    """A kernel: a costly pairwise part without parameters, and a cheap function of it.

    Only `name` and `pairwise` must be given. `title`, `colour` and `marker` are for reports.

    Attributes:
        name: as in configs and in `KernelSVC(kernel=...)`.
        needs: "distributions" (non-negative rows), "vectors" (any rows), "counts" (of words),
            "fisher" (a topic model's `FisherRows`) or "views" (`Views`, one for each term).
        preparation: makes an unfitted preparation. Its argument is the estimator's `scale`.
            By default, distributions are rescaled to sum 1, counts are left as they are, and
            vectors are scaled to [-1, 1] if `scale` is true, as LibSVM recommends.
            With `scale="0-to-1"`, each column of vectors or counts is scaled to [0, 1].
        pairwise: `pairwise(X, Y)` is an array (len(X), len(Y)), or a tuple of such arrays, from
            two sets of prepared rows. Y is None when it is the same as X.
        function: `function(pairwise, **params)` is the Gram matrix. It never alters `pairwise`.
            By default, the pairwise part is the Gram matrix.
        defaults: `defaults(pairwise, dimension)` gives each parameter's default, from the training
            rows' pairwise part and their number of columns.
        grid: gives each parameter's values to search, from the same two. C is not among them.
        definite: whether the SVM's dual is convex, so that every solver finds one optimum.
        c_factor: multiplies the default values of C in a search.
        follows_default_width: whether a protocol's `default_width` sets its `sigma2`.
        worth_sharing: whether a run keeps its pairwise values for other fits to use.
        terms: of a sum, the kernels that it adds up.

    >>> def products(X, Y):
    ...     return X @ (X if Y is None else Y).T
    >>> overlap = Kernel("overlap", needs="distributions", pairwise=products)
    >>> overlap.function(overlap.pairwise(np.array([[0.5, 0.5]]), None))
    array([[0.5]])
    """

    needs: Literal["distributions", "vectors", "counts", "fisher", "views"] = "vectors"
    preparation: Callable[[preparations.Scale], Preparation] = _not_given
    pairwise: Callable[[Rows, Rows | None], Pairwise] = _not_given
    function: Callable[..., Floats] = np.copy
    defaults: Callable[[Pairwise, int], Params] = _no_parameters
    grid: Callable[[Pairwise, int], Grid] = _no_parameters
    definite: bool = True
    c_factor: float = 1.0
    _: KW_ONLY
    follows_default_width: bool = False
    worth_sharing: bool = True
    terms: tuple["Kernel", ...] = ()

    def __post_init__(self) -> None:
        if self.pairwise is _not_given:
            raise InputError(f"The kernel {self.name!r} needs pairwise=, a function of X and Y.")
        if self.preparation is _not_given:
            if self.needs not in preparations.USUAL:
                raise unknown(f"input of the kernel {self.name!r}:", self.needs, preparations.USUAL)
            object.__setattr__(self, "preparation", preparations.USUAL[self.needs])

    def stands_for(self, value: object) -> bool:
        """A kernel that `as_kernel` made of a function also stands for that function."""
        return self == value or getattr(self.pairwise, "user_function", None) is value
