"""An SVM whose Gram matrix is not computed: exact on a working set, or else on landmarks."""

import logging
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from sklearn.utils import gen_batches

from topic_kernels.errors import InputError
from topic_kernels.kernels.approximation import Landmarks, draw_landmarks
from topic_kernels.kernels.base import Kernel, Params, Rows
from topic_kernels.kernels.standard import single_precision_form
from topic_kernels.kernels.training import Training
from topic_kernels.svm.machine import Machine, Multiclass, pairs, step_limit
from topic_kernels.svm.smo import EPSILON, solve_path
from topic_kernels.utils.arrays import Array, Floats, Indices
from topic_kernels.utils.progress import progress


class Task(NamedTuple):
    """Prepared rows to fit. `penalties` is C times each class's weight."""

    kernel: Kernel
    params: Params
    rows: Rows
    codes: Indices
    penalties: Floats
    memory_bytes: float
    seed: int


# The exact SVM without a Gram matrix, for data in which few rows are support vectors.
#
# Only support vectors shape the solution, so each binary problem is solved on a working set of
# rows. The other rows are then checked against that solution, those nearest to the wrong side of
# the margin join the set, and so on until none is left (chunking: Boser, Guyon and Vapnik 1992).
# The kernel is needed only between the support vectors and the problem's rows.
#
# Where classes overlap, most rows are support vectors and this saves nothing. The fit therefore has
# an allowance of kernel values, and gives up as soon as it falls behind.

_FIRST_ROWS = 150  # of each side
_JOINING_ROWS = 1200  # at most, in a round
_NEAR = 0.1  # rows this far outside the margin join too, which saves rounds
_HEAD_START = 0.1  # the share of the allowance by which hard problems may run ahead of easy ones
_PROBE_ROWS = 200
_SINGLE_TOLERANCE = 1e-5
_BYTES_PER_WORKING_PAIR = 20  # the matrix, a temporary, and the solver's caches
_BYTES_PER_CHUNK_CELL = 32
_SUMMED_ROWS = 16  # converted to double precision at a time

_Compare = Callable[[Rows, Rows | None], Array]


class _TooCostly(Exception):
    """Too many rows are support vectors, or the kernel overflows."""


class _Solution(NamedTuple):
    support: Indices
    betas: Floats
    intercept: float
    converged: bool


@dataclass
class _Budget:
    """What a fit may still compute, and the memory for each of its four large arrays."""

    array_bytes: float
    kernel_values: float

    def spend(self, kernel_values: int) -> None:
        self.kernel_values -= kernel_values
        if self.kernel_values < 0:
            raise _TooCostly


class _KernelRows:
    """Kernel values between a few rows and all rows of one binary problem.

    In one-vs-one, a support vector meets its own class again in other problems. Those values are
    remembered while there is room.
    """

    def __init__(self, compare: _Compare, rows: Rows, room: float) -> None:
        self.compare, self.rows, self._room = compare, rows, room
        self._own_side: dict[int, Array] = {}

    def against(self, some: Indices, side: Indices, side_rows: Rows) -> Array:
        """(len(some), len(side)), where `side_rows` is `rows[side]`."""
        own = np.isin(some, side)
        known = own & np.array([row in self._own_side for row in some])
        values = np.empty((len(some), len(side)), np.float32)
        if not known.all():
            values[~known] = self.compare(self.rows[some[~known]], side_rows)
        for place in np.flatnonzero(own):
            if known[place]:
                values[place] = self._own_side[some[place]]
            elif self._room >= values[place].nbytes:
                self._own_side[some[place]] = values[place].copy()
                self._room -= values[place].nbytes
        return values


