"""Matrices with unit rows."""

from dataclasses import dataclass

from numpy.typing import ArrayLike

from .. import _kernels
from .. import _validate as check
from .._arrays import Array, unit_rows
from ._matrices import UnitRows
from ._sizes import Cover, Entropy, cover_of_balls, entropy_of_spheres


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
        return unit_rows("w", check.matrix("w", w, self.shape, None))

    def tangent(self, w: ArrayLike, vector: ArrayLike) -> Array:
        """Project ``vector`` onto the tangent space at the point ``w``."""
        point = self._point(w)
        return _kernels.oblique.tangent(
            point, check.matrix("vector", vector, self.shape, point.dtype)
        )

    def geodesic(self, w: ArrayLike, direction: ArrayLike, time: float) -> Array:
        """Leave ``w`` with the tangent velocity ``direction``; return the point at ``time``."""
        point = self._point(w)
        time = check.finite("time", time)
        velocity = check.matrix("direction", direction, self.shape, point.dtype)
        moved = _kernels.oblique.geodesic(point, _kernels.oblique.tangent(point, velocity), time)
        check.no_overflow("direction and time", moved.sum())
        return moved

    def _point(self, w: ArrayLike) -> Array:
        return check.already_unit("w", check.matrix("w", w, self.shape, None))

    def cover(self, norm: str) -> Cover:
        """Return the cover with h = pd and C = 3 in the row norm, or else 3 sqrt(d)."""
        return cover_of_balls(self.d, self.p * self.d, norm)  # Claim: oblique-net

    def entropy(self, norm: str, *, up_to_sign: bool = False) -> Entropy:
        """Return the entropy with the dimension d (p - 1). It holds for any subset too."""
        return entropy_of_spheres([self.shape], norm, up_to_sign)
