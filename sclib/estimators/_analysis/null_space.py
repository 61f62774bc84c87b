"""The directions in which no training signal varies, such as the constant for mean-free patches.

A filter there responds to nothing. So it has no loss at all, and attracts the other filters.
"""

import numpy as np

from ..._arrays import Array, blocks, unit_rows
from .._learner import evenly_spaced

LONGEST_SIGNAL = 1024  # beyond it, the eigenvectors would take longer than a separable fit
_SILENT = 1e-9  # the energy of a direction, beside that of an average one
_NULL_PART = 0.5  # the singular values that a lifted operator has on the null space


def span_and_null_space(signals: Array) -> tuple[Array, Array]:
    """Return orthonormal rows for each. If it cannot be told, the null space has none."""
    p = signals.shape[1]
    probe = evenly_spaced(signals)
    unit = np.abs(probe).max()
    if p > LONGEST_SIGNAL or unit == 0:
        return np.empty((0, p)), np.empty((0, p))
    probe = probe / unit
    energies, directions = np.linalg.eigh(probe.T @ probe / len(probe))
    least = _SILENT * energies.mean()
    suspects = directions[:, energies <= least]
    if not suspects.size:
        return directions.T, suspects.T

    # The probe may have missed a rare signal, so all of them are asked.
    moments = np.zeros((suspects.shape[1],) * 2)
    for _, block in blocks(signals):
        responses = np.clip(block @ suspects, -unit, unit) / unit
        moments += responses.T @ responses / len(signals)
    remaining, turn = np.linalg.eigh(moments)
    suspects = suspects @ turn
    is_silent = remaining <= least
    span = np.hstack([directions[:, energies > least], suspects[:, ~is_silent]])
    return span.T, suspects[:, is_silent].T


def lifted(coordinates: Array, span: Array, null_space: Array) -> Array:
    """Return unit filters for whole signals, from their coordinates in the span.

    Each gets a small part in the null space, so that together they have full rank and can be
    inverted. On signals of the span, that only scales a filter's responses, by 0.89 at worst.
    """
    d, rank = coordinates.shape
    anywhere = np.random.default_rng(0).standard_normal((d, len(null_space)))
    spare = np.linalg.qr(np.hstack([coordinates, anywhere])).Q[:, rank:]
    filters = coordinates @ span + _NULL_PART * spare @ null_space
    return unit_rows("the operator", filters).astype(coordinates.dtype)
