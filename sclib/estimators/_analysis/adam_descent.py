"""Descent on unit rows by Adam's directions, at angles that the caller chooses."""

import numpy as np

from ... import _kernels
from ..._arrays import Array
from ..._numerics.analysis_cost import CompiledCost, TrainingCost
from .sample import Chosen


class AdamDescent:
    """A step that lands where the cost is infinite is taken back, and so is such a start."""

    def __init__(
        self, cost: TrainingCost, start: list[Array], fallback: list[Array] | None = None
    ) -> None:
        self._cost = CompiledCost(cost, start[0].dtype)
        self._points = self._cost.layout.points(5, start)
        self._can_go_back = fallback is not None
        if fallback is not None:
            self._points[1] = self._cost.layout.points(1, fallback)[0]
        self._steps = 0

    def factors(self) -> list[Array]:
        return self._cost.layout.factors(self._points[0])

    def costs(self, batches: Chosen) -> Array:
        """Return the cost on each batch, and take no step."""
        costs = np.full(len(batches.rows), np.inf)
        problem = self._cost.on(batches.signals)
        _kernels.adam.descend(problem, self._points, batches.rows, costs[:0], costs, 0)
        return costs

    def run(self, batches: Chosen, angles: Array) -> Array:
        """On each batch, turn each row by up to about its angle. Return the costs before that."""
        problem = self._cost.on(batches.signals)
        angles = angles.copy()
        costs = np.empty(len(angles))
        done = 0
        while True:
            rest = (batches.rows[done:], angles[done:], costs[done:])
            steps = _kernels.adam.descend(problem, self._points, *rest, self._steps)
            done += steps
            self._steps += steps
            self._can_go_back |= steps > 0
            if done == len(angles):
                return costs
            if not self._can_go_back:
                raise ValueError(f"The cost is {costs[done]}: try another start.")
            self._points[0] = self._points[1]
            self._can_go_back = False
            angles[done] /= 2
