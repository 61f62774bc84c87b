"""What may be wrong with a fitted operator, in words. Each function returns None if all is well."""

import math

import numpy as np

from ..._arrays import Array

# Limits on nu |x|^2. Below, the loss is a faint quadratic that favours no sparsity. Above, its
# valleys are so narrow that a descent stalls between them.
_TOO_FAINT = 0.5
_TOO_SHARP = 1e6
_ALIGNED = 0.99  # a cosine


def wrong_scale(nu: float, length: float) -> str | None:
    sharpness = nu * length * length
    scale = f"With nu={nu:g} beside signals of length about {length:.3g}"
    if sharpness < _TOO_FAINT:
        return f"{scale}, every response counts as zero: raise nu, or scale the signals up."
    if sharpness > _TOO_SHARP:
        return f"{scale}, the descent may stall early: lower nu, or scale the signals down."
    return None


def repeated_filters(factors: list[Array]) -> str | None:
    d = math.prod(map(len, factors))
    repeats = d - math.prod(map(_distinct_rows, factors))
    if not repeats:
        return None
    return f"Filters repeat: {repeats} of the {d} copy another. Raise rank_weight, or use fewer."


def silent_filters(operator: Array, null_space: Array, is_separable: bool) -> str | None:
    count = np.count_nonzero(np.linalg.norm(operator @ null_space.T, axis=1) > _ALIGNED)
    if not count:
        return None
    remedy = "The default rank_weight, init and solver avoid this."
    if is_separable:
        remedy = "On patches without their mean, a separable operator usually has one: ignore it."
    return (
        f"Filters lie in the null space of the data: {count} of the {len(operator)} respond to "
        f"no training signal. {remedy}"
    )


def _distinct_rows(factor: Array) -> int:
    copies_an_earlier_one = (np.abs(np.triu(factor @ factor.T, 1)) > _ALIGNED).any(axis=0)
    return int(np.count_nonzero(~copies_an_earlier_one))
