"""What every manifold offers: its geometry, and its size in a named norm."""

from dataclasses import dataclass
from typing import Any, Protocol

import sympy as sp

from .. import _validate as check
from .._validate import Scalar, Seed

NORMS = ("row", "operator", "frobenius")


@dataclass(frozen=True)
class Cover:
    """For each eps in (0, 1], some eps-net in ``norm`` has at most ``(C / eps) ** h`` points.

    Examples
    --------
    >>> from sclib.manifolds import Cover
    >>> Cover(C=3, h=2, norm="row").log_size(eps=0.5)
    2*log(6)
    """

    C: Scalar
    h: Scalar
    norm: str

    def __post_init__(self) -> None:
        check.one_of("norm", self.norm, NORMS)
        for name, value in (("C", self.C), ("h", self.h)):
            # SymPy cannot see that a dimension such as pd - d(d + 1)/2 is positive.
            if not (isinstance(value, sp.Expr) and value.free_symbols):
                object.__setattr__(self, name, check.exact_positive(name, value))

    def log_size(self, eps: Scalar) -> sp.Expr:
        """Return the bound on the logarithm of the covering number at radius ``eps``."""
        radius = check.exact_positive("eps", eps)
        if (radius - 1).is_positive:
            raise check.refuse("eps", eps, "the count holds up to 1; a 1-net serves beyond that")
        return self.h * sp.log(self.C / radius)


class Geometry(Protocol):
    """What descent asks of a set of parameters."""

    def normalise(self, w: Any) -> Any:
        """Return the nearest point of the manifold."""

    def tangent(self, w: Any, vector: Any) -> Any:
        """Project ``vector`` onto the tangent space at the point ``w``."""

    def geodesic(self, w: Any, direction: Any, time: float) -> Any:
        """Leave ``w`` with the tangent velocity ``direction``; return the point at ``time``."""

    def squared_length(self, vector: Any) -> float:
        """Return the squared length of a tangent vector."""


class Manifold(Geometry, Protocol):
    """The protocol of a set of parameters: what descent, the bounds and the searches ask of it.

    Examples
    --------
    A class of your own needs only the methods that its caller uses. For ``hc``, that is ``cover``:

    >>> from sclib.bounds import Lipschitz, hc
    >>> from sclib.manifolds import Cover, Manifold
    >>> class UnitBall(Manifold):
    ...     def cover(self, norm):
    ...         return Cover(C=3, h=10, norm=norm)  # in ten dimensions
    ...
    >>> round(hc(1, Lipschitz(1, "frobenius"), UnitBall())(n=10_000), 3)
    0.075
    """

    def random(self, rng: Seed) -> Any:
        """Draw a point. ``rng`` is a NumPy generator or a seed."""

    def cover(self, norm: str) -> Cover:
        """Return a :class:`Cover` in the named norm."""

    def gaussian_width(self) -> sp.Expr:
        """Bound ``E sup <G, W>`` from above, for G with independent standard normal entries."""
