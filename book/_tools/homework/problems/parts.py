"""What a calculation consists of."""

import re
from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Part:
    text: str
    value: float


@dataclass(frozen=True)
class Problem:
    """The texts are MyST, in which ``@name`` stands for one of the numbers ``given``."""

    given: dict[str, float]
    text: str
    parts: list[Part]

    def fill(self, text: str) -> str:
        return re.sub(r"@([A-Za-z]+\d?)", lambda match: f"{self.given[match[1]]:.10g}", text)


class Dice:
    """Draws numbers that print exactly."""

    def __init__(self, *seeds: int) -> None:
        self._rng = np.random.default_rng(seeds)

    def whole(self, low: int, high: int, step: int = 1) -> int:
        return low + step * int(self._rng.integers((high - low) // step + 1))

    def decimal(self, low: float, high: float, places: int = 2) -> float:
        return round(float(self._rng.uniform(low, high)), places)

    def delta(self) -> float:
        return self.decimal(0.01, 0.1)
