"""How an elastic-net code depends on its dictionary (chapter 14)."""

from .. import _kernels
from .._arrays import Array


def gradient_through_codes(
    signals: Array, atoms: Array, ridge: float, codes: Array, grad_codes: Array
) -> Array:
    """Turn ``grad_codes``, a function's gradient in the codes, into its gradient in the atoms.

    The supports are held fixed, which is right wherever no atom is about to enter or leave.
    """
    adjoints = _kernels.supervised.solve_on_supports(atoms @ atoms.T, 2 * ridge, codes, grad_codes)
    return adjoints.T @ (signals - codes @ atoms) - (codes.T @ adjoints) @ atoms
