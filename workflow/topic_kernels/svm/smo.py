"""Sequential minimal optimisation for the SVM dual, warm-started along a path of C.

    minimise f(alpha) = alpha' Q alpha / 2 - sum(alpha),   Q_st = y_s y_t K_st,
    subject to 0 <= alpha_t <= C_t and y' alpha = 0.

Notation and working set selection (WSS 3) are those of Fan, Chen and Lin (2005), "Working set
selection using second order information for training support vector machines", JMLR 6. The state
is beta = y * alpha and F = -y * grad f(alpha) = y - K beta, which spares the cases on y:

    I_up = {t: beta_t < upper_t},   I_low = {t: beta_t > lower_t},
    m = max of F over I_up,         M = min of F over I_low,        optimal when m - M < EPSILON.

As in LibSVM, kernel rows are fetched on demand and cached in single precision, and ties go to the
last index. The loops of a step have no branches, so that they compile to vector instructions.
Functions that allocate nothing are compiled without reference counting (`_nrt=False`).
"""

from typing import NamedTuple

import numpy as np

from topic_kernels.arrays import Array, Floats, Indices
from topic_kernels.compiled import jit

EPSILON = 1e-3  # LibSVM's stopping tolerance
TAU = 1e-12  # stands in for a curvature that is not positive
LANES = 32  # vectors are padded to a multiple of this, with variables fixed at zero
INDEX_MASK = 2**20 - 1  # more rows than any Gram matrix in memory has
BETA, F, LOWER, UPPER, DIAGONAL = range(5)  # the rows of a `state`
SHRUNK_STEPS = 20  # for each active variable, before the settled ones are looked at again


class Path(NamedTuple):
    """One solution for each C: the decision value of x is `beta @ K(members, x) + intercept`."""

    betas: Floats
    intercepts: Floats
    converged: Array
    kernel_evaluations: int


class _Rows(NamedTuple):
    """The kernel among `members`: row i, once `fetched[i]`, starts at `cache[i * len(fetched)]`."""

    gram: Floats
    members: Array
    cache: Array
    fetched: Array


def solve_path(
    gram: Floats,
    members: Indices,
    y: Floats,
    weights: Floats,
    Cs: Floats,
    max_iter: int,
    *,
    warm: bool = True,
) -> Path:
    """Solve the problem on the rows `members` of `gram`, with signs `y`, for each rising C.

    Row t is bounded by `C * weights[t]`. Each C gets at most `max_iter` steps. Without `warm`,
    each C starts from zero and nothing is shrunk, so the steps are those that LibSVM takes.
    """
    rows, state = _start(gram, members)
    betas, intercepts = np.empty((len(Cs), len(members))), np.empty(len(Cs))
    gaps, spare = np.empty(len(Cs)), np.empty_like(rows.cache)
    _follow_path(rows, state, spare, y, weights, Cs, max_iter, warm, betas, intercepts, gaps)
    evaluations = len(members) * (1 + np.count_nonzero(rows.fetched))
    return Path(betas, intercepts, gaps < EPSILON, int(evaluations))


def enclosing_centre(gram: Floats) -> Floats:
    """The rows' weights in the centre of the smallest ball that holds them in feature space.

    That dual has the same form, with F = diag(K) / 2 - K beta and beta >= 0 summing to 1.
    """
    n = len(gram)
    rows, state = _start(gram, np.arange(n))
    spread = (gram.diagonal() + gram[0, 0] - 2 * gram[0]).max()
    total = 10 / spread if spread > 0 else 1.0  # scaling beta makes the tolerance relative
    state[BETA, 0], state[UPPER, :n] = total, np.inf
    state[F, :n] = total * (gram.diagonal() / 2 - gram[0])
    _iterate(rows, state, 100 * n)
    return state[BETA, :n] / total


