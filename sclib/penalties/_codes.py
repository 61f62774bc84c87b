"""Penalties g on the code of a signal in a dictionary (chapter 9)."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
import sympy as sp
from numpy.typing import ArrayLike

from .. import _validate as check
from .._validate import Array, Scalar


def _validate(penalty: object, **rules: Callable[[str, Any], Scalar]) -> None:
    for name, rule in rules.items():
        object.__setattr__(penalty, name, rule(name, getattr(penalty, name)))


def _magnitudes(codes: ArrayLike) -> Array:
    return np.abs(np.atleast_1d(check.array("codes", codes)))


def _budget_and_size(t: Scalar, d: Scalar) -> tuple[sp.Expr, sp.Expr]:
    return check.exact(check.nonnegative_or_symbol("t", t)), sp.sympify(
        check.count_or_symbol("d", d)
    )


def _exponent(value: Scalar) -> sp.Expr:
    """SymPy takes exact roots by factoring, which never ends for an exponent like 0.1234567."""
    exact = check.exact(value)
    return sp.Float(exact, 30) if exact.is_Rational and max(exact.p, exact.q) > 20 else exact


@dataclass(frozen=True)
class L1:
    """``g(a) = weight * |a|_1``, with the usual lasso weight. The 2014 paper's lambda is 1/weight.

    Examples
    --------
    >>> from sclib.penalties import L1
    >>> L1(0.5)([[3, -4], [0, 1]])
    array([3.5, 0.5])
    >>> L1(0.5).g_bar(t=1, d=2)
    2
    """

    weight: Scalar

    def __post_init__(self) -> None:
        _validate(self, weight=check.positive_or_symbol)

    def __call__(self, codes: ArrayLike) -> Array:
        """Return the penalty of each code, along the last axis."""
        return check.concrete("weight", self.weight) * _magnitudes(codes).sum(axis=-1)

    def g_bar(self, t: Scalar, d: Scalar) -> sp.Expr:
        """Return t / weight, the largest l1 norm of a code whose penalty is at most t."""
        return _budget_and_size(t, d)[0] / check.exact(self.weight)

    @property
    def _growth(self) -> sp.Expr:
        """An exponent e with g_bar(s t) <= s**e g_bar(t) for all s >= 1."""
        return sp.Integer(1)


@dataclass(frozen=True)
class LpPower:
    """``g(a) = |weight * a|_p ** q``, for any p, q > 0. It is convex if both are at least 1.

    Examples
    --------
    >>> from sclib.penalties import LpPower
    >>> LpPower(weight=2, p=2, q=1)([[3, -4]])
    array([10.])
    >>> LpPower(weight=2, p=2, q=1).g_bar(t=1, d=9)  # each of the nine entries is 1/6
    3/2
    """

    weight: Scalar
    p: Scalar
    q: Scalar

    def __post_init__(self) -> None:
        positive = check.positive_or_symbol
        _validate(self, weight=positive, p=positive, q=positive)

    def __call__(self, codes: ArrayLike) -> Array:
        """Return the penalty of each code, along the last axis."""
        weight, p, q = self._numbers
        sizes = _magnitudes(codes)
        largest = sizes.max(axis=-1)
        scaled = sizes / np.where(largest > 0, largest, 1)[..., None]  # keeps a large p in range
        return (weight * largest) ** q * (scaled**p).sum(axis=-1) ** (q / p)

    def g_bar(self, t: Scalar, d: Scalar) -> sp.Expr:
        """Return the largest l1 norm of a code whose penalty is at most t."""
        t, d = _budget_and_size(t, d)
        return (
            d ** sp.Max(1 - 1 / _exponent(self.p), 0) * t**self._growth / check.exact(self.weight)
        )

    @property
    def _growth(self) -> sp.Expr:
        return 1 / _exponent(self.q)

    @property
    def _numbers(self) -> tuple[float, float, float]:
        weight, p, q = (check.concrete(name, getattr(self, name)) for name in ("weight", "p", "q"))
        return weight, p, q


@dataclass(frozen=True)
class ElasticNet:
    """``g(a) = weight * |a|_1 + ridge * |a|_2 ** 2``.

    Examples
    --------
    >>> from sclib.penalties import ElasticNet
    >>> ElasticNet(weight=1, ridge=2)([[3, -4]])  # 7 + 2 * 25
    array([57.])
    >>> ElasticNet(weight=1, ridge=2).g_bar(t=3, d=1)
    1
    """

    weight: Scalar
    ridge: Scalar

    def __post_init__(self) -> None:
        _validate(self, weight=check.positive_or_symbol, ridge=check.nonnegative_or_symbol)

    def __call__(self, codes: ArrayLike) -> Array:
        """Return the penalty of each code, along the last axis."""
        squares = (_magnitudes(codes) ** 2).sum(axis=-1)
        return L1(self.weight)(codes) + check.concrete("ridge", self.ridge) * squares

    def g_bar(self, t: Scalar, d: Scalar) -> sp.Expr:
        """Return the largest l1 norm of a code whose penalty is at most t."""
        t, d = _budget_and_size(t, d)
        weight, ridge = check.exact(self.weight), check.exact(self.ridge)
        return 2 * t / (weight + sp.sqrt(weight**2 + 4 * ridge * t / d))

    @property
    def _growth(self) -> sp.Expr:
        return sp.Integer(1)


@dataclass(frozen=True)
class KSparse:
    """``g(a) = 0`` if a has at most k entries other than zero, and infinity otherwise.

    This penalty restricts the class of dictionaries, to those with
    ``kappa * |a|_1^2 <= |a @ D|^2`` for every such code; ``Dictionary.contains`` tests one. Only
    dictionaries whose atoms are orthonormal k at a time reach kappa = 1 / k, and the class may be
    empty for smaller kappa too. For k = 2 it holds the dictionaries in which no two atoms have
    an inner product above 1 - 2 kappa in size.

    Examples
    --------
    >>> from sclib.penalties import KSparse
    >>> KSparse(k=2, kappa=0.25)([[3, 0, -4], [1, 1, 1]])
    array([ 0., inf])
    >>> KSparse(k=2, kappa=0.25).g_bar(t=0.5, d=3)
    4
    """

    k: Scalar
    kappa: Scalar

    def __post_init__(self) -> None:
        _validate(self, k=check.count_or_symbol, kappa=check.positive_or_symbol)
        if sp.sympify(self.k * self.kappa - 1 - 1e-15).is_positive:
            remedy = f"no dictionary of unit atoms has it; pass at most 1/k = 1/{self.k}"
            raise check.refuse("kappa", self.kappa, remedy)

    def __call__(self, codes: ArrayLike) -> Array:
        """Return the penalty of each code, along the last axis."""
        used = np.count_nonzero(_magnitudes(codes), axis=-1)
        return np.where(used <= check.concrete("k", self.k), 0.0, np.inf)[()]

    def g_bar(self, t: Scalar, d: Scalar) -> sp.Expr:
        """Return ``2 sqrt(2 t / kappa)``, which bounds ``|a|_1`` for a code no worse than zero.

        The signal has ``|x|^2 / 2 <= t``, and the dictionary lies in the class.
        """
        return 2 * sp.sqrt(2 * _budget_and_size(t, d)[0] / check.exact(self.kappa))

    @property
    def _growth(self) -> sp.Expr:
        return sp.Rational(1, 2)


CodePenalty: TypeAlias = L1 | LpPower | ElasticNet | KSparse
