"""The log-square loss of a Kronecker product of factors, which is never formed.

The factors arrive end to end in ``entries``, so that one compilation serves any number of them.
"""

import math

import numpy as np
from numpy.typing import NDArray

from ._compile import kernel

_SIGNALS_PER_BLOCK = 512  # keeps the responses in cache
_TERMS_PER_LOGARITHM = 16


@kernel
def _factor(entries: NDArray, shapes: NDArray, index: int) -> NDArray:
    start = 0
    for i in range(index):
        start += shapes[i, 0] * shapes[i, 1]
    rows, columns = shapes[index, 0], shapes[index, 1]
    return entries[start : start + rows * columns].reshape(rows, columns)


@kernel
def _mode_products(entries: NDArray, shapes: NDArray, signals: NDArray) -> list[NDArray]:
    """Return the signals and each stage after them; the last holds the (d, n) responses.

    A stage consumes the last axis and puts its output first, which takes one matrix product
    and no transposition: (n, p1, p2) -> (d2, n, p1) -> (d1, d2, n).
    """
    stages = [signals]
    for index in range(len(shapes) - 1, -1, -1):
        fibres = stages[-1].reshape(-1, shapes[index, 1])
        stages.append(np.dot(_factor(entries, shapes, index), fibres.T))
    return stages


@kernel
def _log_square(responses: NDArray, nu: float, losses: NDArray) -> None:
    """Add to ``losses`` the column sums of log(1 + nu * responses**2)."""
    d, n = responses.shape
    for first in range(0, d, _TERMS_PER_LOGARITHM):
        last = min(first + _TERMS_PER_LOGARITHM, d)
        # The product of the terms, less one, which keeps the digits of tiny responses.
        excess = np.zeros(n)
        for i in range(first, last):
            for k in range(n):
                term = nu * np.float64(responses[i, k]) ** 2
                excess[k] += term + excess[k] * term
        for k in range(n):
            if excess[k] < np.inf:
                losses[k] += math.log1p(excess[k])
            else:
                for i in range(first, last):
                    losses[k] += 2 * math.log(math.hypot(1.0, math.sqrt(nu) * responses[i, k]))


@kernel
def losses(entries: NDArray, shapes: NDArray, signals: NDArray, nu: float) -> NDArray:
    result = np.zeros(len(signals))
    for first in range(0, len(signals), _SIGNALS_PER_BLOCK):
        last = first + _SIGNALS_PER_BLOCK
        block = signals[first:last]
        responses = _mode_products(entries, shapes, block)[-1].reshape(-1, len(block))
        _log_square(responses, nu, result[first:last])
    return result


@kernel
def weighted_loss_and_gradient(
    entries: NDArray, shapes: NDArray, signals: NDArray, weights: NDArray, nu: float
) -> tuple[float, NDArray]:
    each = np.zeros(len(signals))
    gradient = np.zeros_like(entries)
    for first in range(0, len(signals), _SIGNALS_PER_BLOCK):
        last = first + _SIGNALS_PER_BLOCK
        block, block_weights = signals[first:last], weights[first:last]
        stages = _mode_products(entries, shapes, block)
        responses = stages.pop().reshape(-1, len(block))
        _log_square(responses, nu, each[first:last])

        slopes = np.empty_like(responses)
        for i in range(responses.shape[0]):
            for k in range(responses.shape[1]):
                response = np.float64(responses[i, k])
                slopes[i, k] = block_weights[k] * 2 * nu * response / (1 + nu * response**2)

        for index in range(len(shapes)):
            slopes = slopes.reshape(shapes[index, 0], -1)
            part = _factor(gradient, shapes, index)
            part += np.dot(slopes, stages.pop().reshape(-1, shapes[index, 1]))
            if index + 1 < len(shapes):
                slopes = np.dot(slopes.T, _factor(entries, shapes, index))
    return np.dot(weights, each), gradient
