"""The coder for each penalty, and a warning wherever its cost is only an upper estimate."""

import warnings
from math import comb
from typing import assert_never

import numpy as np

from .. import _validate as check
from .._validate import Array
from ..coding import Codes, lasso, omp
from ..coding._best_subset import best_subset
from ..coding._codes import require_room
from ..coding._power import convex_power, rugged_power
from ..penalties import L1, ElasticNet, KSparse, LpPower
from ..penalties._codes import CodePenalty

_MOST_SUPPORTS = 50_000
_TRUSTED_GAP = 1e-8  # relative to the cost of the zero code


def best_codes(signals: Array, atoms: Array, penalty: CodePenalty) -> Codes:
    check.no_overflow("X", np.vdot(signals, signals))
    check.no_overflow("w", np.vdot(atoms, atoms))
    if isinstance(penalty, KSparse):
        return _sparse_codes(signals, atoms, int(check.concrete("k", penalty.k)))
    if isinstance(penalty, LpPower) and penalty._numbers[1:] != (1, 1):
        return _power_codes(signals, atoms, *penalty._numbers)
    if isinstance(penalty, L1 | ElasticNet | LpPower):
        ridge = check.concrete("ridge", penalty.ridge) if isinstance(penalty, ElasticNet) else 0.0
        return lasso(signals, atoms, check.concrete("weight", penalty.weight), ridge=ridge)
    assert_never(penalty)


def finds_best_codes(d: int, penalty: CodePenalty) -> bool:
    if isinstance(penalty, KSparse):
        return _can_try_all(d, int(check.concrete("k", penalty.k)))
    return not isinstance(penalty, LpPower) or min(penalty._numbers[1:]) >= 1


def _can_try_all(d: int, k: int) -> bool:
    return comb(d, k) <= _MOST_SUPPORTS


def _sparse_codes(signals: Array, atoms: Array, k: int) -> Codes:
    if _can_try_all(len(atoms), k):
        return best_subset(signals, atoms, k)
    _warn(
        f"there are over {_MOST_SUPPORTS:,} ways to choose {k} of {len(atoms)} atoms, "
        "so matching pursuit chose them"
    )
    return omp(signals, atoms, k, rule="residual")


def _power_codes(signals: Array, atoms: Array, weight: float, p: float, q: float) -> Codes:
    require_room(len(signals), len(atoms), gram=True)
    if min(p, q) < 1:
        _warn(
            f"with p={p} and q={q} the cost is not convex, so it is the best of many local minima"
        )
        return rugged_power(signals, atoms, weight, p, q)
    codes = convex_power(signals, atoms, weight, p, q)
    if not (codes.duality_gap <= _TRUSTED_GAP * (signals**2).sum(axis=1) / 2).all():
        _warn(f"with p={p} and q={q}, round-off kept a duality gap open")
    return codes


def _warn(reason: str) -> None:
    warnings.warn(f"Each loss is only an upper estimate: {reason}.", stacklevel=6)
