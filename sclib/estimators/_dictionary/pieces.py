"""Going on from a learned dictionary with a new piece of data, which may differ from the earlier.

Within a piece, batches fade as they do in a fit. But the earlier pieces must not fade so fast, nor
may an atom be called dead because this piece has no use for it. So they keep their own sums, and
an atom is given up only for one that gains more than it loses.
"""

import numpy as np

from ... import _kernels
from ..._arrays import Array
from ...coding import lasso
from .atoms import longest_residuals
from .online import FORGETTING, OnlineDictionary

# Under the forgetting of a fit, n signals weigh about as much as n times this.
_WEIGHT_OF_A_SIGNAL = 1 / (FORGETTING + 1)


class NewPiece:
    """It updates ``state``, batch by batch, on a piece of ``length`` signals."""

    def __init__(self, state: OnlineDictionary, length: int) -> None:
        self._state = state
        self._length = length
        # The codes of the first pieces came from a worse dictionary, so they do count for less.
        fade = state.seen / (state.seen + length)
        self._earlier = (fade * state.gram, fade * state.target)
        self._own = (np.zeros_like(state.gram), np.zeros_like(state.target))
        self._seen = 0
        self._mass = 0.0  # the number of signals in its own sums, with their fading

    def update(
        self, batch: Array, weight: float, n_jobs: int | None, positive: bool
    ) -> tuple[float, int]:
        """Learn from a batch. Return its mean loss beforehand, and the number of atoms replaced."""
        state = self._state
        codes = lasso(batch, state.atoms, weight, positive=positive, n_jobs=n_jobs)
        cost = float(codes.cost.mean())
        replaced = self._exchange_atoms(batch - codes.values @ state.atoms, weight, positive)
        if replaced:
            codes = lasso(batch, state.atoms, weight, positive=positive, n_jobs=n_jobs)

        fade = (self._seen / (self._seen + len(batch))) ** FORGETTING
        self._seen += len(batch)
        self._mass = fade * self._mass + len(batch)
        for sums in self._own:
            sums *= fade
        _kernels.dictionary.gather(codes.values, batch, *self._own)
        state.seen += len(batch)
        state.last_used[codes.values.any(axis=0)] = state.seen
        self._add_up()
        _kernels.dictionary.refit(state.gram, state.target, state.atoms)
        return cost, replaced

    def _add_up(self) -> None:
        share = _WEIGHT_OF_A_SIGNAL * self._seen / self._mass if self._seen else 0
        self._state.gram = self._earlier[0] + share * self._own[0]
        self._state.target = self._earlier[1] + share * self._own[1]

    def _exchange_atoms(self, residuals: Array, weight: float, positive: bool) -> int:
        """Point atoms along residuals, as long as the rest of the piece would gain by that."""
        atoms = self._state.atoms
        candidates = longest_residuals(residuals, len(atoms), weight)
        if len(atoms) < 2 or len(residuals) < 2 or not len(candidates):
            return 0
        signals_to_come = _WEIGHT_OF_A_SIGNAL * (self._length - self._seen)
        is_new = np.zeros(len(atoms), bool)
        self._add_up()
        while True:
            codes = _shrunk(residuals @ candidates.T, weight, positive)
            # A candidate's best signal is its own, which says nothing about the others.
            squares = (codes**2).sum(axis=0) - (codes**2).max(axis=0)
            gains = signals_to_come * squares / (len(residuals) - 1) / 2
            best = gains.argmax()

            cosines = atoms @ atoms.T
            np.fill_diagonal(cosines, 0)
            cosines = cosines.clip(min=0) if positive else cosines
            heirs = np.abs(cosines).argmax(axis=1)
            shares = cosines[np.arange(len(atoms)), heirs]
            losses = np.where(is_new, np.inf, self._state.gram.diagonal() * (1 - shares**2) / 2)
            atom = int(losses.argmin())
            if not gains[best] > max(losses[atom], 0):
                return int(is_new.sum())

            for gram, target in (self._earlier, self._own):
                _hand_over(gram, target, atom, heirs[atom], shares[atom])
            self._add_up()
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
