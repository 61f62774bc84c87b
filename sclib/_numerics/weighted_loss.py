"""The function that a search maximises, with a cheap estimate for its long early steps."""

from collections.abc import Callable
from typing import Any

import numpy as np

from .._arrays import Array

_PARTS = 4
_FEWEST_TO_THIN = 20_000  # below that, a whole search takes seconds


class WeightedLoss:
    """``w -> (weights @ losses, its gradient)``, for a model's ``loss_and_gradient``.

    In a gap, most signals are fresh ones of a small weight. An estimate takes a quarter of those.
    """

    def __init__(
        self, loss_and_gradient: Callable[..., Any], X: Array, y: Array | None, weights: Array
    ) -> None:
        self._loss_and_gradient = loss_and_gradient
        self._X = X
        self._y = y
        self._weights = weights
        is_light = np.abs(weights) < np.abs(weights).max() / _PARTS
        self._light = np.flatnonzero(is_light)
        self._heavy = np.flatnonzero(~is_light)
        self._estimates = 0
        self.can_estimate = len(self._light) >= max(_FEWEST_TO_THIN, _PARTS * len(self._heavy))

    def __call__(self, w: Any) -> tuple[float, Any]:
        return self._loss_and_gradient(w, self._X, y=self._y, weights=self._weights)

    def estimate(self, w: Any) -> tuple[float, Any]:
        """The quarters take turns, so four estimates in a row have the exact mean."""
        light = self._light[self._estimates % _PARTS :: _PARTS]
        self._estimates += 1
        rows = np.concatenate([self._heavy, light])
        weights = np.concatenate([self._weights[self._heavy], _PARTS * self._weights[light]])
        labels = None if self._y is None else self._y[rows]
        return self._loss_and_gradient(w, self._X[rows], y=labels, weights=weights)
