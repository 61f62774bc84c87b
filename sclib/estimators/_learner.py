"""What the learners share: how they read their data, and how they report."""

import warnings
from functools import partial
from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.validation import check_array, check_is_fitted, validate_data

from .. import _validate as check
from .._validate import Array


def _surely_finite(signals: Array) -> bool:
    """A short fit spends much of its time on this test, and a dot product is the fastest."""
    floats = signals.dtype in (np.float32, np.float64) and signals.flags.c_contiguous
    with np.errstate(all="ignore"):
        return floats and bool(np.isfinite(np.vdot(signals, signals)))


class Learner(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    _dtypes: ClassVar[Any] = "numeric"
    components_: Array

    def _training_data(self, X: ArrayLike) -> Array:
        """Record nothing yet, so that a fit that fails leaves the learner as it was."""
        check.no_mask("X", X)
        if self.callback is not None and not callable(self.callback):
            raise check.refuse("callback", self.callback, "pass a function of (iteration, w)")
        read = partial(check_array, dtype=self._dtypes, estimator=self, input_name="X")
        signals = read(X, ensure_all_finite=False)
        return signals if _surely_finite(signals) else read(signals)

    def _record_features(self, X: ArrayLike) -> None:
        validate_data(self, X, skip_check_array=True)

    def _like_training_data(self, X: ArrayLike) -> Array:
        check_is_fitted(self, "components_")
        check.no_mask("X", X)
        return validate_data(self, X, dtype=self._dtypes, reset=False)

    def _warn_unsettled(self) -> None:
        warnings.warn(
            f"The cost was not seen to settle within max_iter={self.max_iter} iterations: "
            "raise max_iter, or set tol=0 to ask for exactly that many.",
            ConvergenceWarning,
            stacklevel=3,
        )

    @property
    def _n_features_out(self) -> int:
        return len(self.components_)
