"""Sequential minimal optimisation for the SVM dual, warm-started along a path of C.

    minimise f(alpha) = alpha' Q alpha / 2 - sum(alpha),   Q_st = y_s y_t K_st,
    subject to 0 <= alpha_t <= C_t and y' alpha = 0.

Notation and working set selection (WSS 3) are those of Fan, Chen and Lin (2005), "Working set
selection using second order information for training support vector machines", JMLR 6. The state
is beta = y * alpha and F = -y * grad f(alpha) = y - K beta, which spares the cases on y:

    I_up = {t: beta_t < upper_t},   I_low = {t: beta_t > lower_t},
    m = max of F over I_up,         M = min of F over I_low,        optimal when m - M < EPSILON.

As in LibSVM, kernel rows are fetched on demand and cached in single precision, and ties go to the
last index. Steps come in rounds. A round follows F in single precision, in loops without branches
that compile to vector instructions. After it, F is brought up to date in double precision, and
only that F decides whether the solution is optimal. Variables that are settled at a bound are set
aside, and a path ends once no variable is held by its upper bound, as a larger C changes nothing.
"""

from typing import NamedTuple

import numpy as np

from topic_kernels.utils.arrays import Array, Floats, Indices
from topic_kernels.utils.compiled import inner, jit

EPSILON = 1e-3  # LibSVM's stopping tolerance
ROUND_EPSILON = np.float32(0.99 * EPSILON)  # a round aims lower, to allow for its rounding
TAU = np.float32(1e-12)  # stands in for a curvature that is not positive
ZERO, INFINITY = np.float32(0), np.float32(np.inf)
LANES = 16  # vectors are padded to a multiple of this, with variables fixed at zero
BETA, F, LOWER, UPPER, DIAGONAL = range(5)  # the rows of a `state`
FETCH_COST = 3  # of one kernel value, in steps on one variable
SHRUNK_STEPS = 20  # for each active variable, before the settled ones are looked at again


class Problems(NamedTuple):
    """Binary problems on one Gram matrix, end to end. Problem p is `starts[p]:starts[p + 1]`.

    Attributes:
        starts: (problems + 1,).
        members: each variable's row of the Gram matrix.
        y: its sign.
        weights: what it multiplies C by.
        limits: (problems,), the most steps for one C.
    """

    starts: Indices
    members: Indices
    y: Floats
    weights: Floats
    limits: Indices


class Path(NamedTuple):
    """A row for each C. The decision value of x is `beta @ K(members, x) + intercept`.

    Attributes:
        betas: a column for each variable.
        intercepts, converged: a column for each problem, if there are several.
        kernel_evaluations: the diagonal, and every row that was fetched.
    """

    betas: Floats
    intercepts: Floats
    converged: Array
    kernel_evaluations: int


class _Rows(NamedTuple):
    """The kernel among `members`: row i, once `fetched[i]`, starts at `cache[i * len(fetched)]`."""

    gram: Array
    members: Array
    cache: Array
    fetched: Array


