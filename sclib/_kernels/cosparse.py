"""Projection of signals onto the null spaces of chosen rows of an operator."""

import math

import numpy as np
from numpy.typing import NDArray

from ._compile import kernel

_DEPENDENT = 1e-22  # a squared sine this small means the row lies in the span of the others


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
def project_to_cosupports(unit_rows: NDArray, cosupports: NDArray, signals: NDArray) -> None:
    """Make each signal, in place, a unit vector orthogonal to the rows of its cosupport."""
    p = unit_rows.shape[1]
    basis = np.empty((cosupports.shape[1], p))
    for i in range(len(signals)):
        size = 0
        for row in cosupports[i]:
            for j in range(p):
                basis[size, j] = unit_rows[row, j]
            remaining = _remove_span(basis[size], basis, size)
            if remaining > _DEPENDENT:
                shrink = 1 / math.sqrt(remaining)
                for j in range(p):
                    basis[size, j] *= shrink
                size += 1
        shrink = 1 / math.sqrt(_remove_span(signals[i], basis, size))
        for j in range(p):
            signals[i, j] *= shrink
