"""Matrices with unit rows, and lists of them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import sympy as sp
from numpy.typing import ArrayLike

from .. import _validate as check
from .._kernels import oblique as kernels
from .._validate import Array, Scalar, Seed
from ._protocol import NORMS, Cover
from ._unit_rows import UnitRows


def _cover_of_spheres(spheres: Scalar, coordinates: Scalar, norm: str) -> Cover:
    # Rows that each move by eps / sqrt(spheres) move by at most eps in the other norms.
    stretch = 1 if check.one_of("norm", norm, NORMS) == "row" else sp.sqrt(spheres)
    return Cover(C=sp.Integer(3) * stretch, h=sp.sympify(coordinates), norm=norm)


@dataclass(frozen=True)
class Oblique(UnitRows):
    """Ob(p, d): d unit vectors in R^p, held as the rows of a (d, p) matrix.

    For ``cover`` and ``gaussian_width``, p and d may be SymPy symbols. Points of dtype float32
    stay float32. ``tangent`` and ``geodesic`` refuse a ``w`` that is not on the manifold, and
    ``geodesic`` ignores any part of its direction that is not tangent.

    Examples
    --------
    >>> import numpy as np
    >>> from sclib.manifolds import Oblique
    >>> circle = Oblique(p=2, d=1)
    >>> circle.normalise([[3, 4]])
    array([[0.6, 0.8]])
    >>> circle.tangent([[1, 0]], [[5, 1]])
    array([[0., 1.]])
    >>> circle.geodesic([[1, 0]], [[0, 1]], time=np.pi / 3).round(3)
    array([[0.5  , 0.866]])
    """

    def normalise(self, w: ArrayLike) -> Array:
        """Return the nearest point of the manifold."""
        return check.unit_rows("w", check.matrix("w", w, self.shape, None))

    def tangent(self, w: ArrayLike, vector: ArrayLike) -> Array:
        """Project ``vector`` onto the tangent space at the point ``w``."""
        point = self._point(w)
        return kernels.tangent(point, check.matrix("vector", vector, self.shape, point.dtype))

    def geodesic(self, w: ArrayLike, direction: ArrayLike, time: float) -> Array:
        """Leave ``w`` with the tangent velocity ``direction``; return the point at ``time``."""
        point, time = self._point(w), check.finite("time", time)
        velocity = check.matrix("direction", direction, self.shape, point.dtype)
        moved = kernels.geodesic(point, kernels.tangent(point, velocity), time)
        check.no_overflow("direction and time", moved.sum())
        return moved

    def _point(self, w: ArrayLike) -> Array:
        return check.already_unit("w", check.matrix("w", w, self.shape, None))

    def cover(self, norm: str) -> Cover:
        """Return the cover with h = pd and C = 3 in the row norm, or else 3 sqrt(d)."""
        return _cover_of_spheres(self.d, self.p * self.d, norm)


@dataclass(frozen=True)
class Product:
    """A product of oblique manifolds. A point is a list with one matrix for each factor.

    ``factors`` is a list of :class:`Oblique`. A tangent vector is a list like a point.

    Examples
    --------
    >>> from sclib.manifolds import Oblique, Product
    >>> both = Product([Oblique(p=4, d=5), Oblique(p=9, d=2)])
    >>> [part.shape for part in both.random(rng=0)]
    [(5, 4), (2, 9)]
    >>> both.cover("row").h, both.gaussian_width()  # 20 + 18, and 5 * 2 + 2 * 3
    (38, 16)
    """

    factors: Sequence[Oblique]

    def __post_init__(self) -> None:
        factors = self.factors
        if not (
            isinstance(factors, list | tuple)
            and factors
            and all(isinstance(factor, Oblique) for factor in factors)
        ):
            raise check.refuse("factors", factors, "pass a list of one or more Oblique")
        object.__setattr__(self, "factors", tuple(factors))

    def _paired(self, **points: Sequence[ArrayLike]) -> list[tuple[Any, ...]]:
        for name, point in points.items():
            if not check.depth(point) or len(point) != len(self.factors):
                raise check.refuse(name, point, f"pass a list of {len(self.factors)} matrices")
        return list(zip(self.factors, *points.values(), strict=True))

    def random(self, rng: Seed) -> list[Array]:
        """Draw each factor uniformly and independently."""
        generator = check.generator("rng", rng)
        return [factor.random(generator) for factor in self.factors]

    def normalise(self, w: Sequence[ArrayLike]) -> list[Array]:
        """Return the nearest point of the manifold."""
        return [factor.normalise(part) for factor, part in self._paired(w=w)]

    def tangent(self, w: Sequence[ArrayLike], vector: Sequence[ArrayLike]) -> list[Array]:
        """Project ``vector`` onto the tangent space at the point ``w``."""
        return [factor.tangent(*parts) for factor, *parts in self._paired(w=w, vector=vector)]

    def geodesic(
        self, w: Sequence[ArrayLike], direction: Sequence[ArrayLike], time: float
    ) -> list[Array]:
        """Leave ``w`` with the tangent velocity ``direction``; return the point at ``time``."""
        pairs = self._paired(w=w, direction=direction)
        return [factor.geodesic(part, velocity, time) for factor, part, velocity in pairs]

    def squared_length(self, vector: Sequence[ArrayLike]) -> float:
        """Return the sum of the squares of all entries of a tangent vector."""
        return sum(factor.squared_length(part) for factor, part in self._paired(vector=vector))

    def cover(self, norm: str) -> Cover:
        """Return a cover whose h counts the entries of all factors.

        C is 3 in the row norm, and otherwise 3 times the root of the number of all rows.
        """
        spheres = sum(factor.d for factor in self.factors)
        return _cover_of_spheres(spheres, sum(f.p * f.d for f in self.factors), norm)

    def gaussian_width(self) -> sp.Expr:
        """Return the sum of the factors' bounds on their Gaussian widths."""
        return sp.Add(*(factor.gaussian_width() for factor in self.factors))
