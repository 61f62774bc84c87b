"""Sparse codes of signals in a given dictionary."""

from ._codes import Codes
from ._lasso import lasso
from ._omp import omp

__all__ = ["Codes", "lasso", "omp"]
