"""Matrix products, in tiles. Every row that is read in lanes fills a whole number of registers.

The kernels step with ``while`` where a step is not 1, since such a ``range`` costs a division.
"""

from ._compile import compile_once, helper
from ._lanes import REGISTER, total
from ._matrix import Matrix, constant, lane_count, load, part
from ._tiles import overlap_tile, product_tile

# CPUs with registers of 64 bytes have 32 of them, and most others 16.
_WIDEST = 4 if REGISTER == 64 else 3
_wide_tile = product_tile(4, _WIDEST)
_double_tile = product_tile(4, 2)
_single_tile = product_tile(8, 1)
_OVERLAP_WIDTH = 4 if REGISTER == 64 else 2
_overlap_tile = overlap_tile(4, _OVERLAP_WIDTH)


@helper
def overlap(left: Matrix, i: int, right: Matrix, j: int) -> float:
    """Return left[i] @ right[j]."""
    sums = constant(left, 0)
    at = 0
    while at < left.columns:
        sums += load(left, i, at) * load(right, j, at)
        at += lane_count(left)
    return total(sums)


@helper
def multiply(left: Matrix, right: Matrix, out: Matrix, slabs: int, add: bool) -> None:
    """Set out[a] = left @ right[a] for each slab a, or ``add`` that to it.

    The slabs are contiguous, and follow each other in memory. ``right`` and ``out`` are the first.
    """
    compile_once()
    lanes = lane_count(out)
    for slab in range(slabs):
        source = part(right, slab * right.rows, 0, right.rows, right.columns)
        target = part(out, slab * out.rows, 0, out.rows, out.columns)
        column = 0
        while column < out.columns:
            registers = (out.columns - column) // lanes
            row = 0
            if registers == 1:
                while row < left.rows:
                    _single_tile(left, source, target, row, column, add)
                    row += 8
                column += lanes
            elif registers < _WIDEST or registers == _WIDEST + 1 == 4:
                while row < left.rows:
                    _double_tile(left, source, target, row, column, add)
                    row += 4
                column += 2 * lanes
            else:
                while row < left.rows:
                    _wide_tile(left, source, target, row, column, add)
                    row += 4
                column += _WIDEST * lanes


@helper
def add_overlaps(left: Matrix, right: Matrix, out: Matrix, slabs: int) -> None:
    """Add left[a] @ right[a].T to ``out`` for each slab a."""
    compile_once()
    row = 0
    while row < out.rows:
        column = 0
        while column < out.columns:
            _overlap_tile(left, right, out, row, column, slabs)
            column += _OVERLAP_WIDTH
        row += 4
