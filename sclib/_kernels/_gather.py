"""Copying chosen signals into a block. ``chosen`` is one row of row numbers."""

from ._compile import compile_once, helper, keep_small
from ._lanes import REGISTER
from ._matrix import Matrix, clear, entry, lane_count, prefetch, store
from ._tiles import transposing_tile

_CACHE_LINE = 64  # bytes


@helper
def send_for(signals: Matrix, chosen: Matrix, first: int, count: int) -> int:
    """Let signals travel from main memory while others are worked on. Return the next place."""
    compile_once()
    keep_small()
    step = lane_count(signals) * _CACHE_LINE // REGISTER
    last = signals.columns - 1
    for k in range(first, min(first + count, chosen.columns)):
        row = entry(chosen, 0, k)
        j = 0
        while j < last:
            prefetch(signals, row, j)
            j += step
        prefetch(signals, row, last)
    return first + count


@helper
def gather_columns(signals: Matrix, chosen: Matrix, block: Matrix) -> None:
    """Make the chosen signals the first columns of the block, and the rest zero."""
    compile_once()
    keep_small()
    p = signals.columns
    if chosen.columns < block.columns:
        clear(block)
    k = 0
    while k + lane_count(block) <= chosen.columns and p >= 4:
        transposing_tile(signals, chosen, block, k)
        k += lane_count(block)
    for rest in range(k, chosen.columns):
        for j in range(p):
            store(block, j, rest, entry(signals, entry(chosen, 0, rest), j))
