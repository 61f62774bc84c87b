"""A search for the maximum of a rugged function: long steps first, then ever shorter ones."""

from collections.abc import Callable
from typing import Any, cast

import numpy as np

from .. import _validate as check
from .._arrays import Array, count_rows, map_parts
from .._numerics.weighted_loss import WeightedLoss

ValueAndGradient = Callable[[Any], tuple[float, Any]]
Project = Callable[[Any], Any]
Reinitialise = Callable[[Any, np.random.Generator], Any]

_MOST_STARTS = 20
_MOMENTUM = 0.7
# How far every row moves at each step. For a unit row, that is an angle in radians.
_EXPLORE = np.geomspace(0.8, 0.02, 100)
_POLISH = np.geomspace(0.02, 1e-4, 40)
# If there is a cheap estimate, it serves for the long steps, and more of those are worth taking.
_BY_ESTIMATE = np.geomspace(0.5, 0.15, 120)
_AFTER_ESTIMATE = np.geomspace(0.15, 0.004, 48)


class Ascent:
    """Gradient ascent with momentum. ``Manifold.maximise`` describes the arguments."""

    def __init__(
        self,
        manifold: Any,
        function: ValueAndGradient,
        project: Project | None,
        reinitialise: Reinitialise | None,
    ) -> None:
        self._manifold = manifold
        self._function = check.function("function", function)
        can_estimate = isinstance(function, WeightedLoss) and function.can_estimate
        self._estimate = cast(WeightedLoss, function).estimate if can_estimate else None
        self._project = check.function("project", project, default=lambda w: w)
        self._reinitialise = check.function("reinitialise", reinitialise, default=lambda w, _: w)

    def run(self, restarts: int | None, rng: np.random.Generator) -> Any:
        first = self._start(rng)
        if restarts is None:
            # Good and bad rows average out, so starts differ less the more rows there are.
            restarts = int(np.clip(32 // count_rows(first), 1, 8))
        further = check.count("restarts", restarts) - 1
        climbs = [self._explore(first)]
        climbs += [self._explore(self._start(rng)) for _ in range(further)]
        _, best = max(climbs, key=lambda climb: climb[0])
        return best if self._estimate else self._climb(self._function, best, _POLISH)[1]

    def _explore(self, w: Any) -> tuple[float, Any]:
        if self._estimate is None:
            return self._climb(self._function, w, _EXPLORE)
        _, roughly = self._climb(self._estimate, w, _BY_ESTIMATE)
        return self._climb(self._function, roughly, _AFTER_ESTIMATE)

    def _start(self, rng: np.random.Generator) -> Any:
        for _ in range(_MOST_STARTS):
            start = self._project(self._reinitialise(self._manifold.random(rng), rng))
            if start is not None:
                return start
        raise ValueError(
            f"None of {_MOST_STARTS} random starts led into the class, which may be empty: "
            "restrict it less (for KSparse, lower kappa)."
        )

    def _climb(self, function: ValueAndGradient, w: Any, steps: Array) -> tuple[float, Any]:
        """Return the best value seen, and where."""
        best = -np.inf, w
        velocity = map_parts(np.zeros_like, w)
        for step in steps * self._manifold._step_unit():
            value, gradient = function(w)
            if value > best[0]:
                best = value, w
            velocity = map_parts(lambda old, new: _MOMENTUM * old + new, velocity, gradient)
            velocity = self._manifold._feasible_direction(w, velocity)
            moved = self._project(self._manifold.geodesic(w, map_parts(_direction, velocity), step))
            w = w if moved is None else moved
        return best


def _direction(rows: Array) -> Array:
    lengths = np.linalg.norm(rows, axis=-1, keepdims=True)
    return rows / np.where(lengths > 0, lengths, 1)
