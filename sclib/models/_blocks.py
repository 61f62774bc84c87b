"""A sample in pieces, so that neither its float64 copy nor all its codes are held at once."""

from collections.abc import Iterator

from .. import _validate as check
from .._validate import Array

_SIGNALS_PER_BLOCK = 2048


def blocks(signals: Array) -> Iterator[tuple[slice, Array]]:
    for first in range(0, len(signals), _SIGNALS_PER_BLOCK):
        rows = slice(first, first + _SIGNALS_PER_BLOCK)
        yield rows, check.matrix("X", signals[rows])
