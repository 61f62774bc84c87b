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
    stay float32.
    """

    def normalise(self, w: ArrayLike) -> Array:
        """Return the nearest point of the manifold."""
        return check.unit_rows("w", check.matrix("w", w, self.shape, None))

    def tangent(self, w: ArrayLike, vector: ArrayLike) -> Array:
        """Project ``vector`` onto the tangent space at the point ``w``."""
        point = check.matrix("w", w, self.shape, None)
        return kernels.tangent(point, check.matrix("vector", vector, self.shape, point.dtype))

    def geodesic(self, w: ArrayLike, direction: ArrayLike, time: float) -> Array:
        """Leave ``w`` with the tangent velocity ``direction``; return the point at ``time``."""
        point = check.matrix("w", w, self.shape, None)
        velocity = check.matrix("direction", direction, self.shape, point.dtype)
        return kernels.geodesic(point, velocity, check.finite("time", time))

    def cover(self, norm: str) -> Cover:
        return _cover_of_spheres(self.d, self.p * self.d, norm)


@dataclass(frozen=True)
class Product:
    """A product of oblique manifolds. A point is a list with one matrix for each factor."""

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
            if not isinstance(point, list | tuple) or len(point) != len(self.factors):
                raise check.refuse(name, point, f"pass a list of {len(self.factors)} matrices")
        return list(zip(self.factors, *points.values(), strict=True))

    def random(self, rng: Seed) -> list[Array]:
        generator = check.generator("rng", rng)
        return [factor.random(generator) for factor in self.factors]

    def normalise(self, w: Sequence[ArrayLike]) -> list[Array]:
        return [factor.normalise(part) for factor, part in self._paired(w=w)]

    def tangent(self, w: Sequence[ArrayLike], vector: Sequence[ArrayLike]) -> list[Array]:
        return [factor.tangent(*parts) for factor, *parts in self._paired(w=w, vector=vector)]

    def geodesic(
        self, w: Sequence[ArrayLike], direction: Sequence[ArrayLike], time: float
    ) -> list[Array]:
        pairs = self._paired(w=w, direction=direction)
        return [factor.geodesic(part, velocity, time) for factor, part, velocity in pairs]

    def squared_length(self, vector: Sequence[ArrayLike]) -> float:
        return sum(factor.squared_length(part) for factor, part in self._paired(vector=vector))

    def cover(self, norm: str) -> Cover:
        spheres = sum(factor.d for factor in self.factors)
        return _cover_of_spheres(spheres, sum(f.p * f.d for f in self.factors), norm)

    def gaussian_width(self) -> sp.Expr:
        return sp.Add(*(factor.gaussian_width() for factor in self.factors))
