"""How well a learner recovers a known operator."""

from ._distance import distance

__all__ = ["distance"]
