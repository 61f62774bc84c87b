"""How an elastic-net code depends on its dictionary (chapter 14)."""

from .._kernels.supervised import solve_on_supports
from .._validate import Array


def gradient_through_codes(
    signals: Array, atoms: Array, ridge: float, codes: Array, pulls: Array
) -> Array:
    """Turn ``pulls``, a function's gradient in the codes, into its gradient in the atoms.

    The supports are held fixed, which is right wherever no atom is about to enter or leave.
    """
    adjoints = solve_on_supports(atoms @ atoms.T, 2 * ridge, codes, pulls)
    return adjoints.T @ (signals - codes @ atoms) - (codes.T @ adjoints) @ atoms
