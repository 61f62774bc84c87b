"""One run of the task-driven learner, from its start to its stop."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from ... import _validate as check
from ..._arrays import Array, depth
from .._dictionary.atoms import draw, draw_rows, starting_atoms
from .._dictionary.online import OnlineDictionary
from .._learner import PROBE_SIZE, Report
from .labels import Labels
from .predictor import Predictor

_UNSUPERVISED_BATCHES = 32
_FIRST_CHECK = 32
_LONGEST_PLATEAU = 512  # iterations that a fit may need to find its first useful atom
_FEW_CODES = 0.1  # as a share of the signals that are not zero
_STEADY_STEPS = 8  # before the angle starts to fall in earnest


class Run(NamedTuple):
    state: Predictor
    history: dict[str, Array]
    settled: bool
    started_with_codes: bool


@dataclass(frozen=True, eq=False)
class Training:
    """The settings of ``TaskDrivenRegressor``. The numbers among them are checked."""

    labels: Labels
    n_components: int | None
    init: Any
    weight: float
    ridge: float
    step_size: float
    batch_size: int
    max_iter: int
    tol: float
    n_jobs: int | None

    def run(
        self,
        signals: Any,
        labels_of: Callable[[Array], Array],
        rng: np.random.Generator,
        report: Report,
    ) -> Run:
        """``signals`` reads like an array, and ``labels_of`` returns the labels of its rows."""

        def draw_labelled(size: int) -> tuple[Array, Array]:
            rows = draw_rows(len(signals), size, rng)
            return check.matrix("X", signals[rows]), labels_of(rows)

        atoms, decoder = self._start(signals, rng)
        state = Predictor(atoms, self.labels, self.weight, self.ridge, self.n_jobs)
        probe = draw_labelled(PROBE_SIZE)
        replaced = state.replace_dead(probe[0])
        state.start_decoder(*probe, decoder)
        coded = state.codes(probe[0]).any(axis=1).sum()
        started_with_codes = coded > _FEW_CODES * probe[0].any(axis=1).sum()
        variance = probe[1].var(axis=0).sum() if self.labels.spreads.any() else 1
        log = []
        next_check = _FIRST_CHECK
        before = np.inf
        settled = False
        for done in range(1, self.max_iter + 1):
            angle = self.step_size / np.sqrt(1 + done / _STEADY_STEPS)
            log.append((state.update(*draw_labelled(self.batch_size), angle), replaced))
            replaced = 0
            report(done, [state.atoms, state.decoder])
            if done == next_check:
                cost = state.cost(*probe)
                may_stop = self.tol > 0 and (cost <= variance / 2 or done >= _LONGEST_PLATEAU)
                if settled := may_stop and before - cost <= self.tol * variance:
                    break
                next_check = 2 * done
                before = cost
                if next_check <= self.max_iter:  # a new atom needs time to find its use
                    replaced = state.replace_dead(probe[0])
        costs, counts = map(np.array, zip(*log, strict=True))
        history = {"cost": costs * self.labels.unit**2, "replaced": counts}
        return Run(state, history, settled, started_with_codes)

    def _start(self, signals: Any, rng: np.random.Generator) -> tuple[Array, Array | None]:
        """Return the first atoms, and the decoder if ``init`` has one."""
        has_decoder = depth(self.init) == 3 and len(self.init) == 2
        first, decoder = self.init if has_decoder else (self.init, None)
        atoms = starting_atoms(first, self.n_components, signals, self.batch_size, rng)
        if self.init is None:
            online = OnlineDictionary(atoms)
            for _ in range(_UNSUPERVISED_BATCHES):
                online.update(draw(signals, self.batch_size, rng), self.weight, self.n_jobs)
            return online.atoms, None
        if decoder is not None:
            rows = np.atleast_2d(check.array("init[1]", decoder))
            decoder = check.matrix("init[1]", rows, (len(self.labels.spreads), len(atoms)))
        return atoms, decoder
