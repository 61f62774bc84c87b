"""Matrices with orthonormal rows."""

from dataclasses import dataclass

import numpy as np
import scipy
import sympy as sp
from numpy.typing import ArrayLike

from .. import _validate as check
from .._arrays import Array
from .._scalars import Seed
from .._threads import one_blas_thread
from ._ascent import Project, Reinitialise, ValueAndGradient
from ._matrices import UnitRows
from ._oblique import Oblique
from ._sizes import Cover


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
    def contains(self, w: ArrayLike) -> bool:
        """Say whether the rows of ``w`` have length one and are orthogonal, to within 1e-6."""
        rows = self.validate(w)
        if not super().contains(rows):
            return False
        return bool(np.abs(np.triu(rows @ rows.T, 1)).max() <= check.LENGTH_TOLERANCE)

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
        point = self._point(w)
        time = check.finite("time", time)
        move = time * check.matrix("direction", direction, self.shape)
        check.no_overflow("direction and time", np.vdot(move, move))
        check.fits_in_memory(f"A geodesic with p={self.p:,}", 8 * self.p**2, "lower p")
        among_rows = point @ move.T
        in_space = point.T @ move
        turn_of_rows = scipy.linalg.expm((among_rows - among_rows.T) / 2)
        moved = turn_of_rows @ point @ scipy.linalg.expm(in_space - in_space.T)
        # Without this, round-off accumulates over the steps of a descent.
        return _nearest_orthonormal("w", moved).astype(point.dtype)

    def maximise(
        self,
        function: ValueAndGradient,
        rng: Seed,
        *,
        restarts: int | None = None,
        project: Project | None = None,
        reinitialise: Reinitialise | None = None,
    ) -> Array:
        """Search as :meth:`Manifold.maximise` does. A step turns each row, and orthonormalises."""
        restrict = check.function("project", project, default=lambda w: w)
        return Oblique(self.p, self.d).maximise(
            function,
            rng,
            restarts=restarts,
            project=lambda w: restrict(self.normalise(w)),
            reinitialise=reinitialise,
        )

    def _point(self, w: ArrayLike) -> Array:
        return check.already_orthonormal("w", check.matrix("w", w, self.shape, None))

    def cover(self, norm: str) -> Cover:
        """Return the thesis's ``C = 3 pi e^pi``, with the dimension ``h = pd - d(d + 1)/2``.

        In the Frobenius norm C is sqrt(d) times larger. St(1, 1) is two points, and has h = 1.
        """
        # Claim: stiefel-net
        stretch = sp.sqrt(self.d) if check.norm(norm) == "frobenius" else 1
        dimension = self.p * self.d - sp.Rational(1, 2) * self.d * (self.d + 1)
        h = sp.Integer(1) if dimension == 0 else dimension
        return Cover(C=3 * sp.pi * sp.exp(sp.pi) * stretch, h=h, norm=norm)
