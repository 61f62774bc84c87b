"""An exact active-set method for the lasso.

The active atoms are independent, and each has correlation +-weight with the residual. The atom
that most exceeds the weight enters: its coefficient grows while the others move so as to keep
their correlations. An active atom whose coefficient reaches zero on the way leaves. If the
entering atom depends on the active ones, the move leaves the residual alone and lowers only the
penalty, until one of them leaves; so ties and dependent atoms need no special case.

The arithmetic comes in two forms. The first keeps the inverse of the Cholesky factor of the active
atoms' Gram matrix, which is fast but squares the condition number. The second is a QR
factorisation of the atoms themselves.

For non-negative codes, only an atom with a positive correlation may enter, and nothing else
changes. With the weight 0, that is non-negative least squares.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ._compile import compile_once, helper, kernel
from ._lanes import STRIP, largest, maximum, tagged, zero_strip
from ._matrix import Matrix, clear, copy, entry, load_strip, part, row, store, view
from ._strips import add_rows, combine, index_in, mask_for, overlaps_of, strip_dot

_ROUND_OFF = 1e-14  # a correlation this small, relative to |x| |atom|, is zero
# So is this squared sine between an atom and the active span.
_DEPENDENT_BY_QR = 1e-24
_DEPENDENT_BY_GRAM = 1e-13
_MOST_NOISE = 100  # times that round-off; a noisier code is left without a certificate


class Problem(NamedTuple):
    """Zeros pad each row of these arrays to whole strips.

    ``gram`` has the first rows of the Gram matrix, with 2 * ridge added to its diagonal. The others
    are computed when they are needed. A ridge needs all of them, and cannot be solved ``by_qr``.
    """

    atoms: NDArray
    columns: NDArray  # their transpose
    lengths: NDArray
    gram: NDArray
    weight: float
    ridge: float
    positive: bool
    by_qr: bool


class Room(NamedTuple):
    """Zeroed arrays for one thread. The first six have a row for each active atom, and one more."""

    active: NDArray
    basis: NDArray
    gram_rows: NDArray
    triangle: NDArray  # by QR, the factor itself, and otherwise its inverse
    transpose: NDArray
    small: NDArray  # this has a column for each instead, and the rows below
    long: NDArray  # rows as long as those of the Gram matrix: the correlations and the bars
    vectors: NDArray  # rows as long as an atom: the signal and the residual
    overlaps: NDArray  # signals @ columns, for a block of signals


_CODE, _SIGNS, _MIX, _OVERLAPS, _COORDINATES = range(5)


@helper
def _extend_by_qr(atom: Matrix, basis: Matrix, triangle: Matrix, mix: Matrix, size: int) -> float:
    """Return the atom's squared distance from the span of the first ``size`` active atoms.

    ``mix`` gets the atom's projection in terms of those, and the factorisation gets a row.
    """
    compile_once()
    rest = row(basis, size)
    copy(atom, rest)
    clear(row(triangle, size))
    for _ in range(2):  # one pass of Gram-Schmidt loses orthogonality on near-dependent atoms
        for k in range(size):
            overlap = strip_dot(row(basis, k), rest)
            store(triangle, size, k, entry(triangle, size, k) + overlap)
            add_rows(1.0, rest, -overlap, row(basis, k), rest)
    copy(row(triangle, size), mix)
    k = size
    while k > 0:
        k -= 1
        share = entry(mix, 0, k) / entry(triangle, k, k)
        add_rows(1.0, mix, -share, row(triangle, k), mix)
        store(mix, 0, k, share)
    squared_length = strip_dot(rest, rest)
    if size == triangle.rows - 1 or squared_length <= _DEPENDENT_BY_QR * strip_dot(atom, atom):
        return 0.0
    store(triangle, size, size, math.sqrt(squared_length))
    add_rows(1 / math.sqrt(squared_length), rest, 0.0, rest, rest)
    return squared_length


@helper
def _extend_by_gram(room: Room, size: int) -> float:
    """The same, for the atom ``active[size]``, whose row of the Gram matrix is in place."""
    active = view(room.active)
    gram_row = row(view(room.gram_rows), size)
    inverse = view(room.triangle)
    transpose = view(room.transpose)
    small = part(view(room.small), 0, 0, len(room.small), size)
    for k in range(size):
        store(small, _OVERLAPS, k, entry(gram_row, 0, entry(active, 0, k)))
    combine(row(small, _OVERLAPS), transpose, row(small, _COORDINATES))
    combine(row(small, _COORDINATES), inverse, row(small, _MIX))
    own_square = entry(gram_row, 0, entry(active, 0, size))
    squared_length = own_square
    for k in range(size):
        squared_length -= entry(small, _COORDINATES, k) * entry(small, _COORDINATES, k)
    if size == inverse.rows - 1 or squared_length <= _DEPENDENT_BY_GRAM * own_square:
        return 0.0
    stretch = 1 / math.sqrt(squared_length)
    for k in range(size):
        store(inverse, size, k, -stretch * entry(small, _MIX, k))
        store(transpose, k, size, -stretch * entry(small, _MIX, k))
    store(inverse, size, size, stretch)
    store(transpose, size, size, stretch)
    return squared_length


@helper
def _extend(problem: Problem, room: Room, size: int) -> float:
    if not problem.by_qr:
        return _extend_by_gram(room, size)
    atom = row(view(problem.atoms), room.active[size])
    mix = row(view(room.small), _MIX)
    return _extend_by_qr(atom, view(room.basis), view(room.triangle), mix, size)


@helper
def _most_excessive(
    start: Matrix, shares: Matrix, rows: Matrix, long: Matrix, problem: Problem, slack: float
) -> int:
    """Set the correlations to start - shares @ rows. Return the atom that should enter, or -1."""
    mask = mask_for(long.columns)
    other_side = 1.0 if problem.positive else -1.0
    best = zero_strip()
    at = 0
    while at < long.columns:
        correlations = load_strip(start, 0, at)
        for k in range(shares.columns):
            correlations = correlations - entry(shares, 0, k) * load_strip(rows, k, at)
        store(long, 0, at, correlations)
        limits = problem.weight + slack * load_strip(long, 1, at)
        excesses = maximum(other_side * correlations, correlations) - limits
        best = maximum(tagged(excesses, at, mask), best)
        at += STRIP
    return index_in(largest(best), mask)


@helper
def _enter(problem: Problem, room: Room, size: int, entering: int) -> tuple[int, bool]:
    """Return the new number of active atoms, and whether round-off stopped the step."""
    active = view(room.active)
    small = view(room.small)
    long = view(room.long)
    gram_rows = view(room.gram_rows)
    if entering < len(problem.gram):
        copy(row(view(problem.gram), entering), row(gram_rows, size))
    elif not problem.by_qr:
        atom = part(view(problem.atoms), entering, 0, 1, len(problem.columns))
        combine(atom, view(problem.columns), row(gram_rows, size))
    sign = math.copysign(1.0, entry(long, 0, entering))
    excess = abs(entry(long, 0, entering)) - problem.weight
    store(active, 0, size, entering)
    store(small, _SIGNS, size, sign)
    store(small, _CODE, size, 0)
    store(long, 1, entering, np.inf)  # bars it from entering again

    fresh = size  # the first row of the factorisation that is out of date
    while True:
        curvature = 0.0
        for k in range(fresh, size + 1):
            curvature = _extend(problem, room, k)
        if problem.weight == 0 and curvature == 0:  # a dependent atom could only lower a penalty
            return size + 1, True
        step = excess / curvature if curvature > 0 else np.inf
        leaving = -1
        for k in range(size):
            shrinking = sign * entry(small, _SIGNS, k) * entry(small, _MIX, k)
            magnitude = max(entry(small, _SIGNS, k) * entry(small, _CODE, k), 0.0)
            if magnitude < step * shrinking:
                step = magnitude / shrinking
                leaving = k
        if step == np.inf:
            return size + 1, True
        store(small, _CODE, size, entry(small, _CODE, size) + sign * step)
        for k in range(size):
            store(small, _CODE, k, entry(small, _CODE, k) - sign * step * entry(small, _MIX, k))
        if leaving < 0:
            return size + 1, False

        excess = max(excess - step * curvature, 0.0)
        gone = entry(active, 0, leaving)
        store(long, 1, gone, problem.lengths[gone])
        for k in range(leaving, size):
            store(active, 0, k, entry(active, 0, k + 1))
            store(small, _SIGNS, k, entry(small, _SIGNS, k + 1))
            store(small, _CODE, k, entry(small, _CODE, k + 1))
            copy(row(gram_rows, k + 1), row(gram_rows, k))
        size -= 1
        fresh = leaving


@helper
def _set_residual(problem: Problem, room: Room, size: int) -> None:
    signal = row(view(room.vectors), 0)
    residual = row(view(room.vectors), 1)
    copy(signal, residual)
    for k in range(size):
        atom = row(view(problem.atoms), room.active[k])
        add_rows(1.0, residual, -entry(view(room.small), _CODE, k), atom, residual)


@helper
def _solve(problem: Problem, room: Room, overlaps: Matrix, slack: float) -> tuple[int, float]:
    """Return the number of active atoms, and the round-off that their code brings."""
    compile_once()
    d = len(problem.atoms)
    p = len(problem.columns)
    small = view(room.small)
    long = view(room.long)
    copy(view(problem.lengths), row(long, 1))
    size = 0
    passes = 50 * (d + p)  # the cost falls at each pass, so only round-off can cycle
    while True:
        noise = 0.0
        if problem.positive or problem.by_qr:
            for k in range(size):
                if problem.positive:  # two may reach zero together, and one round to just below
                    store(small, _CODE, k, max(entry(small, _CODE, k), 0.0))
                noise += _ROUND_OFF * abs(entry(small, _CODE, k)) * problem.lengths[room.active[k]]
        start = overlaps
        shares = part(small, _CODE, 0, 1, size)
        if problem.by_qr:
            _set_residual(problem, room, size)
            start = row(long, 0)
            combine(part(view(room.vectors), 1, 0, 1, p), view(problem.columns), start)
            shares = part(small, _CODE, 0, 1, 0)
        # Without the noise, the round-off of a long code would drive steps.
        entering = _most_excessive(
            start, shares, view(room.gram_rows), long, problem, slack + noise
        )
        if not (0 <= entering < d and passes):
            return size, noise
        size, is_stuck = _enter(problem, room, size, entering)
        passes = 0 if is_stuck else passes - 1


@helper
def _cost_and_gap(problem: Problem, room: Room, size: int, noise: float) -> tuple[float, float]:
    """Return the cost, and its gap to the dual value of the residual, shrunk until feasible.

    The ridge counts as part of the misfit, and the correlations are minus the misfit's gradient.
    """
    long = view(room.long)
    if problem.weight == 0:  # no shrinking makes a correlation of 1e-17 feasible, so it counts as 0
        for j in range(len(problem.atoms)):
            if abs(entry(long, 0, j)) <= noise * problem.lengths[j]:
                store(long, 0, j, 0)
    other_side = 1.0 if problem.positive else -1.0
    highest = zero_strip() + problem.weight
    at = 0
    while at < long.columns:
        correlations = load_strip(long, 0, at)
        highest = maximum(maximum(other_side * correlations, correlations), highest)
        at += STRIP
    shrink = problem.weight / largest(highest) if largest(highest) > 0 else 1.0

    residual = row(view(room.vectors), 1)
    misfit = strip_dot(residual, residual) / 2
    penalty = 0.0
    alignment = 0.0
    for k in range(size):
        value = entry(view(room.small), _CODE, k)
        misfit += problem.ridge * value * value
        penalty += problem.weight * abs(value)
        alignment += value * entry(long, 0, room.active[k])
    gap = (1 - shrink) * (1 - shrink) * misfit + penalty - shrink * alignment
    if problem.positive:
        gap = min(gap, misfit + penalty)  # no cost is negative
    return misfit + penalty, 0.0 if gap < 0 else gap


@kernel
def lasso(
    problem_fields: tuple,
    room_fields: tuple,
    signals: NDArray,
    codes: NDArray,
    costs: NDArray,
    gaps: NDArray,
) -> None:
    """Fill the zeroed ``codes``, and the costs and gaps. If round-off stops it, the gap shows."""
    # Plain tuples cross from Python more cheaply than named ones.
    problem = Problem(*problem_fields)
    room = Room(*room_fields)
    signal = row(view(room.vectors), 0)
    for i in range(len(signals)):
        overlaps = overlaps_of(view(signals), i, view(problem.columns), view(room.overlaps))
        copy(row(view(signals), i), signal)
        slack = _ROUND_OFF * math.sqrt(strip_dot(signal, signal))
        size, noise = _solve(problem, room, overlaps, slack)
        for k in range(size):
            store(view(codes), i, room.active[k], entry(view(room.small), _CODE, k))
        _set_residual(problem, room, size)
        costs[i], gaps[i] = _cost_and_gap(
            problem, room, size, min(slack + noise, _MOST_NOISE * slack)
        )
