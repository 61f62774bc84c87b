"""A SymPy formula as a function of arrays.

``lambdify`` would print huge integers, of which NumPy has no root or logarithm. And turning them
into floats first rebuilds the formula, which takes SymPy up to a second. So we walk it as it is.
"""

import operator
from collections.abc import Callable
from functools import lru_cache, reduce
from typing import Any

import numpy as np
import sympy as sp

from .. import symbols
from .._arrays import Array

_DIGITS = 20
_OF_ONE: dict[Any, Callable[..., Any]] = {sp.exp: np.exp, sp.log: np.log}
_OF_TWO: dict[Any, Callable[..., Any]] = {
    sp.Add: operator.add,
    sp.Mul: operator.mul,
    sp.Pow: operator.pow,
    sp.Min: np.minimum,
    sp.Max: np.maximum,
}


@lru_cache(maxsize=512)
def evaluator(term: sp.Expr, free: tuple[sp.Symbol, ...] = ()) -> Callable[..., Array]:
    """Return the term as a function of n, delta and the ``free`` symbols."""
    variables = (symbols.n, symbols.delta, *free)
    if unknown := sorted(map(str, term.free_symbols - set(variables))):
        raise ValueError(
            f"This bound still has the symbols {', '.join(unknown)}: "
            "build it from numbers, and the n and delta of sclib.symbols, to evaluate it; "
            "or use its .expr."
        )
    return _function(term, variables)


def _function(node: sp.Expr, variables: tuple[sp.Symbol, ...]) -> Callable[..., Any]:
    if node in variables:
        index = variables.index(node)
        return lambda *values: np.asarray(values[index], float)
    if not node.free_symbols:
        number = np.float64(node.evalf(_DIGITS))
        return lambda *values: number
    if node.func in _OF_ONE and len(node.args) == 1:
        inner = _function(node.args[0], variables)
        return lambda *values: _OF_ONE[node.func](inner(*values))
    if node.func in _OF_TWO:
        parts = [_function(part, variables) for part in _constants_joined(node)]
        return lambda *values: reduce(_OF_TWO[node.func], (part(*values) for part in parts))
    return sp.lambdify(variables, sp.nfloat(node, _DIGITS), "numpy")


def _constants_joined(node: sp.Expr) -> list[sp.Expr]:
    """Constants may overflow in a product, or cancel in a sum, unless SymPy combines them."""
    constants = [part for part in node.args if not part.free_symbols]
    if len(constants) < 2:
        return list(node.args)
    others = [part for part in node.args if part.free_symbols]
    return [node.func(*constants, evaluate=False), *others]
