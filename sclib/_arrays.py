"""Small operations on arrays that have been checked already."""

import math
from collections.abc import Callable, Iterator
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import DTypeLike, NDArray

Array: TypeAlias = NDArray[Any]

_SIGNALS_PER_BLOCK = 2048
_ALIGNMENT = 64  # bytes; a register that straddles two lines of the cache is read twice


def blocks(sample: Array, dtype: DTypeLike = np.float64) -> Iterator[tuple[slice, Array]]:
    """Yield the rows of a checked sample in pieces, each in the layout that kernels take."""
    for first in range(0, len(sample), _SIGNALS_PER_BLOCK):
        rows = slice(first, first + _SIGNALS_PER_BLOCK)
        yield rows, np.require(sample[rows], dtype, ["C", "A", "W"])


def aligned_zeros(shape: tuple[int, ...], dtype: DTypeLike) -> Array:
    size = math.prod(shape) * np.dtype(dtype).itemsize
    raw = np.zeros(size + _ALIGNMENT, np.uint8)
    start = -raw.__array_interface__["data"][0] % _ALIGNMENT
    return raw[start : start + size].view(dtype).reshape(shape)


def longest_signal(sample: Array) -> float:
    """A length whose square overflows comes out as infinity, and one of NaN as NaN."""
    largest = 0.0
    with np.errstate(over="ignore", invalid="ignore"):
        for _, block in blocks(sample, precision(sample)):
            # float32 is quicker, and within its range it serves to find a block's longest row.
            squares = np.einsum("ij,ij->i", block, block)
            row = squares.argmax()
            if not 1e-30 < squares[row] < 1e30:
                row = np.einsum("ij,ij->i", block, block, dtype=np.float64).argmax()
            longest = block[row].astype(np.float64)
            largest = np.maximum(largest, longest @ longest)
    return math.sqrt(largest)


def precision(entries: Array) -> type:
    """The dtype in which to compute, for the few functions that keep float32."""
    return np.float32 if entries.dtype.type is np.float32 else np.float64


def depth(value: Any) -> int:
    """Count the axes, also of a list of matrices of different shapes."""
    if isinstance(value, list | tuple):
        return 1 + (depth(value[0]) if value else 0)
    return np.asarray(value).ndim


def unit_rows(name: str, rows: Array) -> Array:
    """Return a copy with every row scaled to length one."""
    largest = np.abs(rows).max(axis=1, keepdims=True)
    if not largest.all():
        raise ValueError(
            f"row {int(largest.argmin())} of {name} is zero and has no direction: replace it."
        )
    scaled = rows / largest  # so that squaring neither overflows nor underflows
    return scaled / np.linalg.norm(scaled, axis=1, keepdims=True)


def directions(rows: Array) -> tuple[Array, Array]:
    """Return the rows at length one, and what each was divided by. A zero row stays zero."""
    lengths = np.hypot.reduce(rows, axis=1, initial=0)
    lengths[lengths == 0] = 1
    return rows / lengths[:, None], lengths


def parts_of(w: Any) -> list[Array]:
    """A parameter is one array, or a list of them. Return it as a list."""
    return list(w) if isinstance(w, list | tuple) else [w]


def map_parts(function: Callable[..., Array], *points: Any) -> Any:
    """Apply a function to the corresponding arrays of several parameters, and keep their form."""
    if isinstance(points[0], list | tuple):
        return [function(*parts) for parts in zip(*points, strict=True)]
    return function(*points)


def count_rows(w: Any) -> int:
    return sum(len(np.atleast_2d(part)) for part in parts_of(w))


def longest_row(w: Any) -> float:
    return float(max(np.linalg.norm(part, axis=-1).max() for part in parts_of(w)))
