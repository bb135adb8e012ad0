"""An SVM whose Gram matrix is not computed: exact on a working set, or else on landmarks."""

import logging
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack

import numpy as np
from scipy.optimize import minimize

from topic_kernels.errors import InputError
from topic_kernels.kernels.base import Kernel, Params, Rows
from topic_kernels.kernels.landmarks import Landmarks, draw_landmarks
from topic_kernels.kernels.training import Training
from topic_kernels.svm.machine import Machine, Multiclass
from topic_kernels.svm.working_set import fit_on_support
from topic_kernels.utils.arrays import Array, Floats, Indices
from topic_kernels.utils.progress import progress

# An SVM for more rows than a Gram matrix allows: a linear one on Nystroem features.
#
# The objective is the exact SVM's, |w|^2 / 2 + C sum_i loss(y_i f(x_i)), with w confined to the
# span of some landmark rows and the hinge's corner rounded off, so C keeps its meaning.

ROUNDING = 0.5  # the loss is quadratic for margins within half of this of 1
MAX_STEPS = 400
TOLERANCE = 1e-5  # the relative gain of a step at which the fit ends

_CHUNK_CELLS = 2**22
_CACHED_CELLS = 2**19  # a block that is read twice, for values and gradient, stays in cache
_BYTES_PER_CHUNK_CELL = 32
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


def fit_approximate(
    kernel: Kernel,
    rows: Rows,
    codes: Indices,
    params: Params,
    *,
    C: float,
    class_weights: Floats | None,
    landmarks: int | None,
    memory_bytes: float,
    seed: int | None,
) -> Machine:
    """Fit one-vs-rest on prepared `rows`, using about `memory_bytes` beyond the rows themselves.

    Features that do not fit in the budget wait in a temporary file.
    """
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
        penalties = C * (np.ones(n_classes) if class_weights is None else class_weights)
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
    *,
    C: float,
    class_weights: Floats,
    multiclass: Multiclass,
    max_iter: int | None,
    landmarks: int | None,
) -> tuple[Machine, bool]:
    """The machine, and whether it is approximate.

    It is exact if few rows are support vectors, unless the user asked for landmarks.
    """
    kernel, rows, codes = training.kernel, training.rows, training.codes
    memory_bytes, seed = training.memory_bytes, training.seed
    if training.over_budget and landmarks is None and kernel.definite:
        usual = choose_landmarks(len(codes), training.dimension, memory_bytes)
        machine = fit_on_support(
            kernel,
            rows,
            codes,
            params,
            C=C,
            multiclass=multiclass,
            class_weights=class_weights,
            max_iter=max_iter,
            memory_bytes=memory_bytes,
            allowance=EXACT_ALLOWANCE * usual * len(codes),
            seed=seed,
        )
        if machine is not None:
            return machine, False
    training.warn_of_approximation(stacklevel=4)
    machine = fit_approximate(
        kernel,
        rows,
        codes,
        params,
        C=C,
        class_weights=class_weights,
        landmarks=landmarks,
        memory_bytes=memory_bytes,
        seed=seed,
    )
    return machine, True
