"""A search for the maximum of a rugged function: long steps first, then ever shorter ones."""

from collections.abc import Callable

import numpy as np

from .._validate import Array
from ..manifolds import Product

ValueAndGradient = Callable[[list[Array]], tuple[float, list[Array]]]
Enter = Callable[[list[Array]], list[Array] | None]
Wake = Callable[[list[Array], np.random.Generator], list[Array]]

_MOST_STARTS = 20
_MOMENTUM = 0.7
# The angle, in radians, by which every row turns at each step.
_EXPLORE = np.geomspace(0.8, 0.02, 100)
_POLISH = np.geomspace(0.02, 1e-4, 40)


def maximise(
    function: ValueAndGradient,
    manifold: Product,
    enter: Enter,
    wake: Wake,
    restarts: int,
    rng: np.random.Generator,
) -> tuple[float, list[Array]]:
    """Return the best value seen from ``restarts`` random starts, and where it was seen.

    ``wake`` may move a start off a plateau. Each point is first moved into the class by
    ``enter``, which returns None if it cannot.
    """
    climbs = [
        _climb(function, manifold, enter, _start(manifold, enter, wake, rng), _EXPLORE)
        for _ in range(restarts)
    ]
    _, best = max(climbs, key=lambda climb: climb[0])
    return _climb(function, manifold, enter, best, _POLISH)


def _start(manifold: Product, enter: Enter, wake: Wake, rng: np.random.Generator) -> list[Array]:
    for _ in range(_MOST_STARTS):
        if start := enter(wake(manifold.random(rng), rng)):
            return start
    raise ValueError(
        f"None of {_MOST_STARTS} random starts led into the model's class, which may be empty: "
        "lower the penalty's kappa."
    )


def _climb(
    function: ValueAndGradient, manifold: Product, enter: Enter, w: list[Array], angles: Array
) -> tuple[float, list[Array]]:
    best = -np.inf, w
    velocity = [np.zeros_like(part) for part in w]
    for angle in angles:
        value, gradient = function(w)
        if value > best[0]:
            best = value, w
        pushed = [_MOMENTUM * old + new for old, new in zip(velocity, gradient, strict=True)]
        velocity = manifold.tangent(w, pushed)
        w = enter(manifold.geodesic(w, [_direction(part) for part in velocity], angle)) or w
    return best


def _direction(rows: Array) -> Array:
    lengths = np.linalg.norm(rows, axis=1, keepdims=True)
    return rows / np.where(lengths > 0, lengths, 1)
