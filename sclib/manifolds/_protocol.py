"""What every manifold offers: its geometry, and its size in a named norm."""

from dataclasses import dataclass
from typing import Any, Protocol

import sympy as sp

from .. import _validate as check
from .._validate import Scalar, Seed

NORMS = ("row", "operator", "frobenius")


@dataclass(frozen=True)
class Cover:
    """For each eps in (0, 1], some eps-net in ``norm`` has at most (C / eps) ** h points."""

    C: Scalar
    h: Scalar
    norm: str

    def log_size(self, eps: Scalar) -> sp.Expr:
        """Return the bound on the logarithm of the covering number at radius ``eps``."""
        radius = check.exact_positive("eps", eps)
        if (radius - 1).is_positive:
            raise check.refuse("eps", eps, "the count holds up to 1; a 1-net serves beyond that")
        return self.h * sp.log(self.C / radius)


class Geometry(Protocol):
    """What descent asks of a set of parameters."""

    def normalise(self, w: Any) -> Any: ...
    def tangent(self, w: Any, vector: Any) -> Any: ...
    def geodesic(self, w: Any, direction: Any, time: float) -> Any: ...
    def squared_length(self, vector: Any) -> float: ...


class Manifold(Geometry, Protocol):
    """What the bounds and the searches ask of it besides."""

    def random(self, rng: Seed) -> Any: ...
    def cover(self, norm: str) -> Cover: ...
    def gaussian_width(self) -> sp.Expr: ...
