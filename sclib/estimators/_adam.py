"""Steps of a steady length from gradients of any size: Adam, with one scale for each row."""

import numpy as np

from .. import _kernels
from .._arrays import Array

_MEMORY = 0.99


class RowAdam:
    """Average the gradients of one matrix, and divide each row by its typical length."""

    def __init__(self, momentum: float = 0.9) -> None:
        self._momentum = momentum
        self._steps = 0

    def direction(self, gradient: Array) -> Array:
        """Return rows of length about one while their gradients agree, and shorter otherwise."""
        if self._steps == 0:
            self._mean = np.zeros_like(gradient)
            self._squares = np.zeros(len(gradient))
        self._steps += 1
        state = self._mean, self._squares
        return _kernels.oblique.adam_direction(
            gradient, *state, self._momentum, _MEMORY, self._steps
        )
