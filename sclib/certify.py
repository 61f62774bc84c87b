"""Guarantees from a sample: for every parameter of a model at once, or for one fitted parameter.

Both assume independent signals from one law, all within the radius that the model declares. They
refuse a sample that leaves it, but no sample can show that the law stays inside.

The ``model`` is one of :mod:`sclib.models`, ``X`` an (n, p) array of signals, and ``y`` their
(n, q) labels, for ``Supervised`` only.
"""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _validate as check
from ._threads import one_blas_thread
from ._validate import Array
from .models._protocol import Model, checked_labels, require_model

__all__ = ["RiskInterval", "UniformBound", "held_out", "uniform"]

_SHARE_FOR_COVARIANCE = 0.25


@dataclass(frozen=True)
class UniformBound:
    """What :func:`uniform` returns: a bound on the uniform gap, and the argument that gave it.

    Examples
    --------
    For a dictionary, only the size of the sample matters:

    >>> import numpy as np
    >>> from sclib.certify import UniformBound, uniform
    >>> from sclib.models import Dictionary
    >>> from sclib.penalties import L1
    >>> model = Dictionary(p=4, d=4, penalty=L1(0.1))
    >>> best = model.bounds()["best"]
    >>> uniform(model, np.eye(4)) == UniformBound(value=best(4), method=best.method(4))
    True
    """

    value: float
    method: str


@dataclass(frozen=True)
class RiskInterval:
    """What :func:`held_out` returns: a confidence interval for a risk, and the ``mean`` loss.

    Examples
    --------
    One signal says nothing, so the interval is the whole range of the loss:

    >>> from sclib.certify import RiskInterval, held_out
    >>> from sclib.models import PCA
    >>> held_out(PCA(p=2, d=1), [[1, 0]], [[0, 0.5]]) == RiskInterval(low=0, high=0.5, mean=0.125)
    True
    """

    low: float
    high: float
    mean: float


def uniform(
    model: Model, X: ArrayLike, delta: float = 0.05, *, y: ArrayLike | None = None
) -> UniformBound:
    """Bound the gap between mean loss on X and risk, for all parameters of the model at once.

    X may be the training sample. The bound holds with probability at least 1 - delta, and is not
    clipped at the trivial one. For PCA and Analysis, a quarter of delta buys a bound on the
    covariance from X, unless no sample of this size could repay that; where the covariance then
    proves to be of no use, the result is a little above ``bounds()["best"]``. For the other
    models it is that bound. With KSparse, it covers the dictionaries that the model ``contains``.

    Examples
    --------
    >>> from sclib.certify import uniform
    >>> from sclib.manifolds import Oblique
    >>> from sclib.models import Analysis
    >>> X = Oblique(p=49, d=10_000).random(rng=0)  # signals from the sphere
    >>> certificate = uniform(Analysis([(8, 7), (8, 7)]), X)
    >>> round(certificate.value), certificate.method
    (15, 'chain_covariance')
    """
    delta, (signals, _) = check.failure_chance("delta", delta), _sample(model, X, y)
    n, bound = len(signals), model.bounds()["best"]
    if hasattr(model, "covariance_bound"):
        radius, spent = float(model.radius), _SHARE_FOR_COVARIANCE * delta

        def informed(seen: float) -> Any:
            return model.covariance_bound(radius**2 * _largest_mean(seen, 1, -math.log(spent), n))

        # This choice must not look at X: the smaller of the two results could fail more often.
        if informed(0)(n, delta - spent) < bound(n, delta):
            bound, delta = informed(_largest_moment(signals, radius)), delta - spent
    return UniformBound(bound(n, delta), bound.method(n, delta))


def held_out(
    model: Model, w: Any, X: ArrayLike, delta: float = 0.05, *, y: ArrayLike | None = None
) -> RiskInterval:
    """Enclose the risk of ``w`` with probability at least 1 - delta, by empirical Bernstein.

    X must have played no part in fitting or choosing ``w``. To certify the best of k candidates
    on the same X, pass delta / k. No row of ``w`` may be longer than one. Where the model
    has only upper estimates of its losses, ``low`` is 0.

    Examples
    --------
    Half of these signals have the loss 0, and half have 1/2:

    >>> from sclib.certify import held_out
    >>> from sclib.models import PCA
    >>> risk = held_out(PCA(p=2, d=1), [[1, 0]], [[1, 0], [0, 1]] * 5000)
    >>> round(risk.low, 3), round(risk.high, 3)
    (0.243, 0.257)
    """
    delta, (signals, labels) = check.failure_chance("delta", delta), _sample(model, X, y)
    losses, n = model.losses(w, signals, y=labels), len(signals)
    parts = {f"w[{i}]": part for i, part in enumerate(w)} if check.depth(w) == 3 else {"w": w}
    for name, part in parts.items():
        check.within(name, check.matrix(name, part), 1, "pass rows of length one")
    b, t = model.bounds()["best"].trivial, math.log(3 / delta)
    shares = np.clip(losses / b, 0, 1)  # round-off in a length may have pushed one past the range
    mean, margin = float(shares.mean()), 1.0
    if n > 1:
        variance = _largest_mean(float(shares.var(ddof=1)), 1 / 2, t, n // 2)
        margin = math.sqrt(2 * variance * t / n) + t / (3 * n)
    low = max(mean - margin, 0) if getattr(model, "_has_exact_losses", True) else 0
    return RiskInterval(b * low, b * min(mean + margin, 1), b * mean)


def _largest_mean(seen: float, top: float, t: float, count: int) -> float:
    """Bound the mean of a variable in [0, top] from an average, failing with chance exp(-t)."""
    h = top * t / (2 * count)
    return (math.sqrt(seen + h) + math.sqrt(h)) ** 2


@one_blas_thread()
def _largest_moment(signals: Array, radius: float) -> float:
    """Return the largest eigenvalue of the mean of x x^T, in units of the radius."""
    n, p = signals.shape
    if n < p:
        scaled = check.matrix("X", signals) / radius
        return float(np.linalg.eigvalsh(scaled @ scaled.T)[-1] / n)
    total = np.zeros((p, p))
    for _, block in check.blocks(signals):
        scaled = block / radius
        total += scaled.T @ scaled
    return float(np.linalg.eigvalsh(total)[-1] / n)


def _sample(model: Any, X: ArrayLike, y: ArrayLike | None) -> tuple[Array, Array | None]:
    require_model(model)
    signals = check.signals("X", X, model.p)
    labels = checked_labels(model, "y", y, len(signals))
    for name, rows, limit in [("X", signals, "radius"), ("y", labels, "label_radius")]:
        if rows is not None:
            radius = check.concrete(limit, getattr(model, limit))
            remedy = f"rescale {name}, or declare a {limit} that holds for the whole law"
            check.within(name, rows, radius, remedy)
    return signals, labels
