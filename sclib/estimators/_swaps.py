"""Which filter of an unstructured operator to give up, and which offer to put in its place."""

import math

import numpy as np

from .. import _validate as check
from .._validate import Array
from ..models._analysis_cost import TrainingCost

_SAME = 0.9  # the cosine above which an offer is only another copy of a row


def loss_of_each_row(rows: Array, signals: Array, nu: float) -> Array:
    responses = (block @ rows.T for _, block in check.blocks(signals))
    totals = (np.log1p(nu * some**2).sum(axis=0) for some in responses)
    return sum(totals, np.zeros(len(rows))) / len(signals)


def costliest(w: Array, signals: Array, nu: float) -> int:
    """A row that has found no silent direction stands out by its loss."""
    return int(loss_of_each_row(w, signals, nu).argmax())


def most_repeated(w: Array, signals: Array, nu: float) -> int:
    """A row that shares its direction with another is cheap, but may be needed elsewhere."""
    return int(np.abs(np.triu(w @ w.T, 1)).max(axis=0).argmax())


def best_offer(cost: TrainingCost, w: Array, row: int, offers: Array, losses: Array) -> Array:
    """Return the cheapest offer for this row's place, among new directions if there are any.

    The other rows have adapted to what is there, which makes a new direction look too dear.
    """
    price = prices(cost, np.delete(w, row, axis=0), offers, losses)
    alike = np.abs(offers @ w.T) > _SAME
    return offers[np.lexsort([price, alike[:, row], alike.any(axis=1)])[0]]


def prices(cost: TrainingCost, others: Array, offers: Array, losses: Array) -> Array:
    """Return, up to a constant, the cost of the rows ``others`` together with each offer."""
    others, offers = others.astype(np.float64), offers.astype(np.float64)
    p, tiny = others.shape[1], np.finfo(np.float32).eps
    squared_sines = np.maximum(1 - (others @ offers.T) ** 2, tiny)
    # det(A + z z') = det(A) (1 + z' inv(A) z). The ridge serves where the others do not span.
    gram = others.T @ others + tiny * np.eye(p)
    leverages = (offers.T * np.linalg.solve(gram, offers.T)).sum(axis=0)
    rank = -np.log1p(leverages) / (p * math.log(p))
    coherence = -np.log(squared_sines).sum(axis=0)
    return losses + cost.rank_weight * rank + cost.coherence_weight * coherence
