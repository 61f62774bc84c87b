"""What the classes of single matrices share."""

from dataclasses import dataclass

import numpy as np
import sympy as sp
from numpy.typing import ArrayLike

from .. import _kernels
from .. import _validate as check
from .._arrays import Array
from .._scalars import Scalar, Seed
from ._manifold import Manifold


@dataclass(frozen=True)
class Matrices(Manifold):
    """A set of (d, p) matrices."""

    p: Scalar
    d: Scalar

    def __post_init__(self) -> None:
        check.fields(self, p=check.count_or_symbol, d=check.count_or_symbol)

    @property
    def shape(self) -> tuple[int, int]:
        """The shape (d, p) of a point, and of a tangent vector."""
        return self.d, self.p

    def validate(self, w: ArrayLike) -> Array:
        """Return a float64 copy of ``w``, or raise unless it is (d, p). It may lie outside."""
        return check.matrix("w", w, self.shape).copy()

    def squared_length(self, vector: ArrayLike) -> float:
        """Return the squared Frobenius norm of a tangent vector."""
        return _kernels.oblique.squared_length(check.matrix("vector", vector, self.shape))

    def _gaussian_matrix(self, rng: Seed) -> Array:
        d = int(check.concrete("d", self.d))
        p = int(check.concrete("p", self.p))
        check.fits_in_memory(f"A point with d={d:,} and p={p:,}", 3 * d * p, "lower d or p")
        return check.generator("rng", rng).standard_normal((d, p))


@dataclass(frozen=True)
class UnitRows(Matrices):
    """A set of (d, p) matrices with unit rows."""

    def contains(self, w: ArrayLike) -> bool:
        """Say whether the length of every row of ``w`` is within 1e-6 of one."""
        lengths = np.hypot.reduce(self.validate(w), axis=1, initial=0)
        return bool(np.abs(lengths - 1).max() <= check.LENGTH_TOLERANCE)

    def random(self, rng: Seed) -> Array:
        """Draw a point uniformly."""
        return self.normalise(self._gaussian_matrix(rng))

    def gaussian_width(self) -> sp.Expr:
        """Return ``d sqrt(p)``, which bounds the Gaussian width."""
        return self.d * sp.sqrt(self.p)  # Claim: manifold-widths

    def _step_unit(self) -> float:
        return 1.0
