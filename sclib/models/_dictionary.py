"""Sparse dictionaries: the worked example of chapters 7 and 8."""

from dataclasses import dataclass

import sympy as sp
from numpy.typing import ArrayLike

from .. import _validate as check
from .._validate import Array, Scalar
from ..bounds import Bound, Lipschitz, gaussian_complexity, hc, hc_beta, mr
from ..coding import lasso
from ..manifolds import Oblique
from ..penalties import L1
from ._protocol import SearchSpace


@dataclass(frozen=True)
class Dictionary:
    """The loss min_a |x - a @ D|^2 / 2 + penalty(a), over (d, p) matrices D with unit rows.

    Parameters
    ----------
    p, d : int
        The length of a signal and the number of atoms.
    penalty : L1
    radius : float
        The bounds hold for every law of signals with |x| <= radius. Declare it before seeing
        the sample.

    Examples
    --------
    >>> model = Dictionary(p=64, d=128, penalty=L1(0.1))
    >>> round(model.bounds()["hc"](n=10**6), 4)
    0.1005
    """

    p: Scalar
    d: Scalar
    penalty: L1
    radius: Scalar = 1.0

    def __post_init__(self) -> None:
        object.__setattr__(self, "p", check.count_or_symbol("p", self.p))
        object.__setattr__(self, "d", check.count_or_symbol("d", self.d))
        object.__setattr__(self, "radius", check.positive_or_symbol("radius", self.radius))
        if not isinstance(self.penalty, L1):
            raise check.refuse("penalty", self.penalty, "pass sclib.penalties.L1(weight)")

    @property
    def manifold(self) -> Oblique:
        return Oblique(self.p, self.d)

    @property
    def _loss_range(self) -> sp.Expr:
        return check.exact(self.radius) ** 2 / 2  # the cost of the zero code

    def lipschitz(self, norm: str = "row") -> Lipschitz:
        """Return the Lipschitz constant of the loss in D. One number serves in every norm."""
        largest_code = self.penalty._largest_code(self._loss_range)
        return Lipschitz(check.exact(self.radius) * largest_code, norm)

    def bounds(self) -> dict[str, Bound]:
        """Return the bounds "hc", "mr" and "hc_beta" on the uniform gap."""
        b, manifold = self._loss_range, self.manifold
        return {
            "hc": hc(b, self.lipschitz("row"), manifold),
            "mr": mr(b, gaussian_complexity(self.lipschitz("frobenius"), manifold)),
            "hc_beta": hc_beta(b, self.lipschitz("row"), manifold),
        }

    def losses(self, w: ArrayLike, X: ArrayLike, *, y: ArrayLike | None = None) -> Array:
        """Return the exact loss of the dictionary ``w`` on each row of X."""
        check.no_labels("y", y)
        return lasso(X, self._atoms(w), self._weight).cost

    def loss_and_gradient(
        self, w: ArrayLike, X: ArrayLike, *, weights: ArrayLike | None = None
    ) -> tuple[float, Array]:
        """Return the mean loss, or the sum under ``weights``, and its Euclidean gradient in w.

        Where a signal has several optimal codes the loss may have a kink; one of them is used.
        """
        atoms, signals = self._atoms(w), check.matrix("X", X, (None, self.p))
        weights = check.sample_weights(weights, len(signals))
        codes = lasso(signals, atoms, self._weight)
        residuals = signals - codes.values @ atoms
        return float(weights @ codes.cost), -(codes.values.T * weights) @ residuals

    @property
    def _weight(self) -> float:
        return check.concrete("weight", self.penalty.weight)

    def _atoms(self, w: ArrayLike) -> Array:
        return check.matrix("w", w, (self.d, self.p))

    def _search_space(self, signals: Array, weights: Array) -> SearchSpace:
        def value_and_gradient(parts: list[Array]) -> tuple[float, list[Array]]:
            value, gradient = self.loss_and_gradient(parts[0], signals, weights=weights)
            return value, [gradient]

        return SearchSpace([(self.d, self.p)], value_and_gradient, lambda parts: parts[0])
