"""Learners with scikit-learn's interface.

``X`` is an (n, p) array with one signal in each row. Each learner also inherits scikit-learn's
methods, such as ``fit_transform``, ``get_params`` and ``set_params``. The ``score`` of the
regressor is scikit-learn's too: the coefficient of determination.
"""

from ._analysis import AnalysisOperatorLearner
from ._dictionary import DictionaryLearner
from ._task_driven import TaskDrivenRegressor

__all__ = ["AnalysisOperatorLearner", "DictionaryLearner", "TaskDrivenRegressor"]
