"""Regularisers that keep the rows of an analysis operator apart."""

from numpy.typing import ArrayLike

from .. import _validate as check
from .._numerics.analysis_cost import regularisers


def rank_penalty(operator: ArrayLike) -> float:
    """Return ``-log det(W.T @ W / d) / (p log p)``, for a (d, p) matrix W with unit rows.

    It is 1 for a tight frame, larger otherwise, and infinite if the rows do not span R^p.
    For p = 1 there is no rank to lose, and it is defined as 0.

    Examples
    --------
    >>> import numpy as np
    >>> from sclib.penalties import rank_penalty
    >>> round(rank_penalty(np.eye(3)), 9), rank_penalty([[1, 0], [1, 0]])
    (1.0, inf)
    """
    return _weighted(operator, 1.0, 0.0)


def coherence_penalty(operator: ArrayLike) -> float:
    """Return the sum of ``-log(1 - <w_k, w_l>^2)`` over the pairs of unit rows of a (d, p) matrix.

    It is 0 for orthogonal rows, and infinite if two rows are equal or opposite.

    Examples
    --------
    >>> from sclib.penalties import coherence_penalty
    >>> round(coherence_penalty([[1, 0], [0.6, 0.8]]), 4)  # -log(0.64)
    0.4463
    """
    return _weighted(operator, 0.0, 1.0)


def _weighted(operator: ArrayLike, rank_weight: float, coherence_weight: float) -> float:
    rows = check.already_unit("operator", check.matrix("operator", operator))
    if coherence_weight:
        request = f"Comparing the {len(rows):,} rows of operator"
        check.fits_in_memory(request, len(rows) ** 2, "pass fewer rows")
    return regularisers([rows], rank_weight, coherence_weight)
