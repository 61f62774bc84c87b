"""The arrays in which the kernels hold an analysis operator, and the room that they work in."""

import math
from collections.abc import Sequence
from itertools import accumulate

import numpy as np
from numpy.typing import DTypeLike

from .. import _kernels
from .._arrays import Array, aligned_zeros

Shapes = Sequence[tuple[int, int]]
_MOST_LANES = 16
# Signals in a block. With their responses, they should stay in the first-level cache.
_LARGEST_BLOCK = 64
_BLOCK_FOR_ONE_FACTOR = 32


def workspace_floats(shapes: Sequence[Sequence[int]]) -> int:
    """Bound three operators in columns, and each factor's output for a block of signals."""
    columns = sum(d + _MOST_LANES for d, _ in shapes) * max(p for _, p in shapes)
    return 3 * columns + _LARGEST_BLOCK * (len(shapes) + 1) * math.prod(map(max, shapes))


class Layout:
    """``_kernels/_kronecker.py`` describes the columns and the plan."""

    def __init__(self, shapes: Shapes, dtype: DTypeLike) -> None:
        self.shapes = shapes
        self.dtype = np.dtype(dtype)
        lanes = _kernels._lanes.REGISTER // self.dtype.itemsize
        rows = [d for d, _ in shapes]
        columns = [p for _, p in shapes]
        widths = [-(-d // lanes) * lanes for d in rows]
        *self._firsts, width = accumulate(widths, initial=0)
        outer = [math.prod(rows[:i]) for i in range(len(shapes))]
        inner = [math.prod(columns[i + 1 :]) for i in range(len(shapes))]
        self.plan = np.column_stack([rows, columns, self._firsts, widths, outer, inner])
        self._shape = (max(columns), width)
        self._p = math.prod(columns)
        self._block_size = _BLOCK_FOR_ONE_FACTOR if len(shapes) == 1 else _LARGEST_BLOCK
        self._widths = widths
        outputs = widths if len(shapes) == 1 else rows  # one factor has its filters in the lanes
        self._longest_stage = max(map(math.prod, zip(outer, outputs, inner, strict=True)))

    def points(self, count: int, factors: Sequence[Array]) -> Array:
        """Return so many operators in columns. The first has these factors, and the rest none."""
        points = aligned_zeros((count, *self._shape), self.dtype)
        for first, (d, p), factor in zip(self._firsts, self.shapes, factors, strict=True):
            points[0, :p, first : first + d] = factor.T
        return points

    def factors(self, columns: Array) -> list[Array]:
        """Return copies."""
        places = zip(self._firsts, self.shapes, strict=True)
        return [columns[:p, first : first + d].T.copy() for first, (d, p) in places]

    def block(self) -> Array:
        """Room for one block, with a signal in each column."""
        return aligned_zeros((self._p, self._block_size), self.dtype)

    def batch(self, n: int) -> Array:
        """Room for n signals, in the form that ``mean_loss`` takes for these shapes."""
        blocks = aligned_zeros((-(-n // self._block_size), self._p, self._block_size), self.dtype)
        return blocks.reshape(len(blocks), -1) if len(self.shapes) == 1 else blocks

    def stages(self) -> Array:
        """Room for what each factor makes of a block."""
        return aligned_zeros((len(self.shapes), self._longest_stage * self._block_size), self.dtype)

    def room(self, for_coherence: bool) -> Array:
        """Room for the regularisers of one factor."""
        needs = (
            max(p * (2 * width + p) if d >= p else 0, d * width if for_coherence else 0)
            for (d, p), width in zip(self.shapes, self._widths, strict=True)
        )
        return aligned_zeros((max(needs),), self.dtype)
