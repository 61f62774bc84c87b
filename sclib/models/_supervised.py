"""Supervised dictionaries: an elastic-net code, and a linear decoder of it (chapter 14)."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import sympy as sp
from numpy.typing import ArrayLike

from .. import _validate as check
from .._threads import one_blas_thread
from .._validate import Array, Scalar
from ..bounds import Bound, Lipschitz, hc, mr
from ..bounds._best import with_best
from ..bounds._chaining import chain, net
from ..bounds._mcdiarmid_rademacher import from_mean_gap
from ..coding._implicit import gradient_through_codes
from ..manifolds import Oblique, Product
from ..manifolds._protocol import NORMS
from ..manifolds._shells import ShellCover
from ..penalties import ElasticNet
from ..symbols import n
from ._dictionary_codes import best_codes
from ._protocol import SearchSpace
from ._silent import silent_atom_waker


@dataclass(frozen=True)
class Supervised:
    """The loss ``|y - V a|^2``, where the code a minimises ``|x - a @ D|^2 / 2 + penalty(a)``.

    A parameter is the list [D, V] of a (d, p) dictionary and a (q, d) decoder, both with unit rows.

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

    def __post_init__(self) -> None:
        for name in ("p", "d", "q"):
            object.__setattr__(self, name, check.count_or_symbol(name, getattr(self, name)))
        for name in ("label_radius", "radius"):
            object.__setattr__(self, name, check.positive_or_symbol(name, getattr(self, name)))
        if not (isinstance(self.penalty, ElasticNet) and self._curvature.is_positive):
            remedy = "pass an ElasticNet with a ridge above 0, which keeps the code from jumping"
            raise check.refuse("penalty", self.penalty, remedy)

    @property
    def manifold(self) -> Product:
        """The :class:`~sclib.manifolds.Product` of the oblique manifolds of D and of V."""
        return Product([Oblique(self.p, self.d), Oblique(self.d, self.q)])

    @property
    def _curvature(self) -> sp.Expr:
        return 2 * check.exact(self.penalty.ridge)

    def _longest_code(self, spread: Scalar = 1) -> sp.Expr:
        """Bound the l2 norm of a code; or, with ``spread`` = d, its l1 norm."""
        weight, square = check.exact(self.penalty.weight), check.exact(self.radius) ** 2
        return square / (2 * (sp.sqrt(weight**2 + self._curvature * square / spread) + weight))

    @property
    def _longest_error(self) -> sp.Expr:
        return check.exact(self.label_radius) + sp.sqrt(self.q) * self._longest_code()

    def _code_slope(self, spread: Scalar) -> sp.Expr:
        """The code's Lipschitz constant in the operator norm; with ``spread`` = d, the row norm."""
        by_residual = sp.sqrt(spread) * check.exact(self.radius) / self._curvature
        return by_residual + self._longest_code(spread) / (2 * sp.sqrt(self._curvature))

    def lipschitz(self, norm: str = "row") -> Lipschitz:
        """Return the Lipschitz constant of the loss in [D, V].

        The row or operator norm of the list is the larger of those of its two matrices.
        """
        in_rows = check.one_of("norm", norm, NORMS) == "row"
        of_atoms = sp.sqrt(self.q) * self._code_slope(self.d if in_rows else 1)
        of_decoder = sp.sqrt(self.q if in_rows else 1) * self._longest_code()
        both = (
            sp.sqrt(of_atoms**2 + of_decoder**2) if norm == "frobenius" else of_atoms + of_decoder
        )
        return Lipschitz(2 * self._longest_error * both, norm)

    def bounds(self) -> dict[str, Bound]:
        """Return the bounds "hc", "mr" and "best" on the uniform gap."""
        b, code, d = self._longest_error**2, self._longest_code(), self.d
        of_atoms = sp.sqrt(2) * (code * d**2 + check.exact(self.radius) * d) / self._curvature
        width = sp.sqrt(self.q) * (code * sp.sqrt(self.q * d) + of_atoms)
        complexity = sp.sqrt(2) * 2 * self._longest_error * width / sp.sqrt(n)
        classic = {"hc": hc(b, self.lipschitz("row"), self.manifold), "mr": mr(b, complexity)}
        return with_best(classic, self._sharper_bounds())

    def _sharper_bounds(self) -> Iterator[Bound]:
        b, code, d = self._longest_error**2, self._longest_code(), self.d
        factor = 2 * self._longest_error * sp.sqrt(self.q)
        stability = check.exact(self.radius) / self._curvature
        slope, cover = factor * (code + sp.sqrt(d) * stability), ShellCover(self._shapes, False)
        yield net(b, slope, cover)
        yield chain(b, slope, cover)

        power = sp.Rational(2, 3)
        of_gram = code * d * sp.sqrt(2 * d) / self._curvature
        by_responses = (stability * d) ** power + of_gram**power
        by_atoms = (stability * d * sp.sqrt(self.p)) ** power
        least = sp.Min(by_responses, by_atoms, evaluate=False)
        width = ((code * sp.sqrt(self.q * d)) ** power + least) ** (1 / power)
        yield from_mean_gap("weighted_comparison", b, factor * width * sp.sqrt(2 * sp.pi / n))

    def losses(self, w: Any, X: ArrayLike, *, y: ArrayLike | None = None) -> Array:
        """Return the loss of any [D, V] on each row of X. ``y`` is (n, q), or (n,) if q is 1."""
        with one_blas_thread():
            blocks = self._errors(*self._checked(w, X, y))
            return np.concatenate([(errors**2).sum(axis=1) for *_, errors in blocks])

    def loss_and_gradient(
        self, w: Any, X: ArrayLike, *, y: ArrayLike | None = None, weights: ArrayLike | None = None
    ) -> tuple[float, list[Array]]:
        """Return the mean loss, or the sum under ``weights``, and its gradients in D and V.

        Where an atom is about to enter or leave a code the loss has a kink, and the gradient is
        that of the side on which the atom is unused.
        """
        (atoms, decoder), signals, labels = self._checked(w, X, y)
        weights = check.sample_weights("weights", weights, len(signals))
        ridge = check.concrete("ridge", self.penalty.ridge)
        value, of_atoms, of_decoder = 0.0, np.zeros_like(atoms), np.zeros_like(decoder)
        with one_blas_thread():
            for rows, block, codes, errors in self._errors([atoms, decoder], signals, labels):
                value += float(weights[rows] @ (errors**2).sum(axis=1))
                pulls = 2 * weights[rows, None] * errors
                of_atoms += gradient_through_codes(block, atoms, ridge, codes, pulls @ decoder)
                of_decoder += pulls.T @ codes
        return value, [of_atoms, of_decoder]

    @property
    def _shapes(self) -> list[tuple[int, int]]:
        return [(self.d, self.p), (self.q, self.d)]

    def _checked(
        self, w: Any, X: ArrayLike, y: ArrayLike | None
    ) -> tuple[list[Array], Array, Array]:
        parts, signals = check.factors("w", w, self._shapes), check.signals("X", X, self.p)
        return parts, signals, check.labels("y", y, len(signals), self.q)

    def _errors(
        self, parts: list[Array], signals: Array, labels: Array
    ) -> Iterator[tuple[slice, Array, Array, Array]]:
        """For each block, yield its rows, signals, codes and errors of prediction."""
        atoms, decoder = parts
        for rows, block in check.blocks(signals):
            codes = best_codes(block, atoms, self.penalty).values
            errors = codes @ decoder.T - labels[rows]
            check.no_overflow("y or the decoder", np.vdot(errors, errors))
            yield rows, block, codes, errors

    def _search_space(self, signals: Array, labels: Array, weights: Array) -> SearchSpace:
        function = partial(self.loss_and_gradient, X=signals, y=labels, weights=weights)
        wake = silent_atom_waker(self.penalty, signals, weights)
        return SearchSpace(self._shapes, function, lift=list, wake=wake)
