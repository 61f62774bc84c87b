"""Rows of float64, a *strip* of several registers at a time. Their room must end with a strip."""

from typing import Any

import numpy as np

from ._compile import helper
from ._lanes import STRIP, total, zero_strip
from ._matrix import Matrix, entry, load_strip, part, row, store
from ._products import multiply


@helper
def strip_dot(left: Matrix, right: Matrix) -> float:
    sums = zero_strip()
    at = 0
    while at < left.columns:
        sums += load_strip(left, 0, at) * load_strip(right, 0, at)
        at += STRIP
    return total(sums)


@helper
def add_rows(
    left_share: float, left: Matrix, right_share: float, right: Matrix, out: Matrix
) -> None:
    """Set out = left_share * left + right_share * right."""
    at = 0
    while at < out.columns:
        first = left_share * load_strip(left, 0, at)
        store(out, 0, at, first + right_share * load_strip(right, 0, at))
        at += STRIP


@helper
def combine(shares: Matrix, rows: Matrix, out: Matrix) -> None:
    """Set out = shares @ rows, from as many rows as there are shares."""
    at = 0
    while at < out.columns:
        sums = zero_strip()
        for k in range(shares.columns):
            sums += entry(shares, 0, k) * load_strip(rows, k, at)
        store(out, 0, at, sums)
        at += STRIP


@helper
def overlaps_of(signals: Matrix, i: int, columns: Matrix, block: Matrix) -> Matrix:
    """Return signals[i] @ columns, for i = 0, 1, ... in turn. They are made a block at a time."""
    place = i % block.rows
    if place == 0:
        coming = part(signals, i, 0, min(block.rows, signals.rows - i), signals.columns)
        multiply(coming, columns, block, 1, False)
    return row(block, place)


@helper
def mask_for(count: int) -> int:
    """Return enough bits for so many indices."""
    mask = 1
    while mask < count:
        mask = 2 * mask + 1
    return mask


@helper
def index_in(best: float, mask: int) -> int:
    """Return the index that the largest of some ``tagged`` scores bears, or -1 unless positive.

    Of scores that differ only in the bits of the tag, the first is the largest.
    """
    bits: Any = np.float64(best).view(np.int64)
    return mask - (bits & mask) if bits > mask else -1
