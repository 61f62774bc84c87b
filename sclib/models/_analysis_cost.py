"""The analysis loss and its regularisers on arrays: the bridge from a model to its kernels."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .. import _validate as check
from .._kernels import analysis as kernels
from .._kernels import regularisers
from .._validate import Array


def _packed(factors: list[Array]) -> tuple[Array, Array]:
    entries = np.concatenate([factor.ravel() for factor in factors])
    return entries, np.array([factor.shape for factor in factors])


def losses(factors: list[Array], signals: Array, nu: float) -> Array:
    return kernels.losses(*_packed(factors), signals, nu)


def loss_and_gradient(
    factors: list[Array], signals: Array, weights: Array, nu: float
) -> tuple[float, list[Array]]:
    value, entries = kernels.weighted_loss_and_gradient(*_packed(factors), signals, weights, nu)
    gradients, start = [], 0
    for factor in factors:
        gradients.append(entries[start : start + factor.size].reshape(factor.shape))
        start += factor.size
    return value, gradients


@dataclass(frozen=True)
class TrainingCost:
    """Mean loss + rank_weight * rank_penalty + coherence_weight * coherence_penalty.

    The regularisers apply to each factor. A float32 batch is filtered in float32. Where the cost
    is infinite, the gradient means nothing.
    """

    shapes: Sequence[tuple[int, int]]
    nu: float
    rank_weight: float
    coherence_weight: float

    def value(self, w: Any, batch: ArrayLike) -> float:
        factors, signals = self._checked(w, batch)
        loss = float(losses(factors, signals, self.nu).sum()) / len(signals)
        return loss + self._regulariser(factors)

    def value_and_gradient(self, w: Any, batch: ArrayLike) -> tuple[float, list[Array]]:
        factors, signals = self._checked(w, batch)
        weights = check.sample_weights(None, len(signals))
        loss, gradients = loss_and_gradient(factors, signals, weights, self.nu)
        regulariser = self._regulariser(factors)
        if math.isfinite(regulariser):
            for factor, gradient in zip(factors, gradients, strict=True):
                rows = factor.astype(np.float64, copy=False)
                if self.rank_weight:
                    gradient += self.rank_weight * regularisers.rank_gradient(rows)
                if self.coherence_weight:
                    gradient += self.coherence_weight * regularisers.coherence_gradient(rows)
        return loss + regulariser, gradients

    def _regulariser(self, factors: list[Array]) -> float:
        total = 0.0
        for factor in factors:
            rows = factor.astype(np.float64, copy=False)
            if self.rank_weight:
                total += self.rank_weight * regularisers.rank(rows)
            if self.coherence_weight:
                total += self.coherence_weight * regularisers.coherence(rows)
        return total

    def _checked(self, w: Any, batch: ArrayLike) -> tuple[list[Array], Array]:
        signals = check.matrix("batch", batch, (None, math.prod(p for _, p in self.shapes)), None)
        return check.factors("w", w, self.shapes, signals.dtype), signals
