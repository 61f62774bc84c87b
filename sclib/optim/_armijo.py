"""The averaged Armijo rule: Algorithm 1 of Seibert's thesis, repaired."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from .. import _validate as check


class Step(NamedTuple):
    """What a line search found. A search that failed has size 0 and the cost it began with."""

    size: float
    cost: float
    trials: int


@dataclass(frozen=True)
class AveragedArmijo:
    """Shrink the step a until cost(a) <= reference - decrease * a * |gradient|^2.

    The reference is the mean cost reached by the last ``window`` steps, each on its own batch.
    Every search starts again from ``step_size``. The defaults of ``decrease``, ``window`` and
    ``max_shrinks`` are the thesis's; it gives no value for the first two.

    Unless ``exhaustive``, a search fails as soon as the cost would have to fall twice as fast as
    it starts to, just to reach the reference. For a convex cost that changes no step; chapter 16
    compares the two on ours.
    """

    step_size: float = 0.025
    shrink: float = 0.9
    decrease: float = 1e-4
    window: int = 2000
    max_shrinks: int = 40
    exhaustive: bool = False

    def __post_init__(self) -> None:
        clean = {
            "step_size": check.positive("step_size", self.step_size),
            "shrink": check.fraction("shrink", self.shrink),
            "decrease": check.fraction("decrease", self.decrease),
            "window": check.count("window", self.window),
            "max_shrinks": check.count("max_shrinks", self.max_shrinks, minimum=0),
        }
        for name, value in clean.items():
            object.__setattr__(self, name, value)

    def search(
        self,
        cost_at: Callable[[float], float],
        cost: float,
        squared_gradient: float,
        reached: Sequence[float],
    ) -> Step:
        """Search from a point of the given ``cost``; ``reached`` holds earlier steps' costs."""
        recent = reached[-self.window :]
        reference = float(np.add.reduce(recent)) / len(recent) if len(recent) else cost
        size = self.step_size
        for trial in range(1, self.max_shrinks + 2):
            candidate = cost_at(size)
            if candidate <= reference - self.decrease * size * squared_gradient:
                return Step(size, candidate, trial)
            if not self.exhaustive and cost - 2 * size * squared_gradient > reference:
                break
            size *= self.shrink
        return Step(0.0, cost, trial)
