"""Co-sparse analysis operators, unstructured or separable (chapters 12 and 13)."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import sympy as sp
from numpy.typing import ArrayLike

from .. import _validate as check
from .._validate import Array, Scalar
from ..bounds import Bound, Lipschitz, gaussian_complexity, hc, mr
from ..bounds._best import Best, with_best
from ..bounds._chaining import chain, chain_covariance, net
from ..bounds._mcdiarmid_rademacher import from_mean_gap
from ..manifolds import Oblique, Product
from ..manifolds._protocol import NORMS
from ..manifolds._shells import ShellCover
from ..penalties import LogSquare
from ..symbols import n
from . import _analysis_cost as cost
from ._protocol import SearchSpace


@dataclass(frozen=True)
class Analysis:
    """The loss ``sum_j log(1 + nu (W x)_j^2)``, for a Kronecker product W of unit-row factors.

    Parameters
    ----------
    shapes : list of (d_i, p_i)
        ``[(64, 49)]`` is unstructured and ``[(8, 7), (8, 7)]`` separable. A signal has
        p = prod(p_i) entries, flattened in C order, and there are d = prod(d_i) filters.
    nu : float
        Responses much smaller than 1 / sqrt(nu) count as zero.
    radius : float
        The bounds hold for every law of signals with ``|x| <= radius``. Declare it before seeing
        the sample.

    Examples
    --------
    >>> import numpy as np
    >>> from sclib.models import Analysis
    >>> Analysis([(8, 7), (8, 7)]).bounds()["hc"].sample_size(eta=40.0)
    87370

    The signal (1, 0) excites one of these two filters, which costs log 2:

    >>> Analysis([(2, 2)], nu=1).losses(np.eye(2), [[1, 0]]).round(4)
    array([0.6931])
    """

    shapes: Sequence[tuple[Scalar, Scalar]]
    nu: Scalar = 500.0
    radius: Scalar = 1.0

    def __post_init__(self) -> None:
        try:
            pairs = [(d, p) for d, p in self.shapes]
        except (TypeError, ValueError):
            pairs = []
        if not pairs:
            remedy = "pass a list of (rows, columns), such as [(64, 49)] or [(8, 7), (8, 7)]"
            raise check.refuse("shapes", self.shapes, remedy)
        shapes = tuple(
            tuple(check.count_or_symbol(f"shapes[{i}][{j}]", pair[j]) for j in (0, 1))
            for i, pair in enumerate(pairs)
        )
        object.__setattr__(self, "shapes", shapes)
        object.__setattr__(self, "nu", check.positive_or_symbol("nu", self.nu))
        object.__setattr__(self, "radius", check.positive_or_symbol("radius", self.radius))

    @property
    def d(self) -> Scalar:
        """The number of filters."""
        return math.prod(d for d, _ in self.shapes)

    @property
    def p(self) -> Scalar:
        """The length of a signal."""
        return math.prod(p for _, p in self.shapes)

    @property
    def manifold(self) -> Product:
        """The :class:`~sclib.manifolds.Product` of one oblique manifold for each factor."""
        return Product([Oblique(p, d) for d, p in self.shapes])

    @property
    def _on_unit_ball(self) -> LogSquare:
        return LogSquare(check.exact(self.nu) * check.exact(self.radius) ** 2)

    @property
    def _loss_range(self) -> sp.Expr:
        return self.d * self._on_unit_ball.height

    @property
    def _one_filter(self) -> ShellCover:
        """The worst operator repeats one filter, so only that needs a net."""
        return ShellCover([(1, p) for _, p in self.shapes], up_to_sign=True)

    def _factor_constant(self, rows: Scalar) -> sp.Expr:
        """The Frobenius constant in one factor, each row of which serves d / rows filters."""
        return self._on_unit_ball.slope * self.d / sp.sqrt(rows)

    def lipschitz(self, norm: str = "row") -> Lipschitz:
        """Return the Lipschitz constant of the loss in the factors."""
        # No row is longer than the operator norm, so the row constant serves for both.
        if check.one_of("norm", norm, NORMS) != "frobenius":
            return Lipschitz(sp.sqrt(len(self.shapes)) * self._on_unit_ball.slope * self.d, norm)
        return Lipschitz(sp.Max(*(self._factor_constant(d) for d, _ in self.shapes)), norm)

    def bounds(self) -> dict[str, Bound]:
        """Return the bounds "hc", "mr" and "best" on the uniform gap."""
        b, row = self._loss_range, self.lipschitz("row")
        complexity = sum(
            gaussian_complexity(Lipschitz(self._factor_constant(factor.d), "frobenius"), factor)
            for factor in self.manifold.factors
        )
        sharper = [
            net(b, row.constant, self._one_filter),
            chain(b, row.constant, self._one_filter),
            from_mean_gap("contraction", b, 2 * self._on_unit_ball.slope * self.d / sp.sqrt(n)),
        ]
        return with_best({"hc": hc(b, row, self.manifold), "mr": mr(b, complexity)}, sharper)

    def covariance_bound(self, s: Scalar) -> Bound:
        """Return the best bound for laws in the ball with ``E <w, x>^2 <= s`` whenever ``|w| = 1``.

        Like the radius, s must be known beforehand. ``certify.uniform`` takes it from a sample.
        """
        s = check.exact_positive("s", s) / check.exact(self.radius) ** 2
        variance, slope = self.d**2 * self._on_unit_ball.variance(s), self.lipschitz().constant
        informed = chain_covariance(self._loss_range, variance, slope, s, self._one_filter)
        return Best([self.bounds()["best"], informed])

    def losses(self, w: Any, X: ArrayLike, *, y: ArrayLike | None = None) -> Array:
        """Return the loss on each row of X. ``w`` is a list of factors, or the only factor.

        The regularisers are no part of it: they do not depend on the data, and cancel in a gap.
        """
        check.no_labels("y", y)
        factors, signals = check.factors("w", w, self.shapes), self._signals(X)
        return cost.losses(factors, signals, self._nu)

    def loss_and_gradient(
        self, w: Any, X: ArrayLike, *, y: ArrayLike | None = None, weights: ArrayLike | None = None
    ) -> tuple[float, list[Array]]:
        """Return the mean loss, or the sum under ``weights``, and each factor's gradient."""
        check.no_labels("y", y)
        factors, signals = check.factors("w", w, self.shapes), self._signals(X)
        weights = check.sample_weights("weights", weights, len(signals))
        return cost.loss_and_gradient(factors, signals, weights, self._nu)

    def training_cost(self, rank_weight: float, coherence_weight: float) -> cost.TrainingCost:
        """Return the mean loss plus both regularisers of each factor, for ``geometric_sgd``.

        The result is an :class:`~sclib.optim.Objective`, whose points are lists of factors and
        whose batches are (n, p) arrays. A float32 batch is computed in float32. Each term
        is rounded as ``1 + nu t^2`` is, so for very faint signals use ``losses``.
        """
        rank_weight = check.nonnegative("rank_weight", rank_weight)
        coherence_weight = check.nonnegative("coherence_weight", coherence_weight)
        for d, p in self.shapes:
            if rank_weight > 0 and d < p:
                remedy = f"{d} rows cannot span R^{p}; add rows or set rank_weight=0"
                raise check.refuse("shapes", list(self.shapes), remedy)
            if coherence_weight > 0 and p == 1 < d:
                remedy = "rows of length 1 are all parallel; set coherence_weight=0"
                raise check.refuse("shapes", list(self.shapes), remedy)
        return cost.TrainingCost(self.shapes, self._nu, rank_weight, coherence_weight)

    @property
    def _nu(self) -> float:
        return check.concrete("nu", self.nu)

    def _signals(self, X: ArrayLike) -> Array:
        signals = check.signals("X", X, self.p)
        self._require_room()
        return signals

    def _require_room(self) -> None:
        shapes = [[check.count("shapes", size) for size in shape] for shape in self.shapes]
        request = f"An operator with shapes={list(self.shapes)}"
        check.fits_in_memory(request, cost.workspace_floats(shapes), "use fewer filters")

    def _search_space(self, signals: Array, labels: None, weights: Array) -> SearchSpace:
        self._require_room()

        # The loss is a sum over filters, so the best operator repeats the best single filter.
        def repeat(rows: list[Array]) -> list[Array]:
            return [np.repeat(row, d, 0) for row, (d, _) in zip(rows, self.shapes, strict=True)]

        one_filter = partial(cost.loss_and_gradient, signals=signals, weights=weights, nu=self._nu)
        return SearchSpace([(1, p) for _, p in self.shapes], one_filter, repeat)
