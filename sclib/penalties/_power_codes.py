"""Codes under a power of an lp norm. The arguments are already validated."""

from collections.abc import Iterator
from itertools import combinations
from math import comb

import numpy as np
import scipy

from .. import _kernels
from .._arrays import Array
from ..coding import Codes, omp

_MOST_SUPPORTS = 1024
_PRODUCTS_PER_CALL = 2**20  # in one Newton step for each signal; between calls, Ctrl-C gets through


def convex_power(signals: Array, atoms: Array, weight: float, p: float, q: float) -> Codes:
    """Minimise for p, q >= 1, and certify the result by a duality gap."""
    values, cost = _cheaper(
        _zero_codes(signals, atoms), _descend(signals, atoms, weight, p, q, start=None)
    )
    residuals = signals - values @ atoms
    correlations = np.abs(residuals @ atoms.T)
    largest = np.maximum(correlations.max(axis=1), 1e-300)
    dual_p = p / (p - 1) if p > 1 else np.inf
    dual_norm = (
        largest * scipy.linalg.norm(correlations / largest[:, None], dual_p, axis=1) / (weight * q)
    )
    if q == 1:
        residuals /= np.maximum(dual_norm, 1)[:, None]
    conjugate = 0 if q == 1 else (q - 1) * dual_norm ** (q / (q - 1))
    dual = np.einsum("ij,ij->i", residuals, signals - residuals / 2) - conjugate
    return Codes(values, cost, np.clip(cost - dual, 0, cost))


def nonconvex_power(signals: Array, atoms: Array, weight: float, p: float, q: float) -> Codes:
    """Return the best of many local minima, for p < 1 or q < 1: an upper estimate."""
    best = _cheaper(_zero_codes(signals, atoms), _descend(signals, atoms, weight, p, q, None))
    for rows, support in _supports(signals, atoms):
        some = signals[rows]
        few = atoms[support]
        for start in (some @ np.linalg.pinv(few), None):
            part, cost = _descend(some, few, weight, p, q, start)
            values = np.zeros((len(some), len(atoms)))
            values[:, support] = part
            best[0][rows], best[1][rows] = _cheaper((best[0][rows], best[1][rows]), (values, cost))
    return Codes(*best, None)


def _supports(signals: Array, atoms: Array) -> Iterator[tuple[slice, Array]]:
    """Yield all of them if they are few, and else those that each signal's pursuit meets."""
    d = len(atoms)
    sizes = range(1, min(atoms.shape) + 1)
    yield slice(None), np.arange(d)
    if sum(comb(d, size) for size in sizes) <= _MOST_SUPPORTS:
        for size in sizes:
            yield from ((slice(None), np.array(s)) for s in combinations(range(d), size))
        return
    for size in sizes:
        for row, code in enumerate(omp(signals, atoms, size, rule="residual").values):
            if np.count_nonzero(code) == size:
                yield slice(row, row + 1), np.flatnonzero(code)


def _zero_codes(signals: Array, atoms: Array) -> tuple[Array, Array]:
    return np.zeros((len(signals), len(atoms))), np.einsum("ij,ij->i", signals, signals) / 2


def _descend(
    signals: Array, atoms: Array, weight: float, p: float, q: float, start: Array | None
) -> tuple[Array, Array]:
    values = np.zeros((len(signals), len(atoms))) if start is None else start
    cost = np.empty(len(signals))
    settings = (atoms, atoms @ atoms.T, weight, p, q, start is None)
    step = max(_PRODUCTS_PER_CALL // len(atoms) ** 3, 1)
    for first in range(0, len(signals), step):
        rows = slice(first, first + step)
        _kernels.power.descend(signals[rows], *settings, values[rows], cost[rows])
    return values, cost


def _cheaper(old: tuple[Array, Array], new: tuple[Array, Array]) -> tuple[Array, Array]:
    better = new[1] < old[1]
    return np.where(better[:, None], new[0], old[0]), np.where(better, new[1], old[1])
