"""Online dictionary learning: the state that is carried from one mini-batch to the next."""

from typing import Any, Self

import numpy as np

from ... import _kernels
from ... import _validate as check
from ..._arrays import Array
from ...coding import lasso
from .atoms import longest_residuals

# A batch that ended after s of n signals keeps the weight (s / n) ** FORGETTING, since its
# codes came from a worse dictionary. So the memory spans about the last tenth of the run.
FORGETTING = 10
PATIENCE = 10  # signals for each atom, before an unused one may be called dead


class OnlineDictionary:
    """The atoms, and the sums of a a^T and of a x^T over the past codes a and signals x."""

    def __init__(self, atoms: Array) -> None:
        self.atoms = atoms
        self.gram = np.zeros((len(atoms), len(atoms)))
        self.target = np.zeros_like(atoms)
        self.seen = 0
        self.last_used = np.zeros(len(atoms), dtype=np.int64)

    def stored(self) -> dict[str, Any]:
        return {
            "atoms": self.atoms,
            "gram": self.gram,
            "target": self.target,
            "seen": self.seen,
            "last_used": self.last_used,
        }

    @classmethod
    def restored(cls, stored: dict[str, Any], shape: tuple[int, int]) -> Self:
        """The kernels trust these shapes, so they are checked."""
        d, _ = shape
        state = cls(check.matrix("atoms", stored["atoms"], shape))
        state.gram = check.matrix("gram", stored["gram"], (d, d))
        state.target = check.matrix("target", stored["target"], shape)
        state.seen = check.count("seen", stored["seen"], minimum=0)
        state.last_used[:] = stored["last_used"].reshape(d)
        return state

    def update(
        self, batch: Array, weight: float, n_jobs: int | None, positive: bool = False
    ) -> tuple[float, int]:
        """Learn from a batch. Return its mean loss beforehand, and the number of atoms replaced."""
        codes = lasso(batch, self.atoms, weight, positive=positive, n_jobs=n_jobs)
        return float(codes.cost.mean()), self.learn(batch, codes.values, weight)

    def learn(self, batch: Array, codes: Array, weight: float) -> int:
        """The same, given the codes. Return the number of atoms replaced."""
        self.add(batch, codes)
        replaced = self._replace_dead(batch, codes, weight)
        _kernels.dictionary.refit(self.gram, self.target, self.atoms)
        return replaced

    def fade(self, n: int) -> float:
        """Return the share of the sums that n more signals leave."""
        return (self.seen / (self.seen + n)) ** FORGETTING

    def add(self, batch: Array, codes: Array) -> None:
        self.gram *= self.fade(len(batch))
        self.target *= self.fade(len(batch))
        self.seen += len(batch)
        _kernels.dictionary.gather(codes, batch, self.gram, self.target)
        self.last_used[codes.any(axis=0)] = self.seen

    def forget(self) -> None:
        """Keep only the atoms."""
        self.gram[:] = 0
        self.target[:] = 0
        self.last_used[:] = 0
        self.seen = 0

    def _replace_dead(self, batch: Array, codes: Array, weight: float) -> int:
        """Point each atom that has dropped out of memory along one of the longest residuals."""
        patience = max(PATIENCE * len(self.atoms), self.seen // FORGETTING)
        dead = np.flatnonzero(self.seen - self.last_used >= patience)
        if len(dead) == 0:
            return 0
        new = longest_residuals(batch - codes @ self.atoms, len(dead), weight)
        dead = dead[: len(new)]
        # The past codes lose these atoms, so the past signals must lose what they contributed.
        self.target -= self.gram[:, dead] @ self.atoms[dead]
        self.gram[dead] = 0
        self.gram[:, dead] = 0
        self.target[dead] = 0
        self.atoms[dead] = new
        self.last_used[dead] = self.seen
        return len(dead)
