"""Nets of a finite set of points, built and not merely counted."""

import math

import numpy as np
from numpy.typing import ArrayLike

from .. import _kernels
from .. import _validate as check
from .._arrays import Array

_MOST_WORK = 1e11  # differences of entries: about a minute


def greedy_net(points: ArrayLike, eps: float, norm: str = "frobenius") -> Array:
    """Choose points that are more than ``eps`` apart and leave no point further than ``eps``.

    The first point is chosen first, and then always the one furthest from those chosen. So the
    net for a larger radius is the beginning of the net for a smaller one. It covers the given
    points only, not a manifold that they were drawn from. The time is proportional to the number
    of entries in ``points`` times the number of points chosen. A request is refused at once if
    that product could exceed 1e11, by the bound on a net's size from volumes (chapter 5).

    Parameters
    ----------
    points : (m, p) or (m, d, p) array
        m vectors, or m matrices.
    eps : float
        The radius. At 0, one copy of each distinct point is chosen. Distances below about
        1e-160 times the largest entry count as zero.
    norm : {"frobenius", "row"}
        For vectors, both are the Euclidean length.

    Returns
    -------
    array of int
        Indices into ``points``, in the order of their choice.

    Examples
    --------
    >>> from sclib.manifolds import greedy_net
    >>> greedy_net([[0.0], [0.1], [0.4], [1.0]], eps=0.25).tolist()
    [0, 3, 2]
    """
    clean = check.array("points", points)
    radius = check.nonnegative("eps", eps)
    if clean.ndim not in (2, 3):
        raise ValueError(
            f"points has shape {clean.shape}: pass vectors as (m, p), or matrices as (m, d, p)."
        )
    by_rows = check.one_of("norm", norm, ("frobenius", "row")) == "row"
    blocks = clean.reshape(len(clean), -1, clean.shape[-1] if by_rows else clean[0].size)
    # Scaling keeps the squares in range, and by a power of two it changes no comparison.
    exponent = int(np.frexp(np.abs(blocks).max())[1])
    with np.errstate(over="ignore"):
        scaled_radius = float(np.ldexp(radius, -exponent))
    return _furthest_first(np.ldexp(blocks, -exponent, order="C"), scaled_radius)


def _furthest_first(points: Array, radius: float) -> Array:
    chosen = [0]
    squared_to_net = np.full(len(points), np.inf)
    while True:
        furthest = _kernels.nets.add_to_net(points, chosen[-1], squared_to_net)
        reach = math.sqrt(squared_to_net[furthest])
        if reach <= radius:
            return np.array(chosen)
        if len(chosen) == 1:
            _require_affordable(points, reach / radius if radius else math.inf)
        chosen.append(furthest)


def _require_affordable(points: Array, spread: float) -> None:
    """All points lie within ``spread`` radii of the first, which limits how many can be apart."""
    m = len(points)
    dimension = points[0].size
    most = math.exp(min(dimension * math.log1p(2 * spread), math.log(m)))
    if most * points.size > _MOST_WORK:
        raise ValueError(
            f"A net of these {m:,} points in dimension {dimension:,} may need {most:,.0f} of them, "
            f"which is {most * points.size:.1e} differences, and the limit is {_MOST_WORK:.0e}: "
            "pass fewer points, or in low dimension a larger eps."
        )
