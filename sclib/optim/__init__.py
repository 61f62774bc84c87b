"""Stochastic gradient descent along geodesics (chapter 15). Nothing here knows a model."""

from ._armijo import AveragedArmijo, Step
from ._sgd import Objective, Result, geometric_sgd
from ._stopping import RunningMeanStop

__all__ = ["AveragedArmijo", "Objective", "Result", "RunningMeanStop", "Step", "geometric_sgd"]
