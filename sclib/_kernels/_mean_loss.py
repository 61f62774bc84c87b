"""The mean of the log-square loss over a batch, a block of signals at a time, and its gradient."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._compile import compile_once, helper
from ._gather import gather_columns, send_for
from ._kronecker import backward, forward
from ._lanes import product, split, total
from ._matrix import (
    Matrix,
    carve,
    constant,
    copy,
    entry,
    lane_count,
    load,
    part,
    store,
    transposed,
    view,
)
from ._products import multiply

_LOG_2 = math.log(2)


@helper
def _term(responses: Matrix, at: int, nu: float) -> Any:
    response = load(responses, 0, at)
    return 1 + nu * response * response


@helper
def _sum_of_logs(responses: Matrix, nu: float) -> float:
    """Return the sum of log(1 + nu * responses**2), over a contiguous matrix.

    It is the logarithm of one product, whose powers of two are counted apart.
    """
    size = responses.rows * responses.columns
    lanes = lane_count(responses)
    mantissas = constant(responses, 1)
    exponents = constant(responses, 0)
    witness = exponents
    at = 0
    while at < size:
        terms = _term(responses, at, nu)
        if at + 4 * lanes <= size:
            terms = terms * _term(responses, at + lanes, nu)
            terms = terms * _term(responses, at + 2 * lanes, nu)
            terms = terms * _term(responses, at + 3 * lanes, nu)
            at += 3 * lanes
        at += lanes
        terms = terms * mantissas
        mantissas, exponent = split(terms)
        exponents += exponent
        witness += terms
    if total(witness) < np.inf:
        return math.log(np.float64(product(mantissas))) + _LOG_2 * total(exponents)
    result = 0.0  # a product has overflowed
    for k in range(size):
        result += 2 * math.log(math.hypot(1.0, math.sqrt(nu) * entry(responses, 0, k)))
    return result


@helper
def _to_slopes(responses: Matrix, nu: float, weight: float) -> None:
    """Replace each response by that multiple of the derivative of its term."""
    at = 0
    while at < responses.rows * responses.columns:
        response = load(responses, 0, at)
        scaled = nu * response
        store(responses, 0, at, 2 * weight * scaled / (1 + scaled * response))
        at += lane_count(responses)


@helper
def mean_loss(
    w: Matrix,
    plan: Matrix,
    nu: float,
    signals: Matrix,
    chosen: Matrix,
    n: int,
    coming: Matrix,
    batch: NDArray,
    stages: Matrix,
    gradient: Matrix,
) -> float:
    """Return the mean loss on the first n ``chosen`` signals. Add its gradient, if that has rows.

    The signals are copied into ``batch``, which is used round and round. If none are chosen, those
    in it serve again. For one factor it is (blocks, block * p), with the signals one after another
    and the filters in the lanes. For several it is (blocks, p, block), with the signals in the
    lanes. Numba compiles only the branch that fits.
    """
    compile_once()
    p = signals.columns
    blocks = view(batch)
    block_floats = blocks.rows * blocks.columns // len(batch)
    block_size = block_floats // p
    # Asking for many signals at once would stall, so the coming ones are spread over the work.
    at_once = coming.columns * block_size // (3 * n) + 1
    sent = 0
    loss = 0.0
    first = 0
    place = 0
    while first < n:
        count = min(block_size, n - first)
        if batch.ndim == 2:
            block = carve(blocks, place * block_floats, count, p)
            for k in range(count if chosen.columns else 0):
                copy(part(signals, entry(chosen, 0, first + k), 0, 1, p), part(block, k, 0, 1, p))
            sent = send_for(signals, coming, sent, at_once)
            responses = carve(stages, 0, count, w.columns)
            multiply(block, w, responses, 1, False)
        else:
            block = carve(blocks, place * block_floats, p, block_size)
            if chosen.columns:
                gather_columns(signals, part(chosen, 0, first, 1, count), block)
            sent = send_for(signals, coming, sent, at_once)
            responses = forward(w, plan, block, stages)
        sent = send_for(signals, coming, sent, at_once)
        loss += _sum_of_logs(responses, nu)  # the zeros that pad them add nothing
        sent = send_for(signals, coming, sent, at_once)
        if gradient.rows:
            _to_slopes(responses, nu, 1 / n)
            if batch.ndim == 2:
                multiply(transposed(block), responses, gradient, 1, True)
            else:
                backward(w, plan, block, stages, gradient)
        first += count
        place = place + 1 if place + 1 < len(batch) else 0
    return loss / n
