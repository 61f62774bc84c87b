"""Mini-batches that pass through the sample, in a new random order each time.

They come in *runs*, each of which is one call of a kernel.
"""

import math
from collections.abc import Iterator

import numpy as np

from ... import _kernels
from ..._arrays import Array
from ..._numerics.operator_layout import Shapes
from .sample import Chosen, Sample

_DRAWS = 65_536  # shuffled at a time, so that a short run on a large sample starts at once
# A run is short enough to be copied, and to let Ctrl-C through.
_ENTRIES_PER_RUN = 2**20
_PRODUCTS_PER_RUN = 2**28


def shuffled_rows(n: int, size: int, rng: np.random.Generator) -> Iterator[Array]:
    """Yield (batches, size) row numbers without end. A pass leaves out n % size rows, at random."""
    order = np.arange(n, dtype=np.uint32 if n < 2**32 else np.intp)  # narrow, to stay in the cache
    usable = n - n % size
    stride = max(_DRAWS // size, 1) * size
    while True:
        for start in range(0, usable, stride):
            end = min(start + stride, usable)
            _kernels.shuffling.shuffle_on(order, start, rng.random(end - start))
            yield order[start:end].reshape(-1, size).astype(np.intp)


class Batches:
    """With ``one_by_one``, a run is a single batch. The batches and ``rng`` are the same."""

    def __init__(
        self, sample: Sample, size: int, shapes: Shapes, rng: np.random.Generator, one_by_one: bool
    ) -> None:
        self.sample = sample
        self.size = size
        self._one_by_one = one_by_one
        self._source = shuffled_rows(len(sample), size, rng)
        self._left_over = np.empty((0, size), np.intp)
        entries = size * math.prod(p for _, p in shapes)
        products = sum(d * entries + d * d * p for d, p in shapes)
        self._longest = max(min(_ENTRIES_PER_RUN // entries, _PRODUCTS_PER_RUN // products), 1)

    def runs(self, total: int) -> Iterator[Chosen]:
        """Yield the next ``total`` batches. Each row of a run's ``rows`` is one."""
        for first in range(0, total, self._longest):
            signals, rows = self.sample.choose(self._next(min(self._longest, total - first)))
            for piece in rows[:, None] if self._one_by_one else [rows]:
                yield Chosen(signals, piece)

    def _next(self, count: int) -> Array:
        pieces = [self._left_over]
        missing = count - len(self._left_over)
        while missing > 0:
            pieces.append(next(self._source))
            missing -= len(pieces[-1])
        rows = np.concatenate(pieces)
        self._left_over = rows[count:]
        return rows[:count]
