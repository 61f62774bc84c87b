"""Measurements to hold against the bounds.

Each is a supremum found by ascent, so it is a lower estimate: it can refute a bound, but it
cannot confirm one.
"""

import warnings
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike
from scipy import stats

from . import _validate as check
from ._threads import one_blas_thread
from ._validate import Array, Seed
from .manifolds import Oblique, Product
from .models._protocol import Model
from .optim._ascent import maximise

__all__ = ["Complexity", "Gap", "rademacher", "uniform_gap"]

_FRESH_PER_SIGNAL = 10


@dataclass(frozen=True, eq=False)
class Gap:
    """A difference of mean loss, the parameter ``w`` that has it, and the kind of estimate."""

    value: float
    w: Any
    kind: Literal["exact", "lower"]


@dataclass(frozen=True)
class Complexity:
    """A Monte Carlo mean, its 95% confidence interval, and the kind of estimate."""

    value: float
    interval: tuple[float, float]
    kind: Literal["exact", "lower"]


def uniform_gap(
    model: Model,
    X: ArrayLike,
    X_fresh: ArrayLike,
    rng: Seed,
    *,
    y: ArrayLike | None = None,
    y_fresh: ArrayLike | None = None,
    restarts: int | None = None,
) -> Gap:
    """Search the model's class for the largest difference of mean loss between two samples.

    ``X_fresh`` stands in for the law of the signals. The search fits its noise too, which
    inflates the gap by about sqrt(1 + len(X) / len(X_fresh)); so it warns unless ``X_fresh``
    is at least ten times as large as X.

    Parameters
    ----------
    model : a model of ``sclib.models``
    X, X_fresh : (n, p) and (m, p) arrays
    rng : Generator or seed
    y, y_fresh : arrays, optional
        Labels, for a model that takes them.
    restarts : int, optional
        Random starts for each sign of the difference; each costs 100 passes over both samples.
        The default is 8 for an analysis operator, and falls to 1 for a large dictionary.
    """
    check.no_labels("y", y)
    check.no_labels("y_fresh", y_fresh)
    sample = check.matrix("X", X, (None, model.p))
    fresh = check.matrix("X_fresh", X_fresh, (None, model.p))
    generator = check.generator("rng", rng)
    n, m = len(sample), len(fresh)
    if m < _FRESH_PER_SIGNAL * n:
        warnings.warn(
            f"X_fresh has {m} signals, so its own noise inflates the gap: "
            f"pass at least {_FRESH_PER_SIGNAL * n}, ten times as many as X.",
            stacklevel=2,
        )
    signals = np.concatenate([sample, fresh])
    weights = np.concatenate([np.full(n, 1 / n), np.full(m, -1 / m)])
    found = [_supremum(model, signals, sign * weights, restarts, generator) for sign in (1, -1)]
    value, w = max(found, key=lambda pair: pair[0])
    return Gap(abs(value), w, "lower")


def rademacher(
    model: Model,
    X: ArrayLike,
    rng: Seed,
    *,
    y: ArrayLike | None = None,
    pairs: int = 10,
    restarts: int | None = None,
) -> Complexity:
    """Estimate the mean, over random signs s, of the largest mean of s_i * loss(w, x_i).

    Each draw of the signs is paired with its negative, which cancels the noise from the part of
    the loss that does not depend on w. The interval is Student's, over ``pairs`` such pairs; it
    accounts for the signs, not for what the ascent misses. See ``uniform_gap`` for the rest.
    """
    check.no_labels("y", y)
    signals = check.matrix("X", X, (None, model.p))
    pairs, generator = check.count("pairs", pairs, minimum=2), check.generator("rng", rng)
    suprema = [
        [_supremum(model, signals, side * weights, restarts, generator)[0] for side in (1, -1)]
        for weights in generator.choice([-1, 1], size=(pairs, len(signals))) / len(signals)
    ]
    draws = np.mean(suprema, axis=1)
    value, margin = float(draws.mean()), float(stats.t.ppf(0.975, pairs - 1) * stats.sem(draws))
    return Complexity(value, (value - margin, value + margin), "lower")


@one_blas_thread()
def _supremum(
    model: Model, signals: Array, weights: Array, restarts: int | None, rng: np.random.Generator
) -> tuple[float, Any]:
    space = model._search_space(signals, weights)
    if restarts is None:
        # Good and bad rows average out, so starts differ less the more rows there are.
        restarts = int(np.clip(32 // sum(d for d, _ in space.shapes), 1, 8))
    manifold = Product([Oblique(p, d) for d, p in space.shapes])
    restarts = check.count("restarts", restarts)
    _, best = maximise(space.value_and_gradient, manifold, space.enter, restarts, rng)
    w = space.lift(best)
    return float(weights @ model.losses(w, signals)), w
