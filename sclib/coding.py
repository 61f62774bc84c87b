"""Sparse codes of signals in a given dictionary."""

import warnings
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from . import _validate as check
from ._kernels import lasso as kernels
from ._validate import Array

__all__ = ["Codes", "lasso"]

_SIGNALS_PER_BLOCK = 1024  # bounds the working memory, and lets Ctrl-C through


@dataclass(frozen=True, eq=False)
class Codes:
    """The codes of n signals.

    Attributes
    ----------
    values : (n, d) array
    cost : (n,) array
        The objective at each code.
    duality_gap : (n,) array
        A certificate: no code has a cost below ``cost - duality_gap``.
    """

    values: Array
    cost: Array
    duality_gap: Array


def lasso(X: ArrayLike, D: ArrayLike, weight: float) -> Codes:
    """Minimise |x - a @ D|^2 / 2 + weight * |a|_1 over a, for each row x of X.

    The method is an exact active set, in float64. Where several codes are optimal, it returns
    one whose atoms are independent.

    Parameters
    ----------
    X : (n, p) array
    D : (d, p) array
        One atom in each row. Atoms may have any length, and may repeat or depend on each other.
    weight : float
        Above 0.

    Examples
    --------
    >>> lasso([[1, 1, 1]], np.eye(3), 0.1).values
    array([[0.9, 0.9, 0.9]])
    """
    atoms = check.matrix("D", D)
    signals = check.matrix("X", X, (None, atoms.shape[1]))
    weight = check.positive("weight", weight)

    n = len(signals)
    codes = Codes(np.zeros((n, len(atoms))), np.empty(n), np.empty(n))
    unfinished = 0
    for first in range(0, n, _SIGNALS_PER_BLOCK):
        block = slice(first, first + _SIGNALS_PER_BLOCK)
        unfinished += kernels.lasso(signals[block], atoms, weight, codes.values[block])
        codes.cost[block], codes.duality_gap[block] = _certify(
            signals[block], atoms, weight, codes.values[block]
        )
    if unfinished:
        warnings.warn(
            f"Round-off stopped the lasso early on {unfinished} of {n} signals; "
            "duality_gap says how far from optimal each cost can be.",
            RuntimeWarning,
            stacklevel=2,
        )
    return codes


def _certify(signals: Array, atoms: Array, weight: float, values: Array) -> tuple[Array, Array]:
    """Return each cost, and its gap to the dual value of the residual, shrunk until feasible."""
    residuals = signals - values @ atoms
    correlations = residuals @ atoms.T
    misfit = 0.5 * np.einsum("ij,ij->i", residuals, residuals)
    penalty = weight * np.abs(values).sum(axis=1)
    shrink = weight / np.maximum(np.abs(correlations).max(axis=1), weight)
    gap = (1 - shrink) ** 2 * misfit + penalty - shrink * (values * correlations).sum(axis=1)
    return misfit + penalty, np.maximum(gap, 0)
