"""Learners with scikit-learn's interface."""

from ._analysis import AnalysisOperatorLearner
from ._dictionary import DictionaryLearner
from ._task_driven import TaskDrivenRegressor

__all__ = ["AnalysisOperatorLearner", "DictionaryLearner", "TaskDrivenRegressor"]
