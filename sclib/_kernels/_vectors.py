"""Loops over one short vector, written so that they compile to vector instructions."""

from numpy.typing import NDArray

from ._compile import kernel


@kernel
def dot(left: NDArray, right: NDArray) -> float:
    total = 0.0
    for i in range(len(left)):
        total += left[i] * right[i]
    return total


@kernel
def subtract_rows(
    start: NDArray,
    rows: NDArray,
    which: NDArray,
    shares: NDArray,
    size: int,
    out: NDArray,
    scale: float = 1.0,
) -> None:
    """Set out = scale * (start - shares[:size] @ rows[which[:size]]). It must not overlap start.

    It takes four rows a pass, since storing costs more than adding.
    """
    if size == 0:
        for i in range(len(out)):
            out[i] = scale * start[i]
    last = size - 1
    for k in range(0, size, 4):
        j0 = which[k]
        j1 = which[min(k + 1, last)]
        j2 = which[min(k + 2, last)]
        j3 = which[min(k + 3, last)]
        s0 = scale * shares[k]
        s1 = scale * shares[k + 1] if k + 1 < size else 0.0
        s2 = scale * shares[k + 2] if k + 2 < size else 0.0
        s3 = scale * shares[k + 3] if k + 3 < size else 0.0
        if k == 0:
            for i in range(len(out)):
                four = s0 * rows[j0, i] + s1 * rows[j1, i] + s2 * rows[j2, i] + s3 * rows[j3, i]
                out[i] = scale * start[i] - four
        else:
            for i in range(len(out)):
                out[i] -= s0 * rows[j0, i] + s1 * rows[j1, i] + s2 * rows[j2, i] + s3 * rows[j3, i]


@kernel
def cholesky_row(gram: NDArray, active: NDArray, lower: NDArray, size: int) -> float:
    """Fill lower[size, :size] for the atom ``active[size]``, and return its squared pivot."""
    atom = active[size]
    squared_length = gram[atom, atom]
    for k in range(size):
        overlap = gram[atom, active[k]]
        for earlier in range(k):
            overlap -= lower[k, earlier] * lower[size, earlier]
        overlap /= lower[k, k]
        lower[size, k] = overlap
        squared_length -= overlap * overlap
    return squared_length


@kernel
def back_substitute(lower: NDArray, size: int, vector: NDArray) -> None:
    """Overwrite vector[:size] with the y that solves y @ lower[:size, :size] = vector[:size]."""
    for k in range(size - 1, -1, -1):
        value = vector[k] / lower[k, k]
        vector[k] = value
        for earlier in range(k):
            vector[earlier] -= value * lower[k, earlier]
