"""Supervised dictionaries: an elastic-net code, and a linear decoder of it (chapter 14)."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import sympy as sp

from .. import _validate as check
from .._arrays import Array
from .._numerics.code_gradient import gradient_through_codes
from .._numerics.penalty_probe import same_on_probes
from .._numerics.weighted_loss import WeightedLoss
from .._scalars import Scalar, exact
from .._smoothing import NOISE_GRID, summed_chain_terms
from ..bounds import Bound, Lipschitz, chain, hc, mr, net
from ..manifolds import Oblique, Product
from ..penalties import ElasticNet
from ..symbols import n
from ._unit_rows import UnitRowModel, unused_atom_replacer


@dataclass(frozen=True)
class Supervised(UnitRowModel):
    """The loss ``|y - V a|^2``, where the code a minimises ``|x - a @ D|^2 / 2 + penalty(a)``.

    A parameter is the list [D, V] of a (d, p) dictionary and a (q, d) decoder, both with unit rows.
    The labels ``y`` are (n, q), or (n,) if q is 1.

    Parameters
    ----------
    p, d, q : int
        The length of a signal, the number of atoms, and the length of a label.
    penalty : ElasticNet
        Its ridge must be above 0: without one, the code can jump when the dictionary moves.
    label_radius, radius : float
        The bounds hold for every law with ``|y| <= label_radius`` and ``|x| <= radius``. Declare
        both before seeing the sample.

    Examples
    --------
    >>> from sclib.models import Supervised
    >>> from sclib.penalties import ElasticNet
    >>> model = Supervised(p=49, d=64, q=1, penalty=ElasticNet(0.1, 0.1), label_radius=1)
    >>> round(model.bounds()["hc"](n=10**4), 2)
    6.73

    With one atom, the code of x = 1 is 0.9 / 1.2, which misses the label 1 by a quarter:

    >>> model = Supervised(p=1, d=1, q=1, penalty=ElasticNet(0.1, 0.1), label_radius=1)
    >>> model.losses([[[1]], [[1]]], [[1]], y=[1])
    array([0.0625])
    """

    p: Scalar
    d: Scalar
    q: Scalar
    penalty: ElasticNet
    label_radius: Scalar
    radius: Scalar = 1.0

    has_exact_losses = True

    def __post_init__(self) -> None:
        size = check.count_or_symbol
        positive = check.positive_or_symbol
        check.fields(self, p=size, d=size, q=size, label_radius=positive, radius=positive)
        if not (self._has_elastic_net() and self._curvature.is_positive):
            remedy = "pass an ElasticNet with a ridge above 0, which keeps the code from jumping"
            raise check.refuse("penalty", self.penalty, remedy)

    def _has_elastic_net(self) -> bool:
        """The constants are proved for no other penalty, so a subclass must not have changed it."""
        if not isinstance(self.penalty, ElasticNet):
            return False
        if type(self.penalty).__call__ is ElasticNet.__call__:
            return True
        return same_on_probes(self.penalty, ElasticNet, self.d)

    @property
    def label_size(self) -> Scalar:
        """The length q of a label."""
        return self.q

    @property
    def manifold(self) -> Product:
        """The :class:`~sclib.manifolds.Product` of the oblique manifolds of D and of V."""
        return Product([Oblique(self.p, self.d), Oblique(self.d, self.q)])

    @property
    def loss_range(self) -> sp.Expr:
        """The square of the longest label plus the longest prediction."""
        return self._longest_error**2  # Claim: supervised-lipschitz

    @property
    def _curvature(self) -> sp.Expr:
        return 2 * exact(self.penalty.ridge)

    def _longest_code(self, spread: Scalar = 1) -> sp.Expr:
        """Bound the l2 norm of a code; or, with ``spread`` = d, its l1 norm."""
        # Claim: code-size
        weight = exact(self.penalty.weight)
        square = exact(self.radius) ** 2
        return square / (2 * (sp.sqrt(weight**2 + self._curvature * square / spread) + weight))

    @property
    def _longest_error(self) -> sp.Expr:
        return exact(self.label_radius) + sp.sqrt(self.q) * self._longest_code()

    def _code_slope(self, spread: Scalar) -> sp.Expr:
        """The code's Lipschitz constant in the operator norm; with ``spread`` = d, the row norm."""
        # Claim: elastic-net-stability
        by_residual = sp.sqrt(spread) * exact(self.radius) / self._curvature
        return by_residual + self._longest_code(spread) / (2 * sp.sqrt(self._curvature))

    def lipschitz(self, norm: str = "row") -> Lipschitz:
        """Return the Lipschitz constant of the loss in [D, V].

        The row or operator norm of the list is the larger of those of its two matrices.
        """
        # Claim: supervised-lipschitz
        in_rows = check.norm(norm) == "row"
        slope_in_atoms = sp.sqrt(self.q) * self._code_slope(self.d if in_rows else 1)
        slope_in_decoder = sp.sqrt(self.q if in_rows else 1) * self._longest_code()
        if norm == "frobenius":
            prediction_slope = sp.sqrt(slope_in_atoms**2 + slope_in_decoder**2)
        else:
            prediction_slope = slope_in_atoms + slope_in_decoder
        return Lipschitz(2 * self._longest_error * prediction_slope, norm)

    def _named_bounds(self) -> dict[str, Bound]:
        b = self.loss_range
        d = self.d
        code = self._longest_code()
        # Claim: three-widths
        atoms_width = sp.sqrt(2) * (code * d**2 + exact(self.radius) * d) / self._curvature
        width = sp.sqrt(self.q) * (code * sp.sqrt(self.q * d) + atoms_width)
        complexity = sp.sqrt(2) * 2 * self._longest_error * width / sp.sqrt(n)
        return {
            "hc": hc(b, self.lipschitz("row"), self.manifold),  # Claim: supervised-hc
            "mr": mr(b, complexity),  # Claim: supervised-mr
        }

    def sharper_bounds(self) -> Iterator[Bound]:
        """Yield "net", "chain", "weighted_comparison" and "smoothing"."""
        if not self._has_loss_of(Supervised):
            yield from super().sharper_bounds()
            return
        b = self.loss_range
        d = self.d
        code = self._longest_code()
        factor = 2 * self._longest_error * sp.sqrt(self.q)
        stability = exact(self.radius) / self._curvature

        # Claim: supervised-chain
        lipschitz = Lipschitz(factor * (code + sp.sqrt(d) * stability), "row")
        yield net(b, lipschitz, self.manifold)
        yield chain(b, lipschitz, self.manifold)

        # Claim: weighted-comparison
        power = sp.Rational(2, 3)
        gram_width = code * d * sp.sqrt(2 * d) / self._curvature
        by_responses = (stability * d) ** power + gram_width**power
        by_atoms = (stability * d * sp.sqrt(self.p)) ** power
        least = sp.Min(by_responses, by_atoms, evaluate=False)
        width = ((code * sp.sqrt(self.q * d)) ** power + least) ** (1 / power)
        yield mr(b, factor * width / sp.sqrt(n), name="weighted_comparison")

        def bias(tau: sp.Expr) -> sp.Expr:
            # Claim: supervised-bias
            code_move = stability * (1 + sp.sqrt(sp.Max(self.p, d))) / 2
            return 2 * factor * (code_move + code * sp.sqrt(d)) * tau

        # Claim: supervised-smoothing
        terms = summed_chain_terms(b, bias, [(d, self.p), (self.q, d)])
        yield Bound("smoothing", terms, b, grid=NOISE_GRID)

    def block_losses(self, w: list[Array], X: Array, y: Array) -> Array:
        """Code the signals exactly, and return the squared length of each error."""
        _, errors = self._codes_and_errors(w, X, y)
        return (errors**2).sum(axis=1)

    def block_loss_and_gradient(
        self, w: list[Array], X: Array, y: Array, weights: Array
    ) -> tuple[float, list[Array]]:
        """The gradient is the list of those in D and in V.

        Where an atom is about to enter or leave a code the loss has a kink, and the gradient is
        that of the side on which the atom is unused.
        """
        atoms, decoder = w
        codes, errors = self._codes_and_errors(w, X, y)
        ridge = check.concrete("ridge", self.penalty.ridge)
        grad_outputs = 2 * weights[:, None] * errors
        grad_atoms = gradient_through_codes(X, atoms, ridge, codes, grad_outputs @ decoder)
        grad_decoder = grad_outputs.T @ codes
        return weights @ (errors**2).sum(axis=1), [grad_atoms, grad_decoder]

    def _codes_and_errors(self, w: list[Array], X: Array, y: Array) -> tuple[Array, Array]:
        atoms, decoder = w
        check.no_overflow("X", np.vdot(X, X))
        check.no_overflow("w", np.vdot(atoms, atoms))
        codes = ElasticNet.best_codes(self.penalty, X, atoms).values
        errors = codes @ decoder.T - y
        check.no_overflow("y or the decoder", np.vdot(errors, errors))
        return codes, errors

    def maximise_by_ascent(
        self, X: Array, y: Array, weights: Array, rng: np.random.Generator, restarts: int | None
    ) -> list[Array]:
        """Search from starts in which every atom is in use."""
        replace_unused = unused_atom_replacer(self.penalty, X, weights)
        return self.manifold.maximise(
            WeightedLoss(self.loss_and_gradient, X, y, weights),
            rng,
            restarts=restarts,
            reinitialise=lambda w, rng: [replace_unused(w[0], rng), w[1]],
        )
