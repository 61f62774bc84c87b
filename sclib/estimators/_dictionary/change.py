"""Noticing that a batch differs from those before it, by more than chance would explain."""

import math
from dataclasses import asdict, dataclass
from typing import Any, Self

import numpy as np

from ..._arrays import Array

_MOST_ENTRIES = 256  # of a signal, evenly spaced, whose second moments are compared
_FEWEST_SIGNALS = 8
# A squared difference counts as a change at so many times its mean under no change.
_FOR_MOMENTS = 10
_FOR_LOSSES = 25
# Where all signals are alike, chance explains nothing. Even so, a slight difference is no change.
_LEAST_SPREAD = 0.1
_LEAST_RISE = 1.1


@dataclass
class ChangeDetector:
    """It knows the mean of x x^T since the last change, and the last batch's mean loss."""

    count: int = 0
    moments: Any = 0.0
    loss: float | None = None
    variance_of_loss: float = 0.0

    def stored(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def restored(cls, stored: dict[str, Any]) -> Self:
        return cls(**stored)

    @np.errstate(over="ignore", invalid="ignore")  # an overflow makes the answer no
    def sees_change(self, batch: Array, losses: Array) -> bool:
        """Answer, and take note of the batch."""
        n, p = batch.shape
        entries = batch[:, :: math.ceil(p / _MOST_ENTRIES)]
        moments = entries.T @ entries / n
        loss = float(losses.mean())
        variance_of_loss = float(losses.var()) / n

        has_changed = False
        if min(n, self.count) >= _FEWEST_SIGNALS:
            # In a mean of n matrices x x^T, the variances of the entries add up to spread / n.
            spread = np.mean((entries**2).sum(axis=1) ** 2) - (moments**2).sum()
            by_chance = max(spread, _LEAST_SPREAD * (moments**2).sum()) * (1 / n + 1 / self.count)
            has_changed = ((moments - self.moments) ** 2).sum() > _FOR_MOMENTS * by_chance
            if self.loss is not None:
                noise = math.sqrt(_FOR_LOSSES * (variance_of_loss + self.variance_of_loss))
                has_changed |= loss > _LEAST_RISE * self.loss + noise

        self.count = n if has_changed else self.count + n
        self.moments = self.moments + (moments - self.moments) * n / self.count
        self.loss = loss if n >= _FEWEST_SIGNALS else None
        self.variance_of_loss = variance_of_loss
        return bool(has_changed)
