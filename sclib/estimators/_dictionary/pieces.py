"""Learning from a stream whose signals may change in kind.

While they do not, old batches fade quickly, as in a fit: their codes came from a worse dictionary.
But what came before a change must not fade so fast, nor may an atom be called dead because the new
signals have no use for it. So a change closes a *stretch* of the stream, whose sums are set aside.
From then on, an atom is given up only for one that gains more than it loses.
"""

from typing import Any, Self

import numpy as np

from ... import _kernels
from ... import _validate as check
from ..._arrays import Array
from ...coding import lasso
from .atoms import longest_residuals
from .change import ChangeDetector
from .online import FORGETTING, OnlineDictionary


class Stream:
    """``current`` has the atoms, and the sums of the current stretch.

    A pair of sums, of a a^T and of a x^T, stands side by side in one matrix.
    """

    def __init__(self, current: OnlineDictionary) -> None:
        self.current = current
        self.detector = ChangeDetector()
        self._closed: Array | None = None  # the sums of earlier stretches
        self._closed_length = 0
        self._mass = current.seen / (FORGETTING + 1)  # the current signals, with their fading

    @property
    def seen(self) -> int:
        return self._closed_length + self.current.seen

    def stored(self) -> dict[str, Any]:
        closed = {"closed": self._closed, "closed_length": self._closed_length}
        return closed | {"mass": self._mass, "detector": self.detector.stored()}

    @classmethod
    def restored(cls, current: OnlineDictionary, stored: dict[str, Any] | None) -> Self:
        stream = cls(current)
        if stored is not None:
            d, p = current.atoms.shape
            if stored["closed"] is not None:
                stream._closed = check.matrix("closed", stored["closed"], (d, d + p))
            stream._closed_length = check.count("closed_length", stored["closed_length"], minimum=0)
            stream._mass = check.nonnegative("mass", stored["mass"])
            stream.detector = ChangeDetector.restored(stored["detector"])
        return stream

    def update(
        self, batch: Array, to_come: int, weight: float, n_jobs: int | None, positive: bool
    ) -> tuple[float, int]:
        """Learn from a batch. Return its mean loss beforehand, and the number of atoms replaced.

        ``to_come`` counts the signals of its piece, from this batch on.
        """
        current = self.current
        codes = lasso(batch, current.atoms, weight, positive=positive, n_jobs=n_jobs)
        cost = float(codes.cost.mean())
        if self.detector.sees_change(batch, codes.cost):
            self._close_stretch()
        if self._closed is None:
            self._mass = current.fade(len(batch)) * self._mass + len(batch)
            return cost, current.learn(batch, codes.values, weight)

        residuals = batch - codes.values @ current.atoms
        replaced = self._exchange_atoms(residuals, current.seen + to_come, weight, positive)
        if replaced:
            codes = lasso(batch, current.atoms, weight, positive=positive, n_jobs=n_jobs)
        self._mass = current.fade(len(batch)) * self._mass + len(batch)
        current.add(batch, codes.values)
        gram, target = np.hsplit(self._all_sums(), [len(current.atoms)])
        _kernels.dictionary.refit(gram.copy(), target.copy(), current.atoms)
        return cost, replaced

    def has_codes(self) -> bool:
        return bool(self._all_sums().any())

    def _all_sums(self) -> Array:
        """Each stretch counts by its length. The closed ones fade too, but only slowly."""
        current = self.current
        sums = np.hstack([current.gram, current.target]) * current.seen / (self._mass or 1)
        if self._closed is None:
            return sums
        return sums + self._closed * self._closed_length / (self.seen or 1)

    def _close_stretch(self) -> None:
        self._closed = self._all_sums()
        self._closed_length = self.seen
        self.current.forget()
        self._mass = 0.0

    def _exchange_atoms(self, residuals: Array, length: int, weight: float, positive: bool) -> int:
        """Point atoms along residuals, as long as a stretch of that length would gain by it."""
        atoms = self.current.atoms
        candidates = longest_residuals(residuals, len(atoms), weight)
        if len(atoms) < 2 or not len(candidates):
            return 0
        is_new = np.zeros(len(atoms), bool)
        while True:
            codes = _shrunk(residuals @ candidates.T, weight, positive)
            # A candidate's best signal is its own, which says nothing about the others.
            own = (codes**2).max(axis=0)
            others = ((codes**2).sum(axis=0) - own) / max(len(residuals) - 1, 1)
            gains = (own + (length - 1) * others) / 2
            best = gains.argmax()

            cosines = atoms @ atoms.T
            np.fill_diagonal(cosines, 0)
            cosines = cosines.clip(min=0) if positive else cosines
            heirs = np.abs(cosines).argmax(axis=1)
            shares = cosines[np.arange(len(atoms)), heirs]
            losses = np.where(is_new, np.inf, self._all_sums().diagonal() * (1 - shares**2) / 2)
            atom = int(losses.argmin())
            if not gains[best] > max(losses[atom], 0):
                return int(is_new.sum())

            _hand_over(self.current.gram, self.current.target, atom, heirs[atom], shares[atom])
            if self._closed is not None:
                gram, target = np.hsplit(self._closed, [len(atoms)])
                _hand_over(gram, target, atom, heirs[atom], shares[atom])
            atoms[atom] = candidates[best]
            is_new[atom] = True
            residuals = residuals - np.outer(codes[:, best], candidates[best])


def _shrunk(responses: Array, weight: float, positive: bool) -> Array:
    """The lasso code for a single atom."""
    if positive:
        return np.maximum(responses - weight, 0)
    return responses - responses.clip(-weight, weight)


def _hand_over(gram: Array, target: Array, atom: int, heir: int, share: float) -> None:
    """Change the sums as if each past code had given ``share`` of its entry to the heir."""
    for sums in (gram, gram.T, target):
        sums[heir] += share * sums[atom]
        sums[atom] = 0
