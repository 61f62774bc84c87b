"""Matrix products, in tiles. Every row that is read in lanes fills a whole number of registers.

The kernels step with ``while`` where a step is not 1, since such a ``range`` costs a division.
"""

from ._compile import compile_once, helper, keep_small
from ._lanes import REGISTER, total
from ._matrix import Matrix, constant, lane_count, load
from ._tiles import overlap_tile, product_tile

# CPUs with registers of 64 bytes have 32 of them, and most others 16.
_WIDEST = 4 if REGISTER == 64 else 3
_wide_tiles = product_tile(4, _WIDEST)
_double_tiles = product_tile(4, 2)
_single_tiles = product_tile(8, 1)
_SHORT = 16  # rows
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

    The slabs lie one below the other. ``right`` and ``out`` are the first.
    """
    compile_once()
    keep_small()
    lanes = lane_count(out)
    first = 0
    while first < out.columns:
        registers = (out.columns - first) // lanes
        if registers == 1:
            end = first + lanes
            _single_tiles(left, right, out, slabs, add, first, end)
        elif registers < _WIDEST or registers == _WIDEST + 1 == 4:
            end = first + 2 * lanes
            _double_tiles(left, right, out, slabs, add, first, end)
        else:
            # A short right-hand side stays in the cache whole, and a tall one a strip at a time.
            strips = registers // _WIDEST if right.rows <= _SHORT else 1
            end = first + strips * _WIDEST * lanes
            _wide_tiles(left, right, out, slabs, add, first, end)
        first = end


@helper
def add_overlaps(left: Matrix, right: Matrix, out: Matrix, slabs: int) -> None:
    """Add left[a] @ right[a].T to ``out`` for each slab a."""
    compile_once()
    keep_small()
    row = 0
    while row < out.rows:
        column = 0
        while column < out.columns:
            _overlap_tile(left, right, out, row, column, slabs)
            column += _OVERLAP_WIDTH
        row += 4
