"""Codes under no l1 penalty: least squares, with or without a ridge, in closed form."""

import math

import numpy as np

from .._validate import Array, directions


class LeastSquares:
    """The code of x is ``(x @ basis.T) @ to_codes``, and the rows of ``basis`` span the atoms."""

    def __init__(self, atoms: Array, ridge: float = 0.0) -> None:
        # Without a ridge, an atom's length must not decide whether it counts.
        units, lengths = (atoms, np.ones(len(atoms))) if ridge else directions(atoms)
        left, singular, right = np.linalg.svd(units, full_matrices=False)
        spanned = singular > singular[0] * max(atoms.shape) * np.finfo(float).eps
        left, singular, self.basis = left[:, spanned], singular[spanned], right[spanned]
        self.to_codes = (left / (singular + 2 * ridge / singular)).T / lengths
        # The cost's Hessian has the eigenvectors `left`, and the squares of these eigenvalues.
        self._whitening = left / np.hypot(singular, math.sqrt(2 * ridge)) / lengths[:, None]
        self._atoms, self._ridge = atoms, ridge

    def __call__(self, signals: Array, values: Array, cost: Array, gap: Array) -> None:
        """A block coder. The cost is quadratic, so its gradient gives the gap exactly."""
        values[:] = signals @ self.basis.T @ self.to_codes
        residuals = signals - values @ self._atoms
        slopes = (residuals @ self._atoms.T - 2 * self._ridge * values) @ self._whitening
        cost[:] = _half_squares(residuals) + _half_squares(math.sqrt(2 * self._ridge) * values)
        gap[:] = np.minimum(_half_squares(slopes), cost)


def _half_squares(rows: Array) -> Array:
    return np.einsum("ij,ij->i", rows, rows) / 2
