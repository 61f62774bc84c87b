"""The analysis loss and its regularisers on arrays: the bridge from a model to its kernels."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from .. import _kernels
from .. import _validate as check
from .._arrays import Array, blocks
from .operator_layout import Layout, Shapes


def _losses_and_gradient(
    factors: list[Array], signals: Array, nu: float, weights: Array | None
) -> tuple[Array, list[Array]]:
    layout = Layout([factor.shape for factor in factors], factors[0].dtype)
    w, gradient = layout.points(2, factors)
    wanted = gradient[:0] if weights is None else gradient  # the kernel skips one without rows
    room = (layout.block(), layout.stages())
    each = np.empty(len(signals))
    for rows, block in blocks(signals, layout.dtype):
        shares = each[:0] if weights is None else weights[rows]
        each[rows] = _kernels.analysis.losses(w, layout.plan, nu, block, *room, shares, wanted)
    check.no_overflow("X or w", each.max() + gradient.sum())
    return each, layout.factors(gradient)


def losses(factors: list[Array], signals: Array, nu: float) -> Array:
    return _losses_and_gradient(factors, signals, nu, None)[0]


def loss_and_gradient(
    factors: list[Array], signals: Array, weights: Array, nu: float
) -> tuple[float, list[Array]]:
    each, gradient = _losses_and_gradient(factors, signals, nu, weights)
    return float((weights * each).sum()), gradient


def regularisers(factors: list[Array], rank_weight: float, coherence_weight: float) -> float:
    layout = Layout([factor.shape for factor in factors], factors[0].dtype)
    w, gradient = layout.points(2, factors)
    room = layout.room(for_coherence=coherence_weight > 0)
    weights = (rank_weight, coherence_weight)
    return _kernels.training.regularisers(w, layout.plan, *weights, room, gradient)


class CompiledCost:
    """A ``TrainingCost`` in the terms of the kernels, without its checks.

    ``kept`` is the number of signals that a kernel must be able to use twice.
    """

    def __init__(self, cost: "TrainingCost", dtype: DTypeLike, kept: int = 1) -> None:
        self.layout = Layout(cost.shapes, dtype)
        self._settings = (self.layout.plan, cost.nu, cost.rank_weight, cost.coherence_weight)
        room = self.layout.room(for_coherence=cost.coherence_weight > 0)
        self._workspace = (self.layout.batch(kept), self.layout.stages(), room)

    def on(self, signals: Array) -> Any:
        """Return the kernels' ``Problem``, for contiguous signals of the layout's dtype."""
        # Numba would compile everything once for a mapped file, and again for a writable array.
        frozen = signals.view()
        frozen.flags.writeable = False
        return _kernels.training.Problem(*self._settings, frozen, *self._workspace)

    def evaluate(
        self, factors: list[Array], signals: Array, rows: Array, with_gradient: bool
    ) -> tuple[float, list[Array]]:
        """Return the cost on signals[rows], and a gradient that is void unless it was asked for."""
        w, gradient = self.layout.points(2, factors)
        value = _kernels.training.cost(self.on(signals), w, rows, gradient, with_gradient)
        return value, self.layout.factors(gradient)


@dataclass(frozen=True)
class TrainingCost:
    """Mean loss + rank_weight * rank_penalty + coherence_weight * coherence_penalty.

    The regularisers apply to each factor. The cost of a float32 batch is computed in float32.
    Where the cost is infinite, the gradient means nothing.
    """

    shapes: Shapes
    nu: float
    rank_weight: float
    coherence_weight: float

    def value(self, w: Any, batch: ArrayLike) -> float:
        return self._evaluate(w, batch, with_gradient=False)[0]

    def value_and_gradient(self, w: Any, batch: ArrayLike) -> tuple[float, list[Array]]:
        return self._evaluate(w, batch, with_gradient=True)

    def _evaluate(self, w: Any, batch: ArrayLike, with_gradient: bool) -> tuple[float, list[Array]]:
        signals = check.matrix("batch", batch, (None, math.prod(p for _, p in self.shapes)), None)
        factors = check.factors("w", w, self.shapes, signals.dtype)
        rows = np.arange(len(signals))
        return CompiledCost(self, signals.dtype).evaluate(factors, signals, rows, with_gradient)
