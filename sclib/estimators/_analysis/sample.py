"""The training signals as a solver sees them: a few rows at a time, perhaps in another basis."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..._arrays import Array, precision


class Chosen(NamedTuple):
    """Stands for signals[rows]. The signals are contiguous, and in the dtype of the fit."""

    signals: Array
    rows: Array


@dataclass(frozen=True, eq=False)
class Sample:
    """The solver sees the coordinates along the orthonormal rows of ``basis``, if there is one."""

    signals: Array
    basis: Array | None = None

    def __len__(self) -> int:
        return len(self.signals)

    @property
    def dtype(self) -> type:
        return precision(self.signals)

    def take(self, rows: Array) -> Array:
        some: Array = np.asarray(self.signals[rows], self.dtype, order="C")
        return some if self.basis is None else some @ self.basis.T.astype(self.dtype)

    def choose(self, rows: Array) -> Chosen:
        """Copy the signals only if the kernels cannot read them where they are."""
        flags = self.signals.flags
        is_ready = flags.c_contiguous and flags.aligned and self.signals.dtype == self.dtype
        if is_ready and self.basis is None:
            return Chosen(self.signals, rows)
        return Chosen(self.take(rows.ravel()), np.arange(rows.size).reshape(rows.shape))
