"""Projection of signals onto the null spaces of chosen rows of an operator."""

import math

import numpy as np
from numpy.typing import NDArray

from ._compile import kernel
from ._lanes import REGISTER
from ._matrix import carve, load, store, view
from ._products import overlap
from .shuffling import shuffle_on

_DEPENDENT = 1e-22  # a squared sine this small means the row lies in the span of the others
_DELICATE = 1e-3  # and one this small costs the Gram matrix too many digits
_TOGETHER = REGISTER // 8  # systems solved at once, one in each lane


@kernel
def _remove_span(vector: NDArray, basis: NDArray, size: int) -> float:
    """Remove from a vector its part in the span; return the squared length that remains."""
    remaining = 0.0
    for _ in range(2):
        removed = 0.0
        for k in range(size):
            overlap = 0.0
            for j in range(len(vector)):
                overlap += basis[k, j] * vector[j]
            for j in range(len(vector)):
                vector[j] -= overlap * basis[k, j]
            removed += overlap**2
        remaining = 0.0
        for j in range(len(vector)):
            remaining += vector[j] ** 2
        if remaining > 1e-4 * removed:  # a second pass is needed only after heavy cancellation
            break
    return remaining


@kernel
def _project_carefully(unit_rows: NDArray, cosupport: NDArray, signal: NDArray) -> None:
    """Gram-Schmidt, which skips a row that depends on those before."""
    basis = np.empty((len(cosupport), len(signal)))
    size = 0
    for row in cosupport:
        for j in range(len(signal)):
            basis[size, j] = unit_rows[row, j]
        remaining = _remove_span(basis[size], basis, size)
        if remaining > _DEPENDENT:
            for j in range(len(signal)):
                basis[size, j] /= math.sqrt(remaining)
            size += 1
    _remove_span(signal, basis, size)


@kernel
def _solve(systems: NDArray) -> None:
    """Solve symmetric systems of shape (k, k + 1, lanes) in place, from their upper triangles.

    The last column holds the right-hand side and then the solution; the diagonal keeps the pivots.
    """
    k = len(systems)
    rows = carve(view(systems), 0, k, (k + 1) * _TOGETHER)
    last = k * _TOGETHER
    for i in range(k):
        pivot = load(rows, i, i * _TOGETHER)
        for j in range(i + 1, k):
            share = load(rows, i, j * _TOGETHER) / pivot
            at = j * _TOGETHER
            while at <= last:
                store(rows, j, at, load(rows, j, at) - share * load(rows, i, at))
                at += _TOGETHER
    for i in range(k - 1, -1, -1):
        rest = load(rows, i, last)
        for j in range(i + 1, k):
            rest = rest - load(rows, i, j * _TOGETHER) * load(rows, j, last)
        store(rows, i, last, rest / load(rows, i, i * _TOGETHER))


@kernel
def choose(d: int, uniforms: NDArray) -> NDArray:
    """Turn each row of uniform numbers into as many distinct rows of d, by a partial shuffle."""
    chosen = np.empty(uniforms.shape, np.uint32)
    order = np.arange(d)
    for i in range(len(uniforms)):
        shuffle_on(order, 0, uniforms[i])
        for here in range(uniforms.shape[1]):
            chosen[i, here] = order[here]
    return chosen


@kernel
def project(unit_rows: NDArray, gram: NDArray, cosupports: NDArray, signals: NDArray) -> None:
    """Make each signal, in place, a unit vector orthogonal to the rows of its cosupport."""
    n, p = signals.shape
    k = cosupports.shape[1]
    width = -(-p // _TOGETHER) * _TOGETHER
    rows = np.zeros((len(unit_rows), width))
    group = np.zeros((_TOGETHER, width))
    for row in range(len(rows)):
        for j in range(p):
            rows[row, j] = unit_rows[row, j]
    systems = np.ones((k, k + 1, _TOGETHER))
    shares = systems[:, k]
    for first in range(0, n, _TOGETHER):
        count = min(_TOGETHER, n - first)
        for lane in range(count):
            chosen = cosupports[first + lane]
            for j in range(p):
                group[lane, j] = signals[first + lane, j]
            for i in range(k):
                for j in range(i + 1):
                    systems[j, i, lane] = gram[chosen[i], chosen[j]]
                shares[i, lane] = overlap(view(rows), int(chosen[i]), view(group), lane)
        _solve(systems)
        for lane in range(count):
            chosen = cosupports[first + lane]
            sound = True
            for i in range(k):
                sound &= systems[i, i, lane] > _DELICATE
            if sound:
                for at in range(0, width, _TOGETHER):
                    line = load(view(group), lane, at)
                    for i in range(k):
                        line = line - shares[i, lane] * load(view(rows), chosen[i], at)
                    store(view(group), lane, at, line)
            else:
                _project_carefully(rows, chosen, group[lane])
            shrink = 1 / math.sqrt(overlap(view(group), lane, view(group), lane))
            for j in range(p):
                signals[first + lane, j] = shrink * group[lane, j]
