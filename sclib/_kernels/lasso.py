"""An exact active-set method for the lasso.

The active atoms are independent, and each has correlation +-weight with the residual. The atom
that most exceeds the weight enters: its coefficient grows while the others move so as to keep
their correlations. An active atom whose coefficient reaches zero on the way leaves. If the
entering atom depends on the active ones, the move leaves the residual alone and lowers only the
penalty, until one of them leaves; so ties and dependent atoms need no special case.

The arithmetic comes in two forms. Given the Gram matrix, it is a Cholesky factorisation, which
is fast but squares the condition number. Given an empty one, it is a QR factorisation of the
atoms themselves. Both keep the same lower triangle.
"""

import math

import numpy as np
from numpy.typing import NDArray

from ._compile import kernel
from ._vectors import back_substitute, cholesky_row, dot, largest_positive, subtract_rows

_ROUND_OFF = 1e-14  # a correlation this small, relative to |x| |atom|, is zero
# So is this squared sine between an atom and the active span.
_DEPENDENT_BY_QR = 1e-24
_DEPENDENT_BY_GRAM = 1e-13


@kernel
def _extend_by_qr(atom: NDArray, basis: NDArray, triangle: NDArray, size: int) -> float:
    """Fill row ``size`` of the triangle; return the atom's squared distance from the span."""
    rest = basis[size]
    for i in range(len(atom)):
        rest[i] = atom[i]
    triangle[size, :] = 0.0
    for _ in range(2):  # one pass of Gram-Schmidt loses orthogonality on near-dependent atoms
        for k in range(size):
            overlap = dot(basis[k], rest)
            triangle[size, k] += overlap
            for i in range(len(rest)):
                rest[i] -= overlap * basis[k, i]
    squared_length = dot(rest, rest)
    if size == len(triangle) - 1 or squared_length <= _DEPENDENT_BY_QR * dot(atom, atom):
        return 0.0
    triangle[size, size] = math.sqrt(squared_length)
    for i in range(len(rest)):
        rest[i] /= triangle[size, size]
    return squared_length


@kernel
def _extend_by_gram(gram: NDArray, active: NDArray, triangle: NDArray, size: int) -> float:
    """The same, for the atom ``active[size]``."""
    atom, squared_length = active[size], cholesky_row(gram, active, triangle, size)
    if size == len(triangle) - 1 or squared_length <= _DEPENDENT_BY_GRAM * gram[atom, atom]:
        return 0.0
    triangle[size, size] = math.sqrt(squared_length)
    return squared_length


@kernel
def _extend(
    atoms: NDArray, gram: NDArray, active: NDArray, basis: NDArray, triangle: NDArray, size: int
) -> float:
    if len(gram):
        return _extend_by_gram(gram, active, triangle, size)
    return _extend_by_qr(atoms[active[size]], basis, triangle, size)


@kernel
def certify(
    residual: NDArray, correlations: NDArray, code: NDArray, weight: float, ridge: float
) -> tuple[float, float]:
    """Return the cost, and its gap to the dual value of the residual, shrunk until feasible.

    The ridge counts as part of the misfit, and ``correlations`` is minus the misfit's gradient.
    """
    misfit = 0.5 * dot(residual, residual) + ridge * dot(code, code)
    penalty, largest = 0.0, weight
    for j in range(len(code)):
        penalty += weight * abs(code[j])
        largest = max(largest, abs(correlations[j]))
    shrink = weight / largest
    gap = (1 - shrink) ** 2 * misfit + penalty - shrink * dot(code, correlations)
    return misfit + penalty, 0.0 if gap < 0 else gap


@kernel
def lasso(
    signals: NDArray,
    atoms: NDArray,
    gram: NDArray,
    overlaps: NDArray,
    weight: float,
    ridge: float,
    codes: NDArray,
    costs: NDArray,
    gaps: NDArray,
) -> None:
    """Fill the zeroed ``codes``, and the costs and gaps.

    ``overlaps`` is signals @ atoms.T. A ridge needs the Gram matrix, with 2 * ridge added to its
    diagonal. Where round-off stops the method early, the gap shows it.
    """
    d, p = atoms.shape
    room = (d if ridge > 0 else min(d, p)) + 1
    basis, triangle, mix = np.empty((room, p)), np.empty((room, room)), np.empty(room)
    active, signs, shares = np.empty(room, np.int64), np.empty(room), np.empty(room)
    residual, correlations = np.empty(p), np.empty(d)
    lengths, limits, excesses = np.empty(d), np.empty(d), np.empty(d)
    for j in range(d):
        lengths[j] = math.sqrt(gram[j, j] if len(gram) else dot(atoms[j], atoms[j]))

    for i in range(len(signals)):
        code, size = codes[i], 0
        slack = _ROUND_OFF * math.sqrt(dot(signals[i], signals[i]))
        for j in range(d):
            correlations[j], limits[j] = overlaps[i, j], weight + slack * lengths[j]

        for _ in range(50 * (d + p)):  # the cost falls at each pass, so only round-off can cycle
            for j in range(d):
                excesses[j] = abs(correlations[j]) - limits[j]
            entering = largest_positive(excesses)
            if entering < 0:
                break
            sign = math.copysign(1.0, correlations[entering])
            excess = abs(correlations[entering]) - weight
            while True:
                active[size], signs[size] = entering, sign
                curvature = _extend(atoms, gram, active, basis, triangle, size)
                for k in range(size):
                    mix[k] = triangle[size, k]
                back_substitute(triangle, size, mix)  # the entering atom, in the active ones
                step, leaving = excess / curvature if curvature > 0 else np.inf, -1
                for k in range(size):
                    shrinking = sign * signs[k] * mix[k]
                    if signs[k] * code[active[k]] < step * shrinking and shrinking > 0:
                        step, leaving = abs(code[active[k]]) / shrinking, k
                if step == np.inf:
                    break
                code[entering] += sign * step
                for k in range(size):
                    code[active[k]] -= sign * step * mix[k]
                if leaving < 0:
                    break
                excess = max(excess - step * curvature, 0.0)
                gone = active[leaving]
                code[gone], limits[gone] = 0.0, weight + slack * lengths[gone]
                size -= 1
                for k in range(leaving, size):
                    active[k], signs[k] = active[k + 1], signs[k + 1]
                    _extend(atoms, gram, active, basis, triangle, k)

            limits[entering] = np.inf
            size += 1
            for k in range(size):
                shares[k] = code[active[k]]
            if len(gram):
                subtract_rows(overlaps[i], gram, active, shares, size, correlations)
            else:
                subtract_rows(signals[i], atoms, active, shares, size, residual)
                for j in range(d):
                    correlations[j] = dot(atoms[j], residual)
            if step == np.inf:
                break

        subtract_rows(signals[i], atoms, active, shares, size, residual)
        costs[i], gaps[i] = certify(residual, correlations, code, weight, ridge)
