"""Penalties on the code of a signal in a dictionary."""

from dataclasses import dataclass

import numpy as np
import sympy as sp
from numpy.typing import ArrayLike

from .. import _validate as check
from .._validate import Array, Scalar


@dataclass(frozen=True)
class L1:
    """g(a) = weight * |a|_1, with the usual lasso weight. The 2014 paper's lambda is 1/weight."""

    weight: Scalar

    def __post_init__(self) -> None:
        object.__setattr__(self, "weight", check.positive_or_symbol("weight", self.weight))

    def __call__(self, codes: ArrayLike) -> Array:
        """Return the penalty of each code, along the last axis."""
        weight = check.concrete("weight", self.weight)
        return weight * np.abs(check.array("codes", codes)).sum(axis=-1)

    def _largest_code(self, budget: sp.Expr) -> sp.Expr:
        """The largest l1 norm of a code whose penalty is at most ``budget``: the sources' g-bar."""
        return budget / check.exact(self.weight)
