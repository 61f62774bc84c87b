"""What the oblique and Stiefel manifolds share, as sets of matrices with unit rows."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import sympy as sp
from numpy.typing import ArrayLike

from .. import _validate as check
from .._kernels.oblique import squared_length
from .._validate import Array, Scalar, Seed


@dataclass(frozen=True)
class UnitRows(ABC):
    """A set of (d, p) matrices with unit rows, which every rotation of R^p maps to itself."""

    p: Scalar
    d: Scalar

    def __post_init__(self) -> None:
        object.__setattr__(self, "p", check.count_or_symbol("p", self.p))
        object.__setattr__(self, "d", check.count_or_symbol("d", self.d))

    @property
    def shape(self) -> tuple[int, int]:
        """The shape (d, p) of a point, and of a tangent vector."""
        return self.d, self.p

    @abstractmethod
    def normalise(self, w: ArrayLike) -> Array:
        """Return the nearest point of the manifold."""

    def random(self, rng: Seed) -> Array:
        """Draw a point uniformly."""
        d, p = check.count("d", self.d), check.count("p", self.p)
        check.fits_in_memory(f"A point with d={d:,} and p={p:,}", 3 * d * p, "lower d or p")
        return self.normalise(check.generator("rng", rng).standard_normal((d, p)))

    def squared_length(self, vector: ArrayLike) -> float:
        """Return the squared Frobenius norm of a tangent vector."""
        return squared_length(check.matrix("vector", vector, self.shape))

    def gaussian_width(self) -> sp.Expr:
        """Bound ``E sup <G, W>`` from above, for G with independent standard normal entries."""
        return self.d * sp.sqrt(self.p)
