"""Bounds on the uniform gap, and the two theorems that make them. Nothing here knows a model.

The range ``b`` of a loss and its Lipschitz constant may be numbers or SymPy expressions.
A ``manifold`` is one of :mod:`sclib.manifolds`. Every theorem returns a :class:`Bound`.
"""

from ._bound import Bound, Lipschitz
from ._concentrated import hc_general
from ._hoeffding_covering import hc, hc_beta
from ._mcdiarmid_rademacher import gaussian_complexity, mr

__all__ = ["Bound", "Lipschitz", "gaussian_complexity", "hc", "hc_beta", "hc_general", "mr"]
