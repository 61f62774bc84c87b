"""Sparse dictionaries, under any of four penalties (chapters 7 to 10)."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import sympy as sp
from numpy.typing import ArrayLike

from .. import _validate as check
from .._threads import one_blas_thread
from .._validate import Array, Scalar
from ..bounds import Bound, Lipschitz, gaussian_complexity, hc, hc_beta, hc_general, mr
from ..bounds._best import with_best
from ..bounds._chaining import chain, chain_gain, net
from ..bounds._concentrated import hc_subgaussian
from ..coding import Codes
from ..manifolds import Oblique
from ..manifolds._shells import ShellCover
from ..penalties import L1, ElasticNet, KSparse
from ..penalties._codes import CodePenalty
from ._dictionary_codes import best_codes, finds_best_codes
from ._protocol import SearchSpace
from ._restricted import RestrictedClass
from ._silent import silent_atom_waker

_UNIT_LENGTH = 1e-6  # the tolerance; float32 atoms meet it


@dataclass(frozen=True)
class Dictionary:
    """The loss ``min_a |x - a @ D|^2 / 2 + penalty(a)``, over (d, p) matrices D with unit rows.

    Parameters
    ----------
    p, d : int
        The length of a signal and the number of atoms.
    penalty : L1, LpPower, ElasticNet or KSparse
        KSparse restricts the class: bounds and searches range over the dictionaries that
        ``contains`` accepts.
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
        object.__setattr__(self, "p", check.count_or_symbol("p", self.p))
        object.__setattr__(self, "d", check.count_or_symbol("d", self.d))
        object.__setattr__(self, "radius", check.positive_or_symbol("radius", self.radius))
        if not isinstance(self.penalty, CodePenalty):
            remedy = "pass L1, LpPower, ElasticNet or KSparse, from sclib.penalties"
            raise check.refuse("penalty", self.penalty, remedy)
        if (
            isinstance(self.penalty, KSparse)
            and (sp.Min(self.p, self.d) - self.penalty.k).is_negative
        ):
            remedy = f"its k must not exceed p={self.p} or d={self.d}"
            raise check.refuse("penalty", self.penalty, remedy)

    @property
    def manifold(self) -> Oblique:
        """The :class:`~sclib.manifolds.Oblique` manifold of (d, p) matrices with unit rows."""
        return Oblique(self.p, self.d)

    @property
    def _loss_range(self) -> sp.Expr:
        return check.exact(self.radius) ** 2 / 2  # the cost of the zero code

    @property
    def _has_exact_losses(self) -> bool:
        return finds_best_codes(self.d, self.penalty)

    def _slope(self, length: sp.Expr) -> sp.Expr:
        """The Lipschitz constant of the loss on a signal of this length."""
        return length * self.penalty.g_bar(length**2 / 2, self.d)

    def lipschitz(self, norm: str = "row") -> Lipschitz:
        """Return the Lipschitz constant of the loss in D. One number serves in every norm."""
        return Lipschitz(self._slope(check.exact(self.radius)), norm)

    def bounds(self) -> dict[str, Bound]:
        """Return the bounds "hc", "mr", "hc_beta", "hc_general" and "best" on the uniform gap."""
        b, manifold = self._loss_range, self.manifold
        classic = {
            "hc": hc(b, self.lipschitz("row"), manifold),
            "mr": mr(b, gaussian_complexity(self.lipschitz("frobenius"), manifold)),
            "hc_beta": hc_beta(b, self.lipschitz("row"), manifold),
            "hc_general": hc_general(b, self.lipschitz("row"), manifold),
        }
        return with_best(classic, self._sharper_bounds())

    def _sharper_bounds(self) -> Iterator[Bound]:
        b, radius, slope = self._loss_range, check.exact(self.radius), self.lipschitz().constant
        cover = ShellCover([(self.d, self.p)], up_to_sign=True)
        if isinstance(self.penalty, L1):
            slope = 4 * radius**3 / (27 * check.exact(self.penalty.weight))
        yield net(b, slope, cover)
        yield chain(b, slope, cover)
        if isinstance(self.penalty, L1 | ElasticNet):
            gain = sp.Max(radius - check.exact(self.penalty.weight), 0) ** 2 / 2
            yield chain_gain(b, gain, slope, cover)

    def subgaussian_bound(self, scale: Scalar) -> Bound:
        """Bound the uniform gap for every law with ``Pr[|x|^2 >= scale * t] <= exp(-t)``, t > 1.

        The signals need not be bounded, and ``radius`` plays no part. The bound is infinite until
        n is large: for the usual penalties, some tens of times p * d. Chapter 10 has the formula
        and its side conditions.
        """
        scale = check.exact_positive("scale", scale)
        moment = 1 + sp.gamma(2 * self.penalty._growth + 2)
        slope = Lipschitz(self._slope(sp.sqrt(scale)) * sp.sqrt(moment), "row")
        return hc_subgaussian(scale, slope, self.manifold)

    @one_blas_thread()
    def contains(self, w: ArrayLike) -> bool:
        """Say whether the bounds apply to ``w``: it has unit rows, and meets a KSparse's kappa.

        The second test tries every support and sign, and refuses more than a million.
        """
        atoms = self._atoms(w)
        if np.abs(np.linalg.norm(atoms, axis=1) - 1).max() > _UNIT_LENGTH:
            return False
        restricted = self._restricted_class()
        return restricted is None or restricted.contains(check.unit_rows("w", atoms))

    def losses(self, w: ArrayLike, X: ArrayLike, *, y: ArrayLike | None = None) -> Array:
        """Return the loss of any (d, p) matrix ``w`` on each row of X.

        It is exact for L1, ElasticNet and LpPower with p, q >= 1, where a duality gap certifies
        it, and for KSparse with at most 50,000 supports, which are all tried. Otherwise it is
        only an upper estimate, and a warning says so: matching pursuit for a larger KSparse, and
        for p < 1 or q < 1 the best local minimum, from every support if there are at most 1,024.
        """
        check.no_labels("y", y)
        atoms, signals = self._atoms(w), check.signals("X", X, self.p)
        losses = np.empty(len(signals))
        with one_blas_thread():
            for rows, _, codes in self._coded_blocks(atoms, signals):
                losses[rows] = codes.cost
        return losses

    def loss_and_gradient(
        self,
        w: ArrayLike,
        X: ArrayLike,
        *,
        y: ArrayLike | None = None,
        weights: ArrayLike | None = None,
    ) -> tuple[float, Array]:
        """Return the mean loss, or the sum under ``weights``, and its Euclidean gradient in w.

        Where a signal has several optimal codes the loss may have a kink; one of them is used.
        """
        check.no_labels("y", y)
        atoms, signals = self._atoms(w), check.signals("X", X, self.p)
        weights = check.sample_weights("weights", weights, len(signals))
        value, gradient = 0.0, np.zeros_like(atoms)
        with one_blas_thread():
            for rows, block, codes in self._coded_blocks(atoms, signals):
                value += float(weights[rows] @ codes.cost)
                gradient -= (codes.values.T * weights[rows]) @ (block - codes.values @ atoms)
        return value, gradient

    def _coded_blocks(self, atoms: Array, signals: Array) -> Iterator[tuple[slice, Array, Codes]]:
        for rows, block in check.blocks(signals):
            yield rows, block, best_codes(block, atoms, self.penalty)

    def _atoms(self, w: ArrayLike) -> Array:
        return check.matrix("w", w, (self.d, self.p))

    def _restricted_class(self) -> RestrictedClass | None:
        if not isinstance(self.penalty, KSparse):
            return None
        k, kappa = check.concrete("k", self.penalty.k), check.concrete("kappa", self.penalty.kappa)
        return RestrictedClass(self.d, int(k), kappa)

    def _search_space(self, signals: Array, labels: None, weights: Array) -> SearchSpace:
        restricted = self._restricted_class()

        def value_and_gradient(parts: list[Array]) -> tuple[float, list[Array]]:
            value, gradient = self.loss_and_gradient(parts[0], signals, weights=weights)
            return value, [gradient]

        def enter(parts: list[Array]) -> list[Array] | None:
            inside = parts[0] if restricted is None else restricted.enter(parts[0])
            return None if inside is None else [inside]

        wake = silent_atom_waker(self.penalty, signals, weights)
        shapes = [(self.d, self.p)]
        return SearchSpace(shapes, value_and_gradient, lambda parts: parts[0], enter, wake=wake)