def _start(gram: Floats, members: Indices) -> tuple[_Rows, Floats]:
    size = -(-len(members) // LANES) * LANES
    state = np.zeros((5, size))
    state[DIAGONAL, : len(members)] = gram[members, members]
    cache = np.empty(size * size, np.float32)  # only the rows that are fetched take memory
    return _Rows(gram, members.astype(np.uintp), cache, np.zeros(size, np.bool_)), state


@jit
def _key(value: float, index: int) -> int:
    """An integer that sorts as `value` does and ends in `index`: an argmax becomes a maximum."""
    bits = np.float64(value).view(np.int64)
    ordered = bits ^ ((bits >> 63) & 0x7FFF_FFFF_FFFF_FFFF)
    return (ordered & ~INDEX_MASK) | index  # type: ignore[return-value]


@jit(_nrt=False, inline="always")
def _row(rows: _Rows, i: int) -> Array:
    K_i = rows.cache[i * len(rows.fetched) :]
    if not rows.fetched[i]:
        source = rows.gram[rows.members[i]]
        for t in range(len(rows.members)):
            K_i[t] = source[rows.members[t]]
        for t in range(len(rows.members), len(rows.fetched)):
            K_i[t] = 0
        rows.fetched[i] = True
    return K_i


@jit(_nrt=False)
def _iterate(rows: _Rows, state: Floats, limit: int) -> int:
    """Take steps until the optimum or the limit, and return how many."""
    beta, f, diagonal = state[BETA], state[F], state[DIAGONAL]
    lower, upper = state[LOWER], state[UPPER]
    last = len(rows.members) - 1  # after an overflow, padding could win an argmax
    best = lowest = _key(-np.inf, np.intp(0))
    for t in range(len(f)):
        best = max(best, _key(f[t] if beta[t] < upper[t] else -np.inf, t))
    for steps in range(limit):
        # i attains m; j, in I_low, gains most with it: b^2 / a, for slope b and curvature a.
        i = min(best & INDEX_MASK, last)
        K_i, m, K_ii = _row(rows, i), f[i], diagonal[i]
        best, violations = lowest, 0
        for t in range(len(f)):
            b = m - f[t]
            b = b if (beta[t] > lower[t]) & (b > 0) else 0.0
            a = K_ii + diagonal[t] - 2.0 * K_i[t]
            best = max(best, _key(b * b / (a if a > 0 else TAU), t))
            violations += b >= EPSILON
        if not violations:
            return steps
        j = min(best & INDEX_MASK, last)
        K_j = _row(rows, j)
        a = K_ii + diagonal[j] - 2.0 * K_i[j]
        room_i, room_j = upper[i] - beta[i], beta[j] - lower[j]
        step = min((m - f[j]) / (a if a > 0 else TAU), room_i, room_j)
        beta[i] = upper[i] if step == room_i else beta[i] + step
        beta[j] = lower[j] if step == room_j else beta[j] - step
        best = lowest
        for t in range(len(f)):
            value = f[t] - step * (np.float64(K_i[t]) - np.float64(K_j[t]))
            f[t] = value
            best = max(best, _key(value if beta[t] < upper[t] else -np.inf, t))
    return limit


@jit(_nrt=False)
def _extremes(state: Floats) -> tuple[float, float]:
    """m and M."""
    m, M = -np.inf, np.inf
    for t in range(state.shape[1]):
        m = max(m, state[F, t] if state[BETA, t] < state[UPPER, t] else -np.inf)
        M = min(M, state[F, t] if state[BETA, t] > state[LOWER, t] else np.inf)
    return m, M


@jit
def _iterate_shrunk(rows: _Rows, state: Floats, spare: Array, limit: int) -> None:
    """Iterate in rounds, each on only the variables that are in some violating pair."""
    n = len(rows.members)
    active, members = np.empty(n, np.intp), np.empty(n, np.uintp)
    limit -= _iterate(rows, state, min(limit, n // 2))
    while limit > 0:
        m, M = _extremes(state)
        if not m - M >= EPSILON:
            return
        count = 0
        for t in range(n):
            rises = state[BETA, t] < state[UPPER, t] and state[F, t] >= M
            falls = state[BETA, t] > state[LOWER, t] and state[F, t] <= m
            active[count], members[count] = t, rows.members[t]
            count += rises or falls
        if 3 * count > 2 * n:  # too few are settled to pay for a second cache
            limit -= max(1, _iterate(rows, state, min(limit, n)))
            continue
        part = np.zeros((5, -(-count // LANES) * LANES))
        for field in range(5):
            for s in range(count):
                part[field, s] = state[field, active[s]]
        few = _Rows(rows.gram, members[:count], spare, np.zeros(part.shape[1], np.bool_))
        limit -= max(1, _iterate(few, part, min(limit, SHRUNK_STEPS * count)))
        for s in range(count):
            change = part[BETA, s] - state[BETA, active[s]]
            if change != 0:
                state[BETA, active[s]] = part[BETA, s]
                K_s = _row(rows, active[s])
                for t in range(state.shape[1]):
                    state[F, t] -= change * K_s[t]


@jit
def _follow_path(
    rows: _Rows,
    state: Floats,
    spare: Array,
    y: Floats,
    weights: Floats,
    Cs: Floats,
    limit: int,
    warm: bool,
    betas: Floats,
    intercepts: Floats,
    gaps: Floats,
) -> None:
    """Fill the last three arguments, the last with m - M."""
    beta, f, lower, upper = state[BETA], state[F], state[LOWER], state[UPPER]
    bounded, free = 0, 0
    for k in range(len(Cs)):
        # Once no variable is held by its bound, a larger C has the same solution.
        if k == 0 or bounded or not gaps[k - 1] < EPSILON:
            # Bounded variables tend to grow with C: scale the solution unless nearly all are free.
            ratio = 0.0
            if warm and k > 0:
                ratio = Cs[k] / Cs[k - 1] if 4 * bounded > free else 1.0
            for t in range(len(y)):
                bound = y[t] * weights[t] * Cs[k]
                follows = ratio > 1 and beta[t] == lower[t] + upper[t]
                beta[t] = bound if follows else ratio * beta[t]
                f[t] = y[t] - ratio * (y[t] - f[t])
                lower[t], upper[t] = min(bound, 0.0), max(bound, 0.0)
            if warm:
                _iterate_shrunk(rows, state, spare, limit)
            else:
                _iterate(rows, state, limit)
        bounded, free, total = 0, 0, 0.0
        for t in range(len(y)):
            betas[k, t] = beta[t]
            if lower[t] < beta[t] < upper[t]:
                free, total = free + 1, total + f[t]
            elif beta[t] != 0:
                bounded += 1
        m, M = _extremes(state)
        intercepts[k], gaps[k] = total / free if free else (m + M) / 2, m - M
