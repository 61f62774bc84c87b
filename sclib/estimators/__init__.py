"""Learners with scikit-learn's interface."""

from ._analysis import AnalysisOperatorLearner

__all__ = ["AnalysisOperatorLearner"]
