"""The dictionaries with kappa |a|_1^2 <= |a @ D|^2 for every code a of k entries (chapter 9)."""

from itertools import product
from math import comb

import numpy as np

from .. import _validate as check
from .._validate import Array
from ..coding._best_subset import supports
from ..manifolds import Oblique

_MOST_PATTERNS = 1_000_000
_ROUND_OFF = 1e-9
_MOST_STEPS = 200


class RestrictedClass:
    def __init__(self, d: int, k: int, kappa: float) -> None:
        # The first test spares us a binomial coefficient with millions of digits.
        if k > _MOST_PATTERNS.bit_length() or comb(d, k) * 2 ** (k - 1) > _MOST_PATTERNS:
            raise ValueError(
                f"Testing the class of KSparse(k={k}) on d={d} atoms means trying every support "
                f"and sign, and the limit is {_MOST_PATTERNS:,} of them: lower k or d."
            )
        self.k, self.kappa = k, kappa
        self.supports = supports(d, k)
        self.signs = np.array([(1, *rest) for rest in product((1, -1), repeat=k - 1)])

    def contains(self, atoms: Array) -> bool:
        return self._suffices(self._shortest(atoms)[0])

    def enter(self, atoms: Array) -> Array | None:
        """Push the atoms apart until they lie in the class; return None if that fails."""
        manifold = Oblique(*atoms.shape[::-1])
        aim = min(1.001 * self.kappa, 1 / self.k)  # a little inside, so as to arrive
        for _ in range(_MOST_STEPS):
            squares, codes = self._shortest(atoms)
            if self._suffices(squares):
                return atoms
            short = squares < aim
            support, code, deficit = self.supports[short], codes[short], aim - squares[short]
            combined = np.einsum("sk,skp->sp", code, atoms[support])
            push = np.zeros_like(atoms)
            np.add.at(push, support, 2 * np.einsum("s,sk,sp->skp", deficit, code, combined))
            push = manifold.tangent(atoms, push)
            if not push.any():
                break
            # Newton's step, if one support alone fell short.
            atoms = check.unit_rows("w", atoms + push * (deficit @ deficit) / np.vdot(push, push))
        return None

    def _suffices(self, squares: Array) -> bool:
        return bool(squares.min() >= self.kappa * (1 - _ROUND_OFF))

    def _shortest(self, atoms: Array) -> tuple[Array, Array]:
        """On each support, the least |a @ D|^2 with |a|_1 = 1, and the code that has it.

        With the support's Gram matrix G, that is 1 / max s G^-1 s over the signs s.
        """
        grams = (atoms @ atoms.T)[self.supports[:, :, None], self.supports[:, None, :]]
        values, vectors = np.linalg.eigh(grams)
        inverses = (vectors / np.maximum(values, 1e-100)[:, None, :]) @ vectors.mT
        codes = self.signs @ inverses
        norms = (codes * self.signs).sum(axis=2)
        worst = np.arange(len(norms)), norms.argmax(axis=1)
        return 1 / norms[worst], codes[worst] / norms[worst][:, None]
