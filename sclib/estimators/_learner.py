"""What the learners share: how they read their data, and how they report."""

import math
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import norm
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.validation import check_is_fitted, validate_data

from .. import _validate as check
from .._arrays import Array, unit_rows
from .._fitted import KnowsItsLoss
from .._progress import progress
from ._frames import as_signals, require_names_of_one_kind

Report = Callable[[int, Any], None]
PROBE_SIZE = 2048  # the signals on which scale and progress are judged


def evenly_spaced(signals: Array) -> Array:
    return check.matrix("X", signals[:: -(-len(signals) // PROBE_SIZE)])


def typical_length(signals: Array) -> float:
    """The root mean square length, over evenly spaced signals."""
    some = evenly_spaced(signals)
    return float(norm(some.ravel(), check_finite=False)) / math.sqrt(len(some))


def with_unit_rows(name: str, given: Array) -> Array:
    """Return a copy. Rows that have length one already keep every bit."""
    scaled = unit_rows(name, given)
    is_unit = np.abs(np.hypot.reduce(given, axis=1, initial=0) - 1) < check.LENGTH_TOLERANCE / 2
    return np.where(is_unit[:, None], given, scaled)


class Learner(KnowsItsLoss, ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    components_: Array
    history_: dict[str, Array]
    _longest_signal = 0.0  # of the training data

    def _signals(self, X: ArrayLike) -> tuple[Array, float]:
        """Return them with their greatest length. Record nothing yet, since the fit may fail."""
        return as_signals(X, self)

    def _record_features(self, X: ArrayLike, longest: float) -> None:
        validate_data(self, X, skip_check_array=True)
        self._longest_signal = longest

    def _like_training_data(self, X: ArrayLike) -> Array:
        check_is_fitted(self, "components_")
        require_names_of_one_kind(X)
        # The names come first, since a frame fills a misspelt column with NaN.
        validate_data(self, X, skip_check_array=True, reset=False, ensure_2d=False)
        signals, _ = self._signals(X)
        if signals.shape[1] != self.n_features_in_:
            raise ValueError(
                f"X has {signals.shape[1]} features, but {type(self).__name__} is expecting "
                f"{self.n_features_in_} features as input."
            )
        return signals

    def _warn_if_refuted(self, radius: float) -> None:
        check.warn_beyond("A training signal", self._longest_signal, "radius", radius)

    def _stored_state(self) -> dict[str, Any]:
        """What ``save`` writes. The keys belong to the format, and may not change within it."""
        names = getattr(self, "feature_names_in_", None)
        return {
            "components": self.components_,
            "history": self.history_,
            "longest_signal": self._longest_signal,
            "feature_names": None if names is None else list(names),
        }

    def _restore_state(self, stored: dict[str, Any]) -> None:
        self.components_ = check.matrix("components", stored["components"], dtype=None)
        self.history_ = stored["history"]
        self.n_iter_ = len(self.history_["cost"])
        self.n_features_in_ = self.components_.shape[1]
        self._longest_signal = float(stored["longest_signal"])
        if stored["feature_names"] is not None:
            self.feature_names_in_ = np.array(stored["feature_names"], dtype=object)

    @contextmanager
    def _reporting(self, total: int, copy: Callable[[Any], Any]) -> Iterator[Report]:
        """Yield what to call after each iteration. The callback sees ``copy`` of the state."""
        check.callback("callback", self.callback)
        with progress(self.verbose, total, "batch") as advance:

            def report(iteration: int, state: Any) -> None:
                advance()
                if self.callback is not None:
                    self.callback(iteration, copy(state))

            yield report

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
