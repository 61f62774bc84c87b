"""The rank and coherence regularisers, on the columns of each factor of an operator."""

import math

import numpy as np

from ._compile import compile_once, helper, inlined, keep_small
from ._kronecker import FIRST, WIDTH, D, P
from ._lanes import REGISTER, largest, maximum, product, split, total
from ._matrix import (
    Matrix,
    carve,
    clear,
    constant,
    entry,
    lane_count,
    load,
    part,
    store,
    transposed,
)
from ._products import add_overlaps, multiply, overlap

# Below this, a squared sine in float64 is round-off and stands for an exact zero.
_ROUND_OFF = 1e-14
_EPSILON_32 = float(np.finfo(np.float32).eps)
_EPSILON_64 = float(np.finfo(np.float64).eps)
_LANES_32 = REGISTER // 4
_PANEL = 4
_LOG_2 = math.log(2)


@helper
def _add_row(target: Matrix, i: int, share: float, source: Matrix, j: int) -> None:
    """target[i] += share * source[j]."""
    at = 0
    while at < target.columns:
        store(target, i, at, load(target, i, at) + share * load(source, j, at))
        at += lane_count(target)


@helper
def _rank(
    columns: Matrix, d: int, weight: float, epsilon: float, room: Matrix, gradient: Matrix
) -> float:
    """Gram-Schmidt gives the determinant, without squaring the condition number.

    It finishes a panel of rows at a time, so that products do most of the work.
    """
    compile_once()
    keep_small()
    p = columns.rows
    width = columns.columns
    if p == 1 or d < p:
        return 0.0 if p == 1 else np.inf
    rows = carve(room, 0, p, width)
    duals = carve(room, p * width, p, width)  # each finished row, over minus its squared length
    shares = carve(room, 2 * p * width, p, p)  # row j gains shares[j, i] times the finished row i
    clear(carve(room, 0, p, 2 * width + p))
    for i in range(p):
        _add_row(rows, i, 1.0, columns, i)

    least = max(_ROUND_OFF, 256 * epsilon * epsilon) * d / p  # d / p is the mean squared length
    log_determinant = 0.0
    first = 0
    while first < p:
        size = min(_PANEL, p - first)
        end = first + size
        volume = 1.0
        for i in range(first, end):
            square = np.float64(overlap(rows, i, rows, i))
            if not square > least:
                return np.inf
            volume *= square / d
            _add_row(duals, i, -1 / square, rows, i)
            for j in range(i + 1, end):
                share = -overlap(rows, j, rows, i) / square
                store(shares, j, i, share)
                _add_row(rows, j, share, rows, i)
        log_determinant += math.log(volume)
        later = part(rows, end, 0, p - end, width)
        below = part(shares, end, first, p - end, size)
        add_overlaps(later, part(duals, first, 0, size, width), below, 1)
        multiply(below, part(rows, first, 0, size, width), later, 1, True)
        first = end

    # Back substitution makes minus the dual basis. Twice that basis is the gradient of log det.
    scale = weight / (p * math.log(p))
    end = p
    while end > 0:
        first = (end - 1) // _PANEL * _PANEL
        below = part(shares, end, first, p - end, end - first)
        panel = part(duals, first, 0, end - first, width)
        multiply(transposed(below), part(duals, end, 0, p - end, width), panel, 1, True)
        while end > first:
            end -= 1
            _add_row(gradient, end, 2 * scale, duals, end)
            for i in range(first, end):
                _add_row(duals, i, np.float64(entry(shares, end, i)), duals, end)
    return -scale * log_determinant


@helper
def _coherence(
    columns: Matrix, d: int, weight: float, epsilon: float, room: Matrix, gradient: Matrix
) -> float:
    """In float32, an angle too small to resolve is charged as the least that is resolved."""
    compile_once()
    keep_small()
    cosines = carve(room, 0, d, columns.columns)
    filters = part(columns, 0, 0, columns.rows, d)
    multiply(transposed(filters), columns, cosines, 1, False)
    for i in range(d):
        store(cosines, i, i, 0)
    mantissas = constant(cosines, 1)
    exponents = constant(cosines, 0)
    worst = exponents
    at = 0
    while at < d * cosines.columns:
        cosine = load(cosines, 0, at)
        squared_sine = maximum(1 - cosine * cosine, epsilon)
        worst = maximum(cosine * cosine, worst)
        mantissas, exponent = split(mantissas * squared_sine)
        exponents += exponent
        store(cosines, 0, at, 2 * weight * cosine / squared_sine)
        at += lane_count(cosines)
    if max(1 - largest(worst), epsilon) <= _ROUND_OFF:
        return np.inf
    multiply(filters, cosines, gradient, 1, True)
    of_each_pair_twice = math.log(np.float64(product(mantissas))) + _LOG_2 * total(exponents)
    return -weight * of_each_pair_twice / 2


@inlined
def regularise(
    w: Matrix,
    plan: Matrix,
    rank_weight: float,
    coherence_weight: float,
    room: Matrix,
    gradient: Matrix,
) -> float:
    """Return the weighted sum of both regularisers, and set ``gradient`` to that of the sum.

    Where the sum is infinite, the gradient means nothing.
    """
    epsilon = _EPSILON_32 if lane_count(w) == _LANES_32 else _EPSILON_64
    clear(gradient)
    value = 0.0
    for i in range(plan.rows):
        d = entry(plan, i, D)
        columns = part(w, 0, entry(plan, i, FIRST), entry(plan, i, P), entry(plan, i, WIDTH))
        own = part(gradient, 0, entry(plan, i, FIRST), columns.rows, columns.columns)
        if coherence_weight:
            value += _coherence(columns, d, coherence_weight, epsilon, room, own)
        if rank_weight:
            value += _rank(columns, d, rank_weight, epsilon, room, own)
    return value
