"""The log-square loss of each signal, to full relative precision, and its weighted gradient."""

import math

import numpy as np
from numpy.typing import NDArray

from ._compile import helper, kernel
from ._gather import gather_columns
from ._kronecker import backward, forward
from ._matrix import Matrix, clear, entry, part, store, view

_TERMS_PER_LOGARITHM = 32


@helper
def _add_log_square(responses: Matrix, nu: float, excess: NDArray, losses: NDArray) -> None:
    """Add to ``losses`` the first column sums of log(1 + nu * responses**2)."""
    for first in range(0, responses.rows, _TERMS_PER_LOGARITHM):
        last = min(first + _TERMS_PER_LOGARITHM, responses.rows)
        # The product of the terms, less one, which keeps the digits of tiny responses.
        clear(view(excess))
        for i in range(first, last):
            for k in range(len(losses)):
                term = nu * np.float64(entry(responses, i, k)) ** 2
                excess[k] += term + excess[k] * term
        for k in range(len(losses)):
            if excess[k] < np.inf:
                losses[k] += math.log1p(excess[k])
            else:
                for i in range(first, last):
                    scaled = math.sqrt(nu) * entry(responses, i, k)
                    losses[k] += 2 * math.log(math.hypot(1.0, scaled))


@helper
def _to_slopes(responses: Matrix, nu: float, weights: NDArray) -> None:
    """The columns without a weight are zero, and stay so."""
    for i in range(responses.rows):
        for k in range(len(weights)):
            response = np.float64(entry(responses, i, k))
            store(responses, i, k, weights[k] * 2 * nu * response / (1 + nu * response**2))


@kernel
def losses(
    w: NDArray,
    plan: NDArray,
    nu: float,
    signals: NDArray,
    block: NDArray,
    stages: NDArray,
    weights: NDArray,
    gradient: NDArray,
) -> NDArray:
    """Return each signal's loss. If ``gradient`` has rows, add that of their weighted sum."""
    n = len(signals)
    width = block.shape[1]
    each = np.zeros(n)
    excess = np.zeros(width)
    rows = np.arange(n)
    for first in range(0, n, width):
        count = min(width, n - first)
        gather_columns(view(signals), part(view(rows), 0, first, 1, count), view(block))
        responses = forward(view(w), view(plan), view(block), view(stages))
        _add_log_square(responses, nu, excess, each[first : first + count])
        if len(gradient):
            _to_slopes(responses, nu, weights[first : first + count])
            backward(view(w), view(plan), view(block), view(stages), view(gradient))
    return each
