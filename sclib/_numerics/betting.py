"""A confidence interval for the mean of independent numbers in [0, 1], by betting (chapter 22)."""

import math

import numpy as np

from .. import _kernels
from .._arrays import Array

_LARGEST_BET = 0.99
_SHUFFLES = 10
_VOTES = 8
_RESOLUTION = 1e-4  # of the margin


def interval(losses: Array, delta: float, rng: np.random.Generator) -> tuple[float, float]:
    """The shuffles start from the sorted losses, so their order cannot matter."""
    # Claim: betting-votes
    log_target = math.log(2 * _SHUFFLES / (_VOTES * delta))
    ordered = np.sort(losses)
    lows = []
    highs = []
    for _ in range(_SHUFFLES):
        shuffled = rng.permutation(ordered)
        variances = _running_variances(shuffled)
        lows.append(_largest_rejected(shuffled, variances, log_target))
        highs.append(1 - _largest_rejected(1 - shuffled, variances, log_target))
    return sorted(lows)[-_VOTES], sorted(highs)[_VOTES - 1]


def _running_variances(losses: Array) -> Array:
    """Entry i depends on the losses before i alone. It starts at the largest possible variance."""
    count = np.arange(1, len(losses))
    earlier = losses[:-1]
    squared_deviations = np.cumsum(earlier**2) - np.cumsum(earlier) ** 2 / count
    return np.append(1 / 4, (1 / 4 + squared_deviations) / (count + 1))


def _largest_rejected(losses: Array, variances: Array, log_target: float) -> float:
    """Whatever lies below a rejected candidate is rejected too, so bisection finds the end."""
    # Claim: betting
    mean = float(losses.mean())
    rejected = 0.0
    kept = mean
    while kept - rejected > _RESOLUTION * (mean - rejected):
        middle = (rejected + kept) / 2
        if middle in (rejected, kept):  # no float lies between them
            break
        if _kernels.betting.reaches_target(losses, variances, middle, log_target, _LARGEST_BET):
            rejected = middle
        else:
            kept = middle
    return rejected
