"""Where the atoms of a learner come from: its start, and new ones in place of the unused."""

import numpy as np
from numpy.typing import ArrayLike

from .. import _validate as check
from .._validate import Array
from ..manifolds import Oblique

PROBE_SIZE = 2048  # the signals on which progress is judged
_JITTER = 0.01  # keeps starting atoms apart when signals repeat


def draw_rows(n: int, size: int, rng: np.random.Generator) -> Array:
    return rng.choice(n, min(size, n), replace=False)


def draw(signals: Array, size: int, rng: np.random.Generator) -> Array:
    return check.matrix("X", signals[draw_rows(len(signals), size, rng)])


def starting_atoms(
    init: ArrayLike | None, n_components: int | None, signals: Array, rng: np.random.Generator
) -> Array:
    """Return a normalised copy of ``init``, with random signals for whatever it leaves zero."""
    p = signals.shape[1]
    d = None if n_components is None else check.count("n_components", n_components)
    atoms = np.zeros((d or p, p)) if init is None else check.matrix("init", init, (d, p)).copy()
    blank = np.flatnonzero(~atoms.any(axis=1))
    if len(blank):
        drawn, _ = check.directions(draw(signals, len(blank), rng))
        atoms[blank] = _JITTER * Oblique(p, len(blank)).random(rng)
        atoms[blank[: len(drawn)]] += drawn
    return check.unit_rows("init", atoms)


def longest_residuals(residuals: Array, most: int, weight: float) -> Array:
    """Return the directions of up to ``most`` residuals, each long enough to use an atom."""
    lengths = np.linalg.norm(residuals, axis=1)
    worst = np.argsort(-lengths, kind="stable")[:most]
    worst = worst[lengths[worst] > weight]
    return residuals[worst] / lengths[worst, None]
