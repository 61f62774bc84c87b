"""A start for an ascent over dictionaries from which every atom has a gradient."""

import numpy as np

from .. import _validate as check
from .._validate import Array
from ..optim._ascent import Wake
from ..penalties import L1, ElasticNet
from ..penalties._codes import CodePenalty


def silent_atom_waker(penalty: CodePenalty, signals: Array, weights: Array) -> Wake:
    """Return a function that points each silent atom of ``parts[0]`` along a signal.

    Only the signals of the largest weight count, which for a gap are the smaller sample. An atom
    is silent if none of its responses to them exceeds the penalty's l1 weight.
    """
    if not isinstance(penalty, L1 | ElasticNet):
        return lambda parts, rng: parts
    threshold, shares = check.concrete("weight", penalty.weight), np.abs(weights)
    sample = signals[(shares == shares.max()) & signals.any(axis=1)]

    def wake(parts: list[Array], rng: np.random.Generator) -> list[Array]:
        atoms = parts[0].copy()
        silent = np.flatnonzero((np.abs(sample @ atoms.T) <= threshold).all(axis=0))
        if len(sample) and len(silent):
            atoms[silent] = check.unit_rows("X", rng.choice(sample, len(silent)))
        return [atoms, *parts[1:]]

    return wake
