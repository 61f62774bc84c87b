"""Co-sparse analysis operators, unstructured or separable (chapters 12 and 13)."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import sympy as sp

from .. import _validate as check
from .._arrays import Array
from .._formulas import (
    CHAIN_GRID,
    Deviation,
    bernstein,
    chain_terms,
    hoeffding,
    least_excess_of_subspace,
    mcdiarmid_terms,
)
from .._numerics import analysis_cost as cost
from .._numerics.operator_layout import workspace_floats
from .._scalars import Scalar, exact
from .._smoothing import NOISE_GRID, finite_chain_terms
from ..bounds import Bound, Lipschitz, LowerBound, best, chain, gaussian_complexity, hc, mr, net
from ..manifolds import Oblique, Product
from ..penalties import LogSquare
from ..symbols import eps, n, u
from ._unit_rows import UnitRowModel


@dataclass(frozen=True)
class Analysis(UnitRowModel):
    """The loss ``sum_j log(1 + nu (W x)_j^2)``, for a Kronecker product W of unit-row factors.

    A parameter is a list of factors, or the only factor. The regularisers of ``training_cost`` are
    no part of the loss: they do not depend on the data, and cancel in a gap.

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

    has_exact_losses = True
    even_in_rows = True

    def __post_init__(self) -> None:
        positive = check.positive_or_symbol
        check.fields(self, shapes=_shapes, nu=positive, radius=positive)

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
        return LogSquare(exact(self.nu) * exact(self.radius) ** 2)

    @property
    def loss_range(self) -> sp.Expr:
        """``d log(1 + nu radius^2)``, the loss if every filter points along the signal."""
        return self.d * self._on_unit_ball.height  # Claim: analysis-range

    @property
    def _one_filter(self) -> Product:
        """The worst operator repeats one filter, so only that needs a net or a search."""
        return Product([Oblique(p, 1) for _, p in self.shapes])  # Claim: one-row

    def _factor_constant(self, rows: Scalar) -> sp.Expr:
        """The Frobenius constant in one factor, each row of which serves d / rows filters."""
        return self._on_unit_ball.slope * self.d / sp.sqrt(rows)

    def lipschitz(self, norm: str = "row") -> Lipschitz:
        """Return the Lipschitz constant of the loss in the factors."""
        # Claim: analysis-lipschitz, separable-lipschitz
        # No row is longer than the operator norm, so the row constant serves for both.
        if check.norm(norm) != "frobenius":
            return Lipschitz(sp.sqrt(len(self.shapes)) * self._on_unit_ball.slope * self.d, norm)
        return Lipschitz(sp.Max(*(self._factor_constant(d) for d, _ in self.shapes)), norm)

    def _named_bounds(self) -> dict[str, Bound]:
        b = self.loss_range
        complexity = sum(
            gaussian_complexity(Lipschitz(self._factor_constant(factor.d), "frobenius"), factor)
            for factor in self.manifold.factors
        )
        return {
            "hc": hc(b, self.lipschitz("row"), self.manifold),  # Claim: analysis-hc, separable-hc
            "mr": mr(b, complexity),  # Claim: analysis-mr, separable-mr
        }

    def sharper_bounds(self) -> Iterator[Bound]:
        """Yield "net", "chain", "contraction" and "smoothing". All count a single filter."""
        if not self._has_loss_of(Analysis):
            yield from super().sharper_bounds()
            return
        b = self.loss_range
        for technique in (net, chain):  # Claim: analysis-chain
            yield technique(b, self.lipschitz("row"), self._one_filter, up_to_sign=True)
        mean_gap = 2 * self._on_unit_ball.slope * self.d / sp.sqrt(n)  # Claim: analysis-contraction
        yield Bound("contraction", mcdiarmid_terms(b, mean_gap), trivial=b)
        yield self._smoothing("smoothing", partial(hoeffding, b))  # Claim: analysis-smoothing

    def _smoothing(self, name: str, on_first_level: Deviation) -> Bound:
        def bias(tau: sp.Expr) -> sp.Expr:
            # Claim: log-square-bias
            load = self._on_unit_ball.nu * tau**2
            return self.d * (sp.log(1 + load) + load / 8 + 4 * tau / sp.sqrt(2 * sp.pi))

        terms = finite_chain_terms(on_first_level, bias, [(1, self.p)])
        return Bound(name, terms, self.loss_range, grid=NOISE_GRID)

    def covariance_bound(self, s: Scalar) -> Bound:
        """Return the best bound for laws in the ball with ``E <w, x>^2 <= s`` whenever ``|w| = 1``.

        Like the radius, s must be known beforehand. ``certify.uniform`` takes it from a sample.
        """
        s = check.exact_positive("s", s) / exact(self.radius) ** 2
        return best(self.bounds()["best"], self._chain_covariance(s), self._smoothing_covariance(s))

    def _chain_covariance(self, s: sp.Expr) -> Bound:
        # Claim: covariance-chain
        b = self.loss_range
        variance = self.d**2 * self._on_unit_ball.variance(s)
        on_first_net = partial(_min_hoeffding_bernstein, b, b, variance)
        of_unit_link = partial(_min_hoeffding_bernstein, 2, 1, s)
        entropy = self._one_filter.entropy("row", up_to_sign=True)
        terms = chain_terms(on_first_net, of_unit_link, self.lipschitz().constant, entropy, u)
        return Bound("chain_covariance", terms, b, grid=CHAIN_GRID)

    def _smoothing_covariance(self, s: sp.Expr) -> Bound:
        # Claim: covariance-smoothing
        variance = self.d**2 * self._on_unit_ball.variance(s + eps**2)
        return self._smoothing(
            "smoothing_covariance", partial(bernstein, self.loss_range, variance)
        )

    def excess_lower_bound(self) -> LowerBound | None:
        """Return a lower bound on the mean excess risk of every learner, on its worst law.

        It is about the loss alone, without the regularisers. If p is 1, it is None.
        """
        if self.p == 1 or not self._has_loss_and_class_of(Analysis):
            return None
        # Claim: other-lower-bounds
        largest_loss = self.d * self._on_unit_ball.height  # a subclass may state a looser range
        kept = sp.Max(self.p - 1, 1)  # so that the formula is 0 if a symbol p is 1
        return LowerBound(largest_loss * least_excess_of_subspace(self.p, kept))

    def block_losses(self, w: list[Array], X: Array, y: None) -> Array:
        """Apply the factors in turn, without forming their Kronecker product."""
        self._require_room()
        return cost.losses(w, X, self._nu)

    def block_loss_and_gradient(
        self, w: list[Array], X: Array, y: None, weights: Array
    ) -> tuple[float, list[Array]]:
        """The gradient is a list, with one matrix for each factor."""
        self._require_room()
        return cost.loss_and_gradient(w, X, weights, self._nu)

    def maximise_by_ascent(
        self, X: Array, y: None, weights: Array, rng: np.random.Generator, restarts: int | None
    ) -> list[Array]:
        """The loss is a sum over filters, so find the best single filter, and repeat it."""
        self._require_room()
        function = partial(cost.loss_and_gradient, signals=X, weights=weights, nu=self._nu)
        rows = self._one_filter.maximise(function, rng, restarts=restarts)
        return [np.repeat(row, d, 0) for row, (d, _) in zip(rows, self.shapes, strict=True)]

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

    def _require_room(self) -> None:
        shapes = [[check.count("shapes", size) for size in shape] for shape in self.shapes]
        request = f"An operator with shapes={list(self.shapes)}"
        check.fits_in_memory(request, workspace_floats(shapes), "use fewer filters")


def _shapes(name: str, value: Any) -> tuple[tuple[Scalar, ...], ...]:
    try:
        pairs = [(d, p) for d, p in value]
    except (TypeError, ValueError):
        pairs = []
    if not pairs:
        remedy = "pass a list of (rows, columns), such as [(64, 49)] or [(8, 7), (8, 7)]"
        raise check.refuse(name, value, remedy)
    return tuple(
        tuple(check.count_or_symbol(f"{name}[{i}][{j}]", size) for j, size in enumerate(pair))
        for i, pair in enumerate(pairs)
    )


def _min_hoeffding_bernstein(
    width: sp.Expr, size: sp.Expr, variance: sp.Expr, t: sp.Expr
) -> sp.Expr:
    return sp.Min(hoeffding(width, t), bernstein(size, variance, t), evaluate=False)
