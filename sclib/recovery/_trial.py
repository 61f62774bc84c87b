"""One attempt to recover an operator, as a pure function of its parameters."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache, partial, reduce
from typing import Any

import numpy as np

from .. import _validate as check
from .._arrays import Array, unit_rows
from ..datasets import cosparse_signals
from ..models import Analysis
from ._distance import distance
from ._quiet_learner import QuietLearner
from ._truths import KINDS, shipped_truth

_SIGNALS_PER_BLOCK = 20_000
_DATA, _LEARNER, _PROBES = range(3)  # independent streams of one seed


@dataclass(frozen=True, kw_only=True)
class Trial:
    """Everything that decides a run. The defaults are those of the thesis's Figure 6.2.

    Parameters
    ----------
    truth : "separable", "unstructured" or a (d, p) matrix
        A name stands for ``shipped_truth(name)``.
    shapes : list of (d_i, p_i)
        The learner's factors, whose Kronecker product must have the shape of the truth.
    seed : int
        Trials with the same seed, truth, n, cosparsity and noise see the same signals.
    n, cosparsity, noise
        As for ``sclib.datasets.cosparse_signals``. The signals are held in float32.
    solver : {"averaged_armijo", "exchange"}
        Not "auto", whose meaning may change while a stored result cannot.
    batch_size, max_iter, tol, nu, rank_weight, coherence_weight, step_size
        As for ``AnalysisOperatorLearner``. The thesis does not report the last four.
        Here ``rank_weight`` is 150 at any size: for one factor, lower it when p < 49.
    checkpoints : list of int
        The iterations at which to measure, besides the start and the end.

    Examples
    --------
    >>> from sclib.recovery import Trial
    >>> trial = Trial(shapes=[(8, 7), (8, 7)], checkpoints=[100, 10])
    >>> trial.learner, trial.n, trial.checkpoints
    ('separable', 500000, (10, 100))
    """

    truth: Any = "separable"
    shapes: Sequence[tuple[int, int]] = ((64, 49),)
    seed: int = 0
    n: int = 500_000
    cosparsity: int = 15
    noise: float = 0.05
    solver: str = "averaged_armijo"
    batch_size: int = 500
    max_iter: int = 10_000
    tol: float = 5e-5
    nu: float = 500.0
    rank_weight: float = 150.0
    coherence_weight: float = 1e-4
    step_size: float = 0.025
    checkpoints: Sequence[int] = ()

    def __post_init__(self) -> None:
        # One spelling of each value, so that equal trials compare and are stored as equal.
        check.fields(
            self,
            truth=lambda _, truth: _clean_truth(truth),
            solver=partial(check.one_of, choices=("averaged_armijo", "exchange")),
            shapes=lambda _, shapes: Analysis(shapes).shapes,
            seed=partial(check.count, minimum=0),
            n=check.count,
            cosparsity=partial(check.count, minimum=0),
            batch_size=check.count,
            max_iter=check.count,
            noise=check.nonnegative,
            tol=check.nonnegative,
            rank_weight=check.nonnegative,
            coherence_weight=check.nonnegative,
            nu=check.positive,
            step_size=check.positive,
            checkpoints=_clean_checkpoints,
        )
        self._require_agreement()

    def _require_agreement(self) -> None:
        model = Analysis(self.shapes)
        d, p = _matrix(self.truth).shape
        if (model.d, model.p) != (d, p):
            raise check.refuse("shapes", self.shapes, f"they must multiply to the truth's {d, p}")
        if self.cosparsity > min(d, p - 1):
            raise check.refuse("cosparsity", self.cosparsity, f"pass at most {min(d, p - 1)}")
        model.training_cost(self.rank_weight, self.coherence_weight)

    @property
    def learner(self) -> str:
        """Either "separable" or "unstructured"."""
        return "separable" if len(self.shapes) > 1 else "unstructured"


@dataclass(frozen=True)
class Outcome:
    """What a trial measured: at iteration 0, at each checkpoint that it reached, and at its end.

    ``distances`` are H. ``losses`` are the operator's mean loss on a random mini-batch, and
    ``truth_loss`` is the truth's on all the signals; neither includes the regularisers.

    Examples
    --------
    >>> from sclib.recovery import Outcome, Trial, run_trial
    >>> outcome: Outcome = run_trial(Trial(n=500, max_iter=20, checkpoints=[10, 1000]))
    >>> outcome.iterations, len(outcome.distances), len(outcome.losses)
    ((0, 10, 20), 3, 3)
    """

    trial: Trial
    iterations: tuple[int, ...]
    distances: tuple[float, ...]
    losses: tuple[float, ...]
    truth_loss: float


_LEARNER_SETTINGS = [
    "shapes",
    "nu",
    "rank_weight",
    "coherence_weight",
    "solver",
    "step_size",
    "batch_size",
    "max_iter",
    "tol",
]


def run_trial(trial: Trial) -> Outcome:
    """Draw the signals and a start, learn, and measure. On one machine, it repeats to the bit.

    It returns an :class:`Outcome`.

    Examples
    --------
    >>> from sclib.recovery import Trial, run_trial
    >>> outcome = run_trial(Trial(shapes=[(8, 7), (8, 7)], n=5000, max_iter=500))
    >>> outcome.distances[0] > 30, outcome.distances[-1] < 10
    (True, True)
    """
    if not isinstance(trial, Trial):
        raise check.refuse("trial", trial, "pass a Trial")
    signals, truth_loss = _data_set(
        trial.truth, trial.n, trial.cosparsity, trial.noise, trial.nu, trial.seed
    )
    rng, probes = (np.random.default_rng([trial.seed, stream]) for stream in (_LEARNER, _PROBES))
    model = Analysis(trial.shapes, trial.nu)
    truth = _matrix(trial.truth)
    loss = model.training_cost(0, 0)
    wanted = set(trial.checkpoints)
    measured = {}

    def measure(iteration: int, factors: list[Array]) -> None:
        batch = signals[probes.choice(trial.n, min(trial.batch_size, trial.n), replace=False)]
        measured[iteration] = distance(truth, reduce(np.kron, factors)), loss.value(factors, batch)

    def watch(iteration: int, factors: list[Array]) -> None:
        if iteration in wanted:
            measure(iteration, factors)

    start = model.manifold.random(rng)
    measure(0, start)
    learner = QuietLearner(init=start, random_state=rng, callback=watch if wanted else None)
    learner.set_params(**{name: getattr(trial, name) for name in _LEARNER_SETTINGS})
    measure(learner.fit(signals).n_iter_, learner.factors_)
    distances, losses = zip(*measured.values(), strict=True)
    return Outcome(trial, tuple(measured), distances, losses, truth_loss)


def warm_up(trials: Iterable[Trial]) -> None:
    """Compile the kernels that these trials need, so that their workers can load them."""
    for trial in {(one.solver, len(one.shapes) == 1): one for one in trials}.values():
        with suppress(ValueError):  # the trial itself will report it
            run_trial(replace(trial, n=1, max_iter=1))


def _clean_checkpoints(name: str, checkpoints: Any) -> tuple[int, ...]:
    if not isinstance(checkpoints, Iterable):
        raise check.refuse(name, checkpoints, "pass a list of iterations")
    return tuple(sorted({check.count(name, step, minimum=0) for step in checkpoints}))


def _clean_truth(truth: Any) -> Any:
    if isinstance(truth, str):
        return check.one_of("truth", truth, KINDS)
    rows = check.matrix("truth", truth)
    unit_rows("truth", rows)
    return tuple(map(tuple, rows.tolist()))


def _matrix(truth: Any) -> Array:
    return shipped_truth(truth) if isinstance(truth, str) else np.array(truth)


@lru_cache(maxsize=1)  # neighbours in a sweep share their signals
def _data_set(
    truth: Any, n: int, cosparsity: int, noise: float, nu: float, seed: int
) -> tuple[Array, float]:
    rows = unit_rows("truth", _matrix(truth))
    rng = np.random.default_rng([seed, _DATA])
    check.fits_in_memory(f"A trial with n={n:,}", n * (rows.shape[1] // 2 + 1), "lower n")
    signals = np.empty((n, rows.shape[1]), np.float32)
    total = 0.0
    loss = Analysis([rows.shape], nu).training_cost(0, 0)
    for first in range(0, n, _SIGNALS_PER_BLOCK):
        block = signals[first : first + _SIGNALS_PER_BLOCK]
        block[:] = cosparse_signals(rows, len(block), cosparsity, noise, rng)
        total += len(block) * loss.value(rows, block)
    return signals, total / n


release_signals = _data_set.cache_clear
