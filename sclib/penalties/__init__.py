"""Penalties on codes, the log-square measure of co-sparsity, and regularisers of operators."""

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
