"""Regularisers that keep the rows of an analysis operator apart."""

from numpy.typing import ArrayLike

from .. import _validate as check
from .._kernels import regularisers as kernels


def rank_penalty(operator: ArrayLike) -> float:
    """Return -log det(W.T @ W / d) / (p log p), for a (d, p) matrix W with unit rows.

    It is 1 for a tight frame, larger otherwise, and infinite if the rows do not span R^p.
    For p = 1 there is no rank to lose, and it is defined as 0.
    """
    return kernels.rank(check.matrix("operator", operator))


def coherence_penalty(operator: ArrayLike) -> float:
    """Return the sum of -log(1 - <w_k, w_l>^2) over the pairs of unit rows.

    It is 0 for orthogonal rows, and infinite if two rows are equal or opposite.
    """
    return kernels.coherence(check.matrix("operator", operator))
