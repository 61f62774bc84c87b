"""The greedy choice of a net."""

import math

import numpy as np
from numpy.typing import NDArray

from ._compile import kernel


@kernel
def furthest_first(points: NDArray, radius: float) -> NDArray:
    """Return indices into (m, d, p) points, whose distance is that of their furthest rows."""
    count, rows, columns = points.shape
    squared_to_net = np.full(count, np.inf)
    chosen = np.empty(count, dtype=np.int64)
    size, newest = 0, 0
    while True:
        chosen[size] = newest
        size += 1
        furthest = 0
        for i in range(count):
            squared = 0.0
            for j in range(rows):
                in_row = 0.0
                for k in range(columns):
                    in_row += (points[i, j, k] - points[newest, j, k]) ** 2
                squared = max(squared, in_row)
            squared_to_net[i] = min(squared_to_net[i], squared)
            if squared_to_net[i] > squared_to_net[furthest]:
                furthest = i
        if math.sqrt(squared_to_net[furthest]) <= radius:
            return chosen[:size].copy()
        newest = furthest
