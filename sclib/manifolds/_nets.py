"""Nets of a finite set of points, built and not merely counted."""

import numpy as np
from numpy.typing import ArrayLike

from .. import _validate as check
from .._kernels.nets import furthest_first
from .._validate import Array


def greedy_net(points: ArrayLike, eps: float, norm: str = "frobenius") -> Array:
    """Choose points that are more than ``eps`` apart and leave no point further than ``eps``.

    The first point is chosen first, and then always the one furthest from those chosen. So the
    net for a larger radius is the beginning of the net for a smaller one. It covers the given
    points only, not a manifold that they were drawn from. The time is proportional to the number
    of entries in ``points`` times the number of points chosen.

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
    clean, radius = check.array("points", points), check.nonnegative("eps", eps)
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
    return furthest_first(np.ldexp(blocks, -exponent, order="C"), scaled_radius)
