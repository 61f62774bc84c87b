"""HC for any law under which one mean loss concentrates, bounded or not (chapter 10)."""

import sympy as sp

from .. import _validate as check
from .._validate import Scalar
from ..manifolds import Manifold
from ..symbols import delta, n, u
from ._bound import Bound, Lipschitz, cover_for

_FEWEST_SIGNALS = 5


def hc_general(b: Scalar, lipschitz: Lipschitz, manifold: Manifold) -> Bound:
    """Return ``2c sqrt(beta log(n) / n) + c sqrt((beta + u) / n)``, which is (4.70) of the thesis.

    The loss takes values in an interval of length ``b``. Here ``c = b / sqrt(2)`` and
    ``beta = h max(log(2LC / c), 1)``. The bound is infinite for n < 5, and until beta log n reaches
    h log C.

    Examples
    --------
    >>> from sclib.bounds import Lipschitz, hc_general
    >>> from sclib.manifolds import Oblique
    >>> bound = hc_general(1, Lipschitz(1, "row"), Oblique(p=2, d=1))
    >>> bound(n=4), round(bound(n=10_000), 3)
    (inf, 0.109)
    """
    b = check.exact_positive("b", b)
    return _refined("hc_general", b / sp.sqrt(2), None, u, lipschitz, manifold, trivial=b)


def hc_subgaussian(scale: Scalar, slope: Lipschitz, manifold: Manifold) -> Bound:
    """Return the same bound for a loss below |x|^2 / 2, if Pr[|x|^2 >= scale * t] <= exp(-t).

    That tail is assumed for t > 1. Each signal has a Lipschitz constant of its own, and ``slope``
    bounds the root of its mean square. Half of delta goes to the chance Lambda_n that the
    sample's constant exceeds L = slope * (1 + sqrt(2 / (n delta))). With c = 7 scale / 4 and
    t = log(4 / delta), the bound also needs beta log n + t <= n.
    """
    c = 7 * check.exact_positive("scale", scale) / 4
    likely = Lipschitz(slope.constant * (1 + sp.sqrt(2 / (n * delta))), slope.norm)
    return _refined("subgaussian", c, 1, sp.log(4 / delta), likely, manifold, trivial=sp.oo)


def _refined(
    name: str,
    c: sp.Expr,
    reach: int | None,
    t: sp.Expr,
    lipschitz: Lipschitz,
    manifold: Manifold,
    trivial: sp.Expr,
) -> Bound:
    """One gap exceeds c tau with probability at most 2 exp(-n tau^2), for tau up to ``reach``."""
    cover = cover_for(lipschitz, manifold)
    # As a sum of logarithms, because L itself can be too large for a float.
    logarithm = sp.expand_log(sp.log(2 * lipschitz.constant * cover.C / c))
    beta = cover.h * sp.Max(logarithm, 1)
    terms = {
        "confidence": c * sp.sqrt((beta + t) / n),
        "complexity": 2 * c * sp.sqrt(beta * sp.log(n) / n),
    }
    needs = [n - _FEWEST_SIGNALS, beta * sp.log(n) - cover.h * sp.log(cover.C)]
    if reach is not None:
        needs.append(n * reach**2 - beta * sp.log(n) - t)
    return Bound(name, terms, trivial, side_conditions=needs)
