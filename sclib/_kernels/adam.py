"""Runs of descent by Adam's directions, with one scale for each filter of an analysis operator."""

import math

import numpy as np
from numpy.typing import NDArray

from ._compile import helper, kernel
from ._lanes import maximum, sqrt
from ._matrix import Matrix, copy, lane_count, load, part, store, view
from ._mean_loss import mean_loss
from ._regularisers import regularise
from ._spheres import TINY, follow_geodesic, inner_products, make_tangent
from .training import Problem

MOMENTUM = 0.5
MEMORY = 0.99


@helper
def _to_direction(gradient: Matrix, mean: Matrix, squares: Matrix, steps: int) -> None:
    """Update the running ``mean`` and each filter's mean square. Store their unbiased ratio."""
    unbiased = math.sqrt(1 - math.pow(MEMORY, steps)) / (1 - math.pow(MOMENTUM, steps))
    at = 0
    while at < gradient.columns:
        square = load(squares, 0, at)
        square += (1 - MEMORY) * (inner_products(gradient, gradient, at) - square)
        store(squares, 0, at, square)
        scale = unbiased / sqrt(maximum(square, TINY))
        for j in range(gradient.rows):
            newest = load(gradient, j, at)
            average = newest + MOMENTUM * (load(mean, j, at) - newest)
            store(mean, j, at, average)
            store(gradient, j, at, scale * average)
        at += lane_count(gradient)


@kernel
def descend(
    problem: Problem, points: NDArray, batches: NDArray, angles: NDArray, costs: NDArray, done: int
) -> int:
    """Take a step for each row of ``batches``, until a cost is not finite. Return how many.

    ``points`` holds the operator, the one before it, the running mean, the mean squares in a first
    row, and room for one more. ``costs`` gets the cost before each step. Without ``angles``, it
    only measures: so a fit needs no second kernel, which would take as long again to compile.
    """
    _, nu, rank_weight, coherence_weight, _, batch, _, _ = problem
    plan = view(problem.plan)
    signals = view(problem.signals)
    stages = view(problem.stages)
    _, p, width = points.shape
    w = part(view(points), 0, 0, p, width)
    previous = part(w, p, 0, p, width)
    mean = part(w, 2 * p, 0, p, width)
    squares = part(w, 3 * p, 0, 1, width)
    gradient = part(w, 4 * p, 0, p, width)
    wanted = part(gradient, 0, 0, p if len(angles) else 0, width)
    count, n = batches.shape

    for index in range(count):
        chosen = part(view(batches), index, 0, 1, n)
        coming = part(chosen, 1, 0, 1, n if index + 1 < count else 0)
        cost = regularise(w, plan, rank_weight, coherence_weight, view(problem.room), gradient)
        cost += mean_loss(w, plan, nu, signals, chosen, n, coming, batch, stages, wanted)
        costs[index] = cost
        if not abs(cost) < np.inf:
            return index
        if not len(angles):
            continue
        make_tangent(w, gradient)
        _to_direction(gradient, mean, squares, done + index + 1)
        make_tangent(w, gradient)
        copy(w, previous)
        follow_geodesic(previous, gradient, -angles[index], w)
    return count
