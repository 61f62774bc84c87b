"""Which filter of an unstructured operator to give up, and which candidate to put in its place."""

import math

import numpy as np

from ..._arrays import Array, blocks
from ..._numerics.analysis_cost import TrainingCost

_SAME = 0.9  # the cosine above which a candidate is only another copy of a row


def loss_of_each_row(rows: Array, signals: Array, nu: float) -> Array:
    responses = (block @ rows.T for _, block in blocks(signals))
    totals = (np.log1p(nu * some**2).sum(axis=0) for some in responses)
    return sum(totals, np.zeros(len(rows))) / len(signals)


def costliest(w: Array, signals: Array, nu: float) -> int:
    """A row that has found no silent direction stands out by its loss."""
    return int(loss_of_each_row(w, signals, nu).argmax())


def most_repeated(w: Array, signals: Array, nu: float) -> int:
    """A row that shares its direction with another is cheap, but may be needed elsewhere."""
    return int(np.abs(np.triu(w @ w.T, 1)).max(axis=0).argmax())


def has_alike_rows(w: Array) -> bool:
    return bool(np.abs(np.triu(w @ w.T, 1)).max() > _SAME)


def best_candidate(
    cost: TrainingCost, w: Array, row: int, candidates: Array, losses: Array
) -> Array:
    """Return the cheapest candidate for this row's place, among new directions if any.

    The other rows have adapted to what is there, which makes a new direction look too dear.
    """
    cost_of_each = costs_with(cost, np.delete(w, row, axis=0), candidates, losses)
    alike = np.abs(candidates @ w.T) > _SAME
    return candidates[np.lexsort([cost_of_each, alike[:, row], alike.any(axis=1)])[0]]


def costs_with(cost: TrainingCost, others: Array, candidates: Array, losses: Array) -> Array:
    """Return, up to a constant, the cost of the rows ``others`` together with each candidate."""
    others = others.astype(np.float64)
    candidates = candidates.astype(np.float64)
    p = others.shape[1]
    tiny = np.finfo(np.float32).eps
    squared_sines = np.maximum(1 - (others @ candidates.T) ** 2, tiny)
    # det(A + z z') = det(A) (1 + z' inv(A) z). The ridge serves where the others do not span.
    gram = others.T @ others + tiny * np.eye(p)
    leverages = (candidates.T * np.linalg.solve(gram, candidates.T)).sum(axis=0)
    rank = -np.log1p(leverages) / (p * math.log(p))
    coherence = -np.log(squared_sines).sum(axis=0)
    return losses + cost.rank_weight * rank + cost.coherence_weight * coherence
