"""Copying chosen signals into a block. ``chosen`` is one row of row numbers."""

from ._compile import compile_once, helper
from ._lanes import REGISTER, interleave
from ._matrix import Matrix, clear, entry, lane_count, load_four, prefetch, store

_CACHE_LINE = 64  # bytes


@helper
def send_for(signals: Matrix, chosen: Matrix, first: int, count: int) -> int:
    """Let signals travel from main memory while others are worked on. Return the next place."""
    compile_once()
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
    p = signals.columns
    if chosen.columns < block.columns:
        clear(block)
    k = 0
    while k + 4 <= chosen.columns and p >= 4:
        r0 = entry(chosen, 0, k)
        r1 = entry(chosen, 0, k + 1)
        r2 = entry(chosen, 0, k + 2)
        r3 = entry(chosen, 0, k + 3)
        j = 0
        while j < p:
            # Transpose four entries of four signals. The last four may overlap those before.
            j = min(j, p - 4)
            a, b = interleave(load_four(signals, r0, j), load_four(signals, r2, j))
            c, e = interleave(load_four(signals, r1, j), load_four(signals, r3, j))
            first, second = interleave(a, c)
            third, fourth = interleave(b, e)
            store(block, j, k, first)
            store(block, j + 1, k, second)
            store(block, j + 2, k, third)
            store(block, j + 3, k, fourth)
            j += 4
        k += 4
    for rest in range(k, chosen.columns):
        for j in range(p):
            store(block, j, rest, entry(signals, entry(chosen, 0, rest), j))
