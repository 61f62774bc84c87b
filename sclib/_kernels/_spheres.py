"""Geometry of an operator in columns. Each lane is a unit vector, or is zero and stays so."""

from typing import Any

from ._compile import compile_once, helper, keep_small
from ._lanes import cos, maximum, sin, sqrt, total
from ._matrix import Matrix, constant, lane_count, load, store

TINY = 1e-30  # stands for a length of zero, where one is divided by


@helper
def inner_products(left: Matrix, right: Matrix, at: int) -> Any:
    """Return them in lanes, for the columns from ``at`` on."""
    sums = constant(left, 0)
    other_sums = sums  # the two take turns, so that neither addition waits for the last
    for j in range(left.rows):
        sums, other_sums = other_sums, sums
        sums += load(left, j, at) * load(right, j, at)
    return sums + other_sums


@helper
def make_tangent(w: Matrix, vector: Matrix) -> float:
    """Project ``vector`` onto the tangent space at w, in place. Return its squared length."""
    compile_once()
    keep_small()
    squares = constant(w, 0)
    at = 0
    while at < w.columns:
        radial = inner_products(w, vector, at)
        for j in range(w.rows):
            store(vector, j, at, load(vector, j, at) - radial * load(w, j, at))
        squares += inner_products(vector, vector, at)
        at += lane_count(w)
    return total(squares)


@helper
def follow_geodesic(w: Matrix, direction: Matrix, time: float, end: Matrix) -> None:
    compile_once()
    keep_small()
    at = 0
    while at < w.columns:
        speed = maximum(sqrt(inner_products(direction, direction, at)), TINY)
        along = cos(time * speed)
        across = sin(time * speed) / speed
        for j in range(w.rows):
            store(end, j, at, along * load(w, j, at) + across * load(direction, j, at))
        # Without this, round-off in the lengths grows geometrically during descent.
        shrink = 1 / maximum(sqrt(inner_products(end, end, at)), TINY)
        for j in range(w.rows):
            store(end, j, at, shrink * load(end, j, at))
        at += lane_count(w)
