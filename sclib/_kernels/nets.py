"""The greedy choice of a net, one point a call, so that Ctrl-C gets through."""

from numpy.typing import NDArray

from ._compile import kernel


@kernel
def add_to_net(points: NDArray, newest: int, squared_to_net: NDArray) -> int:
    """Lower each squared distance to that from ``newest``, and return the furthest point.

    The points are (m, d, p), and the distance of two is that of their furthest rows.
    """
    count, rows, columns = points.shape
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
    return furthest
