"""Learners with scikit-learn's interface."""

from ._analysis import AnalysisOperatorLearner
from ._dictionary import DictionaryLearner

__all__ = ["AnalysisOperatorLearner", "DictionaryLearner"]
