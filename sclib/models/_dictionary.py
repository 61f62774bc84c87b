"""Sparse dictionaries, under any penalty on the codes (chapters 7 to 10)."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np
import sympy as sp
from numpy.typing import ArrayLike

from .. import _validate as check
from .._arrays import Array
from .._formulas import (
    CHAIN_GRID,
    chain_terms,
    concentrated_terms,
    hoeffding,
    least_excess_of_subspace,
)
from .._numerics.weighted_loss import WeightedLoss
from .._scalars import Scalar, exact
from .._smoothing import NOISE_GRID, summed_chain_terms
from ..bounds import Bound, Lipschitz, LowerBound, chain, hc_beta, hc_general, net
from ..coding import Codes
from ..manifolds import Oblique
from ..penalties import L1, CodePenalty
from ..symbols import delta, n, u
from ._unit_rows import UnitRowModel, unused_atom_replacer

_COST_TOLERANCE = 1e-5  # of the range; a coder may work in float32


@dataclass(frozen=True)
class Dictionary(UnitRowModel):
    """The loss ``min_a |x - a @ D|^2 / 2 + penalty(a)``, over (d, p) matrices D with unit rows.

    Its ``bounds()`` also has "hc_beta" and "hc_general". Its losses are exact where the penalty
    ``finds_best_codes``. Otherwise they are upper estimates, and the library's penalties warn.

    Parameters
    ----------
    p, d : int
        The length of a signal and the number of atoms.
    penalty : CodePenalty
        Such as ``L1(0.1)``. KSparse restricts the class: bounds and searches range over the
        dictionaries that ``contains`` accepts.
    radius : float
        The bounds hold for every law of signals with ``|x| <= radius``. Declare it before seeing
        the sample.

    Examples
    --------
    >>> import numpy as np
    >>> from sclib.models import Dictionary
    >>> from sclib.penalties import L1
    >>> model = Dictionary(p=64, d=128, penalty=L1(0.1))
    >>> round(model.bounds()["hc"](n=10**6), 4)
    0.1005

    The code of (1, 0) is (0.9, 0), which costs 0.005 in error and 0.09 in penalty:

    >>> Dictionary(p=2, d=2, penalty=L1(0.1)).losses(np.eye(2), [[1, 0]])
    array([0.095])
    """

    p: Scalar
    d: Scalar
    penalty: CodePenalty
    radius: Scalar = 1.0

    def __post_init__(self) -> None:
        size = check.count_or_symbol
        check.fields(self, p=size, d=size, radius=check.positive_or_symbol)
        if not isinstance(self.penalty, CodePenalty):
            remedy = "pass a CodePenalty, such as L1(0.1) from sclib.penalties"
            raise check.refuse("penalty", self.penalty, remedy)
        self.penalty.dictionaries(self.p, self.d)  # it may refuse these sizes

    @property
    def manifold(self) -> Oblique:
        """The :class:`~sclib.manifolds.Oblique` manifold of (d, p) matrices with unit rows."""
        return Oblique(self.p, self.d)

    @property
    def loss_range(self) -> sp.Expr:
        """``radius^2 / 2``, the cost of the zero code."""
        return exact(self.radius) ** 2 / 2  # Claim: reasonable-codes

    @property
    def has_exact_losses(self) -> bool:
        """Whether the penalty finds the best codes."""
        return bool(check.function("finds_best_codes", self.penalty.finds_best_codes)(self.d))

    @property
    def even_in_rows(self) -> bool:
        """Whether the penalty is even, so that an atom and its coefficient can change sign."""
        return self.penalty.is_even

    def lipschitz(self, norm: str = "row") -> Lipschitz:
        """Return the Lipschitz constant of the loss in D. One number serves in every norm."""
        return Lipschitz(self._slope(exact(self.radius)), norm)

    def _slope(self, length: sp.Expr) -> sp.Expr:
        """The Lipschitz constant of the loss on a signal of this length."""
        longest_code = exact(self.penalty.g_bar(length**2 / 2, self.d))
        return length * longest_code  # Claim: dictionary-lipschitz

    def _named_bounds(self) -> dict[str, Bound]:
        facts = (self.loss_range, self.lipschitz("row"), self.manifold)
        # Claim: dictionary-hc, dictionary-mr, any-penalty
        return super()._named_bounds() | {
            "hc_beta": hc_beta(*facts),
            "hc_general": hc_general(*facts),  # Claim: general-in-ball
        }

    def sharper_bounds(self) -> Iterator[Bound]:
        """Yield "net" and "chain"; "chain_gain" given an ``l1_weight``; and for L1, "smoothing"."""
        if not self._has_loss_of(Dictionary):
            yield from super().sharper_bounds()
            return
        # Claim: dictionary-chain
        lipschitz = self._sharpest_row_lipschitz()
        for technique in (net, chain):
            yield technique(self.loss_range, lipschitz, self.manifold, up_to_sign=self.even_in_rows)
        if self.penalty.l1_weight is not None:
            yield self._chain_gain(lipschitz.constant)
        if self.penalty._is_lasso:
            yield self._smoothing()

    def _sharpest_row_lipschitz(self) -> Lipschitz:
        general = self.lipschitz("row")
        sharp = self.penalty.sharp_lipschitz(exact(self.radius))
        if sharp is None or not self._has_loss_of(Dictionary):
            return general
        return Lipschitz(sharp, "row")

    @property
    def _l1_weight(self) -> sp.Expr:
        return check.exact_positive("l1_weight", self.penalty.l1_weight)

    @property
    def _largest_gain(self) -> sp.Expr:
        """How much less than the zero code any code can cost."""
        return sp.Max(exact(self.radius) - self._l1_weight, 0) ** 2 / 2  # Claim: dictionary-gain

    def _chain_gain(self, slope: sp.Expr) -> Bound:
        """The loss is |x|^2 / 2 less a gain. Only the gain needs a net, and each gets delta / 2."""
        gain = self._largest_gain
        t = u + sp.log(2)
        entropy = self.manifold.entropy("row", up_to_sign=self.even_in_rows)
        terms = chain_terms(partial(hoeffding, gain), partial(hoeffding, 2), slope, entropy, t)
        terms["length"] = hoeffding(self.loss_range, t)
        return Bound("chain_gain", terms, self.loss_range, grid=CHAIN_GRID)

    def _smoothing(self) -> Bound:
        # Claim: dictionary-smoothing
        radius = exact(self.radius)
        slope = L1(self._l1_weight).sharp_lipschitz(radius)
        longest_code = radius**2 / (4 * self._l1_weight)

        def bias(tau: sp.Expr) -> sp.Expr:
            # Claim: lasso-bias
            largest_response = sp.sqrt(2 * sp.log(2 * self.d))
            first_order = slope * (largest_response + 1 / sp.sqrt(2 * sp.pi)) * tau
            return first_order + self.p * (longest_code * tau) ** 2 / 2

        terms = summed_chain_terms(self._largest_gain, bias, [(self.d, self.p)])
        terms["length"] = hoeffding(self.loss_range, u)
        return Bound("smoothing", terms, self.loss_range, grid=NOISE_GRID)

    def excess_lower_bound(self) -> LowerBound | None:
        """Return a lower bound on the mean excess risk of every learner, on its worst law.

        One is known only for the penalty L1 and fewer atoms than dimensions. Otherwise it is None.
        """
        has_all_dictionaries = self.penalty.dictionaries(self.p, self.d) == self.manifold
        is_lasso = self.penalty._is_lasso and self._has_loss_and_class_of(Dictionary)
        if not (is_lasso and has_all_dictionaries) or sp.sympify(self.p - self.d).is_nonpositive:
            return None
        # Claim: other-lower-bounds
        share = least_excess_of_subspace(self.p, sp.Min(self.d, self.p))  # 0 if a symbol d passes p
        return LowerBound(self._largest_gain * share)

    def subgaussian_bound(self, scale: Scalar) -> Bound:
        """Bound the uniform gap for every law with ``Pr[|x|^2 >= scale * t] <= exp(-t)``, t > 1.

        The signals need not be bounded, and ``radius`` plays no part. The bound is infinite until
        n is large: for the usual penalties, some tens of times p * d. Chapter 10 has the formula
        and its side conditions.
        """
        # Claim: subgaussian-bound
        scale = check.exact_positive("scale", scale)
        self._require_loss_of(Dictionary, "subgaussian_bound")
        moment = 1 + sp.gamma(2 * self._growth() + 2)
        root_mean_square_slope = self._slope(sp.sqrt(scale)) * sp.sqrt(moment)
        # Half of delta goes to the chance that the sample's own constant exceeds this one.
        likely_slope = root_mean_square_slope * (1 + sp.sqrt(2 / (n * delta)))
        terms, side_conditions, exponent = concentrated_terms(
            7 * scale / 4, sp.log(4 / delta), likely_slope, self.manifold.cover("row")
        )
        side_conditions.append(n - exponent)  # the tail bound holds up to tau = 1
        return Bound("subgaussian", terms, trivial=sp.oo, side_conditions=side_conditions)

    def _growth(self) -> sp.Expr:
        """If the penalty states none, and its g_bar is a power of t, that is the exponent."""
        if self.penalty.growth is not None:
            return exact(self.penalty.growth)
        t = sp.Dummy("t", positive=True)
        g_bar = exact(self.penalty.g_bar(t, self.d))
        exponent = sp.simplify(t * g_bar.diff(t) / g_bar)
        if exponent.has(t):
            raise check.not_stated(self.penalty, "growth", "for the sub-Gaussian bound")
        return exponent

    def contains(self, w: ArrayLike) -> bool:
        """Say whether the bounds apply to ``w``: it has unit rows, and meets a KSparse's kappa.

        The second test tries every support and sign, and refuses more than a million.
        """
        return self.penalty.dictionaries(self.p, self.d).contains(w)

    def block_losses(self, w: Array, X: Array, y: None) -> Array:
        """Return the cost of the penalty's best codes."""
        return self._codes(w, X).cost

    def block_loss_and_gradient(
        self, w: Array, X: Array, y: None, weights: Array
    ) -> tuple[float, Array]:
        """Hold the best codes fixed. Where a signal has several, the loss may have a kink."""
        codes = self._codes(w, X)
        residuals = X - codes.values @ w
        return float(weights @ codes.cost), -((codes.values.T * weights) @ residuals)

    def _codes(self, w: Array, X: Array) -> Codes:
        check.no_overflow("X", np.vdot(X, X))
        check.no_overflow("w", np.vdot(w, w))
        codes = self.penalty.best_codes(X, w)
        remedy = "return a sclib.coding.Codes(values, cost)"
        check.require_attributes("best_codes(X, D)", codes, ["values", "cost"], remedy)
        return codes

    def _fault_of_parts(self, w: Array, X: Array) -> str | None:
        codes = self._codes(w, X)
        penalties = self.penalty(codes.values)
        costs = ((X - codes.values @ w) ** 2).sum(axis=1) / 2 + penalties
        slack = _COST_TOLERANCE * float(self.loss_range)
        if not np.all(np.abs(costs - codes.cost) <= slack):
            return "has a penalty whose best_codes reports costs that its codes do not have"
        least = float(self.penalty.l1_weight or 0) * np.abs(codes.values).sum(axis=1)
        if np.any(penalties < least - slack):
            return "has a penalty that is less than its l1_weight times the l1 norm of a code"
        return None

    def maximise_by_ascent(
        self, X: Array, y: None, weights: Array, rng: np.random.Generator, restarts: int | None
    ) -> Array:
        """Search the penalty's class, from starts in which every atom is in use."""
        return self.penalty.dictionaries(self.p, self.d).maximise(
            WeightedLoss(self.loss_and_gradient, X, None, weights),
            rng,
            restarts=restarts,
            reinitialise=unused_atom_replacer(self.penalty, X, weights),
        )
