"""A dictionary and its decoder during training: the state carried between mini-batches."""

import numpy as np

from .. import _validate as check
from .._validate import Array
from ..coding import lasso
from ..coding._implicit import gradient_through_codes
from ..manifolds import Oblique, Product
from ..optim._adam import RowAdam
from ._atoms import longest_residuals
from ._labels import Labels

_FIRST_DECODER_RIDGE = 1e-2  # relative to the mean square of an atom's coefficients
_SAME = 1e-12  # two copies of an atom would get the same steps for ever
_LEAST_SCALE = 0.01  # of an output's spread over a signal's length; zero could never grow
_SCALE_OF_A_CONSTANT = 1e-100
_ROUND_OFF = 1e-9


class Predictor:
    """It predicts scale * (codes @ decoder.T) + intercept, for labels of size about one."""

    def __init__(
        self, atoms: Array, labels: Labels, weight: float, ridge: float, n_jobs: int | None
    ) -> None:
        (d, p), q = atoms.shape, len(labels.spreads)
        self.atoms, self.decoder = atoms, np.full((q, d), d**-0.5)
        self.scale = np.ones(q) if labels.scale is None else labels.scale / labels.unit
        self.intercept, self._spreads = np.zeros(q), labels.spreads
        self.learns_scale, self.learns_intercept = labels.scale is None, labels.centred
        self.weight, self.ridge, self.n_jobs = weight, ridge, n_jobs
        self._manifold = Product([Oblique(p, d), Oblique(d, q)])
        self._rules = [RowAdam(), RowAdam()]
        self._scale_rule, self._intercept_rule = RowAdam(), RowAdam()

    def codes(self, signals: Array) -> Array:
        return lasso(signals, self.atoms, self.weight, ridge=self.ridge, n_jobs=self.n_jobs).values

    def cost(self, signals: Array, labels: Array) -> float:
        errors = self.scale * (self.codes(signals) @ self.decoder.T) + self.intercept - labels
        return float(np.vdot(errors, errors)) / len(errors)

    def start_decoder(self, signals: Array, labels: Array, given: Array | None) -> None:
        """Fit by ridge regression whatever is neither given nor fixed."""
        codes = self.codes(signals)
        centred = codes - codes.mean(axis=0) if self.learns_intercept else codes
        if given is None:
            gram = centred.T @ centred
            gram.flat[:: len(gram) + 1] += _FIRST_DECODER_RIDGE * gram.diagonal().mean() or 1
            given = np.linalg.solve(gram, centred.T @ labels).T
        informed = given.any(axis=1)
        self.decoder[informed] = check.directions(given[informed])[0]
        if self.learns_scale:
            outputs = centred @ self.decoder.T
            squares = (outputs**2).sum(axis=0)
            slopes = (outputs * labels).sum(axis=0) / np.where(squares > 0, squares, 1)
            least = _LEAST_SCALE * self._spreads / (np.linalg.norm(signals, axis=1).max() or 1)
            self.decoder[slopes < 0] *= -1
            self.scale = np.maximum(np.abs(slopes), least).clip(_SCALE_OF_A_CONSTANT)
        if self.learns_intercept:
            self.intercept = (labels - self.scale * (codes @ self.decoder.T)).mean(axis=0)

    def update(self, signals: Array, labels: Array, angle: float) -> float:
        """Turn each row by up to about ``angle``. Return the batch's mean cost beforehand."""
        codes = self.codes(signals)
        outputs = codes @ self.decoder.T
        errors = self.scale * outputs + self.intercept - labels
        pulls, w = self.scale * errors, [self.atoms, self.decoder]
        of_atoms = gradient_through_codes(
            signals, self.atoms, self.ridge, codes, pulls @ self.decoder
        )
        gradients = self._manifold.tangent(w, [of_atoms, pulls.T @ codes])
        turns = self._manifold.tangent(w, list(map(RowAdam.direction, self._rules, gradients)))
        self.atoms, self.decoder = self._manifold.geodesic(w, turns, -angle)
        if self.learns_scale:
            self.scale = self.scale * np.exp(-angle * _step(self._scale_rule, pulls * outputs))
        if self.learns_intercept:
            shift = self._spreads * _step(self._intercept_rule, errors)
            self.intercept = self.intercept - angle * shift
        return float(np.vdot(errors, errors)) / len(errors)

    def replace_dead(self, signals: Array) -> int:
        """Point the atoms that no signal uses, and second copies, along the longest residuals."""
        codes = self.codes(signals)
        copies = np.triu(np.abs(self.atoms @ self.atoms.T) > 1 - _SAME, 1).any(axis=0)
        dead = np.flatnonzero(copies | ~codes.any(axis=0))
        new = longest_residuals(signals - codes @ self.atoms, len(dead), self.weight)
        self.atoms[dead[: len(new)]] = new
        return len(new)


def _step(rule: RowAdam, terms: Array) -> Array:
    """Adam's step for one number an output, whose gradient is the sum of a column of ``terms``."""
    gradient = terms.sum(axis=0)
    # Scale and intercept start at their best, and Adam would make a full step of round-off.
    gradient[np.abs(gradient) <= _ROUND_OFF * np.abs(terms).sum(axis=0)] = 0
    return rule.direction(gradient[:, None])[:, 0]
