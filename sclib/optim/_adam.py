"""Steps of a steady length from gradients of any size: Adam, with one scale for each row."""

import numpy as np

from .._validate import Array

_MOMENTUM = 0.9
_MEMORY = 0.99


class RowAdam:
    """Average the gradients of one matrix, and divide each row by its typical length."""

    def __init__(self) -> None:
        self._mean: Array = np.zeros(1)
        self._square: Array = np.zeros(1)
        self._steps = 0

    def direction(self, gradient: Array) -> Array:
        """Return rows of length about one while their gradients agree, and shorter otherwise."""
        self._steps += 1
        squares = (gradient**2).sum(axis=1, keepdims=True)
        self._mean = _MOMENTUM * self._mean + (1 - _MOMENTUM) * gradient
        self._square = _MEMORY * self._square + (1 - _MEMORY) * squares
        typical = np.sqrt(self._square / (1 - _MEMORY**self._steps))
        return self._mean / (1 - _MOMENTUM**self._steps) / np.where(typical > 0, typical, 1)