def make_cache(n: int) -> Array:
    """Room for problems of up to n rows. Only the rows that are fetched take memory."""
    padded = -(-int(n) // LANES) * LANES
    size = padded * (padded + 4)  # the last four rows are a round's work
    room = np.empty(2 * size + LANES, np.float32)
    first = -room.ctypes.data % 64 // 4  # a vector that straddles two cache lines loads slowly
    return room[first : first + 2 * size].reshape(2, size)


def solve_paths(gram: Array, problems: Problems, Cs: Floats, cache: Array, *, warm: bool) -> Path:
    """Solve every problem for each rising C. Without `warm`, each C starts from zero."""
    starts, members, y, weights, limits = problems
    betas, intercepts = np.empty((len(Cs), len(y))), np.empty((len(Cs), len(limits)))
    gaps, gram = np.empty_like(intercepts), np.ascontiguousarray(gram, np.float64)
    evaluations = _follow_paths(
        gram, starts, members.astype(np.uintp), y, weights, limits, Cs, cache, warm,
        betas, intercepts, gaps,
    )  # fmt: skip
    return Path(betas, intercepts, gaps < EPSILON, evaluations)


def solve_path(
    gram: Array,
    members: Indices,
    y: Floats,
    weights: Floats,
    Cs: Floats,
    max_iter: int,
    *,
    warm: bool = True,
    cache: Array | None = None,
) -> Path:
    """Solve one problem, on the rows `members` of `gram` with signs `y`, for each rising C.

    Row t is bounded by `C * weights[t]`. Each C gets at most `max_iter` steps.
    """
    problem = Problems(np.array([0, len(y)]), members, y, weights, np.array([max_iter]))
    path = solve_paths(gram, problem, Cs, make_cache(len(y)) if cache is None else cache, warm=warm)
    return path._replace(intercepts=path.intercepts[:, 0], converged=path.converged[:, 0])


def enclosing_centre(gram: Array, cache: Array) -> Floats:
    """The rows' weights in the centre of the smallest ball that holds them in feature space.

    That dual has the same form, with F = diag(K) / 2 - K beta and beta >= 0 summing to 1.
    """
    n, gram = len(gram), np.ascontiguousarray(gram, np.float64)
    rows, state = _start(gram, np.arange(n, dtype=np.uintp), cache[0])
    diagonal = state[DIAGONAL, :n]
    spread = (diagonal + diagonal[0] - 2 * gram[0]).max()
    total = 10 / spread if spread > 0 else 1.0  # scaling beta makes the tolerance relative
    state[BETA, 0], state[UPPER, :n] = total, np.inf
    state[F, :n] = total * (diagonal / 2 - gram[0])
    _solve(rows, state, cache[1], 100 * n)
    return state[BETA, :n] / total


@jit
def _start(gram: Array, members: Array, cache: Array) -> tuple[_Rows, Floats]:
    size = -(-len(members) // LANES) * LANES
    state = np.zeros((5, size))
    for t, member in enumerate(members):
        state[DIAGONAL, t] = gram[member, member]
    return _Rows(gram, members, cache, np.zeros(size, np.bool_)), state


@inner
def _key(value: np.float32, index: int, mask: np.int32) -> np.int32:
    """An integer that sorts as `value` does and ends in `index`: an argmax becomes a maximum."""
    bits = np.float32(value).view(np.int32)
    return np.int32(((bits ^ ((bits >> 31) & 0x7FFF_FFFF)) & ~mask) | index)


@inner
def _fetch(rows: _Rows, i: int) -> None:
    K_i, source = rows.cache[i * len(rows.fetched) :], rows.gram[rows.members[i]]
    for t in range(len(rows.members)):
        K_i[t] = source[rows.members[t]]
    for t in range(len(rows.members), len(rows.fetched)):
        K_i[t] = 0
    rows.fetched[i] = True


@inner(inline="always")
def _row(rows: _Rows, i: int) -> Array:
    if not rows.fetched[i]:
        _fetch(rows, i)
    return rows.cache[i * len(rows.fetched) :]


@inner
def _iterate(rows: _Rows, state: Floats, work: Array, limit: int) -> int:
    """One round: step until the optimum or the limit, and return the steps taken.

    It changes beta alone. F must come with m subtracted, where single precision is finest.
    """
    beta, lower, upper, n = state[BETA], state[LOWER], state[UPPER], state.shape[1]
    # Subtracting `not_up` or `not_low`, which are 0 or infinite, keeps a search within its set.
    f, diagonal, not_up, not_low = work, work[n:], work[2 * n :], work[3 * n :]
    last = len(rows.members) - 1  # after an overflow, padding could win an argmax
    mask = np.int32(1)
    while mask < n - 1:
        mask = np.int32(2 * mask + 1)
    best = lowest = np.int32(-(2**31))
    for t in range(n):
        f[t], diagonal[t] = state[F, t], state[DIAGONAL, t]
        not_up[t] = ZERO if beta[t] < upper[t] else INFINITY
        not_low[t] = ZERO if beta[t] > lower[t] else INFINITY
        best = max(best, _key(f[t] - not_up[t], t, mask))
    for steps in range(limit):
        # i attains m; j, in I_low, gains most with it: b^2 / a, for slope b and curvature a.
        i = min(int(best & mask), last)
        K_i, m, K_ii = _row(rows, i), f[i], diagonal[i]
        best, violated = lowest, False
        for t in range(n):
            b = m - f[t] - not_low[t]
            b = b if b > ZERO else ZERO
            a = (K_ii - K_i[t]) + (diagonal[t] - K_i[t])
            best = max(best, _key(abs(b * b / (a if a > TAU else TAU)), t, mask))
            violated |= bool(b >= ROUND_EPSILON)
        if not violated:
            return steps
        j = min(int(best & mask), last)
        K_j = _row(rows, j)
        a = (K_ii - K_i[j]) + (diagonal[j] - K_i[j])
        room_i, room_j = upper[i] - beta[i], beta[j] - lower[j]
        step = min(room_i, room_j, max(ZERO, (m - f[j]) / (a if a > TAU else TAU)))
        beta[i] = upper[i] if step == room_i else beta[i] + step
        beta[j] = lower[j] if step == room_j else beta[j] - step
        if step > 0:
            not_up[i], not_low[i] = INFINITY if step == room_i else ZERO, ZERO
            not_up[j], not_low[j] = ZERO, INFINITY if step == room_j else ZERO
        best, length = lowest, np.float32(step)
        for t in range(n):
            value = f[t] - length * (K_i[t] - K_j[t])
            f[t] = value
            best = max(best, _key(value - m - not_up[t], t, mask))
    return limit


@inner
def _extremes(state: Floats) -> tuple[float, float]:
    """m and M."""
    m, M = -np.inf, np.inf
    for t in range(state.shape[1]):
        m = max(m, state[F, t] if state[BETA, t] < state[UPPER, t] else -np.inf)
        M = min(M, state[F, t] if state[BETA, t] > state[LOWER, t] else np.inf)
    return m, M


@jit(inline="always")  # or its callers would each optimise `_iterate` once more
def _solve(rows: _Rows, state: Floats, spare: Array, limit: int) -> int:
    """Take rounds until the optimum. A long solve shrinks to the variables in violating pairs."""
    n, size = len(rows.members), state.shape[1]
    active, members = np.empty(n, np.intp), np.empty(n, np.uintp)
    work, f, taken = spare[-4 * size :], state[F], 0
    while taken < limit:
        m, M = _extremes(state)
        if not m - M >= EPSILON:
            break
        count = 0
        for t in range(n):
            rises = (state[BETA, t] < state[UPPER, t]) & (f[t] >= M)
            falls = (state[BETA, t] > state[LOWER, t]) & (f[t] <= m)
            active[count], members[count] = t, rows.members[t]
            count += rises | falls
        # Shrink if many are settled, and the steps so far would have paid for a second cache.
        if 3 * count <= 2 * n and taken * (n - count) > FETCH_COST * count**2:
            few, part = _start(rows.gram, members[:count], spare)
            steps = SHRUNK_STEPS * count
        else:
            few, part, count, steps = rows, np.zeros((5, size)), n, n
            for t in range(n):
                active[t] = t
        for s in range(count):
            for field in range(5):
                part[field, s] = state[field, active[s]]
            part[F, s] -= m
        taken += max(1, _iterate(few, part, work, min(limit - taken, steps)))
        for s in range(count):
            change = part[BETA, s] - state[BETA, active[s]]
            if change != 0:
                state[BETA, active[s]] = part[BETA, s]
                K_s = _row(rows, active[s])
                for t in range(size):
                    f[t] -= change * K_s[t]
    return taken


@jit
def _follow_paths(
    gram: Array,
    starts: Indices,
    members: Array,
    y: Floats,
    weights: Floats,
    limits: Indices,
    Cs: Floats,
    cache: Array,
    warm: bool,
    betas: Floats,
    intercepts: Floats,
    gaps: Floats,
) -> int:
    """Fill the last three arguments, the last with m - M. Returns the kernel evaluations."""
    evaluations = 0
    for p, limit in enumerate(limits):
        first, n = starts[p], starts[p + 1] - starts[p]
        rows, state = _start(gram, members[first : first + n], cache[0])
        beta, f, lower, upper = state[BETA], state[F], state[LOWER], state[UPPER]
        bounded, free = 0, 0
        for k in range(len(Cs)):
            # Once no variable is held by its bound, a larger C has the same solution.
            if k == 0 or bounded or not gaps[k - 1, p] < EPSILON:
                # Bounded variables tend to grow with C: scale beta unless nearly all are free.
                ratio = 0.0
                if warm and k > 0:
                    ratio = Cs[k] / Cs[k - 1] if 4 * bounded > free else 1.0
                for t in range(n):
                    y_t = y[first + t]
                    bound = y_t * weights[first + t] * Cs[k]
                    follows = ratio > 1 and beta[t] == lower[t] + upper[t]
                    beta[t] = bound if follows else ratio * beta[t]
                    f[t] = y_t - ratio * (y_t - f[t])
                    lower[t], upper[t] = min(bound, 0.0), max(bound, 0.0)
                _solve(rows, state, cache[1], limit)
            bounded, free, total = 0, 0, 0.0
            for t in range(n):
                betas[k, first + t] = beta[t]
                if lower[t] < beta[t] < upper[t]:
                    free, total = free + 1, total + f[t]
                elif beta[t] != 0:
                    bounded += 1
            m, M = _extremes(state)
            intercepts[k, p], gaps[k, p] = total / free if free else (m + M) / 2, m - M
        evaluations += n
        for fetched in rows.fetched:
            evaluations += n * fetched
    return evaluations
