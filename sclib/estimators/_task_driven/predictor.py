"""A dictionary and its decoder during training: the state carried between mini-batches."""

import numpy as np

from ..._arrays import Array, directions
from ..._numerics.code_gradient import gradient_through_codes
from ...coding import lasso
from ...manifolds import Oblique, Product
from .._adam import RowAdam
from .._dictionary.atoms import longest_residuals
from .labels import Labels

_FIRST_DECODER_RIDGE = 1e-2  # relative to the mean square of an atom's coefficients
_SAME = 1e-12  # two copies of an atom would get the same steps for ever
_LEAST_SCALE = 0.01  # of an output's spread over a signal's length; zero could never grow
SCALE_OF_A_CONSTANT = 1e-100
_ROUND_OFF = 1e-9


class Predictor:
    """It predicts scale * (codes @ decoder.T) + intercept, for labels of size about one."""

    def __init__(
        self, atoms: Array, labels: Labels, weight: float, ridge: float, n_jobs: int | None
    ) -> None:
        d, p = atoms.shape
        q = len(labels.spreads)
        self.atoms = atoms
        self.decoder = np.full((q, d), d**-0.5)
        self.scale = np.ones(q) if labels.scale is None else labels.scale / labels.unit
        self.intercept = np.zeros(q)
        self._spreads = labels.spreads
        self.learns_scale = labels.scale is None
        self.learns_intercept = labels.centred
        self.weight = weight
        self.ridge = ridge
        self.n_jobs = n_jobs
        self._manifold = Product([Oblique(p, d), Oblique(d, q)])
        self._rules = [RowAdam(), RowAdam()]
        self._scale_rule = RowAdam()
        self._intercept_rule = RowAdam()

    def codes(self, signals: Array) -> Array:
        return lasso(signals, self.atoms, self.weight, ridge=self.ridge, n_jobs=self.n_jobs).values

    def errors(self, signals: Array, labels: Array) -> Array:
        return self.scale * (self.codes(signals) @ self.decoder.T) + self.intercept - labels

    def cost(self, signals: Array, labels: Array) -> float:
        errors = self.errors(signals, labels)
        return float(np.vdot(errors, errors)) / len(errors)

    def start_decoder(self, signals: Array, labels: Array, given: Array | None) -> None:
        """Fit by ridge regression whatever is neither given nor fixed."""
        codes = self.codes(signals)
        centred = codes - codes.mean(axis=0) if self.learns_intercept else codes
        if given is None:
            gram = centred.T @ centred
            gram.flat[:: len(gram) + 1] += _FIRST_DECODER_RIDGE * gram.diagonal().mean() or 1
            given = np.linalg.solve(gram, centred.T @ labels).T
        nonzero = given.any(axis=1)
        self.decoder[nonzero] = directions(given[nonzero])[0]
        if self.learns_scale:
            outputs = centred @ self.decoder.T
            squares = (outputs**2).sum(axis=0)
            slopes = (outputs * labels).sum(axis=0) / np.where(squares > 0, squares, 1)
            least = _LEAST_SCALE * self._spreads / (np.linalg.norm(signals, axis=1).max() or 1)
            self.decoder[slopes < 0] *= -1
            self.scale = np.maximum(np.abs(slopes), least).clip(SCALE_OF_A_CONSTANT)
        if self.learns_intercept:
            self.intercept = (labels - self.scale * (codes @ self.decoder.T)).mean(axis=0)

    def update(self, signals: Array, labels: Array, angle: float) -> float:
        """Turn each row by up to about ``angle``. Return the batch's mean cost beforehand."""
        codes = self.codes(signals)
        outputs = codes @ self.decoder.T
        errors = self.scale * outputs + self.intercept - labels
        grad_outputs = self.scale * errors
        w = [self.atoms, self.decoder]
        grad_atoms = gradient_through_codes(
            signals, self.atoms, self.ridge, codes, grad_outputs @ self.decoder
        )
        gradients = self._manifold.tangent(w, [grad_atoms, grad_outputs.T @ codes])
        turns = self._manifold.tangent(w, list(map(RowAdam.direction, self._rules, gradients)))
        self.atoms, self.decoder = self._manifold.geodesic(w, turns, -angle)
        if self.learns_scale:
            self.scale = self.scale * np.exp(
                -angle * _step(self._scale_rule, grad_outputs * outputs)
            )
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
