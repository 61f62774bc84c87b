"""Penalties on codes, the log-square measure of co-sparsity, and regularisers of operators.

``L1``, ``ElasticNet``, ``LpPower`` and ``KSparse`` are the penalties g of a
:class:`~sclib.models.Dictionary`. In their ``g_bar(t, d)``, d is the length of a code, and the
result is an exact SymPy expression. Parameters may be SymPy symbols, except in a call on codes.
"""

from ._codes import L1, ElasticNet, KSparse, LpPower
from ._log_square import LogSquare
from ._regularisers import coherence_penalty, rank_penalty

__all__ = [
    "L1",
    "ElasticNet",
    "KSparse",
    "LogSquare",
    "LpPower",
    "coherence_penalty",
    "rank_penalty",
]
