"""Principal component analysis (chapter 11)."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import sympy as sp
from numpy.typing import ArrayLike

from .. import _validate as check
from .._threads import one_blas_thread
from .._validate import Array, Scalar
from ..bounds import Bound, Lipschitz, hc, hc_general, mr
from ..bounds._best import Best, with_best
from ..bounds._deviations import bernstein, hoeffding
from ..coding._least_squares import LeastSquares
from ..manifolds import Stiefel
from ..manifolds._protocol import NORMS
from ..symbols import delta, n
from ._protocol import SearchSpace

_WIDEST = sp.Rational(1, 4)  # the largest variance of a variable in [0, 1]


@dataclass(frozen=True)
class PCA:
    """The loss ``min_a |x - a @ D|^2 / 2``, over (d, p) matrices D with orthonormal rows.

    The subspace passes through the origin. Centre the signals by a mean that was fixed
    beforehand, not by the sample's own, which would make them dependent.

    Parameters
    ----------
    p, d : int
        The length of a signal and the number of components, at most p.
    radius : float
        The bounds hold for every law of signals with ``|x| <= radius``. Declare it before seeing
        the sample.

    Examples
    --------
    >>> from sclib import symbols
    >>> from sclib.models import PCA
    >>> round(PCA(p=49, d=10).bounds()["hc"](n=10**6), 4)
    0.0269
    >>> PCA(p=2, d=1).losses([[1, 0]], [[0.6, 0.8]])  # half of 0.8 squared
    array([0.32])
    >>> PCA(symbols.p, symbols.d, symbols.radius).lipschitz("row")
    Lipschitz(constant=R**2*sqrt(d)/2, norm='row')
    """

    p: Scalar
    d: Scalar
    radius: Scalar = 1.0

    def __post_init__(self) -> None:
        manifold = Stiefel(self.p, self.d)
        object.__setattr__(self, "p", manifold.p)
        object.__setattr__(self, "d", manifold.d)
        object.__setattr__(self, "radius", check.positive_or_symbol("radius", self.radius))

    @property
    def manifold(self) -> Stiefel:
        """The :class:`~sclib.manifolds.Stiefel` manifold of d orthonormal rows of length p."""
        return Stiefel(self.p, self.d)

    def lipschitz(self, norm: str = "row") -> Lipschitz:
        """Return the Lipschitz constant of the loss in D."""
        stretch = sp.sqrt(self.d) if check.one_of("norm", norm, NORMS) == "row" else 1
        return Lipschitz(stretch * check.exact(self.radius) ** 2 / 2, norm)

    def bounds(self) -> dict[str, Bound]:
        """Return the bounds "hc", "mr", "hc_general" and "best" on the uniform gap.

        The third is the thesis's Proposition 5.1, with its larger constant L = 2 sqrt(d).
        """
        square = check.exact(self.radius) ** 2
        b, generous = square / 2, Lipschitz(2 * sp.sqrt(self.d) * square, "operator")
        classic = {
            "hc": hc(b, self.lipschitz("operator"), self.manifold),
            "mr": mr(b, square * self.d / sp.sqrt(n)),
            "hc_general": hc_general(b, generous, self.manifold),
        }
        return with_best(classic, [self._second_moment(), self._spectral("spectral", _WIDEST)])

    def covariance_bound(self, s: Scalar) -> Bound:
        """Return the best bound for laws in the ball with ``E <w, x>^2 <= s`` whenever ``|w| = 1``.

        Like the radius, s must be known beforehand. ``certify.uniform`` takes it from a sample.
        """
        s = check.exact_positive("s", s) / check.exact(self.radius) ** 2
        informed = self._spectral("spectral_covariance", s)
        return Best([self.bounds()["best"], informed])

    def _second_moment(self) -> Bound:
        b, p, d = check.exact(self.radius) ** 2 / 2, sp.sympify(self.p), self.d
        terms = {
            "complexity": b * sp.sqrt(d * (p - d) * (p - 1) / n) / p,
            "length": b * (1 - d / p) / (2 * sp.sqrt(n)),
            "confidence": hoeffding(b, -sp.log(delta)),
        }
        return Bound("second_moment", terms, trivial=b)

    def _spectral(self, name: str, variance: sp.Expr) -> Bound:
        b, p, d = check.exact(self.radius) ** 2 / 2, sp.sympify(self.p), self.d
        t = sp.log(4 * p / delta)
        terms = {
            "spectrum": b * sp.Min(d, p - d) * bernstein(1, variance, t),
            "length": sp.Piecewise((hoeffding(b, sp.log(4 / delta)), 2 * d < p), (0, True)),
        }
        return Bound(name, terms, trivial=b)

    def subgaussian_bound(self, scale: Scalar) -> Bound:
        """Bound the uniform gap for every law with ``Pr[|x|^2 >= scale * t] <= exp(-t)``, t > 1.

        The signals need not be bounded, and ``radius`` plays no part. With t = log(1 / delta),
        it is ``scale * sqrt(p - d) / 2`` times
        ``(sqrt(3) + sqrt(12 t)) / sqrt(n) + sqrt(2) t / n``.
        """
        factor = check.exact_positive("scale", scale) * sp.sqrt(self.p - self.d) / 2
        t = -sp.log(delta)
        terms = {
            "confidence": factor * (sp.sqrt(12 * t / n) + sp.sqrt(2) * t / n),
            "complexity": factor * sp.sqrt(3 / n),
        }
        return Bound("subgaussian", terms, trivial=sp.oo)

    def losses(self, w: ArrayLike, X: ArrayLike, *, y: ArrayLike | None = None) -> Array:
        """Return half the squared distance of each row of X from the span of the rows of ``w``.

        The rows of ``w`` need not be orthonormal, nor even independent.
        """
        check.no_labels("y", y)
        with one_blas_thread():
            return np.concatenate([losses for *_, losses in self._fits(w, self._signals(X))])

    def loss_and_gradient(
        self,
        w: ArrayLike,
        X: ArrayLike,
        *,
        y: ArrayLike | None = None,
        weights: ArrayLike | None = None,
    ) -> tuple[float, Array]:
        """Return the mean loss, or the sum under ``weights``, and its Euclidean gradient in w.

        Where the rows of ``w`` are dependent, the loss jumps and the gradient means nothing.
        """
        check.no_labels("y", y)
        signals = self._signals(X)
        weights = check.sample_weights("weights", weights, len(signals))
        value, gradient = 0.0, np.zeros((self.d, self.p))
        with one_blas_thread():
            for rows, codes, residuals, losses in self._fits(w, signals):
                value += float(weights[rows] @ losses)
                gradient -= (codes.T * weights[rows]) @ residuals
        return value, gradient

    def _signals(self, X: ArrayLike) -> Array:
        return check.signals("X", X, self.p)

    def _fits(self, w: ArrayLike, signals: Array) -> Iterator[tuple[slice, Array, Array, Array]]:
        """For each block, yield its rows, codes, residuals and losses."""
        span = LeastSquares(check.matrix("w", w, (self.d, self.p)))
        for rows, block in check.blocks(signals):
            check.no_overflow("X", np.vdot(block, block))
            coordinates = block @ span.basis.T
            # Subtracting squared lengths would lose a small residual beside a large mean.
            residuals = block - coordinates @ span.basis
            yield rows, coordinates @ span.to_codes, residuals, (residuals**2).sum(axis=1) / 2

    def _search_space(self, signals: Array, labels: None, weights: Array) -> SearchSpace:
        check.no_overflow("X", np.vdot(signals, signals))
        check.fits_in_memory(f"A covariance with p={self.p:,}", 4 * self.p**2, "lower p")
        moment = (signals.T * weights) @ signals

        def value_and_gradient(parts: list[Array]) -> tuple[float, list[Array]]:
            pulled = parts[0] @ moment
            within = pulled @ parts[0].T
            return (np.trace(moment) - np.trace(within)) / 2, [within @ parts[0] - pulled]

        return SearchSpace(
            [(self.d, self.p)],
            value_and_gradient,
            lift=lambda parts: parts[0],
            enter=lambda parts: [self.manifold.normalise(parts[0])],
            # The loss counts what the atoms miss, so they take the lowest eigenvalues.
            solve=lambda: np.linalg.eigh(moment)[1].T[: self.d].copy(),
        )
