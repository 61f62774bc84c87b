"""Matrices with orthonormal rows."""

from dataclasses import dataclass

import numpy as np
import sympy as sp
from numpy.typing import ArrayLike
from scipy.linalg import expm

from .. import _validate as check
from .._threads import one_blas_thread
from .._validate import Array
from ._protocol import NORMS, Cover
from ._unit_rows import UnitRows


def _nearest_orthonormal(name: str, rows: Array) -> Array:
    scaled = rows / (np.abs(rows).max() or 1)  # so that no singular value overflows
    left, singular, right = np.linalg.svd(scaled, full_matrices=False)
    if singular[-1] <= singular[0] * max(rows.shape) * np.finfo(rows.dtype).eps:
        raise ValueError(
            f"the rows of {name} are linearly dependent, so no one orthonormal matrix is nearest: "
            "pass independent rows."
        )
    return left @ right


@dataclass(frozen=True)
class Stiefel(UnitRows):
    """St(p, d): d orthonormal vectors in R^p, held as the rows of a (d, p) matrix.

    Lengths and geodesics are those of the Frobenius norm. Points of dtype float32 stay float32.
    For ``cover`` and ``gaussian_width``, p and d may be SymPy symbols, which are taken to
    satisfy d <= p and p >= 2. ``tangent`` and ``geodesic`` refuse a ``w`` that is not on the
    manifold, and ``geodesic`` ignores any part of its direction that is not tangent.

    Examples
    --------
    >>> from sclib.manifolds import Stiefel
    >>> Stiefel(p=2, d=2).normalise([[3, 4], [-8, 6]])
    array([[ 0.6,  0.8],
           [-0.8,  0.6]])
    >>> Stiefel(p=64, d=8).cover("operator")
    Cover(C=3*pi*exp(pi), h=476, norm='operator')
    """

    def __post_init__(self) -> None:
        super().__post_init__()
        if sp.sympify(self.d - self.p).is_positive:
            raise check.refuse("d", self.d, f"at most p={self.p} vectors can be orthonormal")

    @one_blas_thread()
    def normalise(self, w: ArrayLike) -> Array:
        """Return the nearest point of the manifold: ``w`` with its singular values set to one."""
        return _nearest_orthonormal("w", check.matrix("w", w, self.shape, None))

    @one_blas_thread()
    def tangent(self, w: ArrayLike, vector: ArrayLike) -> Array:
        """Project ``vector`` onto the tangent space at the point ``w``."""
        point = self._point(w)
        entries = check.matrix("vector", vector, self.shape, point.dtype)
        overlap = entries @ point.T
        return entries - (overlap + overlap.T) @ point / 2

    @one_blas_thread()
    def geodesic(self, w: ArrayLike, direction: ArrayLike, time: float) -> Array:
        """Leave ``w`` with the tangent velocity ``direction``; return the point at ``time``."""
        point, time = self._point(w), check.finite("time", time)
        move = time * check.matrix("direction", direction, self.shape)
        check.no_overflow("direction and time", np.vdot(move, move))
        check.fits_in_memory(f"A geodesic with p={self.p:,}", 8 * self.p**2, "lower p")
        among_rows, in_space = point @ move.T, point.T @ move
        moved = expm((among_rows - among_rows.T) / 2) @ point @ expm(in_space - in_space.T)
        # Without this, round-off accumulates over the steps of a descent.
        return _nearest_orthonormal("w", moved).astype(point.dtype)

    def _point(self, w: ArrayLike) -> Array:
        return check.already_orthonormal("w", check.matrix("w", w, self.shape, None))

    def cover(self, norm: str) -> Cover:
        """Return the thesis's ``C = 3 pi e^pi``, with the dimension ``h = pd - d(d + 1)/2``.

        In the Frobenius norm C is sqrt(d) times larger. St(1, 1) is two points, and has h = 1.
        """
        stretch = sp.sqrt(self.d) if check.one_of("norm", norm, NORMS) == "frobenius" else 1
        dimension = self.p * self.d - sp.Rational(1, 2) * self.d * (self.d + 1)
        h = sp.Integer(1) if dimension == 0 else dimension
        return Cover(C=3 * sp.pi * sp.exp(sp.pi) * stretch, h=h, norm=norm)
