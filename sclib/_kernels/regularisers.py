"""The rank and coherence regularisers of one float64 factor, with their gradients."""

import math

import numpy as np
from numpy.typing import NDArray

from ._compile import kernel

# Below this, a pivot or a squared sine is round-off and stands for an exact zero.
_ROUND_OFF = 1e-14


@kernel
def _cholesky(gram: NDArray) -> bool:
    """Overwrite the lower triangle with its factor. LAPACK's would raise on a singular matrix."""
    for i in range(len(gram)):
        for j in range(i + 1):
            rest = gram[i, j]
            for k in range(j):
                rest -= gram[i, k] * gram[j, k]
            if j < i:
                gram[i, j] = rest / gram[j, j]
            elif rest > _ROUND_OFF * gram[i, i]:
                gram[i, i] = math.sqrt(rest)
            else:
                return False
    return True


@kernel
def rank(factor: NDArray) -> float:
    d, p = factor.shape
    if p == 1:
        return 0.0
    gram = np.dot(factor.T, factor)
    if d < p or not _cholesky(gram):
        return np.inf
    log_determinant = -p * math.log(d)
    for i in range(p):
        log_determinant += 2 * math.log(gram[i, i])
    return -log_determinant / (p * math.log(p))


@kernel
def rank_gradient(factor: NDArray) -> NDArray:
    p = factor.shape[1]
    if p == 1:
        return np.zeros_like(factor)
    inverse = np.linalg.inv(np.dot(factor.T, factor))
    return np.dot(factor, inverse) * (-2 / (p * math.log(p)))


@kernel
def coherence(factor: NDArray) -> float:
    cosines = np.dot(factor, factor.T)
    total = 0.0
    for i in range(len(factor)):
        for j in range(i):
            squared_cosine = cosines[i, j] ** 2
            if squared_cosine >= 1 - _ROUND_OFF:
                return np.inf
            total -= math.log1p(-squared_cosine)
    return total


@kernel
def coherence_gradient(factor: NDArray) -> NDArray:
    slopes = np.dot(factor, factor.T)
    for i in range(len(factor)):
        slopes[i, i] = 0.0
        for j in range(len(factor)):
            slopes[i, j] = 2 * slopes[i, j] / (1 - slopes[i, j] ** 2)
    return np.dot(slopes, factor)
