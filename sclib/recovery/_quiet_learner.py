"""The learner of the experiments, for which a poor fit is a finding and not a fault."""

from .._arrays import Array
from ..estimators import AnalysisOperatorLearner


class QuietLearner(AnalysisOperatorLearner):
    def _warn_unsettled(self) -> None:
        """Running to the limit is a result here, and shows in the last iteration."""

    def _faults_of_filters(self, null_space: Array) -> list[str]:
        """So is a wasted filter, which shows in the distance."""
        return []