def fit_on_support(
    task: Task, multiclass: Multiclass, max_iter: int | None, allowance: float
) -> Machine | None:
    """The machine that LibSVM would fit, within its tolerance.

    Returns None if that takes more than `allowance` kernel values or the task's memory.
    """
    kernel, params, rows, codes, penalties, memory_bytes, seed = task
    n_classes = int(codes.max()) + 1
    problems = _problems(n_classes, multiclass)
    if 8 * len(codes) * len(problems) > memory_bytes:  # the coefficients alone
        return None
    random = np.random.default_rng(seed)
    probe = rows[random.permutation(len(codes))[:_PROBE_ROWS]]
    compare = _quickest_comparison(kernel, probe, params)
    budget = _Budget(memory_bytes / 4, _HEAD_START * allowance)
    sides_recur = multiclass == "ovo" and n_classes > 2
    source = _KernelRows(compare, rows, budget.array_bytes if sides_recur else 0)
    bounds, solutions = penalties[codes], {}
    with progress("Looking for the support vectors", len(problems)) as advance:
        for problem in random.permutation(len(problems)):
            signs = problems[problem][codes]
            sides = [np.flatnonzero(signs == sign) for sign in (1, -1)]
            budget.kernel_values += (1 - _HEAD_START) * allowance / len(problems)
            try:
                solutions[problem] = _solve(source, sides, bounds, max_iter, budget, random)
            except _TooCostly:
                return None
            advance(1)
    support = np.unique(np.concatenate([found.support for found in solutions.values()]))
    coefficients, intercepts = np.zeros((len(support), len(problems))), np.zeros(len(problems))
    for problem, found in solutions.items():
        coefficients[np.searchsorted(support, found.support), problem] = found.betas
        intercepts[problem] = found.intercept
    converged = all(found.converged for found in solutions.values())
    order = np.argsort(codes[support], kind="stable")  # by class, as LibSVM lists them
    return Machine(
        support[order], coefficients[order], intercepts, multiclass, n_classes, converged
    )


def _problems(n_classes: int, multiclass: Multiclass) -> list[Floats]:
    """For each of `Machine`'s problems, each class's sign, or 0 if it takes no part."""
    unit = np.eye(n_classes)
    if n_classes == 2:
        return [unit[1] - unit[0]]
    if multiclass == "ovr":
        return list(2 * unit - 1)
    return [unit[first] - unit[second] for first, second in pairs(n_classes)]


def _quickest_comparison(kernel: Kernel, probe: Rows, params: Params) -> _Compare:
    """The kernel in single precision if it has that form and is wide enough to bear it."""

    def double(some: Rows, others: Rows | None) -> Array:
        gram = kernel.function(kernel.pairwise(some, others), **params)
        if not max(gram.max(), -gram.min()) < float(np.finfo(np.float32).max):
            raise _TooCostly  # the approximation then says what is wrong
        return gram

    if (single_pairwise := single_precision_form(kernel)) is None:
        return double

    def single(some: Rows, others: Rows | None) -> Array:
        return kernel.function(single_pairwise(some, others), **params)

    exact = double(probe, None)
    error = np.abs(single(probe, None) - exact).max()
    return single if error <= _SINGLE_TOLERANCE * np.ptp(exact) else double


