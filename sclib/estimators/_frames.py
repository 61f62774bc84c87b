"""A learner's X, which may be a data frame, as a checked array."""

import math
from typing import Any

import numpy as np
from scipy.sparse import issparse
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_array

from .. import _validate as check
from .._arrays import Array, longest_signal

_REMEDY = "Pass a matrix of real numbers, with one signal in each row."


class NotNumbers(ValueError, TypeError):
    """We promise a ValueError, and scikit-learn's checks of an estimator ask for a TypeError."""


def as_signals(X: Any, learner: BaseEstimator) -> tuple[Array, float]:
    """Return the signals, and the length of the longest."""
    check.no_mask("X", X)
    if issparse(X):
        raise ValueError("X is a sparse matrix: pass a dense array, such as X.toarray().")
    require_names_of_one_kind(X)
    if isinstance(X, np.matrix):
        X = np.asarray(X)
    _require_numbers_in_each_column(X)
    try:  # scikit-learn's checks of an estimator ask for its own words
        plain = check_array(X, ensure_all_finite=False, estimator=learner, input_name="X")
    except (TypeError, ValueError) as error:
        raise NotNumbers(f"X is not valid: {error}\n{_REMEDY}") from None
    # It reads text among objects as numbers, so those are checked as they were given.
    holds_objects = isinstance(X, np.ndarray) and X.dtype.kind == "O"
    is_plain = plain.dtype in (np.float32, np.float64) and not holds_objects
    if is_plain and math.isfinite(longest := longest_signal(plain)):
        return plain, longest  # every entry is then finite, which saves a second pass
    signals = check.signals("X", X if holds_objects else plain, None)
    return signals, longest_signal(signals)


def require_names_of_one_kind(X: Any) -> None:
    names = list(getattr(X, "columns", ()))
    others = [name for name in names if not isinstance(name, str)]
    if 0 < len(others) < len(names):
        raise NotNumbers(
            f"X has the column {others[0]!r} among columns that are named by text: "
            "make all the names text, as with X.rename(columns=str)."
        )


def _require_numbers_in_each_column(X: Any) -> None:
    """A frame of dates alone would otherwise pass, as nanoseconds."""
    if getattr(X, "iloc", None) is None or X.ndim != 2:  # not a frame of pandas
        return
    for index, (name, dtype) in enumerate(X.dtypes.items()):
        if dtype.kind in "biuf":
            continue
        try:
            check.array("X", X.iloc[:, index].to_numpy())
        except ValueError as error:
            raise NotNumbers(
                f"The column {name!r} of X, of dtype {dtype}, holds entries that are missing or no "
                "numbers: convert it, or drop it."
            ) from error
