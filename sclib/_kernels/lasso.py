"""An exact active-set method for the lasso.

The active atoms are independent, and each has correlation +-weight with the residual. The atom
that most exceeds the weight enters: its coefficient grows while the others move so as to keep
their correlations. An active atom whose coefficient reaches zero on the way leaves. If the
entering atom depends on the active ones, the move leaves the residual alone and lowers only the
penalty, until one of them leaves; so ties and dependent atoms need no special case.
"""

import math

import numpy as np
from numpy.typing import NDArray

from ._compile import kernel

_ROUND_OFF = 1e-14  # a correlation this small, relative to |x| |atom|, is zero
_DEPENDENT = 1e-24  # so is this squared sine between an atom and the active span


@kernel
def _dot(left: NDArray, right: NDArray) -> float:
    total = 0.0
    for i in range(len(left)):
        total += left[i] * right[i]
    return total


@kernel
def _orthogonalise(atom: NDArray, basis: NDArray, triangle: NDArray, size: int) -> float:
    """Extend a QR factorisation of ``size`` atoms by one; return the squared length left."""
    rest = basis[size]
    for i in range(len(atom)):
        rest[i] = atom[i]
    triangle[size, :] = 0.0
    for _ in range(2):  # one pass of Gram-Schmidt loses orthogonality on near-dependent atoms
        for k in range(size):
            overlap = _dot(basis[k], rest)
            triangle[size, k] += overlap
            for i in range(len(rest)):
                rest[i] -= overlap * basis[k, i]
    squared_length = _dot(rest, rest)
    if size == len(atom) or squared_length <= _DEPENDENT * _dot(atom, atom):
        return 0.0
    triangle[size, size] = math.sqrt(squared_length)
    for i in range(len(rest)):
        rest[i] /= triangle[size, size]
    return squared_length


@kernel
def _express(triangle: NDArray, size: int, mix: NDArray) -> None:
    """Write the entering atom's projection as a mix of the active atoms."""
    for k in range(size - 1, -1, -1):
        rest = triangle[size, k]
        for later in range(k + 1, size):
            rest -= triangle[later, k] * mix[later]
        mix[k] = rest / triangle[k, k]


@kernel
def _worst_atom(
    residual: NDArray, atoms: NDArray, code: NDArray, weight: float, slack: NDArray
) -> tuple[int, float]:
    """Return the unused atom whose correlation most exceeds the weight, or -1."""
    worst, worst_correlation = -1, 0.0
    for j in range(len(atoms)):
        if code[j] == 0:
            correlation = _dot(atoms[j], residual)
            if abs(correlation) > max(weight + slack[j], abs(worst_correlation)):
                worst, worst_correlation = j, correlation
    return worst, worst_correlation


@kernel
def _code_one(
    signal: NDArray, atoms: NDArray, slack: NDArray, weight: float, code: NDArray
) -> bool:
    d, p = atoms.shape
    room = min(d, p) + 1
    basis, triangle, mix = np.empty((room, p)), np.empty((room, room)), np.empty(room)
    active, signs = np.empty(room, np.int64), np.empty(room)
    residual = signal.copy()
    size = 0

    for _ in range(50 * (d + p)):  # the cost falls at each pass, so only round-off can cycle
        entering, correlation = _worst_atom(residual, atoms, code, weight, slack)
        if entering < 0:
            return True
        sign, excess = math.copysign(1.0, correlation), abs(correlation) - weight

        while True:
            curvature = _orthogonalise(atoms[entering], basis, triangle, size)
            _express(triangle, size, mix)
            step = excess / curvature if curvature > 0 else np.inf
            leaving = -1
            for k in range(size):
                shrinking = sign * signs[k] * mix[k]
                if shrinking > 0 and abs(code[active[k]]) <= step * shrinking:
                    step, leaving = abs(code[active[k]]) / shrinking, k
            if step == np.inf:
                return False

            code[entering] += sign * step
            for k in range(size):
                code[active[k]] -= sign * step * mix[k]
            if leaving < 0:
                break
            excess = max(excess - step * curvature, 0.0)
            code[active[leaving]] = 0.0
            size -= 1
            for k in range(leaving, size):
                active[k], signs[k] = active[k + 1], signs[k + 1]
                _orthogonalise(atoms[active[k]], basis, triangle, k)

        active[size], signs[size] = entering, sign
        size += 1
        for i in range(p):
            residual[i] = signal[i]
        for k in range(size):
            for i in range(p):
                residual[i] -= code[active[k]] * atoms[active[k], i]
    return False


@kernel
def lasso(signals: NDArray, atoms: NDArray, weight: float, codes: NDArray) -> int:
    """Fill the zeroed ``codes``; return how many signals round-off kept from finishing."""
    unfinished = 0
    lengths, slack = np.empty(len(atoms)), np.empty(len(atoms))
    for j in range(len(atoms)):
        lengths[j] = math.sqrt(_dot(atoms[j], atoms[j]))
    for i in range(len(signals)):
        scale = _ROUND_OFF * math.sqrt(_dot(signals[i], signals[i]))
        for j in range(len(atoms)):
            slack[j] = scale * lengths[j]
        if not _code_one(signals[i], atoms, slack, weight, codes[i]):
            unfinished += 1
    return unfinished
