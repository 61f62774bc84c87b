"""Geometry of matrices with unit rows."""

import math

import numpy as np
from numpy.typing import NDArray

from ._compile import kernel


@kernel
def tangent(point: NDArray, vector: NDArray) -> NDArray:
    result = np.empty_like(point)
    for i in range(point.shape[0]):
        radial = 0.0
        for j in range(point.shape[1]):
            radial += point[i, j] * vector[i, j]
        for j in range(point.shape[1]):
            result[i, j] = vector[i, j] - radial * point[i, j]
    return result


@kernel
def geodesic(point: NDArray, direction: NDArray, time: float) -> NDArray:
    result = np.empty_like(point)
    for i in range(point.shape[0]):
        squared_speed = 0.0
        for j in range(point.shape[1]):
            squared_speed += np.float64(direction[i, j]) ** 2
        angle = time * math.sqrt(squared_speed)
        along = math.cos(angle)
        across = time * math.sin(angle) / angle if angle != 0 else time
        squared_length = 0.0
        for j in range(point.shape[1]):
            result[i, j] = along * point[i, j] + across * direction[i, j]
            squared_length += result[i, j] ** 2
        # Without this, round-off in the row lengths grows geometrically during descent.
        shrink = 1 / math.sqrt(squared_length)
        for j in range(point.shape[1]):
            result[i, j] *= shrink
    return result
