"""Labels in units in which a regressor's steps have a meaning, and the way back."""

import numpy as np
from numpy.typing import ArrayLike

from .. import _validate as check
from .._validate import Array

_LARGEST = 1e150


class Labels:
    """``values`` is (y - centre) / unit. One unit serves all outputs, to keep their weights.

    The centre is the fixed intercept if there is one, and otherwise the mean.
    """

    def __init__(
        self, y: ArrayLike | None, n: int, scale: ArrayLike | None, intercept: ArrayLike | None
    ) -> None:
        if y is None:
            raise ValueError("This regressor requires y to be passed, but the target y is None.")
        raw = _small("y", y)
        if raw.ndim not in (1, 2) or len(raw) != n:
            raise ValueError(f"y has shape {raw.shape}: pass ({n},) or ({n}, q), a row a signal.")
        self.flat, raw = raw.ndim == 1, raw.reshape(n, -1)
        q = raw.shape[1]
        self.scale = None if scale is None else _one_for_each("scale", scale, q)
        if self.scale is not None and self.scale.min() <= 0:
            raise check.refuse("scale", scale, "pass numbers above 0, or None to learn them")
        self.centred = intercept is None
        if intercept is None:
            self.centre = raw.mean(axis=0)
        else:
            self.centre = _one_for_each("intercept", intercept, q)
        self.values = raw - self.centre
        self.unit = float(np.abs(self.values).max()) or 1.0
        self.values /= self.unit
        self.spreads = self.values.std(axis=0)

    def restore(self, scale: Array, intercept: Array) -> tuple[Array, Array]:
        """Return a scale and an intercept in the units of y."""
        exact = scale * self.unit if self.scale is None else self.scale
        return exact, self.centre + intercept * self.unit


def _small(name: str, value: ArrayLike) -> Array:
    numbers = check.array(name, value)
    if np.abs(numbers).max() > _LARGEST:
        raise ValueError(f"{name} exceeds {_LARGEST:g}, so squared errors overflow: scale it down.")
    return numbers


def _one_for_each(name: str, value: ArrayLike, q: int) -> Array:
    numbers = _small(name, value)
    if numbers.shape not in ((), (q,)) or isinstance(value, bool | np.bool_):
        remedy = f"pass one number, one for each of the {q} outputs, or None to learn it"
        raise check.refuse(name, value, remedy)
    return np.full(q, numbers)
