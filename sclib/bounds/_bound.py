"""A bound as a formula in n and delta, which can be evaluated, taken apart and inverted."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import sympy as sp
from numpy.typing import ArrayLike

from .. import _validate as check
from .. import symbols
from .._arrays import Array
from .._scalars import Scalar
from ._evaluation import evaluator

_SIZES_AT_ONCE = 64


class Bound:
    """With probability at least 1 - delta over n independent signals, the gap is at most this.

    The gap is the largest difference, over a whole class, between mean loss and risk. Models
    return bounds from their ``bounds()``; a technique, such as ``hc``, builds one from constants.

    Parameters
    ----------
    name : str
        What ``method`` returns.
    terms : dict of SymPy expressions in ``sclib.symbols.n`` and ``delta``
        The bound is their sum.
    trivial : number or expression
        The range of the loss, which the gap never exceeds. It is infinite for an unbounded loss.
    falls_from : int
        The bound decreases in n from here on.
    side_conditions : list of SymPy expressions
        The bound is infinite wherever one of these is negative. Once they all hold, they must
        hold for every larger n.
    grid : dict from SymPy symbols to lists of numbers, optional
        Free parameters of the terms, such as the radius of a net, and the values to try. The sum
        must be a bound for each combination. At each n the least is taken, and ``tuning`` has it.
        The side conditions may not have these symbols.

    Attributes
    ----------
    expr : SymPy expression
        The formula, where the side conditions hold. Some have free parameters; see ``tuning``.
    side_conditions : tuple of SymPy expressions
    trivial : float, or an expression if it has symbols

    Examples
    --------
    >>> import sympy as sp
    >>> from sclib.bounds import Bound
    >>> from sclib.symbols import n
    >>> bound = Bound("toy", {"slow": 1 / sp.sqrt(n), "fast": 4 / n}, trivial=1)
    >>> bound(n=16), bound.terms(n=16)
    (0.5, {'slow': 0.25, 'fast': 0.25})
    >>> bound([16, 64])
    array([0.5   , 0.1875])
    >>> bound.sample_size(eta=0.2)
    59
    """

    def __init__(
        self,
        name: str,
        terms: Mapping[str, sp.Expr],
        trivial: Scalar,
        falls_from: int = 1,
        *,
        side_conditions: Sequence[sp.Expr] = (),
        grid: Mapping[sp.Symbol, ArrayLike] | None = None,
    ) -> None:
        check.require_attributes("terms", terms, ["items"], "pass a dict of SymPy expressions")
        self._name = name
        self._terms = {key: sp.sympify(term) for key, term in terms.items()}
        self._falls_from = check.count("falls_from", falls_from)
        self.side_conditions = tuple(map(sp.sympify, side_conditions))
        self._grid = _checked_grid({} if grid is None else grid)
        trivial = (
            sp.oo
            if trivial == math.inf or trivial == sp.oo
            else check.exact_positive("trivial", trivial)
        )
        self._exact_trivial = trivial
        self.trivial = trivial if trivial.free_symbols else float(trivial)
        if trivial.is_finite and not trivial.free_symbols and not 1e-300 < self.trivial < 1e300:
            raise ValueError(
                f"The range of the loss, {sp.N(trivial, 3)}, is beyond what floats can work with: "
                "choose units in which the radius is nearer to 1."
            )
        self.expr = sp.Add(*self._terms.values())

    def __repr__(self) -> str:
        return f"<Bound {self._name}: {self.expr}>"

    @property
    def candidates(self) -> dict[str, "Bound"]:
        """The bounds of which this is the least, by name. All but "best" list only themselves."""
        return {self._name: self}

    def __call__(self, n: ArrayLike, delta: float = 0.05) -> Any:
        """Return the bound: a float, or an array for an array n. It may exceed ``trivial``."""
        return sum(self.terms(n, delta).values())

    def terms(self, n: ArrayLike, delta: float = 0.05) -> dict[str, Any]:
        """Return the named parts that sum to the bound."""
        sizes, delta = self._checked(n, delta)
        values = self._values(sizes, delta)
        return values if sizes.ndim else {key: float(value) for key, value in values.items()}

    def method(self, n: ArrayLike, delta: float = 0.05) -> Any:
        """Return the name of the argument that gives the bound at this n and delta.

        For "best" that is the winning candidate, or an array of names for an array n.
        """
        return self._method(*self._checked(n, delta))

    def _method(self, sizes: Array, delta: float) -> Any:
        self._values(sizes, delta)  # refuses what the bound itself refuses
        return self._name

    def tuning(self, n: ArrayLike, delta: float = 0.05) -> dict[sp.Symbol, float]:
        """Return the values that the free parameters of ``expr``, if any, take at one n."""
        return self._tuning(*self._one_size(n, delta))

    def _tuning(self, size: Array, delta: float) -> dict[sp.Symbol, float]:
        if not self._grid:
            return {}
        [chosen] = self._on_grid(size.reshape(1), delta).sum(axis=0).argmin(axis=1)
        return {symbol: float(values[chosen]) for symbol, values in self._combinations().items()}

    def sample_size(self, eta: float, delta: float = 0.05) -> int:
        """Return the least n from which the bound stays at or below ``eta``."""
        eta = check.positive("eta", eta)
        too_few = self._falls_from - 1
        enough = self._falls_from
        while self(enough, delta) > eta:
            too_few = enough
            enough = 2 * enough
            if enough > check.LARGEST_SAMPLE:
                raise check.refuse("eta", eta, "it needs over 1e300 signals; ask for a larger one")
        while enough - too_few > 1:
            middle = (too_few + enough) // 2
            too_few, enough = (middle, enough) if self(middle, delta) > eta else (too_few, middle)
        # Before the bound starts to fall, bisection says nothing.
        while 1 < enough <= self._falls_from and self(enough - 1, delta) <= eta:
            enough -= 1
        return enough

    def _checked(self, n: ArrayLike, delta: float) -> tuple[Array, float]:
        sizes = check.array("n", n)
        delta = check.failure_chance("delta", delta)
        if sizes.min() < 1:
            raise check.refuse("n", n, "a sample has at least 1 signal")
        return sizes, delta

    def _one_size(self, n: ArrayLike, delta: float) -> tuple[Array, float]:
        if np.ndim(n):
            raise check.refuse("n", n, "pass one sample size")
        return self._checked(n, delta)

    def _values(self, sizes: Array, delta: float) -> dict[str, Array]:
        holds = np.ones(sizes.shape, dtype=bool)
        for condition in self.side_conditions:
            holds &= evaluator(condition)(sizes, delta) >= 0
        if self._grid:
            values = self._least_on_grid(sizes, delta)
        else:
            values = {key: evaluator(term)(sizes, delta) for key, term in self._terms.items()}
        return {key: np.where(holds, value, np.inf) for key, value in values.items()}

    def _least_on_grid(self, sizes: Array, delta: float) -> dict[str, Array]:
        """The grid is fixed, so the result falls in n wherever the formula does."""
        least = []
        for start in range(0, sizes.size, _SIZES_AT_ONCE):
            table = self._on_grid(sizes.flat[start : start + _SIZES_AT_ONCE], delta)
            winners = table.sum(axis=0).argmin(axis=1)
            least.append(table[:, np.arange(len(winners)), winners])
        rows = np.concatenate(least, axis=1).reshape(len(self._terms), *sizes.shape)
        return dict(zip(self._terms, rows, strict=True))

    def _on_grid(self, sizes: Array, delta: float) -> Array:
        """Return an array of shape (terms, sizes, points of the grid)."""
        points = list(self._combinations().values())
        table = np.empty((len(self._terms), len(sizes), len(points[0])))
        for row, term in zip(table, self._terms.values(), strict=True):
            row[:] = evaluator(term, tuple(self._grid))(sizes[:, None], delta, *points)
        return table

    def _combinations(self) -> dict[sp.Symbol, Array]:
        meshes = np.meshgrid(*self._grid.values())
        return {symbol: mesh.ravel() for symbol, mesh in zip(self._grid, meshes, strict=True)}


def _checked_grid(grid: Mapping[sp.Symbol, ArrayLike]) -> dict[sp.Symbol, Array]:
    remedy = "pass a dict from SymPy symbols, other than n and delta, to lists of numbers"
    check.require_attributes("grid", grid, ["items"], remedy)
    if not all(isinstance(key, sp.Symbol) for key in grid) or {symbols.n, symbols.delta} & {*grid}:
        raise check.refuse("grid", grid, remedy)
    return {symbol: check.array("grid", values).flatten() for symbol, values in grid.items()}
