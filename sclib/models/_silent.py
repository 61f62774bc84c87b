"""A start for an ascent over dictionaries from which every atom has a gradient."""

import numpy as np

from .. import _validate as check
from .._validate import Array


def wake_silent_atoms(
    parts: list[Array], rng: np.random.Generator, signals: Array, weights: Array, threshold: float
) -> list[Array]:
    """Point each atom of ``parts[0]`` that is silent on the sample along one of its signals.

    An atom is silent if no response exceeds the l1 weight, ``threshold``. The sample is the
    signals that count the most, and its own are those by which a gap can be opened.
    """
    atoms, shares = parts[0].copy(), np.abs(weights)
    sample = signals[(shares == shares.max()) & signals.any(axis=1)]
    if len(sample):
        silent = np.flatnonzero(np.abs(sample @ atoms.T).max(axis=0) <= threshold)
        if len(silent):
            atoms[silent] = check.unit_rows("X", rng.choice(sample, len(silent)))
    return [atoms, *parts[1:]]