def _solve(
    source: _KernelRows,
    sides: list[Indices],
    bounds: Floats,
    max_iter: int | None,
    budget: _Budget,
    random: np.random.Generator,
) -> _Solution:
    """One problem, between the positive and the negative rows. `bounds` has each row's penalty.

    The working set is the rows that are `kept` and those `joining`, numbered within the problem.
    A row is kept once it has been a support vector, and its kernel values are then in `cache`.
    """
    members, y = np.concatenate(sides), np.repeat([1.0, -1.0], [len(side) for side in sides])
    n, bounds, side_rows = len(y), bounds[members], [source.rows[side] for side in sides]
    limit = step_limit(max_iter, n)
    cache = np.empty((min(n, int(budget.array_bytes) // (4 * n)), n), np.float32)
    chunk_rows = max(1, int(budget.array_bytes) // (_BYTES_PER_CHUNK_CELL * n))
    kept = np.empty(0, np.intp)
    drawn = [random.permutation(np.flatnonzero(y == sign))[:_FIRST_ROWS] for sign in (1, -1)]
    joining = np.concatenate(drawn)
    while True:
        working, old = np.concatenate([kept, joining]), len(kept)
        if _BYTES_PER_WORKING_PAIR * len(working) ** 2 > budget.array_bytes:
            raise _TooCostly
        budget.spend(len(joining) ** 2 // 2 + n)
        gram = np.empty((len(working), len(working)))
        gram[:old] = cache[:old].take(working, axis=1)
        gram[old:, :old] = gram[:old, old:].T
        gram[old:, old:] = source.compare(source.rows[members[joining]], None)
        everyone = np.arange(len(working))
        path = solve_path(gram, everyone, y[working], bounds[working], np.ones(1), limit)
        betas, intercept = path.betas[0], float(path.intercepts[0])
        support = members[working[betas != 0]]
        solution = _Solution(support, betas[betas != 0], intercept, path.converged[0])

        new = joining[betas[old:] != 0]
        budget.spend(len(new) * n)
        if old + len(new) > len(cache):
            raise _TooCostly
        for top in range(0, len(new), chunk_rows):
            chunk = members[new[top : top + chunk_rows]]
            parts = [source.against(chunk, *side) for side in zip(sides, side_rows, strict=True)]
            np.concatenate(parts, axis=1, out=cache[old + top : old + top + len(chunk)])
        kept, betas = np.append(kept, new), np.append(betas[:old], betas[old:][betas[old:] != 0])

        decisions = sum(betas[part] @ cache[part] for part in gen_batches(len(kept), _SUMMED_ROWS))
        margins = y * (decisions + intercept)
        margins[kept] = np.inf
        if np.delete(margins, joining).min(initial=np.inf) >= 1 - EPSILON:
            return solution
        nearest = np.argsort(margins, kind="stable")[:_JOINING_ROWS]
        joining = nearest[margins[nearest] < 1 + _NEAR]


# An SVM for more rows than a Gram matrix allows: a linear one on Nystroem features.
#
# The objective is the exact SVM's, |w|^2 / 2 + C sum_i loss(y_i f(x_i)), with w confined to the
# span of some landmark rows and the hinge's corner rounded off, so C keeps its meaning.

ROUNDING = 0.5  # the loss is quadratic for margins within half of this of 1
MAX_STEPS = 400
TOLERANCE = 1e-5  # the relative gain of a step at which the fit ends

_CHUNK_CELLS = 2**22
_CACHED_CELLS = 2**19  # a block that is read twice, for values and gradient, stays in cache
_BYTES_PER_LANDMARK_PAIR = 24  # the matrix and LAPACK's workspace; later, the whitening
_FEWEST_LANDMARKS = 256
_CURVED_SHARE = 0.02  # a guess at the share of rows near the margin; it affects only speed

logger = logging.getLogger(__name__)


def choose_landmarks(n_rows: int, dimension: int, memory_bytes: float) -> int:
    """As many as keep all features in memory, up to a cap that does not grow with the rows.

    Time is proportional to rows x landmarks^2, so the cap keeps it linear in the rows.
    """
    cap = min(max(10 * dimension, 2000), 7000, _most_landmarks(memory_bytes), n_rows)
    for count in range(cap, _FEWEST_LANDMARKS, -1):
        if 4 * n_rows * count <= _room_for_features(count, memory_bytes):
            return count
    return min(cap, _FEWEST_LANDMARKS)


def fit_approximate(task: Task, landmarks: int | None) -> Machine:
    """Fit one-vs-rest, using about the task's memory beyond the rows themselves.

    Features that do not fit in the budget wait in a temporary file.
    """
    kernel, params, rows, codes, penalties, memory_bytes, seed = task
    n, n_classes = len(codes), int(codes.max()) + 1
    count = choose_landmarks(n, rows.shape[1], memory_bytes) if landmarks is None else landmarks
    count = min(count, n)
    if not 2 <= count <= _most_landmarks(memory_bytes):
        raise InputError(
            f"Cannot use {count} landmarks: it takes at least 2, and {memory_bytes / 2**30:.3g} GB "
            f"holds {_most_landmarks(memory_bytes)}. Change landmarks, or raise memory_gb."
        )
    support = draw_landmarks(codes, count, seed)
    basis = Landmarks(kernel, params, rows[support])
    with ExitStack() as cleanup:
        features = _Features(n, basis.width, _room_for_features(count, memory_bytes), cleanup)
        step = max(_chunk_cells(memory_bytes) // count, 1)
        with progress(f"Comparing {n:,} rows with {count:,} landmarks", n) as advance:
            for top in range(0, n, step):
                features.append(chunk := basis.features(rows[top : top + step]))
                advance(len(chunk))
        positives = np.arange(n_classes) if n_classes > 2 else np.array([1])
        weights, intercepts, converged = _minimise(features, codes, positives, penalties)

    coefficients, offsets = basis.function(weights)
    return Machine(support, coefficients, intercepts + offsets, "ovr", n_classes, converged)


def _most_landmarks(memory_bytes: float) -> int:
    return int((memory_bytes / _BYTES_PER_LANDMARK_PAIR) ** 0.5)


def _chunk_cells(memory_bytes: float) -> int:
    return int(min(_CHUNK_CELLS, memory_bytes / (8 * _BYTES_PER_CHUNK_CELL)))


def _room_for_features(landmarks: int, memory_bytes: float) -> float:
    return memory_bytes - 4 * landmarks**2 - _BYTES_PER_CHUNK_CELL * _chunk_cells(memory_bytes)


class _Features:
    """Single-precision rows: in memory while there is room, and then in a temporary file."""

    def __init__(self, n: int, width: int, room: float, cleanup: ExitStack) -> None:
        self._kept = np.empty((min(n, int(max(room, 0)) // (4 * width)), width), np.float32)
        self._count = 0
        self._longest = 1  # no block outgrows the chunks, which were sized to the budget
        self.sums_of_squares = np.zeros(width)
        if len(self._kept) < n:
            logger.info("The features exceed the memory budget; the rest go to a temporary file.")
            self._file = cleanup.enter_context(tempfile.TemporaryFile())  # noqa: SIM115

    def append(self, chunk: Array) -> None:
        self.sums_of_squares += np.einsum("ij,ij->j", chunk, chunk)
        free = self._kept[self._count : self._count + len(chunk)]
        free[:] = chunk[: len(free)]
        if len(free) < len(chunk):
            self._file.write(chunk[len(free) :].data)
        self._count += len(chunk)
        self._longest = max(self._longest, len(chunk))

    def blocks(self) -> Iterator[tuple[slice, Array]]:
        """All rows in order, each block with its place."""
        kept, width = self._kept.shape
        step = min(-(-_CACHED_CELLS // width), self._longest)
        for top in range(0, kept, step):
            yield slice(top, min(top + step, kept)), self._kept[top : top + step]
        for top in range(kept, self._count, step):
            self._file.seek(4 * width * (top - kept))
            block = np.frombuffer(self._file.read(4 * width * step), np.float32)
            yield slice(top, top + step), block.reshape(-1, width)


def _minimise(
    features: _Features, codes: Indices, positives: Indices, penalties: Floats
) -> tuple[Floats, Floats, bool]:
    """L-BFGS on all problems at once. Returns weights, intercepts and whether it converged."""
    # Eigenvector features are nearly uncorrelated, so scaling each by a guess at the objective's
    # curvature along it leaves a well-conditioned problem. The last row is the intercepts'.
    curvature = _CURVED_SHARE * penalties[codes].mean() / ROUNDING
    scales = np.append(1 + curvature * features.sums_of_squares, curvature * len(codes)) ** -0.5
    scales = scales[:, None]
    signs_by_class = np.where(np.arange(len(penalties))[:, None] == positives, 1.0, -1.0)
    unit = min(penalties.min(), 1.0)  # L-BFGS's test is absolute for values below 1

    def objective(point: Floats) -> tuple[float, Floats]:
        solution = point.reshape(len(scales), -1) * scales
        weights = solution[:-1].astype(np.float32)
        value = 0.5 * np.sum(solution[:-1] ** 2)
        gradient = solution.copy()
        gradient[-1] = 0
        for place, block in features.blocks():
            signs, penalty = signs_by_class[codes[place]], penalties[codes[place], None]
            shortfall = 1 + ROUNDING / 2 - signs * (block @ weights + solution[-1])
            slope = np.clip(shortfall / ROUNDING, 0, 1)
            pull = penalty * slope
            value += np.vdot(pull, shortfall - ROUNDING / 2 * slope)
            pull *= signs
            gradient[:-1] -= (pull.T.astype(np.float32) @ block).T
            gradient[-1] -= pull.sum(axis=0)
        return value / unit, (gradient * scales).ravel() / unit

    with progress("Fitting the linear classifier", None) as advance:
        result = minimize(
            objective,
            np.zeros(len(scales) * len(positives)),
            jac=True,
            method="L-BFGS-B",
            callback=lambda _: advance(1),
            options={"maxiter": MAX_STEPS, "ftol": TOLERANCE, "gtol": 0},
        )
    solution = result.x.reshape(len(scales), -1) * scales
    # Status 1 is the cap on steps; 2 is a line search that has reached single precision.
    return solution[:-1], solution[-1], result.status != 1


# An exact fit may take this many times the kernel values of an approximate one, which spends most
# of its time on linear algebra instead. Both therefore grow linearly with the rows.
EXACT_ALLOWANCE = 4


def fit_large(
    training: Training,
    params: Params,
    penalties: Floats,
    multiclass: Multiclass,
    max_iter: int | None,
    landmarks: int | None,
) -> tuple[Machine, bool]:
    """The machine, and whether it is approximate.

    It is exact if few rows are support vectors, unless the user asked for landmarks.
    """
    kernel, codes, memory_bytes = training.kernel, training.codes, training.memory_bytes
    task = Task(kernel, params, training.rows, codes, penalties, memory_bytes, training.seed)
    if training.over_budget and landmarks is None and kernel.definite:
        usual = choose_landmarks(len(codes), training.dimension, memory_bytes)
        machine = fit_on_support(task, multiclass, max_iter, EXACT_ALLOWANCE * usual * len(codes))
        if machine is not None:
            return machine, False
    training.warn_of_approximation(stacklevel=4)
    return fit_approximate(task, landmarks), True
