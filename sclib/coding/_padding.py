"""Arrays as the coders' kernels take them: aligned, and with every row padded to whole strips."""

import numpy as np

from .. import _kernels
from .._arrays import Array, aligned_zeros


def padded_zeros(rows: int, columns: int) -> Array:
    strip = _kernels._lanes.STRIP
    return aligned_zeros((rows, -(-columns // strip) * strip), np.float64)


def padded(matrix: Array) -> Array:
    copy = padded_zeros(*matrix.shape)
    copy[:, : matrix.shape[1]] = matrix
    return copy


def gram_rows(atoms: Array, columns: Array, count: int) -> Array:
    """Return the first rows of the Gram matrix. ``columns`` is the padded transpose."""
    return np.matmul(atoms[:count], columns, out=padded_zeros(count, len(atoms)))
