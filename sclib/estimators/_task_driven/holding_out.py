"""A trial on part of the sample, which decides whether sparse codes predict as well as ridge."""

import numpy as np

from ... import _validate as check
from ..._arrays import Array
from .._dictionary.atoms import draw_rows
from .._learner import PROBE_SIZE
from .linear import linear_predictor
from .predictor import Predictor
from .training import Training

_FEWEST_SIGNALS = 10
_SIGNALS_PER_SLOPE = 50  # more would hardly improve ridge regression
_LARGEST_SHARE = 5  # at most one signal in so many is held out
_ALLOWANCE = 0.02  # of the labels' variance


class Remainder:
    """The rows of a sample that are not ``held_out``. It reads like an array, and copies none."""

    def __init__(self, signals: Array, rng: np.random.Generator) -> None:
        n, p = signals.shape
        self._signals = signals
        self.held_out = np.sort(rng.choice(n, min(n // _LARGEST_SHARE, PROBE_SIZE), replace=False))
        self.shape = (n - len(self.held_out), p)

    def __len__(self) -> int:
        return self.shape[0]

    def __getitem__(self, rows: Array) -> Array:
        return self._signals[self.in_sample(rows)]

    def in_sample(self, rows: Array) -> Array:
        """Return where these of its rows are in the whole sample."""
        kept_before_each = self.held_out - np.arange(len(self.held_out))
        return rows + np.searchsorted(kept_before_each, rows, side="right")


def ridge_if_better(
    training: Training, fitted: Predictor, signals: Array, rng: np.random.Generator
) -> Predictor | None:
    """Return ridge regression, unless the trial speaks for sparse codes."""
    if len(signals) < _FEWEST_SIGNALS:
        return None
    labels = training.labels
    rest = Remainder(signals, rng)
    trial = training.run(rest, lambda rows: labels.take(rest.in_sample(rows)), rng, lambda *_: None)

    def labelled(rows: Array) -> tuple[Array, Array]:
        return check.matrix("X", signals[rows]), labels.take(rows)

    def ridge_on(rows: Array) -> Predictor:
        return linear_predictor(*labelled(rows), labels, trial.state, rng)

    enough = max(PROBE_SIZE, _SIGNALS_PER_SLOPE * signals.shape[1])
    rival = ridge_on(rest.in_sample(draw_rows(len(rest), enough, rng)))
    # The fit itself has seen those signals. That flatters it, but a fit that went astray shows.
    if all(_keeps_up(one, rival, *labelled(rest.held_out)) for one in (trial.state, fitted)):
        return None
    return ridge_on(draw_rows(len(signals), enough, rng))


def _keeps_up(sparse: Predictor, linear: Predictor, signals: Array, targets: Array) -> bool:
    """Say if the sparse one is at most a little worse, even with a standard error against it."""
    first, second = ((one.errors(signals, targets) ** 2).sum(axis=1) for one in (sparse, linear))
    excess = first - second
    standard_error = excess.std(ddof=1) / np.sqrt(len(excess))
    return bool(excess.mean() + standard_error <= _ALLOWANCE * targets.var(axis=0).sum())
